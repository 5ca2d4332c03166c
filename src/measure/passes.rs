//! Timings of whole passes over a workload.

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use internlab_strategies::Event;

use super::factory::TimedTable;
use super::names::{NameList, Names};
use super::parts::{self, Part};
use super::setup::{Setup, marked};
use super::threads::{self, Stopwatch, nanoseconds_each};
use super::worker::Worker;
use super::{Call, Factory, Reading, WorkloadFile, check};
use crate::process::os;
use crate::results::metrics::*;
use crate::results::{Failure, Pattern, Status};

/// The most operations, spread evenly over the workload, on which finding, resolving and map keys
/// are timed.
const SAMPLE: usize = 40_000;
const HANDLE_CYCLES: usize = 5_000;

/// One pass of one thread.
pub(super) type Replay<'p> = Box<dyn Fn(&mut dyn Worker) + Sync + 'p>;

/// The pass of each of `parts` through `call`, with its names already laid out as that call takes
/// them.
pub(super) fn replays<'p>(parts: &'p [Part<'p>], call: Call) -> Vec<Replay<'p>> {
    let replay = |part: &'p Part<'p>| -> Replay<'p> {
        match call {
            Call::LOOP if part.steps.is_empty() => Box::new(|worker| worker.intern(part.names)),
            Call::Batch => {
                let mut names = os::buffer(part.names.len());
                names.extend(part.names.iter());
                Box::new(move |worker| worker.full().intern_batches(&names))
            }
            Call::Column => {
                let mut text = String::with_capacity(part.names.iter().map(str::len).sum());
                let mut offsets = os::buffer(part.names.len() + 1);
                offsets.push(0);
                for name in part.names.iter() {
                    text.push_str(name);
                    offsets.push(text.len() as u32);
                }
                Box::new(move |worker| worker.full().intern_columns(&text, &offsets))
            }
            _ => Box::new(move |worker| worker.full().replay(part, call)),
        }
    };
    parts.iter().map(replay).collect()
}

/// The clocks of a first pass and a repeat pass.
struct Passes<'p> {
    replays: Vec<Replay<'p>>,
    first: Stopwatch,
    repeat: Stopwatch,
}

impl<'p> Passes<'p> {
    fn new(setup: &Setup<'p>, call: Call) -> Self {
        Self {
            replays: replays(setup.parts, call),
            first: setup.stopwatch(),
            repeat: setup.stopwatch(),
        }
    }

    fn run(&self, thread: usize, worker: &mut dyn Worker) {
        self.first.time(&mut || self.replays[thread](worker));
        self.repeat.time(&mut || self.replays[thread](worker));
    }

    /// The first pass includes `creation`, so that it does not matter whether a table is set up
    /// when it is made or at its first name.
    fn readings(&self, creation: Duration, operations: usize) -> [Reading; 2] {
        [
            Reading::new(
                FIRST_PASS_NS,
                nanoseconds_each(creation + self.first.elapsed(), operations),
            ),
            Reading::new(REPEAT_PASS_NS, nanoseconds_each(self.repeat.elapsed(), operations)),
        ]
    }
}

pub(super) fn both(setup: &Setup<'_>, call: Call) -> Result<Vec<Reading>, Failure> {
    let passes = Passes::new(setup, call);
    let mut table = setup.factory.prepare(setup.parts, 2);
    let creation = table.create();
    table.work(&|thread, worker| passes.run(thread, worker));
    setup.finish(table, passes.readings(creation, setup.operations()))
}

pub(super) fn unshared(setup: &Setup<'_>) -> Result<Vec<Reading>, Failure> {
    let passes = Passes::new(setup, Call::LOOP);
    let creations = Mutex::new(Vec::new());
    threads::broadcast(setup.parts.len(), &|thread| {
        let setup = Setup { parts: &setup.parts[thread..=thread], ..*setup };
        let mut table = setup.factory.prepare(setup.parts, 2);
        let creation = table.create();
        table.work(&|_, worker| passes.run(thread, worker));
        let checked = setup.check(&mut *table).map(|_| creation);
        creations.lock().unwrap().push(checked);
    });
    let mut creations = creations.into_inner().unwrap().into_iter();
    let slowest =
        creations.try_fold(Duration::ZERO, |most, next| next.map(|next| most.max(next)))?;
    Ok(passes.readings(slowest, setup.operations()).into())
}

/// A new table after one pass, and how long the pass took.
fn after_one_pass(setup: &Setup<'_>) -> (Box<dyn TimedTable>, Duration) {
    let (replays, stopwatch) = (replays(setup.parts, Call::LOOP), setup.stopwatch());
    let mut table = setup.factory.prepare(setup.parts, 1);
    table.create();
    table.work(&|thread, worker| stopwatch.time(&mut || replays[thread](worker)));
    (table, stopwatch.elapsed())
}

pub(super) fn first(setup: &Setup<'_>) -> Result<Vec<Reading>, Failure> {
    let (table, time) = after_one_pass(setup);
    setup.finish(table, [Reading::new(FIRST_PASS_NS, nanoseconds_each(time, setup.operations()))])
}

pub(super) fn events(setup: &Setup<'_>) -> Result<Vec<Reading>, Failure> {
    let (table, _) = after_one_pass(setup);
    let no_counts = || Failure::new(Status::Unsupported, "its observer keeps no counts");
    let counts = table.events().ok_or_else(no_counts)?;
    let each = |(metric, event)| {
        Reading::new(metric, counts.get(event) as f64 / setup.operations() as f64)
    };
    let hottest = counts.hottest_lock_share().map(|share| Reading::new(HOTTEST_LOCK_SHARE, share));
    setup.finish(table, EVENT_METRICS.iter().copied().zip(Event::ALL).map(each).chain(hottest))
}

pub(super) fn all_operations(setup: &Setup<'_>, pattern: Pattern) -> Result<Vec<Reading>, Failure> {
    let (passes, can) = (Passes::new(setup, Call::Range(pattern)), setup.factory.abilities);
    let [miss, resolve, map] = [(); 3].map(|()| setup.stopwatch());
    let stride = setup.parts.iter().map(|part| part.names.len()).sum::<usize>().div_ceil(SAMPLE);
    let sample = |part: &Part<'_>| (0..part.names.len()).step_by(stride.max(1)).collect();
    let samples: Vec<Vec<usize>> = setup.parts.iter().map(sample).collect();
    let false_hit = OnceLock::new();

    let mut table = setup.factory.prepare(setup.parts, 2);
    let creation = table.create();
    table.work(&|thread, worker| {
        passes.run(thread, worker);
        let absent = || near_misses(setup.parts[thread].names, &samples[thread]);
        if can.find
            && let Some(name) = worker.full().miss(absent(), &miss)
        {
            false_hit.get_or_init(|| check::wrong("`find` gave a symbol for", name));
        }
    });
    false_hit.into_inner().map_or(Ok(()), Err)?;
    let merged = setup.check(&mut *table)?;
    table.work(&|thread, worker| worker.full().use_symbols(&samples[thread], &resolve, &map));
    let dropping = table.destroy();

    let sampled = samples.iter().map(Vec::len).sum();
    let each = |metric, stopwatch: &Stopwatch| {
        Reading::new(metric, nanoseconds_each(stopwatch.elapsed(), sampled))
    };
    let others = [
        if can.find {
            each(FIND_MISS_NS, &miss)
        } else {
            Reading::unsupported(FIND_MISS_NS, "it cannot look up without adding")
        },
        each(RESOLVE_NS, &resolve),
        each(MAP_KEY_NS, &map),
        if can.process_wide && !can.frees_unused {
            Reading::unsupported(DROP_NS, "its table is never freed")
        } else {
            Reading::new(DROP_NS, nanoseconds_each(dropping, setup.file.distinct))
        },
    ];
    Ok(marked(passes.readings(creation, setup.operations()).into_iter().chain(others), merged))
}

/// The names at `positions` with the middle character of each turned into DEL: absent names with
/// the workload's own lengths.
fn near_misses(names: Names<'_>, positions: &[usize]) -> Names<'static> {
    let changed = |name: &str| {
        let middle = name.floor_char_boundary(name.len() / 2);
        [&name[..middle], "\u{7f}", &name[name.ceil_char_boundary(middle + 1)..]].concat()
    };
    positions.iter().map(|&at| changed(names.get(at))).collect::<NameList>().leak()
}

pub(super) fn handles(setup: &Setup<'_>) -> Result<Vec<Reading>, Failure> {
    let ((mut table, _), cycles) = (after_one_pass(setup), setup.stopwatch());
    table.work(&|thread, worker| {
        let name = setup.parts[thread].names.get(0);
        cycles.time(&mut || worker.full().cycle_handles(name, HANDLE_CYCLES));
    });
    setup
        .finish(table, [Reading::new(HANDLE_NS, nanoseconds_each(cycles.elapsed(), HANDLE_CYCLES))])
}

/// One of the two passes over a workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Pass {
    /// Each pass starts with a new, empty table
    First,
    /// Every name is already in the table
    Repeat,
}

/// Repeats `pass` in this process for `duration`, and does little else, for a profiler to watch.
/// Gives the nanoseconds per operation of each repetition.
pub(crate) fn repeat_for(
    duration: Duration,
    pass: Pass,
    call: Call,
    factory: &Factory,
    file: &WorkloadFile,
    threads: usize,
) -> Vec<f64> {
    /// Enough passes at a time that starting the threads does not show in a profile.
    const REPEATS: usize = 16;
    let workload = file.load();
    let setup = Setup { factory, parts: &parts::divide(&workload, threads), file };
    let replays = replays(setup.parts, call);
    threads::lead(threads, || {
        let mut table = factory.prepare(setup.parts, 2);
        let (mut times, start) = (Vec::new(), Instant::now());
        if pass == Pass::Repeat {
            // The symbols of this pass keep reference-counted names alive.
            table.create();
            table.work(&|thread, worker| replays[thread](worker));
        }
        while times.is_empty() || start.elapsed() < duration {
            let (count, creation) = match pass {
                Pass::First => (1, table.create()),
                Pass::Repeat => (REPEATS, Duration::ZERO),
            };
            let stopwatches: Vec<_> = (0..count).map(|_| setup.stopwatch()).collect();
            table.work(&|thread, worker| {
                let kept = if pass == Pass::Repeat { setup.parts[thread].names.len() } else { 0 };
                for stopwatch in &stopwatches {
                    stopwatch.time(&mut || replays[thread](worker));
                    worker.forget_after(kept);
                }
            });
            let each = |watch: &Stopwatch| {
                nanoseconds_each(creation + watch.elapsed(), setup.operations())
            };
            times.extend(stopwatches.iter().map(each));
        }
        times
    })
}
