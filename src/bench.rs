//! The timed loops of the `replay` study as benchmarks, for criterion to drive.
//! `docs/adding-a-strategy.md` shows the few lines that it takes.
//!
//! Each iteration is one round in a fresh process, so that a process-wide table starts empty too.
//! Its time is scaled to a million operations: milliseconds read as nanoseconds per operation.

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::Registry;
use crate::contestants::{self, Contestant};
use crate::measure::{Call, Measurement, Prepared};
use crate::results::judged::PASSES;
use crate::results::metrics::*;
use crate::results::{ContestantInfo, Metric, Pattern, PlanKind, Role};
use crate::studies::{Case, Job, default_threads};
use crate::workload::datasets::{self, Kind};
use crate::workload::synthetic::DEFAULT_SEED;

/// The operations that the time of one iteration stands for.
pub const OPERATIONS_PER_ITERATION: u64 = 1_000_000;
/// An unoptimised build only tests that the benchmarks run.
const WORKLOAD_OPERATIONS: usize = if cfg!(debug_assertions) { 5_000 } else { 200_000 };

/// One operation of one contestant, on identifiers of Rust source.
pub struct Benchmark<'r> {
    /// The operation, its pattern and its threads, such as `first_pass_lexer_2_threads`.
    pub group: String,
    /// The contestant that is timed.
    pub contestant: &'r Contestant,
    metric: &'static Metric,
    case: Case,
    measurement: Measurement,
    /// The rule that the contestant breaks. Like the workload it is found at first need, so that
    /// benchmarks that are filtered out cost nothing.
    breach: Rc<OnceCell<Option<String>>>,
    workload: Rc<OnceCell<Prepared>>,
}

/// Every operation of every contender in `registry`, group by group. The control that does nothing
/// is among them, since its time in a pattern is not the interner's.
///
/// Call this before anything slow in `main`: each iteration starts the program again, and in that
/// process this measures and exits.
pub fn all(registry: &Registry) -> Vec<Benchmark<'_>> {
    registry.serve_if_child();
    // criterion draws with the same plotters as we do, which has no system fonts.
    crate::chart::register_font();
    let is_wanted = |c: &Contestant| c.info().role == Role::Contender && c.is_in(PlanKind::Default);
    let entered: Vec<_> =
        registry.with_controls(is_wanted).into_iter().map(|c| (c, Rc::default())).collect();
    let (workload, mut benchmarks) = (Rc::default(), Vec::new());
    let mut add = |group: String, metric, pattern: Pattern, threads, measurement: Measurement| {
        let able = entered.iter().filter(|(contestant, _)| can(contestant.info(), metric, threads));
        benchmarks.extend(able.map(|(contestant, breach)| Benchmark {
            group: group.clone(),
            contestant,
            metric,
            case: Case::of(PASSES).threads(threads).variant(pattern.variant()),
            measurement: measurement.clone(),
            breach: Rc::clone(breach),
            workload: Rc::clone(&workload),
        }));
    };
    for threads in default_threads(PlanKind::Default) {
        let on_threads = if threads > 1 { format!("_{threads}_threads") } else { String::new() };
        for (pass, metric) in [("first_pass", FIRST_PASS_NS), ("repeat_pass", REPEAT_PASS_NS)] {
            for pattern in Pattern::ALL {
                // `loop` keeps the plain name, under which users have saved baselines.
                let in_pattern = if pattern == Pattern::Loop {
                    String::new()
                } else {
                    format!("_{}", pattern.variant().key)
                };
                add(
                    format!("{pass}{in_pattern}{on_threads}"),
                    metric,
                    pattern,
                    threads,
                    Measurement::Passes(Call::Range(pattern)),
                );
            }
        }
    }
    for (group, metric) in [
        ("find_miss", FIND_MISS_NS),
        ("resolve", RESOLVE_NS),
        ("map_key", MAP_KEY_NS),
        ("drop", DROP_NS),
    ] {
        add(group.into(), metric, Pattern::Loop, 1, Measurement::AllOperations(Pattern::Loop));
    }
    benchmarks
}

fn can(contestant: &ContestantInfo, metric: &Metric, threads: usize) -> bool {
    let abilities = contestant.abilities;
    (threads == 1 || contestant.concurrent)
        && (contestant.role == Role::Contender || PASS_METRICS.contains(&metric))
        && (metric != FIND_MISS_NS || abilities.find)
        && (metric != DROP_NS || !abilities.process_wide || abilities.frees_unused)
}

impl Benchmark<'_> {
    /// `group/contestant`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.group, self.contestant.name())
    }

    /// The time of `iterations` rounds. The first call for a contestant checks it.
    ///
    /// # Errors
    /// If the contestant breaks a conformance rule, or fails in a round.
    pub fn time(&self, iterations: u64) -> Result<Duration> {
        let check = || {
            Ok(contestants::check(&[self.contestant], DEFAULT_SEED)?
                .pop()
                .map(|(_, breach)| breach.to_string()))
        };
        if let Some(breach) = cached(&self.breach, check)? {
            bail!("{} will not be timed:\n{breach}", self.contestant.name());
        }
        let workload = cached(&self.workload, || {
            let dataset = datasets::of_kind(Kind::Source).next().expect("source code is bundled");
            Prepared::new(&dataset.load().prefix(WORKLOAD_OPERATIONS))
        })?;
        let job = Job::table(&self.case, self.contestant, workload, self.measurement.clone());
        let round = |_| {
            let row = job
                .once()?
                .into_iter()
                .find(|row| row.metric == self.metric.key)
                .expect("a row for each metric");
            let each = row
                .value
                .with_context(|| format!("{}: {}: {}", self.id(), row.status.as_str(), row.note))?;
            Ok(Duration::from_nanos((each * OPERATIONS_PER_ITERATION as f64) as u64))
        };
        (0..iterations).map(round).sum()
    }
}

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
