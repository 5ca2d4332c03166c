//! The selections of cells that the ranking and several studies share.

use super::cells::Cells;
use crate::results::catalog::{experiment, metric, study};

/// The two timings that rank contestants.
pub const PASSES: [&str; 2] = [metric::FIRST_PASS_NS, metric::REPEAT_PASS_NS];

impl Cells<'_> {
    /// Both passes of every contestant on every workload.
    pub fn passes(&self) -> Self {
        self.experiment(study::REPLAY, experiment::PASSES).metrics(&PASSES)
    }

    /// Totals divided by x, a number of names.
    pub fn per_name(&self) -> Self {
        self.map(|cell, total| Some(total / cell.x?))
    }

    /// Resident bytes, or allocated bytes where those are unknown or too few to fill a page; and which.
    pub fn held_bytes(&self) -> (Self, &'static str) {
        let resident = self.metric(metric::RESIDENT_BYTES).measured();
        let fills_pages = |cells: &Self| {
            cells.contenders().iter().all(|cell| cell.rounds.iter().all(|bytes| *bytes > 0.0))
        };
        resident.filter(fills_pages).map_or_else(
            || (self.metric(metric::LIVE_BYTES), "allocated"),
            |cells| (cells, "resident"),
        )
    }

    /// The thread counts, ascending.
    pub fn thread_counts(&self) -> Vec<usize> {
        let counts: std::collections::BTreeSet<_> = self.iter().map(|cell| cell.threads).collect();
        counts.into_iter().collect()
    }

    /// The measured thread count nearest to `threads`; the greater of two as near.
    pub fn nearest_threads(&self, threads: usize) -> Option<usize> {
        self.thread_counts().into_iter().rev().min_by_key(|measured| measured.abs_diff(threads))
    }
}
