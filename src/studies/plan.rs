//! What a run was asked for, in the terms that studies need.

use std::rc::Rc;

use anyhow::{Result, ensure};

use crate::Registry;
use crate::measure::{Prepared, host};
use crate::registry::Contestant;
use crate::results::{PlanKind, Role, Row, WorkloadInfo};
use crate::workload::datasets::{self, Dataset, Kind};
use crate::workload::synthetic::{AllNew, Numbered, Synthetic, Zipf};
use crate::workload::{Profile, Workload};

/// Below this a pass is over in microseconds, and cold caches would decide the ranking.
const MIN_OPERATIONS: usize = 1_000;
/// Below this, starting the threads together would decide it.
const MIN_OPERATIONS_A_THREAD: usize = 100;
/// A shorter workload gets more rounds, each a fresh table in a fresh process.
const SHORT: usize = 50_000;
/// A longer workload gets fewer rounds, since each is steadier and takes longer.
const LONG: usize = 2_000_000;
/// The most operations of a workload that the sweeps use.
const SAMPLE: usize = 500_000;

/// One of a run's workloads.
pub(crate) struct Input {
    pub info: WorkloadInfo,
    pub whole: Rc<Prepared>,
    /// The names of its first operations, all as interns and with no recorded threads.
    pub sample: Rc<Prepared>,
}

impl Input {
    /// Prepares the first `limit` operations of `workload`.
    pub fn new(mut workload: Workload, limit: usize) -> Result<Self> {
        ensure!(
            workload.len() >= MIN_OPERATIONS,
            "`{}` has {} operations, too few to time: a ranking would be noise. Give at least \
             {MIN_OPERATIONS}, such as a whole project or a longer trace",
            workload.label(),
            workload.len(),
        );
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
            let names = workload.names().take(SAMPLE);
            Rc::new(Prepared::new(&Workload::from_names(workload.label(), names)?)?)
        };
        let (label, digest) = (profile.label.clone(), profile.digest.clone());
        Ok(Self { info: WorkloadInfo { label, digest, cut_from, profile }, whole, sample })
    }

    /// A row of an experiment on this workload.
    pub fn row(&self, study: &str, experiment: &str, threads: usize) -> Row {
        Row { workload: self.info.label.clone(), threads, ..Row::new(study, experiment) }
    }

    /// How many rounds it gets where the `usual` number would suit a workload of middling length.
    pub fn rounds(&self, usual: u32) -> u32 {
        let operations = self.whole.size.operations;
        if operations > LONG {
            (usual / 2).max(usual.min(3))
        } else {
            usual * SHORT.div_ceil(operations).min(4) as u32
        }
    }
}

pub(crate) struct Plan<'r> {
    pub registry: &'r Registry,
    pub kind: PlanKind,
    pub seed: u64,
    /// Ascending, and never empty.
    pub threads: Vec<usize>,
    /// Whether the user named the thread counts.
    pub named_threads: bool,
    pub contestants: Vec<&'r Contestant>,
    /// Whether the user named the contestants.
    pub named_contestants: bool,
    /// Never empty.
    pub inputs: Vec<Input>,
    /// Whether the user named the inputs.
    pub named_inputs: bool,
}

impl<'r> Plan<'r> {
    /// Puts the threads in order, and refuses a plan that could rank nothing, or only noise.
    pub fn checked(mut self) -> Result<Self> {
        self.threads.sort_unstable();
        self.threads.dedup();
        ensure!(
            self.on_threads(self.threads[0]).next().is_some(),
            "these strategies are single-threaded; add 1 to --threads"
        );
        for Input { whole, .. } in &self.inputs {
            let threads = self.threads_for(whole).into_iter().max().unwrap_or(1);
            ensure!(
                whole.size.operations / threads >= MIN_OPERATIONS_A_THREAD,
                "`{}` has {} operations, too few to time on {threads} threads. Give at least \
                 {MIN_OPERATIONS_A_THREAD} a thread",
                whole.label,
                whole.size.operations,
            );
        }
        Ok(self)
    }

    /// The usual rounds of the `replay` study.
    pub fn rounds(&self) -> u32 {
        self.kind.pick(3, 6, 10)
    }

    /// The size of the experiments that make their own names. Those who bring a workload want an
    /// answer about it soon, so by default they get the quick ones.
    pub fn sweeps(&self) -> PlanKind {
        if self.named_inputs && self.kind == PlanKind::Default {
            PlanKind::Quick
        } else {
            self.kind
        }
    }

    /// The thread counts on which `workload` is replayed.
    pub fn threads_for(&self, workload: &Prepared) -> Vec<usize> {
        let mut threads =
            workload.recorded_threads.map_or(self.threads.clone(), |own| vec![1, own]);
        threads.dedup();
        threads
    }

    /// The thread counts on which more than the time of interning `workload` is measured.
    pub fn side_threads_for(&self, workload: &Prepared) -> Vec<usize> {
        let mut threads = self.threads_for(workload);
        if !self.named_inputs && !self.named_threads && self.kind != PlanKind::Full {
            threads.truncate(1);
        }
        threads
    }

    /// The contestants that can run on `threads` threads.
    pub fn on_threads(&self, threads: usize) -> impl Iterator<Item = &'r Contestant> {
        self.contestants.iter().copied().filter(move |c| threads == 1 || c.info().concurrent)
    }

    /// The contestants without the controls and twins, unless the user named those.
    pub fn contenders(&self) -> impl Iterator<Item = &'r Contestant> {
        self.on_threads(1).filter(|c| self.named_contestants || c.info().role == Role::Contender)
    }
}

/// One thread and as many as there are cores, up to eight; for `--full`, the doublings between.
pub fn default_threads(kind: PlanKind) -> Vec<usize> {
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
    let mut workloads: Vec<_> = datasets::ALL.iter().map(Dataset::load).collect();
    workloads.extend([
        Zipf { ops, ..Zipf::default() }.generate(seed)?,
        Numbered { ops, ..Numbered::default() }.generate(seed)?,
        AllNew { names: 200_000 * scale, ..AllNew::default() }.generate(seed)?,
    ]);
    Ok(workloads)
}
