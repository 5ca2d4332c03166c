//! The reader's question: which measurements to judge by, and what the winner must satisfy.

use std::num::NonZeroUsize;

use anyhow::{Result, anyhow};
use serde::Serialize;

use crate::results::Pattern;

/// What a ranking is judged by, and what the recommended interner must satisfy.
#[derive(Clone, Debug, Default, Serialize, clap::Args)]
#[command(next_help_heading = "Recommendation", about = None, long_about = None)]
pub struct Criteria {
    /// The labels of the workloads to judge by; all if it is empty.
    #[arg(skip)]
    pub workloads: Vec<String>,

    /// Only these call patterns, weighed equally [default: all]
    #[arg(long = "pattern", value_name = "NAME,...", value_delimiter = ',')]
    pub patterns: Vec<Pattern>,

    /// Judge speed on this many threads; 1 admits single-threaded interners [default: every
    /// measured count]
    #[arg(long, value_name = "N")]
    pub for_threads: Option<NonZeroUsize>,

    /// The most memory per distinct name, text included, on any workload
    #[arg(long, value_name = "BYTES", value_parser = parse_bytes)]
    pub max_bytes_per_name: Option<f64>,

    /// The longest that one call may take, such as 500us or 2ms
    #[arg(long = "max-pause", value_name = "TIME", value_parser = parse_nanoseconds)]
    pub max_pause_ns: Option<f64>,

    /// The longest that 1,000 calls in a row may take, such as 2ms of a frame
    #[arg(long = "frame-budget", value_name = "TIME", value_parser = parse_nanoseconds)]
    pub frame_budget_ns: Option<f64>,

    /// The most names that your table will hold; pauses of larger tables are then not counted
    /// [default: every pause in the run counts]
    #[arg(long, value_name = "N")]
    pub max_names: Option<NonZeroUsize>,

    /// It must give back the memory of names that are no longer used; speed is then judged on the
    /// workloads that release names
    #[arg(long)]
    pub must_free: bool,

    /// It must treat names that differ only in ASCII case as one
    #[arg(long)]
    pub must_ignore_case: bool,
}

fn positive(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite() && *value > 0.0)
}

fn parse_bytes(text: &str) -> Result<f64> {
    positive(text).ok_or_else(|| anyhow!("give a number of bytes above zero, such as 48"))
}

fn parse_nanoseconds(text: &str) -> Result<f64> {
    let units = [("ns", 1.0), ("us", 1e3), ("µs", 1e3), ("ms", 1e6), ("s", 1e9)];
    let parsed = units
        .iter()
        .find_map(|(unit, size)| Some(positive(text.trim().strip_suffix(unit)?)? * size));
    parsed.ok_or_else(|| {
        anyhow!("give a time above zero with its unit (ns, us, ms or s), such as 2ms")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_needs_a_unit() {
        let parsed = ["1.5ms", "500 µs", "2s", "80ns", "5", "-1ms", "infs"]
            .map(|text| parse_nanoseconds(text).ok());
        assert_eq!(parsed, [Some(1.5e6), Some(5e5), Some(2e9), Some(80.0), None, None, None]);
    }
}
