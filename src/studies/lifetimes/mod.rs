//! The `lifetimes` study: traces in which names are released as well as interned.

mod jobs;

use super::{Study, Tasks};
pub use crate::results::judged::RELEASES;
use crate::results::metrics::*;
use crate::results::{Dimension, Experiment};

const NAME: &str = "lifetimes";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "time, pauses and bytes when names die: reference counting, collecting and growing",
    experiments: &[RELEASES, TIMELINE],
    jobs: jobs::add_jobs,
    tasks: Tasks::NONE,
};

/// The same trace in stretches: each one's time and longest pause, and the memory at its end.
pub const TIMELINE: &Experiment = &Experiment::new(
    NAME,
    "timeline",
    "The same trace in stretches: each one's time and longest pause, and the memory at its end.",
)
.x(Dimension::linear("operations so far"))
.metrics(&[
    OPERATION_NS,
    MAX_NS,
    LIVE_BYTES,
    PEAK_BYTES,
    ALLOCATIONS_COUNT,
    RESIDENT_BYTES,
    TEXT_BYTES,
]);
