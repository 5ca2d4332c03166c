//! The `latency` study: the times of single calls.

mod figures;
mod jobs;

use super::{Study, Tasks};
use crate::results::Experiment;
use crate::results::judged::{CALLS, FRAME, PAUSES};
use crate::results::metrics::*;

const NAME: &str = "latency";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "the time of single calls, pauses as a table grows, and the slowest 1,000 calls in a row",
    experiments: &[CALLS, TIMER, PAUSES, FRAME],
    jobs: jobs::add_jobs,
    tasks: Tasks::NONE,
    figures: figures::SECTION,
};

pub const TIMER: &Experiment =
    &Experiment::new(NAME, "timer", "The same as `calls` with no call between the clock readings.")
        .metrics(CALL_METRICS);
