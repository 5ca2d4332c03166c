//! The harness, through its public API and its command line.

mod conformance;
mod measuring;
mod report;
mod workloads;
