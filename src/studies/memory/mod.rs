//! The `memory` study: the bytes that a table holds.

mod figures;
mod jobs;

use super::{Study, Tasks};
use crate::results::judged::DISTINCT_NAMES;
use crate::results::judged::FOOTPRINT;
use crate::results::metrics::*;
use crate::results::{Dimension, Experiment};
pub(super) use jobs::{add_empty, add_footprints, growth_axis, series};

const NAME: &str = "memory";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "memory after each workload, as names are added, and when empty",
    experiments: &[FOOTPRINT, GROWTH, EMPTY],
    jobs: jobs::add_jobs,
    tasks: Tasks::NONE,
    figures: figures::SECTION,
};

pub const GROWTH: &Experiment =
    &Experiment::new(NAME, "growth", "Memory as new names are added, several times per doubling.")
        .x(DISTINCT_NAMES)
        .metrics(&[LIVE_BYTES, PEAK_BYTES, ALLOCATIONS_COUNT, RESIDENT_BYTES, TEXT_BYTES]);

pub const EMPTY: &Experiment = &Experiment::new(
    NAME,
    "empty",
    "Memory of a new table, and after the first name, which is when a process-wide table is set up.",
)
.x(Dimension::linear("names"))
.metrics(MEMORY_METRICS);
