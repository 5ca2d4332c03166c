//! What every measurement works with.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::factory::{Factory, TimedTable};
use super::parts::Part;
use super::threads::Stopwatch;
use super::{Reading, WorkloadFile};
use crate::process::os;
use crate::results::{Failure, Metric, Status};

/// A contestant, and the work of each of its threads.
#[derive(Clone, Copy)]
pub(super) struct Setup<'s> {
    pub factory: &'s Factory,
    pub parts: &'s [Part<'s>],
    pub file: &'s WorkloadFile,
}

impl Setup<'_> {
    pub fn operations(&self) -> usize {
        self.parts.iter().map(Part::operations).sum()
    }

    pub fn stopwatch(&self) -> Stopwatch {
        Stopwatch::new(self.parts.len())
    }

    /// Freezes and checks `table`, and says whether it merged spellings.
    pub fn check(&self, table: &mut dyn TimedTable) -> Result<bool, Failure> {
        table.freeze();
        Ok(self.factory.checked && table.check(self.parts, self.file.vocabulary)?)
    }

    /// Gives `readings` if `table` passes its check.
    pub fn finish(
        &self,
        mut table: Box<dyn TimedTable>,
        readings: impl IntoIterator<Item = Reading>,
    ) -> Result<Vec<Reading>, Failure> {
        let merged = self.check(&mut *table)?;
        // The process is about to end, which frees a large table much faster.
        std::mem::forget(table);
        Ok(marked(readings, merged))
    }
}

pub(super) fn marked(
    readings: impl IntoIterator<Item = Reading>,
    merged_spellings: bool,
) -> Vec<Reading> {
    readings.into_iter().map(|reading| Reading { merged_spellings, ..reading }).collect()
}

/// The sizes at which a growing table is sampled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    /// Numbers of operations, ascending.
    pub sizes: Vec<usize>,
    /// After this long the larger sizes are given up, and the smaller ones kept.
    pub time_limit: Duration,
}

impl Series {
    /// The sizes, until the calling thread has worked for too long.
    pub(super) fn sizes_in_time(&self) -> impl Iterator<Item = usize> {
        let deadline = os::time_worked() + self.time_limit;
        self.sizes.iter().copied().take_while(move |_| os::time_worked() < deadline)
    }

    /// Says why `metric` was not measured at the sizes from number `reached` on, if there are any.
    pub(super) fn given_up(&self, reached: usize, metric: &Metric) -> Option<Reading> {
        let note = format!("gave up after {:.1} s", self.time_limit.as_secs_f64());
        let size = *self.sizes.get(reached)?;
        Some(Reading::failed(metric, Failure::new(Status::TimedOut, note)).at(size as f64))
    }
}
