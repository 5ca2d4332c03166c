//! The harness, through its public API and its command line.

mod measuring;
mod report;
mod workloads;
