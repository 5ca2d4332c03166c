//! `internlab inspect`: describes workloads.

use std::io::{self, Write};

use indicatif::HumanCount;

use super::input::InputArgs;
use crate::workload::synthetic::DEFAULT_SEED;
use crate::workload::{Lengths, Profile};

const BAR_WIDTH: f64 = 40.0;
/// The percentages of the workload at which the vocabulary's size is shown.
const GROWTH_STEPS: [usize; 5] = [10, 20, 40, 70, 100];

/// Describe a workload: its size, the lengths of its names, and how often they repeat
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    /// Print JSON: one object for each input, each on its own line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let out = &mut io::stdout().lock();
    for workload in args.input.load(DEFAULT_SEED)? {
        let profile = Profile::of(&workload.disclosed());
        if args.json {
            writeln!(out, "{}", serde_json::to_string(&profile)?)?;
        } else {
            describe(&profile, out)?;
        }
    }
    Ok(())
}

fn describe(profile: &Profile, out: &mut impl Write) -> io::Result<()> {
    let count = |count: usize| HumanCount(count as u64);
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let share = |operations: usize| operations as f64 / profile.operations as f64;
    let Lengths { mean, min, median, p90, p99, max, histogram } = &profile.lengths;

    writeln!(out, "{} (digest {})", profile.label, profile.digest)?;
    write!(out, "  operations      {}", count(profile.operations))?;
    let kinds =
        [(profile.finds, "find"), (profile.resolves, "resolve"), (profile.releases, "release")];
    let kinds = kinds.iter().filter(|&&(operations, _)| operations > 0);
    let kinds: Vec<_> = kinds.map(|&(total, verb)| format!("{} {verb}s", count(total))).collect();
    if !kinds.is_empty() {
        write!(out, ", of which {}", kinds.join(", "))?;
    }
    writeln!(out)?;
    if let Some(threads) = profile.threads {
        writeln!(out, "  threads         {threads}")?;
    }
    let (distinct, bytes) = (count(profile.distinct), count(profile.distinct_bytes));
    writeln!(out, "  distinct names  {distinct}, with {bytes} bytes of text")?;
    if let Some(peak) = profile.peak_live {
        writeln!(out, "  in use at once  {} names at most", count(peak))?;
    }
    writeln!(
        out,
        "  numbered        {} of the distinct names end in a number, like Actor_12",
        percent(profile.numbered_share)
    )?;
    writeln!(
        out,
        "  non-ASCII       {} have a character outside ASCII",
        percent(profile.non_ascii_share)
    )?;
    writeln!(
        out,
        "  case variants   {} differ from another only in ASCII case",
        percent(profile.case_variant_share)
    )?;
    writeln!(
        out,
        "  skew            {:.2} (Zipf exponent: 0 if all names are equally common, about 1 in source code)",
        profile.skew
    )?;

    writeln!(
        out,
        "\n  length in bytes: mean {mean:.1}, min {min}, median {median}, p90 {p90}, p99 {p99}, max {max}"
    )?;
    for class in histogram.iter().skip_while(|class| class.operations == 0) {
        let (range, share) = (format!("{}-{}", class.min, class.max), share(class.operations));
        let bar = "#".repeat((share * BAR_WIDTH).round() as usize);
        writeln!(out, "{}", format!("  {range:>14}  {:>6}  {bar}", percent(share)).trim_end())?;
    }

    writeln!(out, "\n  distinct names so far")?;
    let step = |percent: usize| profile.growth[(profile.growth.len() * percent).div_ceil(100) - 1];
    let mut steps = GROWTH_STEPS.map(step).to_vec();
    steps.dedup();
    for point in steps {
        let distinct = count(point.distinct).to_string();
        writeln!(out, "  {distinct:>14}  by operation {}", count(point.operations))?;
    }

    writeln!(out, "\n  most common names")?;
    for hot in &profile.hottest {
        let uses = count(hot.operations).to_string();
        writeln!(out, "  {uses:>14}  {:>6}  {:?}", percent(share(hot.operations)), hot.name)?;
    }
    writeln!(out)
}
