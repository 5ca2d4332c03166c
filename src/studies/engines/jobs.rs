//! The jobs of the `engines` study.
//!
//! `godot` and `unreal` list them. Whatever interns a workload goes through the shared timed loop
//! on a [`Design`]; `calls` times the small operations and `counts` counts look-ups' steps.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Calls, Design, HashBits, counts, godot, unreal};
use crate::measure::{Call, Measurement, Prepared, Reading, WorkloadFile};
use crate::process::host;
use crate::results::{Failure, PlanKind};
use crate::studies::{Case, Child, Job, Jobs, Plan, Task};
use crate::workload::Workload;
use crate::workload::datasets::{self, Kind};

/// One of this study's measurements.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum EngineTask {
    Table { design: Design, measurement: Measurement, workload: WorkloadFile },
    Calls { calls: Calls, sizes: Vec<usize>, seed: u64 },
    Chains { buckets: usize, names: WorkloadFile },
    HottestShard { shard_counts: Vec<usize>, names: WorkloadFile },
    LookUps { bits: HashBits, slots: usize, loads: Vec<f64>, names: WorkloadFile },
}

impl Task for EngineTask {
    fn run(self, child: &Child<'_>) -> Result<Vec<Reading>, Failure> {
        Ok(match self {
            Self::Table { design, measurement, workload } => {
                measurement.run(&design.factory(), &workload, child.threads)?
            }
            Self::Calls { calls, sizes, seed } => child.timed(|| calls.time(&sizes, seed)),
            Self::Chains { buckets, names } => {
                counts::chains(buckets, &names.load().distinct_names())
            }
            Self::HottestShard { shard_counts, names } => {
                let workload = names.load();
                let names = Vec::from_iter(workload.names());
                shard_counts
                    .into_iter()
                    .map(|shards| counts::hottest_shard(shards, &names))
                    .collect()
            }
            Self::LookUps { bits, slots, loads, names } => {
                counts::look_ups(bits, slots, &loads, &names.load().distinct_names())
            }
        })
    }
}

pub(super) fn add_jobs(plan: &Plan<'_>, jobs: &mut Jobs) -> Result<()> {
    let api = datasets::of_kind(Kind::EngineApi).next().expect("Godot's API is bundled").load();
    let mut planner = Planner { plan, kind: plan.synthetic_size(), api, jobs };
    godot::add_jobs(&mut planner)?;
    unreal::add_jobs(&mut planner)
}

/// The list of jobs, with what both engines' questions need in order to fill it.
pub(super) struct Planner<'a> {
    pub plan: &'a Plan<'a>,
    pub kind: PlanKind,
    /// Real names from a game engine.
    pub api: Workload,
    pub jobs: &'a mut Jobs,
}

pub(super) const BOTH_PASSES: Measurement = Measurement::Passes(Call::LOOP);

impl Planner<'_> {
    pub fn timed_rounds(&self) -> u32 {
        // More rounds cannot make the times of an unoptimised build worth reading.
        self.plan.rounds(if host::is_optimized() { self.kind.pick(3, 5, 10) } else { 1 })
    }

    /// Adds a job that puts `design` through one of the shared measurements.
    pub fn measure(
        &mut self,
        case: &Case,
        design: Design,
        measurement: Measurement,
        names: &Prepared,
    ) -> &mut Job {
        let is_timed = matches!(measurement, Measurement::Passes(_) | Measurement::Pauses(_));
        let rounds = if is_timed { self.timed_rounds() } else { 1 };
        let task =
            EngineTask::Table { design, measurement: measurement.clone(), workload: names.file() };
        self.jobs.task(case, &task, names.size).making(&measurement).rounds(rounds)
    }
}
