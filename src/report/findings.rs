//! One run and what follows from it. Its serialized form is what `--json` prints.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::analysis::evidence::Evidence;
use crate::analysis::ranking::{Basis, Ranking};
use crate::analysis::recommendation::Recommendation;
use crate::analysis::{Cells, Criteria};
use crate::results::judged::PASSES;
use crate::results::{Machine, Run};

#[derive(Serialize)]
pub(super) struct Findings<'a> {
    pub folder: &'a Path,
    machine: &'a Machine,
    provisional: bool,
    pub criteria: &'a Criteria,
    pub recommendation: Recommendation<'a>,
    pub ranking: Ranking<'a>,
    /// Everyone on one thread, if `ranking` leaves out a single-threaded contestant.
    pub one_thread_ranking: Option<Ranking<'a>>,
    /// The recommendation under `--must-free`, if that was not asked for and can be judged.
    #[serde(rename = "must_free_recommendation")]
    pub if_freeing: Option<Recommendation<'a>>,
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
        let alone = Ranking::of(
            &evidence,
            &Criteria { for_threads: Some(NonZeroUsize::MIN), ..criteria.clone() },
        );
        let has_more = alone.entries.iter().any(|entry| ranking.entry(entry.name).is_none());
        let one_thread_ranking = has_more.then_some(alone);
        let if_freeing = (ranking.basis == Basis::Passes).then(|| {
            let criteria = Criteria { must_free: true, ..criteria.clone() };
            Recommendation::of(&evidence, &Ranking::of(&evidence, &criteria), &criteria)
        });
        let if_freeing = if_freeing.filter(|found| found.winner.is_some());
        let (machine, provisional) = (&info.machine, info.is_provisional());
        Ok(Self {
            folder,
            machine,
            provisional,
            criteria,
            recommendation,
            ranking,
            one_thread_ranking,
            if_freeing,
            name,
            cells,
            evidence,
        })
    }

    /// Whether the run timed any of what a ranking rests on. One of other studies has none to show.
    pub fn has_ranking(&self) -> bool {
        !self.evidence.passes.is_empty()
            || !self.evidence.releases.is_empty()
            || self.cells.info.plan.studies.iter().any(|study| study == PASSES.study)
    }

    /// Whether the user named or brought a contestant that only the ranking on one thread has.
    pub fn has_own_single_threaded(&self) -> bool {
        let mut entries = self.one_thread_ranking.iter().flat_map(|alone| &alone.entries);
        entries.any(|entry| !entry.who.concurrent && self.cells.info.is_users(entry.who))
    }
}
