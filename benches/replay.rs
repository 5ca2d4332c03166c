//! criterion groups for the operations of the `replay` study, generated from the registry.
//!
//! ```text
//! cargo bench                                      # every case, then the quick report
//! cargo bench -- repeat_pass/lasso                 # the cases that match
//! cargo bench -- lock-free --save-baseline before  # and later: --baseline before
//! ```
//!
//! Each iteration is one round of the study's own timed loop, in a fresh process, so that a
//! process-wide table starts empty too. Its time is scaled to a million operations: criterion's
//! milliseconds read as nanoseconds an operation.

use std::cmp::Reverse;
use std::env;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use criterion::{Criterion, SamplingMode, Throughput};
use internlab::measure::Prepared;
use internlab::registry::Contestant;
use internlab::results::catalog::metric::*;
use internlab::results::{ContestantInfo, Origin, PlanKind, Role};
use internlab::studies::{default_threads, replay};
use internlab::workload::datasets::{self, Kind};
use internlab::workload::synthetic::DEFAULT_SEED;
use internlab::{CountingAllocator, Registry, cli, conformance, report};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// With the 16 of `library.rs`, this makes 150.
const MOST_CASES: usize = 134;
const WORKLOAD_OPERATIONS: usize = 200_000;
const OPERATIONS_AN_ITERATION: u64 = 1_000_000;

/// Whether a contestant can do an operation.
type Able = fn(&ContestantInfo) -> bool;

/// The operations that share whatever cases the two passes leave.
const LESSER_OPERATIONS: [(&str, Able); 4] = [
    (FIND_MISS_NS, |info| info.abilities.find),
    (RESOLVE_NS, |_| true),
    (MAP_KEY_NS, |_| true),
    (DROP_NS, |info| !info.abilities.process_wide || info.abilities.frees_unused),
];

/// One operation on one number of threads.
struct Group<'r> {
    metric: &'static str,
    threads: usize,
    contestants: Vec<&'r Contestant>,
}

fn main() -> Result<ExitCode> {
    let registry = Registry::builtin();
    cli::serve_if_child(&registry);
    report::register_font();
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(800))
        .nresamples(10_000)
        .configure_from_args();
    // criterion keeps its mode to itself. `cargo test` passes no `--bench`.
    let given = |flag| env::args_os().any(|arg| arg == flag);
    let is_timing = given("--bench") && !given("--test") && !given("--list");

    let is_contender = |contestant: &&Contestant| contestant.info().role == Role::Contender;
    let contenders: Vec<_> = registry.contestants().iter().filter(is_contender).collect();
    let mut groups = groups(&contenders);
    if is_timing {
        bar_the_faulty(&contenders, &mut groups)?;
    }
    let dataset = datasets::of_kind(Kind::Source).next().context("no source dataset")?;
    let workload = Prepared::new(&dataset.load().prefix(WORKLOAD_OPERATIONS))?;
    let mut filtered_out = 0;
    for group in &groups {
        filtered_out += group.contestants.len() - group.run(&mut criterion, &workload)?;
    }
    criterion.final_summary();

    if is_timing && filtered_out == 0 {
        return Ok(cli::main_with_args(&registry, ["internlab", "run", "--quick"]));
    }
    Ok(ExitCode::SUCCESS)
}

/// Both passes for every contender, and the other operations for as many as there is room for.
fn groups<'r>(contenders: &[&'r Contestant]) -> Vec<Group<'r>> {
    let mut groups = Vec::new();
    for threads in default_threads(PlanKind::Default) {
        for metric in [FIRST_PASS_NS, REPEAT_PASS_NS] {
            let able = contenders.iter().filter(|c| threads == 1 || c.info().concurrent);
            groups.push(Group { metric, threads, contestants: able.copied().collect() });
        }
    }

    let taken = groups.iter().map(|group| group.contestants.len()).sum();
    let room = MOST_CASES.saturating_sub(taken) / LESSER_OPERATIONS.len();
    let in_turn = families_in_turn(contenders);
    for (metric, can) in LESSER_OPERATIONS {
        let able = in_turn.iter().filter(|contestant| can(contestant.info()));
        groups.push(Group { metric, threads: 1, contestants: able.take(room).copied().collect() });
    }
    groups
}

/// The default, then the first of each family, then the second of each, and so on.
fn families_in_turn<'r>(contenders: &[&'r Contestant]) -> Vec<&'r Contestant> {
    let family = |contestant: &Contestant| (contestant.info().origin, contestant.info().family);
    let mut order: Vec<_> = contenders.iter().copied().enumerate().collect();
    order.sort_by_key(|&(index, contestant)| {
        let turn = contenders[..index].iter().filter(|c| family(c) == family(contestant)).count();
        (Reverse(contestant.info().is_default), turn)
    });
    order.into_iter().map(|(_, contestant)| contestant).collect()
}

/// Takes out of `groups` those who fail the conformance suite.
fn bar_the_faulty(contenders: &[&Contestant], groups: &mut [Group<'_>]) -> Result<()> {
    for (faulty, breach) in conformance::check(contenders, DEFAULT_SEED)? {
        eprintln!("{} will not be timed:\n{breach}\n", faulty.name());
        for group in &mut *groups {
            group.contestants.retain(|contestant| contestant.name() != faulty.name());
        }
    }
    Ok(())
}

impl Group<'_> {
    /// Runs the cases that pass criterion's filter, and says how many those were.
    fn run(&self, criterion: &mut Criterion, workload: &Prepared) -> Result<usize> {
        let operation = self.metric.trim_end_matches("_ns");
        let mut group = criterion.benchmark_group(match self.threads {
            1 => operation.to_owned(),
            threads => format!("{operation}_{threads}_threads"),
        });
        group.sampling_mode(SamplingMode::Flat);
        group.throughput(Throughput::Elements(OPERATIONS_AN_ITERATION));
        let mut ran = 0;
        for contestant in &self.contestants {
            let mut was_chosen = false;
            // Unwinding is the only way out of a case that criterion has begun.
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
                group.bench_function(contestant.name(), |bencher| {
                    was_chosen = true;
                    bencher.iter_custom(|iterations| {
                        let rounds = (0..iterations).map(|_| self.round(contestant, workload));
                        let total = rounds.sum::<Result<Duration>>();
                        total.unwrap_or_else(|error| {
                            eprintln!("\n{} failed: {error:#}", contestant.name());
                            panic::resume_unwind(Box::new(()))
                        })
                    });
                });
            }));
            // A fault in someone else's crate is a finding, and the rest can go on.
            if outcome.is_err() && contestant.info().origin != Origin::Peer {
                bail!("{operation}/{} failed", contestant.name());
            }
            ran += usize::from(was_chosen);
        }
        Ok(ran)
    }

    fn round(&self, contestant: &Contestant, workload: &Prepared) -> Result<Duration> {
        let rows = replay::once(contestant, workload, self.threads)?;
        let row = rows.iter().find(|row| row.metric == self.metric).context("no such metric")?;
        let each = row.value.with_context(|| format!("{}: {}", row.status.as_str(), row.note))?;
        Ok(Duration::from_nanos((each * OPERATIONS_AN_ITERATION as f64) as u64))
    }
}
