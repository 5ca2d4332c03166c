//! What a run was asked for, in the terms that studies need.

use std::rc::Rc;

use anyhow::{Result, ensure};

use super::Case;
use crate::contestants::{Contestant, Roster};
use crate::measure::Prepared;
use crate::printable::{notify, printable};
use crate::process::host;
use crate::results::{Experiment, Origin, Pattern, PlanInfo, PlanKind, Role, WorkloadInfo};
use crate::workload::datasets::{self, Dataset, Kind};
use crate::workload::synthetic::{AllNew, Numbered, Synthetic, Zipf};
use crate::workload::{Op, Profile, Workload};

/// Below this a pass is over in microseconds, and cold caches would decide the ranking.
const MIN_OPERATIONS: usize = 1_000;
/// Below this, starting the threads together would decide it.
const MIN_OPERATIONS_PER_THREAD: usize = 100;
/// A shorter workload gets more rounds, each a fresh table in a fresh process.
const SHORT: usize = 50_000;
/// A longer workload gets fewer rounds, since each is steadier and takes longer.
const LONG: usize = 1_500_000;
/// The most operations in an input's sample.
const SAMPLE: usize = 500_000;

/// One of a run's workloads.
pub struct Input {
    /// Its label and its profile.
    pub info: WorkloadInfo,
    /// All its operations but releases.
    pub whole: Rc<Prepared>,
    /// The names of its first 500,000 operations, all as interns and with no recorded threads.
    pub sample: Rc<Prepared>,
    /// All its operations, if any is a release.
    pub(super) with_releases: Option<Prepared>,
    /// Whether its names must stay out of the run's folder.
    pub(crate) is_private: bool,
}

impl Input {
    /// Prepares the first `limit` operations of `workload`.
    pub(crate) fn new(mut workload: Workload, limit: usize) -> Result<Self> {
        ensure!(
            workload.len() >= MIN_OPERATIONS,
            "`{}` has {} operations, too few to time: a ranking would be noise. Give at least \
             {MIN_OPERATIONS}, such as a whole project or a longer trace",
            workload.label(),
            workload.len(),
        );
        let is_private = workload.is_private();
        let cut_from = Some(workload.len()).filter(|&length| length > limit);
        if cut_from.is_some() {
            workload = workload.prefix(limit);
        }
        let (profile, whole) = rayon::join(|| Profile::of(&workload), || Prepared::new(&workload));
        let whole = Rc::new(whole?);
        ensure!(whole.size.distinct > 0, "`{}` interns nothing", workload.label());
        let is_plain = workload.ops().is_none() && workload.threads().is_none();
        let sample = if is_plain && workload.len() <= SAMPLE {
            whole.clone()
        } else {
            let loaded = whole.file().load();
            Rc::new(Prepared::new(&Workload::from_names(
                workload.label(),
                loaded.names().take(SAMPLE),
            )?)?)
        };
        let with_releases =
            workload.has_releases().then(|| Prepared::with_releases(&workload)).transpose()?;
        let info = WorkloadInfo { cut_from, ..profile.into() };
        Ok(Self { info, whole, sample, with_releases, is_private })
    }

    /// A case of `experiment` on this workload.
    pub fn case(&self, experiment: &'static Experiment) -> Case {
        Case::of(experiment).workload(&self.info.label)
    }
}

/// What a run was asked for.
pub struct Plan<'r> {
    /// What `run.json` says of it. Its threads and patterns are ascending, and never empty.
    pub info: PlanInfo,
    /// The seed for synthetic names.
    pub seed: u64,
    /// The workloads; never empty.
    pub inputs: Vec<Input>,
    pub(crate) roster: &'r Roster,
    pub(crate) contestants: Vec<&'r Contestant>,
    pub(crate) chosen: Chosen,
    /// The parts of the scorecard; empty outside `internlab scorecard`.
    pub(crate) scorecard: Vec<ScorecardPart>,
}

/// Which parts of a plan the user gave, and did not leave to the defaults.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chosen {
    pub threads: bool,
    pub inputs: bool,
    pub rounds: bool,
}

/// A group of the scorecard's targets that can be measured without the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ScorecardPart {
    /// The time to intern, in each pattern and by each method; to resolve; and to make a handle
    Speed,
    /// Bytes per name, with and without the per-thread caches, and the size of an empty table
    Memory,
    /// The longest single call while a table grows to 2 million names, and to 20 million
    Pauses,
    /// The time per name in tables of ten thousand to fifty million names; needs 8 GB of memory
    Scale,
}

impl<'r> Plan<'r> {
    /// Puts the threads and patterns in order, and refuses a plan that could rank nothing, or only
    /// noise.
    pub(crate) fn checked(mut self) -> Result<Self> {
        let PlanInfo { threads, patterns, .. } = &mut self.info;
        threads.sort_unstable();
        threads.dedup();
        *patterns = Pattern::ALL
            .into_iter()
            .filter(|one| patterns.is_empty() || patterns.contains(one))
            .collect();
        ensure!(
            self.info.threads[0] == 1
                || self.contenders().any(|contestant| contestant.info().concurrent),
            "these contestants are single-threaded; add 1 to --threads"
        );
        for Input { whole, .. } in &self.inputs {
            let threads = self.threads_for(whole).into_iter().max().unwrap_or(1);
            ensure!(
                whole.size.operations / threads >= MIN_OPERATIONS_PER_THREAD,
                "`{}` has {} operations, too few to time on {threads} threads. Give at least \
                 {MIN_OPERATIONS_PER_THREAD} per thread",
                whole.label,
                whole.size.operations,
            );
            if let Some(own) =
                whole.recorded_threads.filter(|_| self.recorded_threads(whole).is_none())
            {
                let label = printable(&whole.label);
                notify(format_args!(
                    "{label}: its operations are divided evenly among the threads. The {own} threads \
                     that it recorded are not in --threads, or have too few operations each"
                ));
            }
        }
        Ok(self)
    }

    /// How many rounds to measure: the number given with `--rounds`, or else `usually`.
    pub fn rounds(&self, usually: u32) -> u32 {
        if self.chosen.rounds { self.info.rounds } else { usually }
    }

    /// The rounds of the passes over `workload`, in each pattern.
    pub fn rounds_for(&self, workload: &Prepared) -> u32 {
        let (usual, operations) = (self.info.rounds, workload.size.operations);
        self.rounds(if operations > LONG {
            (usual / 2).max(usual.min(3))
        } else {
            usual * SHORT.div_ceil(operations).min(4) as u32
        })
    }

    /// The size of the experiments that make their own names. Those who bring a workload want an
    /// answer about it soon, so by default they get the quick ones.
    pub fn synthetic_size(&self) -> PlanKind {
        match self.info.kind {
            PlanKind::Default if self.chosen.inputs => PlanKind::Quick,
            kind => kind,
        }
    }

    /// The thread counts on which `workload` is replayed: one and those that it recorded, or else
    /// the plan's.
    pub fn threads_for(&self, workload: &Prepared) -> Vec<usize> {
        let mut threads =
            self.recorded_threads(workload).map_or(self.info.threads.clone(), |own| vec![1, own]);
        threads.dedup();
        threads
    }

    /// The threads that `workload` recorded, unless they have too little to do or the user asked
    /// for other counts.
    fn recorded_threads(&self, workload: &Prepared) -> Option<usize> {
        workload.recorded_threads.filter(|own| {
            workload.size.operations / own >= MIN_OPERATIONS_PER_THREAD
                && (!self.chosen.threads || self.info.threads.contains(own))
        })
    }

    /// The thread counts on which the memory, latency and other operations of `workload` are measured.
    pub(super) fn threads_for_other_metrics(&self, workload: &Prepared) -> Vec<usize> {
        let mut threads = self.threads_for(workload);
        if !self.chosen.inputs && !self.chosen.threads && self.info.kind != PlanKind::Full {
            threads.truncate(1);
        }
        threads
    }

    /// The contestants that can run on `threads` threads, controls included.
    pub fn on_threads(&self, threads: usize) -> impl Iterator<Item = &'r Contestant> {
        self.contestants.iter().copied().filter(move |c| threads == 1 || c.info().concurrent)
    }

    /// The controls that do nothing, whose time is subtracted from the others'.
    pub fn floors(&self) -> impl Iterator<Item = &'r Contestant> {
        self.on_threads(1).filter(|contestant| contestant.info().role.is_floor())
    }

    /// The contestants without the controls and the variants of other entries, unless the user
    /// named those.
    pub fn contenders(&self) -> impl Iterator<Item = &'r Contestant> {
        let is_named = |name: &str| self.info.named_contestants.iter().any(|named| named == name);
        self.on_threads(1).filter(move |c| c.info().role == Role::Contender || is_named(c.name()))
    }

    /// The contestants of the costly studies. With `--full` or `--strategies` that is every
    /// contender. Otherwise it is `DefaultInterner`, the user's own, and the first of each other
    /// combination of origin, family and treatment of case.
    pub(super) fn representatives(&self) -> Vec<&'r Contestant> {
        let mut field: Vec<_> = self.contenders().collect();
        if self.info.kind != PlanKind::Full && self.info.named_contestants.is_empty() {
            field.sort_by_key(|contestant| !contestant.info().is_default);
            let mut seen = std::collections::HashSet::new();
            field.retain(|contestant| {
                let info = contestant.info();
                seen.insert((info.origin, info.family, info.abilities.ignores_case))
                    || matches!(info.origin, Origin::Custom | Origin::Plugin)
            });
        }
        field
    }
}

/// One thread and as many as there are cores, up to eight; for `--full`, the doublings between.
pub(crate) fn default_threads(kind: PlanKind) -> Vec<usize> {
    let cores = host::cores();
    let mut threads = match kind {
        PlanKind::Full => doublings_to(cores),
        _ => vec![1, cores.min(8)],
    };
    threads.dedup();
    threads
}

/// 1, 2, 4 and so on, ending in `last`.
pub(super) fn doublings_to(last: usize) -> Vec<usize> {
    (0..).map(|power| 1 << power).take_while(|&count| count < last).chain([last]).collect()
}

/// The workloads of a run that was given no input.
pub(crate) fn bundled_workloads(kind: PlanKind, seed: u64) -> Result<Vec<Workload>> {
    if kind == PlanKind::Quick {
        let typical = |kind| datasets::of_kind(kind).next().map(Dataset::load);
        return Ok([Kind::Source, Kind::JsonKeys].into_iter().filter_map(typical).collect());
    }
    let scale = kind.pick(1, 1, 10);
    let ops = 300_000 * scale;
    // A trace with finds or resolves would put out of the ranking every peer that lacks one of them.
    let anyone_can_replay = |workload: &Workload| {
        workload.ops().unwrap_or_default().iter().all(|op| matches!(op, Op::Intern | Op::Release))
    };
    let mut workloads: Vec<_> =
        datasets::ALL.iter().map(Dataset::load).filter(anyone_can_replay).collect();
    workloads.push(AllNew { names: 200_000 * scale, ..AllNew::default() }.generate(seed)?);
    if kind == PlanKind::Full {
        workloads.push(Zipf { ops, ..Zipf::default() }.generate(seed)?);
        workloads.push(Numbered { ops, ..Numbered::default() }.generate(seed)?);
    }
    Ok(workloads)
}
