//! The `engines` study: twelve questions on what each of Godot's and Unreal's design choices buys.
//!
//! `godot` and `unreal` list the jobs. Whatever interns a workload goes through the shared timed
//! loop on a [`Design`]; `calls` times the small operations and `counts` counts look-ups' steps.
//! A row's variant is the design choice, and no row has a strategy.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Calls, Design, HashBits, counts, godot, unreal};
use crate::measure::{Calling, Prepared, Probe, Size, WorkloadFile, host, on_pinned_threads};
use crate::results::catalog::study::ENGINES;
use crate::results::{Failure, PlanKind, Row};
use crate::studies::{Agenda, Job, Plan};
use crate::workload::Workload;
use crate::workload::datasets::{self, Kind};

/// One of this study's measurements.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Task {
    Table { design: Design, probe: Probe, workload: WorkloadFile },
    Calls { calls: Calls, sizes: Vec<usize>, seed: u64 },
    Chains { buckets: usize, names: WorkloadFile },
    LookUps { bits: HashBits, slots: usize, loads: Vec<f64>, names: WorkloadFile },
}

impl Task {
    pub fn run(&self, row: &Row) -> Result<Vec<Row>, Failure> {
        match self {
            Self::Table { design, probe, workload } => {
                let mut rows = probe.run(&design.factory(), workload, row)?;
                // The probe of pauses also answers a question of the latency study.
                rows.retain(|found| found.experiment == row.experiment);
                Ok(rows)
            }
            Self::Calls { calls, sizes, seed } => {
                on_pinned_threads(1, || Ok(calls.time(sizes, *seed, row)))
            }
            Self::Chains { buckets, names } => Ok(counts::chains(*buckets, &names.load(), row)),
            Self::LookUps { bits, slots, loads, names } => {
                Ok(counts::look_ups(*bits, *slots, loads, &names.load(), row))
            }
        }
    }
}

pub(super) fn add_jobs(plan: &Plan<'_>, agenda: &mut Agenda) -> Result<()> {
    let api = datasets::of_kind(Kind::EngineApi).next().expect("Godot's API is bundled").load();
    let mut jobs = Jobs { plan, kind: plan.sweeps(), api, agenda };
    godot::add_jobs(&mut jobs)?;
    unreal::add_jobs(&mut jobs)
}

/// The agenda, with what both engines' questions need in order to fill it.
pub(super) struct Jobs<'a> {
    pub plan: &'a Plan<'a>,
    pub kind: PlanKind,
    /// Real names from a game engine.
    pub api: Workload,
    pub agenda: &'a mut Agenda,
}

pub(super) const PASSES: Probe = Probe::Passes(Calling::Local);

pub(super) fn row(experiment: &str, variant: &str) -> Row {
    Row { variant: variant.to_owned(), ..Row::new(ENGINES, experiment) }
}

impl Jobs<'_> {
    /// Adds a job of one round, which is all that a count needs.
    pub fn count(
        &mut self,
        row: Row,
        task: Task,
        metrics: &'static [&str],
        size: Size,
    ) -> &mut Job {
        let task = crate::studies::Task::Engines(task);
        self.agenda.jobs.push_mut(Job { row, task, metrics, rounds: 1, size, refusal: None })
    }

    pub fn timed_rounds(&self) -> u32 {
        // More rounds cannot make the times of an unoptimised build worth reading.
        if host::is_optimized() { self.kind.pick(3, 5, 10) } else { 1 }
    }

    /// Adds a job that puts `design` through one of the shared probes.
    pub fn probe(&mut self, row: Row, design: Design, probe: Probe, names: &Prepared) -> &mut Job {
        let is_timed = matches!(probe, Probe::Passes(_) | Probe::Pauses(_));
        let (metrics, rounds) = (probe.metrics(), if is_timed { self.timed_rounds() } else { 1 });
        let task = Task::Table { design, probe, workload: names.file() };
        let job = self.count(row, task, metrics, names.size);
        job.rounds = rounds;
        job
    }
}
