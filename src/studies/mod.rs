//! What is measured. A study is one folder: its declarations, its jobs and its figures. Each round
//! of a job runs in a fresh process and yields rows.

mod case;
mod contention;
mod engines;
mod hashing;
mod jobs;
mod latency;
mod lifetimes;
mod memory;
mod plan;
mod replay;
mod round;
mod schedule;
pub(crate) mod scorecard;
pub(crate) mod sweep;

pub use case::Case;
pub use jobs::{Job, Jobs};
pub(crate) use plan::{Chosen, ScorecardPart, bundled_workloads, default_threads};
pub use plan::{Input, Plan};
pub(crate) use round::Round;
pub use round::{Child, Task, Tasks};
pub(crate) use schedule::Schedule;

use crate::chart::Section;
use crate::results::Experiment;

/// A group of experiments, with the jobs that measure them and the figures that show them.
#[derive(Clone, Copy, Debug)]
pub struct Study {
    /// Its name in `--studies` and in results.
    pub name: &'static str,
    /// One line for `internlab list`.
    pub about: &'static str,
    /// The shapes of its rows.
    pub experiments: &'static [&'static Experiment],
    /// Lists what is to be measured under a plan.
    pub jobs: fn(&Plan<'_>, &mut Jobs) -> anyhow::Result<()>,
    /// Its own measuring code, if the built-in measurements are not enough.
    pub tasks: Tasks,
    /// Its part of the report.
    pub figures: Section,
}

/// In the order that they run: what the recommendation needs comes first.
pub(crate) const BUILTIN: &[Study] = &[
    replay::STUDY,
    memory::STUDY,
    latency::STUDY,
    lifetimes::STUDY,
    sweep::STUDY,
    contention::STUDY,
    hashing::STUDY,
    engines::STUDY,
    scorecard::STUDY,
];
