//! Workloads: every way in, and every way back out.

mod commands;
