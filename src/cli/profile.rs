//! `internlab profile`: one measurement over and over, for a profiler to watch.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use clap::value_parser;

use super::input::InputArgs;
use super::plugin::PluginArgs;
use super::run::thread_count;
use crate::Registry;
use crate::measure::{self, Call, Measurement, Pass, Prepared};
use crate::printable::{notify, printable};
use crate::process::host;
use crate::results::Pattern;
use crate::workload::synthetic::DEFAULT_SEED;

/// Repeat one measurement in this process for a few seconds, for a profiler such as perf
///
/// Nothing is checked, saved or drawn, so nearly all the time is the contestant's. For example:
/// perf record target/release/internlab profile lasso rust-source
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    /// The contestant; `internlab list` names them
    #[arg(value_name = "STRATEGY")]
    strategy: String,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    plugins: PluginArgs,
    /// Which pass over the workload to repeat
    #[arg(long, default_value = "first")]
    pass: Pass,
    /// The call pattern, which is the work that surrounds each call
    #[arg(long, default_value = "loop")]
    pattern: Pattern,
    /// The number of threads that share the table
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// How long to keep repeating
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u64).range(0..=3600))]
    seconds: u64,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<()> {
    let entered = args.plugins.enter(registry)?;
    let id = entered.registry.named(&args.strategy)?.id();
    let contestant = registry.find(&id).map_err(|failure| anyhow!(failure.note))?;
    let [workload] = &args.input.load(DEFAULT_SEED)?[..] else { bail!("give one input") };
    let (prepared, call) = (Prepared::new(workload)?, Call::Range(args.pattern));
    let name = printable(contestant.name());
    if let Some(reason) =
        contestant.why_unsupported(&prepared, args.threads, &Measurement::Passes(call))
    {
        bail!("cannot profile `{name}`: {reason}");
    }
    ensure!(
        prepared.size().operations >= args.threads,
        "the input has fewer operations than threads"
    );
    if !host::is_optimized() {
        notify("This is a debug build, whose profile means little; build with --release.");
    }
    let can = contestant.info().abilities;
    if args.pass == Pass::First && can.process_wide && !can.frees_unused {
        notify(format_args!(
            "`{name}` has one table per process, so every pass after the first finds its names there."
        ));
    }

    entered.keep_for_profiler();
    let duration = Duration::from_secs(args.seconds);
    let mut times = measure::repeat_for(
        duration,
        args.pass,
        call,
        &contestant.factory,
        &prepared.file(),
        args.threads,
    );
    times.sort_by(f64::total_cmp);
    let (label, passes, median) =
        (printable(workload.label()), times.len(), times[times.len() / 2]);
    Ok(writeln!(
        std::io::stdout(),
        "{name} on {label}: {median:.2} ns per operation, the median of {passes} passes"
    )?)
}
