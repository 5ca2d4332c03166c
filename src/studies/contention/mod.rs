//! The `contention` study: what threads cost each other, and why.

mod figures;
mod jobs;

use super::{Study, Tasks};
use crate::results::judged::DISTINCT_NAMES;
use crate::results::metrics::*;
use crate::results::{Dimension, Experiment, Variant, Variants};

const NAME: &str = "contention";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "time by threads, skew, overlap and new names, and the events that explain it",
    experiments: &[SCALING, SKEW, HOT_NAMES, OVERLAP, NEW_NAMES, EVENTS],
    jobs: jobs::add_jobs,
    tasks: Tasks::NONE,
    figures: figures::SECTION,
};

/// All threads use one table.
pub const SHARED: &Variant = &Variant::new("", "shared");
/// Each thread has a private table: an upper bound.
pub const UNSHARED: &Variant = &Variant::new("unshared", "one per thread");
const SHARING: Variants = Variants::of("table", &[SHARED, UNSHARED]);

pub const SCALING: &Experiment = &Experiment::new(
    NAME,
    "scaling",
    "Time against the number of threads, up to more than there are cores.",
)
.variants(SHARING)
.metrics(PASS_METRICS);

pub const SKEW: &Experiment =
    &Experiment::new(NAME, "skew", "Time as a few names take more of the operations.")
        .x(Dimension::linear("Zipf exponent"))
        .variants(SHARING)
        .metrics(PASS_METRICS);

pub const HOT_NAMES: &Experiment =
    &Experiment::new(NAME, "hot-names", "Time when there are only a few distinct names.")
        .x(DISTINCT_NAMES)
        .variants(SHARING)
        .metrics(PASS_METRICS);

pub const OVERLAP: &Experiment =
    &Experiment::new(NAME, "overlap", "Time as the threads have more names in common.")
        .x(Dimension::linear("share of operations on common names"))
        .variants(SHARING)
        .metrics(PASS_METRICS);

pub const NEW_NAMES: &Experiment =
    &Experiment::new(NAME, "new-names", "Time as more operations bring a new name.")
        .x(Dimension::linear("share of operations with a new name"))
        .variants(SHARING)
        .metrics(PASS_METRICS);

pub const EVENTS: &Experiment = &Experiment::new(
    NAME,
    "events",
    "Event counts over a first pass, for the contestants that have an observer.",
)
.metrics(EVENT_METRICS);
