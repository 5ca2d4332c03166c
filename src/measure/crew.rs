//! The measuring threads, and the clock that they share.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Barrier, Mutex};
use std::time::{Duration, Instant};

use crate::results::{Failure, Status};

/// Runs `work` on one of `threads` new threads, which [`broadcast`] then reaches. Each is held to
/// a core of its own if there are enough. For child processes only: a panic ends the process.
pub(crate) fn on_pinned_threads<R: Send>(
    threads: usize,
    work: impl FnOnce() -> Result<R, Failure> + Send,
) -> Result<R, Failure> {
    // The other threads would wait for the one that panicked until the time-out.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        std::process::exit(101);
    }));
    super::os::map_code();
    let cores = core_affinity::get_core_ids().filter(|cores| cores.len() >= threads);
    let pin = move |thread: usize| {
        if let Some(cores) = &cores {
            core_affinity::set_for_current(cores[thread]);
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).start_handler(pin).build();
    let pool = pool.map_err(|error| Failure::new(Status::Crashed, error.to_string()))?;
    // Every thread is up before anything is timed or counted.
    pool.broadcast(|_| ());
    pool.install(work)
}

/// Whether threads can be held to cores on this machine.
pub(crate) fn can_pin() -> bool {
    let cores = core_affinity::get_core_ids().unwrap_or_default();
    let try_each =
        move || !cores.is_empty() && cores.into_iter().all(core_affinity::set_for_current);
    std::thread::spawn(try_each).join().unwrap_or(false)
}

/// Runs `work` on every measuring thread, with the thread's number.
pub(super) fn broadcast(work: &(dyn Fn(usize) + Sync)) {
    rayon::broadcast(|context| work(context.index()));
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
        // Sleepers wake many microseconds apart, so they meet again without sleeping.
        self.awake.fetch_add(1, SeqCst);
        while self.awake.load(SeqCst) < self.threads {
            std::thread::yield_now();
        }
        let start = Instant::now();
        work();
        let end = Instant::now();
        self.asleep.wait();
        let mut span = self.span.lock().unwrap();
        *span = Some(span.map_or((start, end), |(first, last)| (first.min(start), last.max(end))));
    }

    /// The last end less the first start.
    pub fn elapsed(&self) -> Duration {
        self.span.lock().unwrap().map_or(Duration::ZERO, |(start, end)| end - start)
    }
}

/// `time` in nanoseconds for each of `count` things.
pub(crate) fn nanoseconds_each(time: Duration, count: usize) -> f64 {
    time.as_nanos() as f64 / count.max(1) as f64
}
