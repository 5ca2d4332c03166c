//! Workloads: every way in, and every way back out.

mod commands;
mod generators;
mod lifetimes;
mod readers;
mod recording;
mod scanner;

use internlab::workload::{Format, ReadOptions, Workload};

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
