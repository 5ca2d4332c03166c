//! One round of a job, as a child process sees it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::contestants::{ContestantId, Roster};
use crate::measure::{Measurement, Reading, WorkloadFile, threads};
use crate::results::Failure;

/// Measuring code of a study's own. The value says what to measure, and is sent to a fresh process
/// for each round.
pub trait Task: Serialize + DeserializeOwned {
    /// Measures, in that process.
    ///
    /// # Errors
    /// If there are no values. Each of the job's metrics then gets a row with the failure.
    fn run(self, child: &Child<'_>) -> Result<Vec<Reading>, Failure>;
}

/// What a [`Task`] knows of its process.
pub struct Child<'r> {
    /// The case's number of threads.
    pub threads: usize,
    pub(super) roster: &'r Roster,
}

impl Child<'_> {
    /// Runs `work`, which reads the clock itself, on one pinned thread. If another program takes
    /// its core meanwhile, the round is measured again.
    pub fn timed<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        threads::alone(work)
    }
}

type RunTask = fn(&str, &Child<'_>) -> Result<Vec<Reading>, Failure>;

/// The type of a study's [`Task`]s.
#[derive(Clone, Copy, Debug)]
pub struct Tasks(Option<RunTask>);

impl Tasks {
    /// The study uses only the built-in [`Measurement`]s.
    pub const NONE: Self = Self(None);

    /// The study's tasks are values of `T`.
    pub const fn of<T: Task>() -> Self {
        Self(Some(|json, child| {
            serde_json::from_str::<T>(json).expect("the study's own type of task").run(child)
        }))
    }
}

/// Which of a contestant's tables is measured.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Form {
    Usual,
    /// The one with an observer.
    Counting,
    /// With the parameter of this key at this value.
    Tuned(String, usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Work {
    Table {
        contestant: ContestantId,
        form: Form,
        measurement: Measurement,
        workload: Box<WorkloadFile>,
    },
    Task {
        study: String,
        json: String,
    },
}

/// What a child is asked to measure.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Round {
    pub(super) work: Work,
    pub(super) threads: usize,
}

/// What it answers.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub(super) readings: Vec<Reading>,
    /// Whether another program took a core from something that was being timed.
    pub(super) disturbed: bool,
}

impl Round {
    pub const KIND: &'static str = "round";

    pub fn run(
        self,
        roster: &Roster,
        tasks_of: impl Fn(&str) -> Option<Tasks>,
    ) -> Result<Reply, Failure> {
        const SAME: &str = "the parent has the same registry";
        let Self { work, threads } = self;
        let readings = match work {
            Work::Table { contestant, form, measurement, workload } => {
                let contestant = roster.find(&contestant)?;
                let factory = match form {
                    Form::Usual => contestant.factory,
                    Form::Counting => contestant.counting.expect(SAME),
                    Form::Tuned(key, value) => {
                        (contestant.parameter_named(&key).expect(SAME).factory)(value).expect(SAME)
                    }
                };
                measurement.run(&factory, &workload, threads)?
            }
            Work::Task { study, json } => {
                tasks_of(&study).expect(SAME).0.expect("a study with tasks declares their type")(
                    &json,
                    &Child { threads, roster },
                )?
            }
        };
        Ok(Reply { readings, disturbed: threads::were_disturbed() })
    }
}
