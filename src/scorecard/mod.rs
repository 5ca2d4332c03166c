//! Holds `DefaultInterner` against the targets that we have set for it.
//!
//! A *case* is a workload, a pass and a number of threads. Its rival is whichever concurrent peer
//! is fastest in that case, in the same run.

mod card;
mod figures;

use anyhow::Result;

pub(crate) use card::Card;

use crate::measure::{Calling, Probe};
use crate::registry::Contestant;
use crate::results::catalog::{experiment, study};
use crate::results::{Origin, Role, Row};
use crate::studies::{Agenda, Plan, memory, replay};
use crate::workload::Workload;
use crate::workload::datasets::{self, Kind};
use crate::workload::synthetic::{AllNew, Synthetic};

/// The sizes at which the cost of a name should be the same, cache effects aside.
const SIZES: [usize; 5] = [10_000, 100_000, 1_000_000, 10_000_000, 50_000_000];
/// The `experiment` of the rows at those sizes, which are never saved.
const SCALE: &str = "scale";

/// A group of targets that can be measured without the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Part {
    /// Interning, resolving and handles
    Speed,
    /// Resident bytes a name, and the empty table
    Memory,
    /// The cost of a name from ten thousand to fifty million names; needs 8 GB of memory
    Scale,
}

/// Two workloads of source identifiers, JSON keys, mangled symbols and two million new names.
pub(crate) fn standard_workloads(seed: u64) -> Result<Vec<Workload>> {
    let kinds = [(Kind::Source, 2), (Kind::JsonKeys, 1), (Kind::MangledSymbols, 1)];
    let recorded = kinds.into_iter().flat_map(|(kind, count)| datasets::of_kind(kind).take(count));
    let new = AllNew { names: 2_000_000, ..AllNew::default() }.generate(seed)?;
    Ok(recorded.map(datasets::Dataset::load).chain([new]).collect())
}

/// Whether any target involves `contestant`.
pub(crate) fn takes_part(contestant: &Contestant) -> bool {
    let info = contestant.info();
    matches!(info.origin, Origin::Ours | Origin::Peer)
        && info.role != Role::AsShipped
        && !info.abilities.ignores_case
}

pub(crate) fn agenda(plan: &Plan<'_>, parts: &[Part], rounds: u32) -> Result<Agenda> {
    let mut agenda = Agenda::default();
    let default = || plan.on_threads(1).filter(|contestant| contestant.info().is_default);
    for input in &plan.inputs {
        let workload = &*input.whole;
        for threads in plan.threads_for(workload) {
            for contestant in plan.on_threads(threads) {
                if parts.contains(&Part::Speed) {
                    replay::add_case(plan, input, contestant, threads, rounds, &mut agenda);
                }
                if parts.contains(&Part::Memory) {
                    let row = input.row(study::MEMORY, experiment::FOOTPRINT, threads);
                    agenda.measure(&row, contestant, workload, Probe::Footprint, 1);
                }
            }
        }
    }
    if parts.contains(&Part::Speed) {
        replay::add_handle_jobs(default(), plan.seed, &mut agenda)?;
    }
    if parts.contains(&Part::Memory) {
        memory::add_empty_jobs(default(), &mut agenda)?;
    }
    for names in SIZES.into_iter().filter(|_| parts.contains(&Part::Scale)) {
        let workload =
            agenda.prepare(&AllNew { names, ..AllNew::default() }.generate(plan.seed)?)?;
        let row = Row::new(study::REPLAY, SCALE).at(names as f64);
        let rounds = if names > 1_000_000 { rounds.min(3) } else { rounds };
        for contestant in default() {
            agenda.measure(&row, contestant, &workload, Probe::Passes(Calling::Local), rounds);
        }
    }
    Ok(agenda)
}
