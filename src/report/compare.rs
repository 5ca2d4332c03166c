//! What changed between two runs, beyond noise.
//!
//! Among thousands of cells some always move, and a busy machine moves them all. So each contestant
//! gets one verdict: the geometric mean of its changes, each less the other contestants' median change.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, ensure};

use super::cells::{By, Cell, Cells};
use super::stats::{DRAWS, Estimate, median};
use super::text::{count, list};
use crate::printable::printable;
use crate::results::catalog::{experiment, metric, study};
use crate::results::{ContestantInfo, Role, Run, RunInfo, Status};

/// With fewer contestants than this beside it, their median may be one that itself changed.
const ENOUGH_OTHERS: usize = 3;

/// The verdicts on two runs. Its `Display` is what `internlab compare` prints.
pub struct Comparison {
    threshold: f64,
    differences: Vec<String>,
    cases: usize,
    changes: Vec<Change>,
    /// Contestants that fail now and did not before, and how.
    broken: Vec<String>,
    memory: Vec<String>,
}

struct Change {
    name: String,
    /// New time over old, relative to the others.
    relative: Estimate,
    /// New time over old, by the clock.
    absolute: f64,
    verdict: Verdict,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Slower,
    Faster,
    Level,
}

/// One contestant's old and new cell in one case.
struct Pair<'a> {
    who: &'a ContestantInfo,
    old: Cell<'a>,
    new: Cell<'a>,
    log_ratio: f64,
}

impl Comparison {
    /// Compares the `replay` passes that both runs have. `threshold` is a share: 0.1 is 10%.
    ///
    /// # Errors
    /// If the runs have no such case in common.
    pub fn of(old: &Run, new: &Run, threshold: f64) -> Result<Self> {
        let mut differences = differences(&old.info, &new.info);
        let workloads = comparable_workloads(&old.info, &new.info, &mut differences);
        let [old, new] =
            [old, new].map(|run| Cells::of(run).filter(|cell| workloads.contains(&cell.workload)));
        let cases = cases(&old.passes(), &new.passes());
        let broken = broken(&old, &new);
        ensure!(
            !cases.is_empty() || !broken.is_empty(),
            "the runs timed no contestant on the same workload and threads; make both with the same inputs and the replay study.\n{}",
            differences.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
        );
        let judged = new
            .info
            .contestants
            .iter()
            .filter(|who| !matches!(who.role, Role::Floor | Role::Duplicate));
        let mut changes: Vec<_> = judged.filter_map(|who| change(who, &cases, threshold)).collect();
        changes.sort_by(|one, other| other.relative.value.total_cmp(&one.relative.value));
        Ok(Self {
            threshold,
            differences,
            cases: cases.len(),
            changes,
            broken,
            memory: memory(&old, &new, threshold),
        })
    }

    /// Whether a contestant became slower, or began to fail.
    pub fn regressed(&self) -> bool {
        !self.broken.is_empty()
            || self.changes.iter().any(|change| change.verdict == Verdict::Slower)
    }
}

fn case<'a>(cell: &Cell<'a>) -> (&'a str, usize, &'a str) {
    (cell.workload, cell.threads, cell.metric)
}

/// For each case, the contestants that have a value in both runs.
fn cases<'a>(old: &Cells<'a>, new: &Cells<'a>) -> Vec<Vec<Pair<'a>>> {
    let before: BTreeMap<_, _> =
        old.iter().map(|cell| ((case(cell), cell.strategy), cell)).collect();
    let mut cases = BTreeMap::<_, Vec<_>>::new();
    let pair = |cell: &Cell<'a>| {
        let old = *before.get(&(case(cell), cell.strategy))?;
        let log_ratio = (cell.estimate()?.value / old.estimate()?.value).ln();
        let who = new.info.contestant(cell.strategy)?;
        log_ratio.is_finite().then(|| Pair { who, old: old.clone(), new: cell.clone(), log_ratio })
    };
    new.iter()
        .filter_map(pair)
        .for_each(|pair| cases.entry(case(&pair.new)).or_default().push(pair));
    cases.into_values().collect()
}

fn change(who: &ContestantInfo, cases: &[Vec<Pair>], threshold: f64) -> Option<Change> {
    let (mut shared, mut absolute, mut relative, mut draws) = (0.0, 0.0, 0.0, vec![0.0; DRAWS]);
    let mut most_others = 0;
    for pairs in cases {
        let Some(own) = pairs.iter().find(|pair| pair.who.name == who.name) else { continue };
        let same_code = |other: &ContestantInfo| {
            other.name == who.name || who.twin_of.as_ref() == Some(&other.name)
        };
        let others =
            pairs.iter().filter(|pair| pair.who.role == Role::Contender && !same_code(pair.who));
        let mut others: Vec<_> = others.map(|pair| pair.log_ratio).collect();
        let drift = if others.is_empty() { 0.0 } else { median(&mut others) };
        most_others = most_others.max(others.len());
        shared += 1.0;
        absolute += own.log_ratio;
        relative += own.log_ratio - drift;
        // Both runs' draws follow one seed, so the old ones are reversed to make them independent.
        let resampled = own.new.draws().into_iter().zip(own.old.draws().into_iter().rev());
        draws
            .iter_mut()
            .zip(resampled)
            .for_each(|(sum, (new, old))| *sum += (new / old).ln() - drift);
    }
    if shared == 0.0 {
        return None;
    }
    let relative = Estimate::of_draws(relative, draws).map(|sum| (sum / shared).exp());
    let absolute = (absolute / shared).exp();
    let grew = |relative: Estimate, absolute: f64| {
        let clock_agrees = most_others >= ENOUGH_OTHERS || absolute > 1.0 + threshold / 2.0;
        relative.value > 1.0 + threshold && relative.low > 1.0 && clock_agrees
    };
    let verdict = if grew(relative, absolute) {
        Verdict::Slower
    } else if grew(relative.map(f64::recip), absolute.recip()) {
        Verdict::Faster
    } else {
        Verdict::Level
    };
    Some(Change { name: who.name.clone(), relative, absolute, verdict })
}

fn broken(old: &Cells, new: &Cells) -> Vec<String> {
    let (before, after) = (old.passes(), new.passes());
    let newly_fails = |who: &ContestantInfo| {
        old.info.contestant(&who.name).filter(|was| was.conformance_failure.is_none())?;
        if let Some(failure) = &who.conformance_failure {
            return Some(format!("{} now fails the conformance suite ({failure})", who.name));
        }
        let worked: Vec<_> = before
            .strategy(&who.name)
            .iter()
            .filter(|cell| cell.status == Status::Ok)
            .map(case)
            .collect();
        let failed = after.strategy(&who.name).filter(|cell| worked.contains(&case(cell)));
        let cell = failed.failure()?;
        Some(format!(
            "{} now has the status {} on {}",
            who.name,
            cell.status.as_str(),
            cell.workload
        ))
    };
    new.info.contestants.iter().filter_map(newly_fails).collect()
}

fn memory(old: &Cells, new: &Cells, threshold: f64) -> Vec<String> {
    let [old, new] = [old, new].map(|run| {
        run.experiment(study::MEMORY, experiment::FOOTPRINT).metric(metric::LIVE_BYTES).contenders()
    });
    let moved = |(name, cells): (String, Cells)| {
        let logs: Vec<_> = cases(&old.strategy(&name), &cells)
            .iter()
            .flatten()
            .map(|pair| pair.log_ratio)
            .collect();
        let mean = logs.iter().sum::<f64>() / logs.len() as f64;
        (mean.abs() > threshold.ln_1p()).then(|| format!("{name} {}", signed(mean.exp())))
    };
    new.groups(By::Strategy).into_iter().filter_map(moved).collect()
}

fn differences(old: &RunInfo, new: &RunInfo) -> Vec<String> {
    let facts = |info: &RunInfo| {
        let (machine, build) = (&info.machine, &info.build);
        [
            (
                "machines",
                format!(
                    "{}, {}, {} {}",
                    machine.cpu,
                    count(machine.cores, "core"),
                    machine.os,
                    machine.arch
                ),
            ),
            (
                "builds",
                format!("{}, {}, {} allocator", build.compiler, build.flags, build.allocator),
            ),
            ("thread counts", list(&info.plan.threads)),
        ]
    };
    let changed = facts(old).into_iter().zip(facts(new)).filter(|(old, new)| old != new);
    let mut lines: Vec<_> = changed
        .map(|((what, old), (_, new))| format!("The {what} differ: {old}; now {new}."))
        .collect();
    for (which, one, other) in [("old", old, new), ("new", new, old)] {
        let only: Vec<_> = one
            .contestants
            .iter()
            .map(|who| &who.name)
            .filter(|name| other.contestant(name).is_none())
            .collect();
        if !only.is_empty() {
            lines.push(format!("Only the {which} run has {}.", list(only)));
        }
        if one.interrupted {
            lines.push(format!("The {which} run was interrupted."));
        }
    }
    lines
}

/// The workloads with the same names in both runs or, if there are none, with the same label.
fn comparable_workloads<'a>(
    old: &'a RunInfo,
    new: &'a RunInfo,
    differences: &mut Vec<String>,
) -> Vec<&'a str> {
    let (mut same, mut changed, mut unpaired) = (Vec::new(), Vec::new(), Vec::new());
    for workload in &new.workloads {
        let kind = match old.workload(&workload.label) {
            Some(before) if before.digest == workload.digest => &mut same,
            Some(_) => &mut changed,
            None => &mut unpaired,
        };
        kind.push(workload.label.as_str());
    }
    unpaired.extend(
        old.workloads
            .iter()
            .map(|workload| workload.label.as_str())
            .filter(|label| new.workload(label).is_none()),
    );
    if !unpaired.is_empty() {
        differences.push(format!(
            "The workloads differ. In one run only, and left out: {}.",
            list(unpaired)
        ));
    }
    if !changed.is_empty() {
        let treatment = if same.is_empty() { "compared for want of others" } else { "left out" };
        differences.push(format!(
            "The workloads differ. With other names than before, and {treatment}: {}.",
            list(&changed)
        ));
    }
    if same.is_empty() { changed } else { same }
}

/// A ratio as a change: `+30.0%`.
fn signed(ratio: f64) -> String {
    format!("{:+.1}%", (ratio - 1.0) * 100.0)
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for difference in &self.differences {
            writeln!(out, "{}", printable(difference))?;
        }
        writeln!(
            out,
            "Change in time over {}, relative to the other contestants (threshold {}):",
            count(self.cases, "case"),
            super::text::percent(self.threshold)
        )?;
        let (level, moved): (Vec<_>, Vec<_>) =
            self.changes.iter().partition(|change| change.verdict == Verdict::Level);
        for Change { name, relative, absolute, verdict } in moved {
            let word = if *verdict == Verdict::Slower { "SLOWER" } else { "faster" };
            let [change, low, high, by_clock] =
                [relative.value, relative.low, relative.high, *absolute].map(signed);
            writeln!(
                out,
                "  {word}  {:24} {change:>7}  (95% interval {low} to {high}; {by_clock} by the clock)",
                printable(name)
            )?;
        }
        for failure in &self.broken {
            writeln!(out, "  BROKEN  {}", printable(failure))?;
        }
        if let (Some(most), Some(least)) = (level.first(), level.last()) {
            let [from, to] = [least, most].map(|change| signed(change.relative.value));
            writeln!(
                out,
                "  {} within the threshold or the noise ({from} to {to})",
                count(level.len(), "contestant")
            )?;
        }
        if !self.memory.is_empty() {
            writeln!(
                out,
                "Allocated bytes also moved, which fails nothing: {}.",
                printable(&self.memory.join(", "))
            )?;
        }
        writeln!(out, "{}", if self.regressed() { "Regression." } else { "No regression." })
    }
}
