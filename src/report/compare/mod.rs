//! What changed between two runs, beyond noise.
//!
//! Among thousands of cells some always move, and a busy machine moves them all. So a contestant is
//! judged by the geometric mean of its changes, each less the other contestants' median change.

mod change;

use std::fmt;

use anyhow::{Result, ensure};

use super::cells::{By, Cells};
use crate::chart::text::{count, list, percent};
use crate::printable::printable;
use crate::results::catalog::{experiment, metric, study};
use crate::results::{ContestantInfo, Origin, Run, RunInfo, Status};
use change::{Change, Changes, Verdict, case, cases};

/// The verdicts on two runs. Its `Display` is what `internlab compare` prints.
pub struct Comparison {
    threshold: f64,
    differences: Vec<String>,
    changes: Vec<Changes>,
    /// Contestants that fail now and did not before, and how.
    broken: Vec<String>,
    /// What else moved, and fails nothing.
    remarks: Vec<String>,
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
        let changes = Changes::between(&old.passes(), &new.passes(), threshold);
        let (mut broken, mut remarks) = (Vec::new(), Vec::new());
        for (who, how) in new_failures(&old, &new) {
            let same_version = old
                .info
                .contestant(&who.name)
                .is_some_and(|was| was.crate_version == who.crate_version);
            if who.origin == Origin::Peer && who.crate_version.is_some() && same_version {
                remarks.push(format!("{how}, though it is the same published version"));
            } else {
                broken.push(how);
            }
        }
        ensure!(
            !changes.is_empty() || !broken.is_empty(),
            "the runs timed no contestant on the same workload and threads; make both with the \
             same inputs and the replay study.\n{}",
            differences.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
        );
        remarks.extend(memory(&old, &new, threshold));
        Ok(Self { threshold, differences, changes, broken, remarks })
    }

    /// Whether a contestant became slower, or began to fail.
    pub fn regressed(&self) -> bool {
        let mut changes = self.changes.iter().flat_map(|on_threads| &on_threads.changes);
        !self.broken.is_empty() || changes.any(|change| change.verdict == Verdict::Slower)
    }
}

fn new_failures<'a>(old: &Cells, new: &Cells<'a>) -> Vec<(&'a ContestantInfo, String)> {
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
    new.info.contestants.iter().filter_map(|who| Some((who, newly_fails(who)?))).collect()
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
        (mean.abs() > threshold.ln_1p())
            .then(|| format!("{name} allocates {} bytes", signed(mean.exp())))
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
            "Change in time, relative to the other contestants (threshold {}):",
            percent(self.threshold)
        )?;
        for Changes { threads, changes, noise } in &self.changes {
            write!(out, "On {}", count(*threads, "thread"))?;
            if *noise > 1.0 + self.threshold {
                write!(out, ", where noise hides any change under {}", percent(noise - 1.0))?;
            }
            writeln!(out)?;
            let (level, moved): (Vec<_>, Vec<_>) =
                changes.iter().partition(|change| change.verdict == Verdict::Level);
            for Change { who, relative, absolute, verdict } in moved {
                let word = if *verdict == Verdict::Slower { "SLOWER" } else { "faster" };
                let [change, low, high, by_clock] =
                    [relative.value, relative.low, relative.high, *absolute].map(signed);
                let name = printable(&who.name);
                writeln!(
                    out,
                    "  {word}  {name:20} {change:>7}  (95% interval {low} to {high}; {by_clock} by the clock)"
                )?;
            }
            if let (Some(most), Some(least)) = (level.first(), level.last()) {
                let [from, to] = [least, most].map(|change| signed(change.relative.value));
                writeln!(
                    out,
                    "  {} within the threshold or the noise ({from} to {to})",
                    count(level.len(), "contestant")
                )?;
            }
        }
        for failure in &self.broken {
            writeln!(out, "BROKEN  {}", printable(failure))?;
        }
        for remark in &self.remarks {
            writeln!(out, "Not judged: {}.", printable(remark))?;
        }
        let blind =
            self.changes.iter().all(|on_threads| on_threads.noise > 1.0 + 2.0 * self.threshold);
        let verdict = match (self.regressed(), blind) {
            (true, _) => "Regression.",
            (false, false) => "No regression.",
            (false, true) => {
                "No regression above the noise, which is high. Measure again on a quieter machine."
            }
        };
        writeln!(out, "{verdict}")
    }
}
