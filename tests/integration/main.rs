//! The harness, through its public API and its command line.

mod adoption;
mod conformance;
mod engines;
mod measuring;
#[cfg(unix)]
mod plugins;
mod report;
mod workloads;
