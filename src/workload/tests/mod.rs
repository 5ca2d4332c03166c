//! Workloads: every way in, and every way back out.

mod generators;
mod lifetimes;
mod logs;
mod properties;
mod readers;
mod recording;
mod samples;
mod scanner;

use proptest::test_runner::{Config, RngSeed};

use crate::workload::{Format, ReadOptions, Workload};

fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |it| it.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn options(format: Format) -> ReadOptions {
    ReadOptions { format: Some(format), ..ReadOptions::default() }
}

fn read(options: &ReadOptions, bytes: impl AsRef<[u8]>) -> Workload {
    options.read_stream(bytes.as_ref()).unwrap().workload
}

fn names(workload: &Workload) -> Vec<&str> {
    workload.names().collect()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: anyhow::Result<T>, wanted: &str) {
    let message = format!("{:#}", result.unwrap_err());
    assert!(message.contains(wanted), "{message:?} lacks {wanted:?}");
}
