//! The unit of a study: one case, measured in some rounds.

use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use super::round::{Form, Reply, Round, Work};
use super::{Case, Task};
use crate::contestants::Contestant;
use crate::measure::{Measurement, Prepared, Reading, Size};
use crate::process::{child, host};
use crate::results::{Experiment, Failure, Metric, Row, Status, WorkloadInfo};
use crate::workload::Workload;

/// What one study is going to do.
#[derive(Default)]
pub struct Jobs {
    pub(crate) list: Vec<Job>,
    /// Values that need no measuring.
    pub(super) facts: Vec<(Case, Reading)>,
    /// The study's own workloads that its rows name.
    pub(crate) described: Vec<WorkloadInfo>,
    /// Keeps the files that the jobs read.
    workloads: Vec<Rc<Prepared>>,
}

impl Jobs {
    /// Prepares a workload that the study has made for itself.
    ///
    /// # Errors
    /// If the temporary folder cannot take it.
    pub fn prepare(&mut self, workload: &Workload) -> Result<Rc<Prepared>> {
        Ok(self.keep(Prepared::new(workload)?))
    }

    pub(super) fn keep(&mut self, workload: Prepared) -> Rc<Prepared> {
        self.workloads.push_mut(Rc::new(workload)).clone()
    }

    /// Adds a job that makes one of the built-in measurements of `contestant`.
    pub fn measure(
        &mut self,
        case: &Case,
        contestant: &Contestant,
        workload: &Prepared,
        measurement: Measurement,
    ) -> &mut Job {
        self.list.push_mut(Job::table(case, contestant, workload, measurement))
    }

    /// Adds a job that runs the study's own `task`, which does about as much as interning a
    /// workload of `size`.
    pub fn task(&mut self, case: &Case, task: &impl Task, size: Size) -> &mut Job {
        let json = serde_json::to_string(task).expect("a task is plain data");
        self.list.push_mut(Job::new(
            case,
            Work::Task { study: case.experiment.study.into(), json },
            size,
        ))
    }

    /// Whether any job measures `contestant`.
    pub(crate) fn involve(&self, contestant: &Contestant) -> bool {
        self.list.iter().any(|job| job.case.row.strategy == contestant.name())
    }

    /// Adds a value that needs no measuring.
    pub fn fact(&mut self, case: &Case, metric: &Metric, value: f64) {
        self.facts.push((case.clone(), Reading::new(metric, value)));
    }
}

/// One case of one contestant, or of a task.
pub struct Job {
    pub(super) case: Case,
    /// Where readings with an `x` of their own go, if not to the case's experiment.
    series: Option<&'static Experiment>,
    /// The rounds whose series are saved. A series is many rows.
    pub(super) series_rounds: u32,
    /// What gets a row if it fails: the metrics given once, and those given as a series.
    metrics: [&'static [&'static Metric]; 2],
    work: Work,
    pub(super) rounds: u32,
    /// About how much a round does, counted in interns.
    pub(super) size: Size,
    /// Why it is not to be tried, if so.
    pub(super) refusal: Option<Failure>,
}

impl Job {
    fn new(case: &Case, work: Work, size: Size) -> Self {
        let metrics = [case.experiment.metrics, &[]];
        Self {
            case: case.clone(),
            series: None,
            series_rounds: u32::MAX,
            metrics,
            work,
            rounds: 1,
            size,
            refusal: None,
        }
    }

    pub(crate) fn table(
        case: &Case,
        contestant: &Contestant,
        workload: &Prepared,
        measurement: Measurement,
    ) -> Self {
        let refusal = contestant
            .why_unsupported(workload, case.row.threads, &measurement)
            .map(|why| Failure::new(Status::Unsupported, why));
        let metrics = [measurement.totals(), measurement.series()];
        let work = Work::Table {
            contestant: contestant.id(),
            form: Form::Usual,
            measurement,
            workload: workload.file().into(),
        };
        let mut job = Self { metrics, refusal, ..Self::new(case, work, workload.size) };
        job.contestant(contestant);
        job
    }

    /// Sets how many times it is measured, each in a fresh process. The default is once.
    pub fn rounds(&mut self, rounds: u32) -> &mut Self {
        self.rounds = rounds;
        self
    }

    /// Says which metrics a task gives, if not all of its experiment's.
    pub fn metrics(&mut self, metrics: &'static [&'static Metric]) -> &mut Self {
        self.metrics[0] = metrics;
        self
    }

    /// Sends the readings that have an `x` of their own to another experiment.
    pub fn series(&mut self, experiment: &'static Experiment) -> &mut Self {
        self.series = Some(experiment);
        self
    }

    /// Says that a task makes `measurement`, and so gives its metrics.
    pub(super) fn making(&mut self, measurement: &Measurement) -> &mut Self {
        self.metrics = [measurement.totals(), measurement.series()];
        self
    }

    /// Puts the contestant's name in its rows.
    pub(super) fn contestant(&mut self, contestant: &Contestant) -> &mut Self {
        contestant.name().clone_into(&mut self.case.row.strategy);
        self
    }

    /// Measures another of the contestant's tables.
    pub(super) fn form(&mut self, other: Form) -> &mut Self {
        if let Work::Table { form, .. } = &mut self.work {
            *form = other;
        }
        self
    }

    /// Whether its time-out skips the contestant's larger jobs, and a smaller job's time-out skips it.
    /// A series stops by itself, and a table with other settings, or a task, says nothing of the rest.
    pub(super) fn shares_time_outs(&self) -> bool {
        matches!(&self.work, Work::Table { form: Form::Usual, measurement, .. } if !measurement.stops_by_itself())
    }

    /// Runs one round in a child process.
    pub(super) fn attempt(&self) -> Result<Result<Reply, Failure>> {
        if let Some(refusal) = &self.refusal {
            return Ok(Err(refusal.clone()));
        }
        let threads = self.case.row.threads;
        child::call(
            Round::KIND,
            &Round { work: self.work.clone(), threads },
            time_limit(self.size, threads),
        )
    }

    /// The rows of one round, measured now.
    pub(crate) fn once(&self) -> Result<Vec<Row>> {
        self.rows(0, self.attempt()?.map(|reply| reply.readings))
    }

    /// The rows of a round. One that failed has a row for each metric.
    pub(super) fn rows(
        &self,
        round: u32,
        outcome: Result<Vec<Reading>, Failure>,
    ) -> Result<Vec<Row>> {
        let series = self.case.moved_to(self.series.unwrap_or(self.case.experiment));
        let keeps_series = round < self.series_rounds;
        let failure = match outcome {
            Ok(mut readings) => {
                readings.retain(|reading| keeps_series || reading.x.is_none());
                let row = |reading: Reading| {
                    if reading.x.is_some() { &series } else { &self.case }.row(reading, round)
                };
                return readings.into_iter().map(row).collect();
            }
            Err(failure) => failure,
        };
        let cases =
            [&self.case, &series].into_iter().zip(self.metrics).take(1 + usize::from(keeps_series));
        let metrics =
            cases.flat_map(|(case, metrics)| metrics.iter().map(move |metric| (case, metric)));
        metrics
            .map(|(case, metric)| case.row(Reading::failed(metric, failure.clone()), round))
            .collect()
    }

    /// About how long a round takes.
    pub(super) fn expected_time(&self) -> Duration {
        if self.refusal.is_some() {
            Duration::ZERO
        } else {
            expected_time(self.size, self.case.row.threads)
        }
    }
}

/// About how long a round takes, with a typical contestant on a typical machine.
pub(super) fn expected_time(size: Size, threads: usize) -> Duration {
    let work = 3_000_000 + 40 * size.operations + 2 * size.bytes + 200 * size.distinct;
    // Each thread is started, and woken for each pass.
    let nanoseconds = work * if host::is_optimized() { 1 } else { 20 } + 250_000 * threads;
    Duration::from_nanos(nanoseconds as u64)
}

/// How long a round may take: far more than it should, and in proportion to the work.
fn time_limit(size: Size, threads: usize) -> Duration {
    let crowding = threads.div_ceil(host::cores()).isqrt() as u32;
    Duration::from_secs(4) + expected_time(size, threads) * 25 * crowding
}
