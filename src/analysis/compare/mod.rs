//! What changed between two runs, beyond noise.

mod change;
mod failures;

use serde::Serialize;

use super::cells::Cells;
use crate::results::judged::PAUSES;
use crate::results::{ContestantInfo, Experiment, Origin, Run, RunInfo};
pub use change::{Change, Direction, Noise};
pub use failures::Broken;

/// On several threads, noise that can hide a slowdown by this factor leaves no verdict.
const MOST_CONTENDED_NOISE: f64 = 2.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    NoRegression,
    Regression,
    CannotTell,
}

#[derive(Serialize)]
pub struct Comparison<'a> {
    pub verdict: Verdict,
    /// The least change that counts, as a share: 0.1 is 10%.
    pub threshold: f64,
    pub differences: Vec<Difference<'a>>,
    /// How the machine behaved on each thread count of the passes.
    pub noise: Vec<Noise>,
    /// How many figures both runs have.
    pub judged: usize,
    /// Those that changed beyond the threshold and the noise, the worst first.
    pub changes: Vec<Change<'a>>,
    pub broken: Vec<Broken<'a>>,
    /// What stands in the way of a verdict.
    pub obstacles: Vec<Obstacle>,
}

/// A way in which the runs were not made alike.
#[derive(Serialize)]
#[serde(tag = "difference", content = "names", rename_all = "kebab-case")]
pub enum Difference<'a> {
    Machine,
    Build,
    Threads,
    OnlyInOld(Vec<&'a str>),
    OnlyInNew(Vec<&'a str>),
    /// Workloads that only one run has, or whose names changed.
    WorkloadsLeftOut(Vec<&'a str>),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    NothingShared,
    /// Another processor, another number of cores, or only one of the builds optimised.
    UnlikeMachines,
    Interrupted,
    Busy,
    Noisy,
    /// Both runs have one round, and too few unchanged tables.
    NoiseUnknown,
}

impl<'a> Comparison<'a> {
    /// Compares every metric of speed, memory and pauses that `experiments` declare.
    pub fn of(
        old: &'a Run,
        new: &'a Run,
        experiments: &[&'static Experiment],
        threshold: f64,
    ) -> Self {
        let is_same = |label: &str| {
            let digests = [old, new].map(|run| Some(&run.info.workload(label)?.digest));
            digests[0].is_some() && digests[0] == digests[1]
        };
        let mut labels: Vec<_> =
            [old, new].iter().flat_map(|run| &run.info.workloads).map(|it| &*it.label).collect();
        labels.sort_unstable();
        labels.dedup();
        let (shared, left_out): (Vec<_>, Vec<_>) = labels.iter().partition(|label| is_same(label));
        // The plan sets the size of the names that an experiment makes for itself.
        let plans_agree = old.info.plan.kind == new.info.plan.kind && !shared.is_empty();
        let [before, after] = [old, new].map(|run| {
            Cells::of(run, experiments.iter().copied()).filter(|cell| match cell.workload {
                "" => plans_agree,
                label => shared.contains(&label),
            })
        });
        // A sample holds the longest pause since the sample before. If the runs sampled at other
        // sizes, only the longest so far means the same in both.
        let sizes = |cells: &Cells| cells.experiment(PAUSES).xs();
        let [was, is] = [&before, &after].map(|cells| {
            if sizes(&before) == sizes(&after) {
                return cells.clone();
            }
            cells.filter(|cell| !cell.is(PAUSES)).and(&cells.experiment(PAUSES).greatest_so_far())
        });
        let (mut changes, noise) = change::between(&was, &is, threshold);
        let judged = changes.len();
        changes.retain(|change| change.direction != Direction::Level);
        changes.sort_by(|one, other| other.ratio.value.total_cmp(&one.ratio.value));
        let broken = failures::between((old, &before), (new, &after));

        let (old, new) = (&old.info, &new.info);
        let is_unlike =
            processor(old) != processor(new) || old.build.optimized != new.build.optimized;
        let is_noisy = |noise: &Noise| {
            let most = if noise.threads == 1 { 0.0 } else { MOST_CONTENDED_NOISE };
            noise.resolution.is_some_and(|ratio| ratio > most.max(1.2 + threshold))
        };
        let (is_busy, is_noisy) = (old.busy || new.busy, noise.iter().any(is_noisy));
        let obstacles = [
            (judged == 0).then_some(Obstacle::NothingShared),
            is_unlike.then_some(Obstacle::UnlikeMachines),
            (old.interrupted || new.interrupted).then_some(Obstacle::Interrupted),
            is_busy.then_some(Obstacle::Busy),
            is_noisy.then_some(Obstacle::Noisy),
            noise.iter().any(|it| it.resolution.is_none()).then_some(Obstacle::NoiseUnknown),
        ];
        let obstacles: Vec<_> = obstacles.into_iter().flatten().collect();
        let is_regression = |change: &Change| {
            // Only references that agree can say what a busy machine did to a time.
            let is_doubtful =
                is_busy && change.metric.unit.is_time() && (is_noisy || !change.has_references);
            change.direction == Direction::Worse && !is_doubtful
        };
        let has_regressed = broken.iter().any(|broken| !broken.is_excused)
            || (!is_unlike && changes.iter().any(is_regression));
        let verdict = match (has_regressed, obstacles.is_empty()) {
            (true, _) => Verdict::Regression,
            (false, true) => Verdict::NoRegression,
            (false, false) => Verdict::CannotTell,
        };
        let differences = differences(old, new, left_out);
        Self { verdict, threshold, differences, noise, judged, changes, broken, obstacles }
    }
}

/// Whether `who` is somebody else's table, at the version that it had in the `old` run. The engine
/// models and the interners that we assembled are our code, and can change with no new version.
fn is_unchanged(who: &ContestantInfo, old: &RunInfo) -> bool {
    let is_same =
        |was: &ContestantInfo| (was.origin, &was.crate_version) == (who.origin, &who.crate_version);
    matches!(who.origin, Origin::Peer | Origin::Plugin)
        && who.crate_version.is_some()
        && old.contestant(&who.name).is_some_and(is_same)
}

fn processor(info: &RunInfo) -> (&str, usize, &str, &[String]) {
    let machine = &info.machine;
    (&machine.cpu, machine.cores, &machine.arch, &machine.cpu_features)
}

fn differences<'a>(
    old: &'a RunInfo,
    new: &'a RunInfo,
    left_out: Vec<&'a str>,
) -> Vec<Difference<'a>> {
    let build =
        |info: &'a RunInfo| (&info.build.compiler, &info.build.flags, &info.build.allocator);
    let only_in = |one: &'a RunInfo, other: &RunInfo| -> Vec<_> {
        let names = one.contestants.iter().filter(|who| !who.role.is_floor()).map(|who| &*who.name);
        names.filter(|name| other.contestant(name).is_none()).collect()
    };
    let any = |names: Vec<&'a str>| (!names.is_empty()).then_some(names);
    [
        (processor(old) != processor(new) || old.machine.os != new.machine.os)
            .then_some(Difference::Machine),
        (build(old) != build(new)).then_some(Difference::Build),
        (old.plan.threads != new.plan.threads).then_some(Difference::Threads),
        any(only_in(old, new)).map(Difference::OnlyInOld),
        any(only_in(new, old)).map(Difference::OnlyInNew),
        any(left_out).map(Difference::WorkloadsLeftOut),
    ]
    .into_iter()
    .flatten()
    .collect()
}
