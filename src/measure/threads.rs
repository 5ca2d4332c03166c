//! The measuring threads, and the clock that they share. For child processes only.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Barrier, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use crate::process::cores::{self, Core};
use crate::process::{host, os};

/// One for each thread, or none.
static CORES: OnceLock<Vec<Core>> = OnceLock::new();
/// Whether a stopwatch of this process has timed a thread that was kept from its core.
static DISTURBED: AtomicBool = AtomicBool::new(false);

/// Runs `work` as the first of `threads` threads, each pinned to a core of its own if there are
/// enough. From now on a panic ends the process.
pub(crate) fn lead<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    // The other threads would wait for the one that panicked until the time-out.
    std::panic::set_hook(Box::new(|panic| {
        crate::printable::notify(panic);
        std::process::exit(101);
    }));
    os::map_code();
    let enough = threads <= host::cores();
    CORES.get_or_init(|| if enough { cores::claim(threads) } else { Vec::new() });
    let pinned = || {
        pin(0);
        work()
    };
    thread::scope(|scope| scope.spawn(pinned).join().expect("a panic ends the process"))
}

/// Runs `work`, which reads the clock itself, on one pinned thread that is watched for disturbance.
pub(crate) fn alone<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    lead(1, || {
        let (mut work, mut outcome) = (Some(work), None);
        Stopwatch::new(1).time(&mut || outcome = work.take().map(|work| work()));
        outcome.expect("the stopwatch runs its work")
    })
}

fn pin(thread: usize) {
    CORES.get().and_then(|cores| cores.get(thread)).inspect(|core| core.pin());
}

/// Runs `work` with each number below `threads`: 0 on this thread, and the rest on new ones.
pub(super) fn broadcast(threads: usize, work: &(dyn Fn(usize) + Sync)) {
    // A scope allocates, which a count of memory would see.
    if threads == 1 {
        return work(0);
    }
    thread::scope(|scope| {
        for thread in 1..threads {
            scope.spawn(move || {
                pin(thread);
                work(thread);
            });
        }
        work(0);
    });
}

/// Whether another program took a core during something that this process timed.
pub(crate) fn were_disturbed() -> bool {
    DISTURBED.load(SeqCst)
}

/// Times one stretch of work that all threads do at once.
pub(super) struct Stopwatch {
    threads: usize,
    asleep: Barrier,
    awake: AtomicUsize,
    span: Mutex<Option<(Instant, Instant)>>,
}

impl Stopwatch {
    pub fn new(threads: usize) -> Self {
        let (awake, span) = Default::default();
        Self { threads, asleep: Barrier::new(threads), awake, span }
    }

    /// Waits for the other threads, does `work` beside theirs, and sleeps until all are done.
    /// Each thread calls this once.
    pub fn time(&self, work: &mut dyn FnMut()) {
        self.asleep.wait();
        // With more threads than cores they keep each other waiting, and cannot start together.
        let has_own_core = self.threads <= host::cores();
        let before = has_own_core.then(Queueing::so_far).flatten();
        // Sleepers wake many microseconds apart, so they meet again without sleeping.
        self.awake.fetch_add(1, SeqCst);
        while self.threads <= 2 * host::cores() && self.awake.load(SeqCst) < self.threads {
            if has_own_core { std::hint::spin_loop() } else { thread::yield_now() }
        }
        let start = Instant::now();
        work();
        let end = Instant::now();
        if before.is_some_and(|before| before.spoils(end - start)) {
            DISTURBED.store(true, SeqCst);
        }
        self.asleep.wait();
        let mut span = self.span.lock().unwrap();
        *span = Some(span.map_or((start, end), |(first, last)| (first.min(start), last.max(end))));
    }

    /// The last end less the first start.
    pub fn elapsed(&self) -> Duration {
        self.span.lock().unwrap().map_or(Duration::ZERO, |(start, end)| end - start)
    }
}

/// How long a thread has waited for a core, and how often it was made to.
#[derive(Clone, Copy)]
struct Queueing {
    time: Duration,
    preemptions: u64,
}

impl Queueing {
    fn so_far() -> Option<Self> {
        Some(Self { time: os::time_queued()?, preemptions: os::thread_usage()?.preemptions })
    }

    /// Whether the thread has since lost more than a tenth of `elapsed`. Waking from a lock takes
    /// time too, but that is the table's cost, so there must have been a preemption.
    fn spoils(self, elapsed: Duration) -> bool {
        Self::so_far().is_some_and(|now| {
            now.preemptions > self.preemptions && now.time - self.time > elapsed / 10
        })
    }
}

/// `time` in nanoseconds for each of `count` things. A clock that did not move counts as one.
pub(crate) fn nanoseconds_each(time: Duration, count: usize) -> f64 {
    time.as_nanos().max(1) as f64 / count.max(1) as f64
}
