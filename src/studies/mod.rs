//! What is measured. A study lists jobs; each round of a job runs in a fresh process and yields
//! rows. Studies draw nothing.

mod contention;
mod engines;
mod hashing;
mod job;
mod latency;
pub(crate) mod memory;
mod plan;
pub mod replay;
mod schedule;

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub(crate) use job::{Agenda, Job};
pub use plan::default_threads;
pub(crate) use plan::{Input, Plan, bundled_workloads};
pub(crate) use schedule::Schedule;

use crate::Registry;
use crate::measure::Measurement;
use crate::measure::child::Errand;
use crate::results::catalog::study;
use crate::results::{Failure, Row};

/// One question, and the jobs that answer it.
#[derive(Debug)]
pub struct Study {
    /// Its name in `--studies` and in results.
    pub name: &'static str,
    /// One line for `internlab list`.
    pub about: &'static str,
    pub(crate) add_jobs: fn(&Plan<'_>, &mut Agenda) -> Result<()>,
}

/// Every study, in the order that they run: what the recommendation needs comes first.
pub static ALL: &[Study] = &[
    Study {
        name: study::REPLAY,
        about: "time to intern, find, resolve and drop, for every contestant on every workload",
        add_jobs: replay::add_jobs,
    },
    Study {
        name: study::MEMORY,
        about: "bytes held: on each workload, as names are added, when empty, and under churn",
        add_jobs: memory::add_jobs,
    },
    Study {
        name: study::LATENCY,
        about: "the time of single calls, growth pauses, and the worst batch against a frame",
        add_jobs: latency::add_jobs,
    },
    Study {
        name: study::CONTENTION,
        about: "time by threads, skew, overlap and new names, and the events that explain it",
        add_jobs: contention::add_jobs,
    },
    Study {
        name: study::HASHING,
        about: "the speed and quality of hash functions, alone, in tables and under attack",
        add_jobs: hashing::add_jobs,
    },
    Study {
        name: study::ENGINES,
        about: "what each design choice of Godot's StringName and Unreal's FName buys",
        add_jobs: engines::add_jobs,
    },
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
