//! The rounds of one measurement, and the columns by which measurements are grouped.

use std::sync::Arc;

use super::stats::{Statistic, median};
use crate::results::{Experiment, Metric, Row, RunInfo, Status};

/// Every round of one metric in one case.
#[derive(Clone, Debug)]
pub struct Cell<'a> {
    /// The experiment that measured it.
    pub experiment: &'static Experiment,
    /// What its rounds are values of.
    pub metric: &'static Metric,
    /// The workload's label, or empty.
    pub workload: &'a str,
    /// The contestant's name, or empty.
    pub contestant: &'a str,
    /// The variant's key, or empty.
    pub variant: &'a str,
    /// The number of threads at work.
    pub threads: usize,
    /// What was varied by number.
    pub x: Option<f64>,
    /// Empty unless the status is `Ok`: one failed round spoils the others.
    pub rounds: Arc<[f64]>,
    /// `Ok`, or why there are no rounds.
    pub status: Status,
    /// The cause of a failure, in words.
    pub note: &'a str,
    /// Whether the contestant gave one symbol to several spellings.
    pub merged_spellings: bool,
    /// The standard error of whatever was subtracted from every round.
    pub(crate) offset_error: f64,
}

impl<'a> Cell<'a> {
    pub(super) fn of(
        rows: &[&'a Row],
        experiment: &'static Experiment,
        metric: &'static Metric,
    ) -> Self {
        let spoiled = rows.iter().find(|row| !matches!(row.status, Status::Ok | Status::Skipped));
        let first = spoiled.or_else(|| rows.iter().find(|row| row.value.is_some()));
        let first = *first.unwrap_or(&rows[0]);
        Self {
            experiment,
            metric,
            workload: &first.workload,
            contestant: &first.strategy,
            variant: &first.variant,
            threads: first.threads,
            x: first.x,
            rounds: rows.iter().filter(|_| spoiled.is_none()).filter_map(|row| row.value).collect(),
            status: first.status,
            note: &first.note,
            merged_spellings: rows.iter().any(|row| row.merged_spellings),
            offset_error: 0.0,
        }
    }

    /// The median of the rounds, if there are any.
    pub fn value(&self) -> Option<f64> {
        median(&mut self.rounds.to_vec())
    }

    /// Whether it belongs to `experiment`.
    pub fn is(&self, experiment: &Experiment) -> bool {
        (self.experiment.key, self.experiment.study) == (experiment.key, experiment.study)
    }

    /// The same cell at another `x`.
    #[must_use]
    pub fn at(&self, x: Option<f64>) -> Self {
        Self { x, ..self.clone() }
    }

    /// What contestants have in common when they are set against each other.
    pub(crate) fn case(&self) -> Case<'a> {
        (self.workload, self.threads, self.x.map(f64::to_bits), self.metric.key)
    }

    /// The lower median. A control's disturbed round would flatter the fastest contestants most.
    pub(super) fn as_floor(&self) -> Option<Statistic> {
        let mut rounds = self.rounds.to_vec();
        rounds.sort_by(f64::total_cmp);
        Some(Statistic {
            value: *rounds.get(rounds.len().checked_sub(1)? / 2)?,
            ..self.statistic(false)?
        })
    }

    pub(crate) fn statistic(&self, logarithmic: bool) -> Option<Statistic> {
        Some(if logarithmic {
            let median = Statistic::log_median(&self.rounds)?;
            median.widened((self.offset_error / median.value.exp()).ln_1p())
        } else {
            Statistic::median(self.rounds.iter().copied())?.widened(self.offset_error)
        })
    }
}

/// A workload, a number of threads, an `x` and a metric.
pub(crate) type Case<'a> = (&'a str, usize, Option<u64>, &'a str);

/// A column to group by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the column of its name")]
pub enum By {
    Workload,
    Contestant,
    Variant,
    Threads,
    X,
    Metric,
}

impl By {
    /// What `cell` has in this column.
    pub fn key(self, cell: &Cell) -> String {
        match self {
            Self::Workload => cell.workload.to_owned(),
            Self::Contestant => cell.contestant.to_owned(),
            Self::Variant => cell.variant.to_owned(),
            Self::Threads => cell.threads.to_string(),
            Self::X => cell.x.map(|x| x.to_string()).unwrap_or_default(),
            Self::Metric => cell.metric.key.to_owned(),
        }
    }

    /// The same as a number, in the columns that hold one.
    pub fn position(self, cell: &Cell) -> Option<f64> {
        match self {
            Self::Threads => Some(cell.threads as f64),
            Self::X => cell.x,
            _ => None,
        }
    }

    /// Where `cell`'s group stands: by number, or else as declared or as `run.json` lists it.
    pub(super) fn order(self, cell: &Cell, info: &RunInfo) -> f64 {
        let listed = match self {
            Self::Workload => info.workloads.iter().position(|it| it.label == cell.workload),
            Self::Contestant => info.contestants.iter().position(|it| it.name == cell.contestant),
            Self::Variant => {
                let declared = cell.experiment.variants.declared.iter().map(|variant| variant.key);
                let hashers = info.hashers.iter().map(|hasher| &*hasher.name);
                declared.chain(hashers).position(|key| key == cell.variant)
            }
            Self::Threads | Self::X | Self::Metric => None,
        };
        listed.map(|place| place as f64).or(self.position(cell)).unwrap_or(f64::INFINITY)
    }
}
