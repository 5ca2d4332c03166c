//! criterion groups for the operations of the `replay` study, generated from the registry.
//!
//! ```text
//! cargo bench                                      # every case, then the quick report
//! cargo bench -- repeat_pass_lexer/lasso           # the cases that match
//! cargo bench -- lock-free --save-baseline before  # and later: --baseline before
//! ```
//!
//! criterion's milliseconds read as nanoseconds per operation.

use std::env;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use criterion::{Criterion, SamplingMode, Throughput};
use internlab::bench::{self, Benchmark};
use internlab::{CountingAllocator, Registry, cli};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> Result<ExitCode> {
    let registry = Registry::builtin();
    let benchmarks = bench::all(&registry);
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(20))
        .measurement_time(Duration::from_millis(400))
        .nresamples(5_000)
        .configure_from_args();

    let mut ran = 0;
    for group in benchmarks.chunk_by(|one, next| one.group == next.group) {
        ran += run_group(&mut criterion, group)?;
    }
    criterion.final_summary();

    // criterion keeps its mode to itself. `cargo test` passes no `--bench`.
    let given = |flag| env::args_os().any(|arg| arg == flag);
    if ran == benchmarks.len() && given("--bench") && !given("--test") {
        return Ok(cli::main_with_args(&registry, ["internlab", "run", "--quick"]));
    }
    Ok(ExitCode::SUCCESS)
}

/// Runs the benchmarks that pass criterion's filter, and says how many those were.
fn run_group(criterion: &mut Criterion, benchmarks: &[Benchmark<'_>]) -> Result<usize> {
    let mut group = criterion.benchmark_group(&benchmarks[0].group);
    group.sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(bench::OPERATIONS_PER_ITERATION));
    let mut ran = 0;
    for benchmark in benchmarks {
        let mut was_chosen = false;
        // Unwinding is the only way out of a benchmark that criterion has begun.
        let leave = |error| {
            eprintln!("\n{error:#}");
            panic::resume_unwind(Box::new(()))
        };
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            group.bench_function(benchmark.contestant.name(), |bencher| {
                was_chosen = true;
                bencher.iter_custom(|iterations| benchmark.time(iterations).unwrap_or_else(leave));
            });
        }));
        // A fault in someone else's crate is a finding, and the rest can go on.
        ensure!(
            outcome.is_ok() || benchmark.contestant.info().origin.is_rival(),
            "{} failed",
            benchmark.id()
        );
        ran += usize::from(was_chosen);
    }
    Ok(ran)
}
