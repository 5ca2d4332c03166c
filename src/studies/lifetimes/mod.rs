//! The `lifetimes` study: traces in which names are released as well as interned.

mod figures;
mod jobs;

use super::{Study, Tasks};
use crate::results::judged::{RELEASES, TIMELINE};

const NAME: &str = "lifetimes";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "time, pauses and memory when a program releases the names that it no longer uses",
    experiments: &[RELEASES, TIMELINE],
    jobs: jobs::add_jobs,
    tasks: Tasks::NONE,
    figures: figures::SECTION,
};
