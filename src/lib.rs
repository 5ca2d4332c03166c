//! A benchmark and research harness for string interning.

pub mod cli;

pub mod results;

pub mod workload;
