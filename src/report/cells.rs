//! Rows gathered by case, and the ways of choosing, grouping and averaging them.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::analysis::stats::{DRAWS, Estimate, Statistic, median, resample};
use crate::chart::text::{brief, number};
use crate::results::{ContestantInfo, Role, Row, Run, RunInfo, Status};

/// Every round of one metric in one case.
#[derive(Clone, Debug)]
pub struct Cell<'a> {
    pub study: &'a str,
    pub experiment: &'a str,
    pub workload: &'a str,
    pub strategy: &'a str,
    pub variant: &'a str,
    pub threads: usize,
    pub x: Option<f64>,
    pub metric: &'a str,
    /// Empty unless the status is `Ok`: one failed round spoils the others.
    pub rounds: Arc<[f64]>,
    pub status: Status,
    pub note: &'a str,
}

impl Cell<'_> {
    /// The median of the rounds, if there are any.
    pub fn estimate(&self) -> Option<Estimate> {
        Estimate::of_rounds(&self.rounds)
    }

    /// The `statistic` of resampled rounds.
    pub fn draws(&self, statistic: Statistic) -> Vec<f64> {
        let process = (self.experiment, self.workload, self.strategy, self.variant, self.threads);
        resample(&self.rounds, FixedState::default().hash_one(process), statistic)
    }
}

/// A column to group by. Those whose meaning differs between experiments carry their heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum By {
    Workload,
    Strategy,
    Variant(&'static str),
    Threads,
    X(&'static str),
    Metric,
}

impl By {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Workload => "workload",
            Self::Strategy => "contestant",
            Self::Threads => "threads",
            Self::Metric => "measure",
            Self::Variant(heading) | Self::X(heading) => heading,
        }
    }

    /// What `cell` has in this column.
    pub fn key(self, cell: &Cell) -> String {
        match self {
            Self::Workload => cell.workload.to_owned(),
            Self::Strategy => cell.strategy.to_owned(),
            Self::Variant(_) => cell.variant.to_owned(),
            Self::Threads => cell.threads.to_string(),
            Self::X(_) => cell
                .x
                .map(|x| if x.fract() == 0.0 { number(x) } else { brief(x) })
                .unwrap_or_default(),
            Self::Metric => cell.metric.to_owned(),
        }
    }

    /// The same as a number, in the columns that hold one.
    pub fn position(self, cell: &Cell) -> Option<f64> {
        match self {
            Self::Threads => Some(cell.threads as f64),
            Self::X(_) => cell.x,
            _ => None,
        }
    }
}

/// Some of a run's cells.
#[derive(Clone)]
pub struct Cells<'a> {
    pub info: &'a RunInfo,
    cells: Vec<Cell<'a>>,
    arithmetic: bool,
}

impl<'a> Cells<'a> {
    /// All the cells of `run`, in the order of their first rows.
    pub fn of(run: &'a Run) -> Self {
        let mut places = HashMap::default();
        let mut gathered = Vec::new();
        for row in &run.rows {
            let names = [
                &row.study,
                &row.experiment,
                &row.workload,
                &row.strategy,
                &row.variant,
                &row.metric,
            ];
            let place = *places
                .entry((names, row.threads, row.x.map(f64::to_bits)))
                .or_insert(gathered.len());
            if place == gathered.len() {
                gathered.push(Vec::new());
            }
            gathered[place].push(row);
        }
        let cell = |rows: Vec<&'a Row>| {
            let spoiled =
                rows.iter().find(|row| !matches!(row.status, Status::Ok | Status::Skipped));
            let first =
                spoiled.or_else(|| rows.iter().find(|row| row.value.is_some())).unwrap_or(&rows[0]);
            Cell {
                study: &first.study,
                experiment: &first.experiment,
                workload: &first.workload,
                strategy: &first.strategy,
                variant: &first.variant,
                threads: first.threads,
                x: first.x,
                metric: &first.metric,
                rounds: rows
                    .iter()
                    .filter(|_| spoiled.is_none())
                    .filter_map(|row| row.value)
                    .collect(),
                status: first.status,
                note: if first.merged_spellings { "merged spellings" } else { &first.note },
            }
        };
        Self { info: &run.info, cells: gathered.into_iter().map(cell).collect(), arithmetic: false }
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Cell<'a>> {
        self.cells.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// These cells, unless none has a value; a figure starts with `.measured()?`.
    pub fn measured(self) -> Option<Self> {
        self.iter().any(|cell| cell.status == Status::Ok).then_some(self)
    }

    /// Other cells of the same run.
    pub fn with(&self, cells: impl IntoIterator<Item = Cell<'a>>) -> Self {
        Self { cells: cells.into_iter().collect(), ..*self }
    }

    /// The same cells, to be averaged arithmetically, as differences and counts that may be zero must be.
    pub fn arithmetic(self) -> Self {
        Self { arithmetic: true, ..self }
    }

    pub fn and(&self, others: &Self) -> Self {
        self.with(self.iter().chain(others.iter()).cloned())
    }

    pub fn filter(&self, keep: impl Fn(&Cell<'a>) -> bool) -> Self {
        self.with(self.iter().filter(|cell| keep(cell)).cloned())
    }

    pub fn experiment(&self, study: &str, experiment: &str) -> Self {
        self.filter(|cell| cell.study == study && cell.experiment == experiment)
    }

    /// The cells of `metrics`, in that order.
    pub fn metrics(&self, metrics: &[&str]) -> Self {
        self.with(
            metrics
                .iter()
                .flat_map(|metric| self.iter().filter(|cell| cell.metric == *metric))
                .cloned(),
        )
    }

    pub fn metric(&self, metric: &str) -> Self {
        self.metrics(&[metric])
    }

    pub fn strategy(&self, name: &str) -> Self {
        self.filter(|cell| cell.strategy == name)
    }

    pub fn variant(&self, name: &str) -> Self {
        self.filter(|cell| cell.variant == name)
    }

    pub fn threads(&self, threads: usize) -> Self {
        self.filter(|cell| cell.threads == threads)
    }

    pub fn contestants(&self, keep: impl Fn(&ContestantInfo) -> bool) -> Self {
        self.filter(|cell| self.info.contestant(cell.strategy).is_some_and(&keep))
    }

    /// Without controls and second views, which must not win.
    pub fn contenders(&self) -> Self {
        let contends = |who: &ContestantInfo| who.role == Role::Contender;
        self.filter(|cell| self.info.contestant(cell.strategy).is_none_or(contends))
    }

    /// The cells at the greatest x, and the failures that have none.
    pub fn at_last_x(&self) -> Self {
        let last = self.iter().filter_map(|cell| cell.x).reduce(f64::max);
        self.filter(|cell| cell.x == last || cell.x.is_none())
    }

    /// A derived measure: each round put through `derive`. A cell for which it has no answer is left out.
    pub fn map(&self, derive: impl Fn(&Cell<'a>, f64) -> Option<f64>) -> Self {
        self.with(self.iter().filter_map(|cell| {
            let rounds = cell
                .rounds
                .iter()
                .map(|&value| derive(cell, value).filter(|value| value.is_finite()));
            Some(Cell { rounds: rounds.collect::<Option<_>>()?, ..cell.clone() })
        }))
    }

    /// The same cells under another metric's name, as after [`Self::map`].
    pub fn named(&self, metric: &'a str) -> Self {
        self.with(self.iter().map(|cell| Cell { metric, ..cell.clone() }))
    }

    /// The cells that share each key, in numeric order, or else `run.json`'s, or else the rows'.
    pub fn groups(&self, by: By) -> Vec<(String, Self)> {
        let mut places = HashMap::default();
        let mut groups: Vec<(String, Self)> = Vec::new();
        for cell in self.iter() {
            let place = *places.entry(by.key(cell)).or_insert_with_key(|key| {
                groups.push((key.clone(), self.with([])));
                groups.len() - 1
            });
            groups[place].1.cells.push(cell.clone());
        }
        let order = |(key, group): &(String, Self)| {
            let listed = match by {
                By::Workload => {
                    self.info.workloads.iter().position(|workload| workload.label == *key)
                }
                By::Strategy => self.info.contestants.iter().position(|who| who.name == *key),
                By::Variant(_) => self.info.hashers.iter().position(|hasher| hasher.name == *key),
                _ => None,
            };
            listed
                .map(|place| place as f64)
                .or(by.position(&group.cells[0]))
                .unwrap_or(f64::INFINITY)
        };
        groups.sort_by(|one, other| order(one).total_cmp(&order(other)));
        groups
    }

    /// The cell that says best why these have no value, if any lacks one.
    pub fn failure(&self) -> Option<&Cell<'a>> {
        self.iter()
            .filter(|cell| cell.status != Status::Ok)
            .min_by_key(|cell| cell.status == Status::Skipped)
    }

    /// One cell's median, or the geometric mean of several cells' medians with a bootstrap interval.
    /// Values that are not all positive get the arithmetic mean. `None` if any cell has no value.
    pub fn estimate(&self) -> Option<Estimate> {
        let medians: Vec<_> = self.iter().map(Cell::estimate).collect::<Option<_>>()?;
        if medians.len() <= 1 {
            return medians.first().copied();
        }
        let geometric = !self.arithmetic
            && self.iter().all(|cell| cell.rounds.iter().all(|value| *value > 0.0));
        let share = |value: f64| if geometric { value.ln() } else { value } / medians.len() as f64;
        let mut draws = vec![0.0; DRAWS];
        for cell in self.iter() {
            draws.iter_mut().zip(cell.draws(median)).for_each(|(sum, draw)| *sum += share(draw));
        }
        let mean =
            Estimate::of_draws(medians.iter().map(|median| share(median.value)).sum(), draws);
        Some(if geometric { mean.map(f64::exp) } else { mean })
    }

    pub fn value(&self) -> Option<f64> {
        Some(self.estimate()?.value)
    }

    /// The cell with the greatest median, and that median.
    pub fn greatest(&self) -> Option<(&Cell<'a>, f64)> {
        let medians = self.iter().filter_map(|cell| Some((cell, cell.estimate()?.value)));
        medians.max_by(|one, other| one.1.total_cmp(&other.1))
    }

    /// Whether a contestant did a different job from the others in any of these cells.
    pub fn job_differs(&self) -> bool {
        self.iter().any(|cell| cell.status == Status::Ok && !cell.note.is_empty())
    }
}
