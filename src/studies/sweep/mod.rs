//! The `sweep` study: one contestant at several values of a parameter. `plan.sweeps` in
//! `run.json` says which parameter `x` is.

mod figures;
mod jobs;

use super::{Study, Tasks};
use crate::results::metrics::*;
use crate::results::{Dimension, Experiment, Pattern};

const NAME: &str = "sweep";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "time and memory against a parameter of one contestant; runs when --sweep is given",
    experiments: &[SWEEP_TIME, SWEEP_MEMORY],
    jobs: jobs::add_jobs,
    tasks: Tasks::NONE,
    figures: figures::SECTION,
};

const VALUE: Dimension = Dimension::logarithmic("value of the parameter");

pub const SWEEP_TIME: &Experiment =
    &Experiment::new(NAME, "time", "Both passes over a workload, at each value of the parameter.")
        .x(VALUE)
        .variants(Pattern::VARIANTS)
        .metrics(PASS_METRICS);

pub const SWEEP_MEMORY: &Experiment =
    &Experiment::new(NAME, "memory", "Memory after a workload, at each value of the parameter.")
        .x(VALUE)
        .metrics(MEMORY_METRICS);
