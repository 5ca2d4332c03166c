//! One line of `results.csv`.

use serde::{Deserialize, Serialize};

/// `Ok`, or why a row has no value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The row has a value.
    #[default]
    Ok,
    /// The contestant declares that it cannot do this.
    Unsupported,
    /// It broke a conformance rule, or gave a wrong answer in this run.
    Wrong,
    /// Its process panicked or died.
    Crashed,
    /// Its process ran out of time.
    TimedOut,
    /// Not tried, after an earlier failure.
    Skipped,
}

/// One measured value, with everything that says what it is a value of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// `replay`, `hashing`, `contention`, `memory`, `latency` or `engines`.
    pub study: String,
    /// Which of the study's questions the row answers.
    pub experiment: String,
    /// The workload's label, or empty where the experiment makes its own names.
    pub workload: String,
    /// The contestant, or empty where none takes part.
    pub strategy: String,
    /// What else was varied by name: a hasher, a way of calling, a design choice.
    pub variant: String,
    /// The number of threads at work.
    pub threads: usize,
    /// What was varied by number: a length, a skew, a count of names.
    pub x: Option<f64>,
    /// Rounds count from 0, and each is a process of its own.
    pub round: u32,
    /// What was measured. The name ends in the unit.
    pub metric: String,
    /// Present exactly when the status is `Ok`.
    pub value: Option<f64>,
    /// `Ok`, or why there is no value.
    pub status: Status,
    /// The cause of a failure, or how the contestant's job differed from the others'.
    pub note: String,
}
