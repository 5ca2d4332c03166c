//! The unit of a study: one case, measured in some rounds.

use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use super::{Round, Task};
use crate::measure::{Entrant, Measurement, Prepared, Probe, Size, child, host};
use crate::registry::Contestant;
use crate::results::{Failure, Row, Status};
use crate::workload::Workload;

/// What a round gave.
pub(super) type Outcome = Result<Vec<Row>, Failure>;

/// What a run is going to do.
#[derive(Default)]
pub(crate) struct Agenda {
    pub jobs: Vec<Job>,
    /// Rows that need no measuring.
    pub facts: Vec<Row>,
    /// Keeps the files that the jobs read.
    workloads: Vec<Rc<Prepared>>,
}

impl Agenda {
    /// Prepares a workload that a study has made for itself.
    pub fn prepare(&mut self, workload: &Workload) -> Result<Rc<Prepared>> {
        Ok(self.workloads.push_mut(Rc::new(Prepared::new(workload)?)).clone())
    }

    /// Adds a [`Job::table`].
    pub fn measure(
        &mut self,
        row: &Row,
        contestant: &Contestant,
        workload: &Prepared,
        probe: Probe,
        rounds: u32,
    ) -> &mut Job {
        self.jobs.push_mut(Job { rounds, ..Job::table(row, contestant, workload, probe) })
    }
}

pub(crate) struct Job {
    /// What all its rows have in common.
    pub row: Row,
    pub task: Task,
    /// The metrics that get a row with a status if it fails.
    pub metrics: &'static [&'static str],
    pub rounds: u32,
    /// About how much a round does, counted in interns.
    pub size: Size,
    /// Why it is not to be tried, if so.
    pub refusal: Option<Failure>,
}

impl Job {
    /// One round of `probe` on `contestant`, with `row`'s number of threads.
    pub fn table(row: &Row, contestant: &Contestant, workload: &Prepared, probe: Probe) -> Self {
        Self {
            row: Row { strategy: contestant.name().to_owned(), ..row.clone() },
            metrics: probe.metrics(),
            rounds: 1,
            size: workload.size,
            refusal: lack(contestant, workload).map(|why| Failure::new(Status::Unsupported, why)),
            task: Task::Table(Measurement {
                subject: Entrant::Itself,
                probe,
                workload: workload.file(),
            }),
        }
    }

    /// Measures a twin of the contestant in its place.
    pub fn on_twin(&mut self, twin: Entrant) {
        if let Task::Table(measurement) = &mut self.task {
            measurement.subject = twin;
        }
    }

    /// Whether it gives up on its larger sizes in time to report the smaller ones.
    pub fn stops_by_itself(&self) -> bool {
        let Task::Table(Measurement { probe, .. }) = &self.task else { return false };
        matches!(probe, Probe::Growth { .. } | Probe::Pauses(_))
    }

    /// Runs one round in a child process.
    pub(super) fn attempt(&self, round: u32) -> Result<Outcome> {
        if let Some(refusal) = &self.refusal {
            return Ok(Err(refusal.clone()));
        }
        let errand = Round { row: Row { round, ..self.row.clone() }, task: self.task.clone() };
        child::call(&errand, time_limit(self.size, self.row.threads))
    }

    /// The rows of a round that gave no values.
    pub fn failed(&self, round: u32, failure: &Failure) -> Vec<Row> {
        let row = Row { round, ..self.row.clone() };
        self.metrics.iter().map(|metric| row.failed(metric, failure)).collect()
    }
}

/// Why `contestant` cannot replay `workload`, if it cannot.
fn lack(contestant: &Contestant, workload: &Prepared) -> Option<String> {
    let abilities = &contestant.info().abilities;
    if workload.has_finds && !abilities.find {
        Some("the trace has finds, and it has no find".to_owned())
    } else if workload.has_resolves && !abilities.live_resolve {
        Some("the trace has resolves, and it resolves only once frozen".to_owned())
    } else {
        let limit = abilities.max_name_bytes.filter(|&limit| workload.longest_name > limit)?;
        Some(format!("the workload has a name over its limit of {limit} bytes"))
    }
}

/// About how long a round takes, with a typical contestant on a typical machine.
pub(super) fn expected_time(size: Size) -> Duration {
    let nanoseconds = 3_000_000 + 40 * size.operations + 2 * size.bytes + 200 * size.distinct;
    Duration::from_nanos(nanoseconds as u64) * if host::is_optimized() { 1 } else { 20 }
}

/// How long a round may take: far more than it should, and in proportion to the work.
pub(super) fn time_limit(size: Size, threads: usize) -> Duration {
    let crowding = threads.div_ceil(host::cores()).isqrt() as u32;
    (Duration::from_secs(4) + expected_time(size) * 25) * crowding
}
