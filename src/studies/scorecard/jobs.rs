//! The jobs of the `scorecard` study.

use anyhow::Result;

use super::*;
use crate::contestants::Contestant;
use crate::measure::{Call, Measurement};
use crate::results::{Family, Origin, PlanKind, Role};
use crate::studies::{Case, Jobs, Plan, ScorecardPart, memory, replay};
use crate::workload::Workload;
use crate::workload::datasets::{self, Kind};
use crate::workload::synthetic::{AllNew, Synthetic};

/// The sizes at which the cost of a name should be the same, cache effects aside.
const SIZES: [usize; 5] = [10_000, 100_000, 1_000_000, 10_000_000, 50_000_000];

/// Two workloads of source identifiers, JSON keys, mangled symbols and two million new names.
pub(crate) fn standard_workloads(seed: u64) -> Result<Vec<Workload>> {
    let kinds = [(Kind::Source, 2), (Kind::JsonKeys, 1), (Kind::MangledSymbols, 1)];
    let recorded = kinds.into_iter().flat_map(|(kind, count)| datasets::of_kind(kind).take(count));
    let new = AllNew { names: 2_000_000, ..AllNew::default() }.generate(seed)?;
    Ok(recorded.map(datasets::Dataset::load).chain([new]).collect())
}

/// Whether a target is set for `contestant`.
pub(crate) fn has_target(contestant: &Contestant) -> bool {
    let info = contestant.info();
    let is_measured = info.is_default
        || info.role == Role::Portable
        || matches!(info.family, Family::SingleThreaded | Family::Sharded);
    info.origin == Origin::Ours && is_measured && contestant.is_in(PlanKind::Default)
}

/// Whether `contestant` is a rival when the user names none.
pub(crate) fn is_standard_rival(contestant: &Contestant) -> bool {
    let info = contestant.info();
    info.origin.is_rival() && info.role == Role::Contender && !info.abilities.ignores_case
}

pub(super) fn add_jobs(plan: &Plan<'_>, jobs: &mut Jobs) -> Result<()> {
    let default = || plan.contenders().filter(|contestant| contestant.info().is_default);
    let new_names = |names, jobs: &mut Jobs| {
        jobs.prepare(&AllNew { names, ..AllNew::default() }.generate(plan.seed)?)
    };

    if plan.scorecard.contains(&ScorecardPart::Speed) {
        replay::add_passes(plan, jobs);
        replay::add_handles(plan, default(), jobs)?;
    }
    if plan.scorecard.contains(&ScorecardPart::Memory) {
        memory::add_footprints(plan, jobs);
        memory::add_empty(default(), jobs)?;
        for input in &plan.inputs {
            let case = input.case(TABLE_ALONE).at(input.whole.size.distinct as f64);
            for contestant in plan.contenders() {
                jobs.measure(&case, contestant, &input.whole, Measurement::Footprint(Call::Plain));
            }
        }
    }
    if plan.scorecard.contains(&ScorecardPart::Pauses) {
        // At the larger size the target is a time, and needs no rival.
        let everyone =
            plan.contenders().filter(|contestant| contestant.info().concurrent).collect();
        for (size, contestants) in [(2_000_000, everyone), (20_000_000, Vec::from_iter(default()))]
        {
            let names = new_names(size, jobs)?;
            for (&threads, contestant) in plan
                .info
                .threads
                .iter()
                .flat_map(|threads| contestants.iter().map(move |c| (threads, c)))
            {
                let case = Case::of(LONGEST_CALL).threads(threads).at(size as f64);
                jobs.measure(&case, contestant, &names, Measurement::Calls).rounds(plan.rounds(3));
            }
        }
    }
    for size in SIZES.into_iter().filter(|_| plan.scorecard.contains(&ScorecardPart::Scale)) {
        let (case, names) = (Case::of(SCALE).at(size as f64), new_names(size, jobs)?);
        for contestant in default() {
            jobs.measure(&case, contestant, &names, Measurement::Passes(Call::LOOP))
                .rounds(plan.rounds_for(&names));
        }
    }
    Ok(())
}
