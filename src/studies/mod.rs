//! What is measured. A study lists jobs; each round of a job runs in a fresh process and yields
//! rows. Studies draw nothing.

pub mod contention;
pub mod engines;
pub mod hashing;
mod job;
pub mod latency;
pub mod lifetimes;
pub mod memory;
mod plan;
pub mod replay;
mod schedule;
pub mod scorecard;
pub mod sweep;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub(crate) use job::{Agenda, Job};
pub use plan::default_threads;
pub(crate) use plan::{Input, Plan, bundled_workloads};
pub(crate) use schedule::Schedule;

use crate::Registry;
use crate::measure::Measurement;
use crate::measure::child::Errand;
use crate::results::{Experiment, Failure, Row};

/// One question, and the jobs that answer it.
#[derive(Debug)]
pub struct Study {
    /// Its name in `--studies` and in results.
    pub name: &'static str,
    /// One line for `internlab list`.
    pub about: &'static str,
    /// The shapes of its rows.
    pub experiments: &'static [&'static Experiment],
    pub(crate) jobs: fn(&Plan<'_>, &mut Agenda) -> Result<()>,
}

/// Every study, in the order that they run: what the recommendation needs comes first.
pub static ALL: &[Study] = &[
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

/// What a child process can be asked to measure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Task {
    Table(Measurement),
    Hash(hashing::Task),
    Engines(engines::Task),
}

/// One round of a job, as it is sent to a child.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Round {
    /// The child fills in copies of this.
    row: Row,
    task: Task,
}

impl Errand for Round {
    const KIND: &'static str = "round";
    type Reply = Vec<Row>;

    fn run(self, registry: &Registry) -> Result<Vec<Row>, Failure> {
        match &self.task {
            Task::Table(measurement) => measurement.run(&self.row, registry),
            Task::Hash(task) => task.run(&self.row, registry),
            Task::Engines(task) => task.run(&self.row),
        }
    }
}
