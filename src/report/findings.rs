//! One run and what follows from it. Its serialized form is what `--json` prints.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::analysis::evidence::Evidence;
use crate::analysis::ranking::Ranking;
use crate::analysis::recommendation::Recommendation;
use crate::analysis::{Cells, Criteria};
use crate::results::{Machine, Run};

#[derive(Serialize)]
pub(super) struct Findings<'a> {
    pub folder: &'a Path,
    machine: &'a Machine,
    provisional: bool,
    pub criteria: &'a Criteria,
    pub recommendation: Recommendation<'a>,
    pub ranking: Ranking<'a>,
    /// Tells the run from the others on the page; empty if it is alone.
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub cells: Cells<'a>,
    #[serde(skip)]
    pub evidence: Evidence<'a>,
}

impl<'a> Findings<'a> {
    pub fn of(
        run: &'a Run,
        cells: Cells<'a>,
        folder: &'a Path,
        name: String,
        criteria: &'a Criteria,
    ) -> Result<Self> {
        let info = &run.info;
        let labels: Vec<_> = info.workloads.iter().map(|workload| &*workload.label).collect();
        for label in &criteria.workloads {
            ensure!(
                labels.contains(&&**label),
                "{folder:?} has no workload `{label}`; it has: {}",
                labels.join("  ")
            );
        }
        let measured: Vec<_> = info.plan.patterns.iter().map(|it| it.variant().key).collect();
        for key in criteria.patterns.iter().map(|it| it.variant().key) {
            ensure!(
                measured.contains(&key),
                "{folder:?} did not measure the pattern `{key}`; it has: {}",
                measured.join(", ")
            );
        }
        let evidence = Evidence::of(run, &cells);
        let ranking = Ranking::of(&evidence, criteria);
        let recommendation = Recommendation::of(&evidence, &ranking, criteria);
        let (machine, provisional) = (&info.machine, info.is_provisional());
        Ok(Self {
            folder,
            machine,
            provisional,
            criteria,
            recommendation,
            ranking,
            name,
            cells,
            evidence,
        })
    }
}
