//! The harness, through its public API and its command line.

mod report;
mod workloads;
