//! The `scorecard` study: `DefaultInterner` against the best rival of each case. It also makes
//! the measurements of `replay` and `memory` that its targets need, under those studies' names.

mod figures;
mod jobs;
mod targets;

use super::{Study, Tasks};
use crate::results::Experiment;
use crate::results::judged::DISTINCT_NAMES;
use crate::results::metrics::*;
pub(crate) use figures::QUESTIONS;
pub(crate) use jobs::{has_target, is_standard_rival, standard_workloads};
pub(crate) use targets::targets;

const NAME: &str = "scorecard";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "DefaultInterner against its targets; runs with `internlab scorecard`",
    experiments: &[SCALE, LONGEST_CALL, TABLE_ALONE],
    jobs: jobs::add_jobs,
    tasks: Tasks::NONE,
    figures: figures::SECTION,
};

pub const SCALE: &Experiment = &Experiment::new(
    NAME,
    "scale",
    "Both passes over new names, from ten thousand to fifty million.",
)
.x(DISTINCT_NAMES)
.metrics(PASS_METRICS);

pub const LONGEST_CALL: &Experiment = &Experiment::new(
    NAME,
    "longest-call",
    "The times of single calls on the way to 2 and to 20 million names.",
)
.x(DISTINCT_NAMES)
.metrics(CALL_METRICS);

pub const TABLE_ALONE: &Experiment = &Experiment::new(
    NAME,
    "table-alone",
    "Memory after a workload that was interned with no handle, and so with no cache.",
)
.x(DISTINCT_NAMES)
.metrics(MEMORY_METRICS);
