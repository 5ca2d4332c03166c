//! Timings of whole passes over a workload.

use std::sync::OnceLock;
use std::time::Duration;

use internlab_strategies::Event;

use super::crew::{Stopwatch, nanoseconds_each};
use super::probe::Bench;
use super::script::Part;
use super::worker::{Calling, Worker};
use crate::results::catalog::metric::*;
use crate::results::{Failure, Row, Status};

/// The most operations, spread evenly over the workload, on which finding, resolving and map keys
/// are timed.
const SAMPLE: usize = 40_000;
const HANDLE_CYCLES: usize = 5_000;

/// In the order of [`Event::ALL`].
pub(super) const EVENT_METRICS: [&str; Event::ALL.len()] = [
    PROBES_PER_OP,
    ENTRY_READS_PER_OP,
    TEXT_COMPARISONS_PER_OP,
    LOCK_ACQUISITIONS_PER_OP,
    LOCK_WAITS_PER_OP,
    CAS_RETRIES_PER_OP,
    CACHE_HITS_PER_OP,
    REHASHED_BYTES_PER_OP,
];

/// The clocks of a first pass and a repeat pass.
struct Passes {
    first: Stopwatch,
    repeat: Stopwatch,
}

impl Passes {
    fn new(bench: &Bench<'_>) -> Self {
        Self { first: stopwatch(bench), repeat: stopwatch(bench) }
    }

    fn run(&self, worker: &mut dyn Worker, part: &Part<'_>, calling: Calling) {
        self.first.time(&mut || worker.replay(part, calling));
        self.repeat.time(&mut || worker.replay(part, calling));
    }

    /// The first pass includes `creation`, so that it does not matter whether a table is set up
    /// when it is made or at its first name.
    fn rows(&self, row: &Row, creation: Duration, operations: usize) -> Vec<Row> {
        vec![
            row.with(FIRST_PASS_NS, nanoseconds_each(creation + self.first.elapsed(), operations)),
            row.with(REPEAT_PASS_NS, nanoseconds_each(self.repeat.elapsed(), operations)),
        ]
    }
}

fn stopwatch(bench: &Bench<'_>) -> Stopwatch {
    Stopwatch::new(bench.parts.len())
}

pub(super) fn both(bench: &Bench<'_>, calling: Calling) -> Result<Vec<Row>, Failure> {
    let passes = Passes::new(bench);
    let mut table = bench.factory.prepare(bench.parts, 2);
    let creation = table.create();
    table.work(&|thread, worker| passes.run(worker, &bench.parts[thread], calling));
    let row = bench.check(&mut *table)?;
    // The process is about to end, which frees a large table much faster.
    std::mem::forget(table);
    Ok(passes.rows(&row, creation, bench.operations()))
}

pub(super) fn unshared(bench: &Bench<'_>) -> Result<Vec<Row>, Failure> {
    let passes = Passes::new(bench);
    let creations = rayon::broadcast(|context| {
        let bench = bench.on(std::slice::from_ref(&bench.parts[context.index()]));
        let mut table = bench.factory.prepare(bench.parts, 2);
        let creation = table.create();
        table.work(&|_, worker| passes.run(worker, &bench.parts[0], Calling::Local));
        bench.check(&mut *table).map(|_| creation)
    });
    let creation = creations.into_iter().try_fold(Duration::ZERO, |a, b| b.map(|b| a.max(b)))?;
    Ok(passes.rows(bench.row, creation, bench.operations()))
}

pub(super) fn first_only(bench: &Bench<'_>, metric: &str) -> Result<Vec<Row>, Failure> {
    let first = stopwatch(bench);
    let mut table = bench.factory.prepare(bench.parts, 1);
    table.create();
    table.work(&|thread, worker| {
        first.time(&mut || worker.replay(&bench.parts[thread], Calling::Local));
    });
    let row = bench.check(&mut *table)?;
    Ok(vec![row.with(metric, nanoseconds_each(first.elapsed(), bench.operations()))])
}

pub(super) fn replay(bench: &Bench<'_>) -> Result<Vec<Row>, Failure> {
    let passes = Passes::new(bench);
    let [miss, resolve, map] = [(); 3].map(|()| stopwatch(bench));
    let stride = bench.parts.iter().map(|part| part.names.len()).sum::<usize>().div_ceil(SAMPLE);
    let sample = |part: &Part<'_>| (0..part.names.len()).step_by(stride.max(1)).collect();
    let samples: Vec<Vec<usize>> = bench.parts.iter().map(sample).collect();
    let false_hit = OnceLock::new();

    let mut table = bench.factory.prepare(bench.parts, 2);
    let creation = table.create();
    table.work(&|thread, worker| {
        let part = &bench.parts[thread];
        passes.run(worker, part, Calling::Local);
        if bench.factory.abilities.find {
            let mut text = String::new();
            let names = absent_names(samples[thread].iter().map(|&at| part.names[at]), &mut text);
            if let Some(name) = worker.miss(&names, &miss) {
                false_hit.get_or_init(|| super::check::wrong("`find` gave a symbol for", name));
            }
        }
    });
    false_hit.into_inner().map_or(Ok(()), Err)?;
    let row = bench.check(&mut *table)?;
    table.work(&|thread, worker| worker.use_symbols(&samples[thread], &resolve, &map));
    let dropping = table.destroy();

    let sampled = samples.iter().map(Vec::len).sum();
    let unsupported = |metric, why| row.failed(metric, &Failure::new(Status::Unsupported, why));
    let mut rows = passes.rows(&row, creation, bench.operations());
    rows.push(if bench.factory.abilities.find {
        row.with(FIND_MISS_NS, nanoseconds_each(miss.elapsed(), sampled))
    } else {
        unsupported(FIND_MISS_NS, "no find")
    });
    rows.push(row.with(RESOLVE_NS, nanoseconds_each(resolve.elapsed(), sampled)));
    rows.push(row.with(MAP_KEY_NS, nanoseconds_each(map.elapsed(), sampled)));
    rows.push(if bench.factory.abilities.process_wide && !bench.factory.abilities.frees_unused {
        unsupported(DROP_NS, "never freed")
    } else {
        row.with(DROP_NS, nanoseconds_each(dropping, bench.file.distinct))
    });
    Ok(rows)
}

/// `names` with the middle character of each turned into DEL, end to end in `text`: near misses
/// with the workload's own lengths.
fn absent_names<'n, 't>(
    names: impl Iterator<Item = &'n str>,
    text: &'t mut String,
) -> Vec<&'t str> {
    let append = |name: &str| {
        let (start, middle) = (text.len(), name.floor_char_boundary(name.len() / 2));
        text.extend([&name[..middle], "\u{7f}", &name[name.ceil_char_boundary(middle + 1)..]]);
        start..text.len()
    };
    let ranges: Vec<_> = names.map(append).collect();
    ranges.into_iter().map(|range| &text[range]).collect()
}

pub(super) fn handles(bench: &Bench<'_>) -> Vec<Row> {
    let cycles = stopwatch(bench);
    let mut table = bench.factory.prepare(bench.parts, 1);
    table.create();
    table.work(&|thread, worker| {
        let names = &bench.parts[thread].names;
        worker.intern(names, Calling::Local);
        cycles.time(&mut || worker.cycle_handles(names[0], HANDLE_CYCLES));
    });
    vec![bench.row.with(HANDLE_NS, nanoseconds_each(cycles.elapsed(), HANDLE_CYCLES))]
}

pub(super) fn events(bench: &Bench<'_>) -> Result<Vec<Row>, Failure> {
    let together = stopwatch(bench);
    let mut table = bench.factory.prepare(bench.parts, 1);
    table.create();
    table.work(&|thread, worker| {
        together.time(&mut || worker.replay(&bench.parts[thread], Calling::Local));
    });
    let no_counts = || Failure::new(Status::Unsupported, "its observer keeps no counts");
    let counts = table.events().ok_or_else(no_counts)?;
    let row = bench.check(&mut *table)?;
    let each = |event| counts.get(event) as f64 / bench.operations() as f64;
    let rows =
        EVENT_METRICS.iter().zip(Event::ALL).map(|(name, event)| row.with(name, each(event)));
    let hottest = counts.hottest_lock_share().map(|share| row.with(HOTTEST_LOCK_SHARE, share));
    Ok(rows.chain(hottest).collect())
}
