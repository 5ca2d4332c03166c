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

impl Status {
    /// The word that `results.csv` uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Unsupported => "unsupported",
            Self::Wrong => "wrong",
            Self::Crashed => "crashed",
            Self::TimedOut => "timed-out",
            Self::Skipped => "skipped",
        }
    }
}

/// Why a piece of work gave no values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}: {note}", status.as_str())]
pub struct Failure {
    /// The kind of failure; never [`Status::Ok`].
    pub status: Status,
    /// The cause, in words.
    pub note: String,
}

impl Failure {
    /// A failure of the kind `status`.
    pub fn new(status: Status, note: impl Into<String>) -> Self {
        Self { status, note: note.into() }
    }
}

/// One measured value, with everything that says what it is a value of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The study's name.
    pub study: String,
    /// Which of the study's questions the row answers.
    pub experiment: String,
    /// The workload's label, or empty where the experiment makes its own names.
    pub workload: String,
    /// The contestant, or empty where none takes part.
    pub strategy: String,
    /// What else was varied by name: a hasher, a way of calling, a design choice.
    pub variant: String,
    /// The number of threads.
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
    /// The cause of a failure, in words. Nothing is decided by it.
    pub note: String,
    /// Whether the contestant gave one symbol to several spellings, and so did a different job.
    #[serde(default, deserialize_with = "empty_as_false")]
    pub merged_spellings: bool,
}

/// A spreadsheet saves `true` again as `TRUE`.
fn empty_as_false<'de, D: serde::Deserializer<'de>>(cell: D) -> Result<bool, D::Error> {
    let text = String::deserialize(cell)?.to_ascii_lowercase();
    if text.is_empty() { Ok(false) } else { text.parse().map_err(serde::de::Error::custom) }
}

impl Row {
    /// A row of one thread that says only which experiment it belongs to.
    pub fn new(study: &str, experiment: &str) -> Self {
        Self { study: study.into(), experiment: experiment.into(), threads: 1, ..Self::default() }
    }

    /// A copy that holds `value` for `metric`.
    #[must_use]
    pub fn with(&self, metric: &str, value: f64) -> Self {
        Self { metric: metric.into(), value: Some(value), ..self.clone() }
    }

    /// A copy that says why `metric` has no value.
    #[must_use]
    pub fn failed(&self, metric: &str, failure: &Failure) -> Self {
        let Failure { status, note } = failure.clone();
        Self { metric: metric.into(), value: None, status, note, ..self.clone() }
    }

    /// A copy at another `x`.
    #[must_use]
    pub fn at(&self, x: f64) -> Self {
        Self { x: Some(x), ..self.clone() }
    }

    /// The columns that hold text.
    pub(super) fn text_mut(&mut self) -> [&mut String; 7] {
        let Self { study, experiment, workload, strategy, variant, metric, note, .. } = self;
        [study, experiment, workload, strategy, variant, metric, note]
    }
}
