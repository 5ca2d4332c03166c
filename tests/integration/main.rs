//! The harness, through its public API and its command line.

mod conformance;
mod engines;
mod measuring;
mod report;
mod workloads;
