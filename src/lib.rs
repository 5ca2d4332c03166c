//! A benchmark and research harness for string interning.

pub mod cli;

pub mod hashers;

mod printable;

pub mod report;

pub mod results;

pub mod workload;
