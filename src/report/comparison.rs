//! What `compare` found, in words.

use super::appendix::machine;
use super::terminal::{paragraph, table};
use crate::analysis::compare::{
    Broken, Change, Comparison, Difference, Direction, Noise, Obstacle, Verdict,
};
use crate::chart::text::{count, interval, list, percent, times};
use crate::chart::{Table, say};
use crate::results::{RunInfo, Status};

/// More changes than this in one direction are counted, and listed only by `--json`.
const MOST_LISTED: usize = 25;

pub(super) fn text(found: &Comparison, runs: [&RunInfo; 2]) -> String {
    let mut changes =
        Table::new(&["change", "contestant", "measurement"], &["threads", "new ÷ old"]);
    let mut unlisted = Vec::new();
    for (direction, word) in [(Direction::Worse, "WORSE"), (Direction::Better, "better")] {
        let mut alike: Vec<_> =
            found.changes.iter().filter(|it| it.direction == direction).collect();
        let size = |change: &Change| change.ratio.value.ln().abs();
        alike.sort_by(|one, other| size(other).total_cmp(&size(one)));
        alike.iter().take(MOST_LISTED).for_each(|it| changes.push(change(it, word)));
        let more = alike.len().saturating_sub(MOST_LISTED);
        unlisted.extend((more > 0).then(|| {
            format!("{more} more results got {}; --json lists them all.", word.to_lowercase())
        }));
    }
    let judged = count(found.judged, "result");
    let obstacles = list(found.obstacles.iter().map(obstacle));
    let hidden = found.noise.iter().filter_map(|noise| {
        let share = noise.resolution.map(|ratio| ratio - 1.0).filter(|it| *it > found.threshold)?;
        Some(format!("{} on {}", percent(share), count(noise.threads, "thread")))
    });
    let hidden: Vec<_> = hidden.collect();
    let verdict = match found.verdict {
        Verdict::Regression if !found.obstacles.is_empty() => {
            format!("Regression, though {obstacles}. Compared {judged}.")
        }
        Verdict::Regression => format!("Regression. Compared {judged}."),
        Verdict::NoRegression => {
            let noise = match hidden[..] {
                [] => String::new(),
                _ => format!(" The noise could hide a slowdown of {}.", list(hidden)),
            };
            let threshold = percent(found.threshold);
            format!("No regression beyond {threshold} and the noise, in {judged}.{noise}")
        }
        Verdict::CannotTell => format!("Cannot tell: {obstacles}."),
    };
    [
        paragraph(found.differences.iter().map(|it| difference(it, runs))),
        paragraph(found.noise.iter().map(noise)),
        table(&changes),
        paragraph(unlisted),
        paragraph(found.broken.iter().map(broken)),
        verdict + "\n",
    ]
    .concat()
}

fn change(change: &Change, word: &str) -> [String; 5] {
    let Change { experiment, metric, .. } = change;
    let worst = if change.is_worst_case { "worst case" } else { "" };
    let workload = change.workload.map(|label| format!("on {label}")).unwrap_or_default();
    let parts = [metric.label, experiment.variants.label(change.variant), worst, &workload];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    let measurement = format!("{} {}: {}", experiment.study, experiment.key, parts.join(", "));
    [
        word.into(),
        if change.contestant.is_empty() { "(none)" } else { change.contestant }.into(),
        measurement,
        change.threads.to_string(),
        interval(change.ratio, times),
    ]
}

fn difference(difference: &Difference, [old, new]: [&RunInfo; 2]) -> String {
    let both = |what, of: fn(&RunInfo) -> String| {
        format!("The {what} differ: {}, and then {}.", of(old), of(new))
    };
    match difference {
        Difference::Machine => both("machines", machine),
        Difference::Build => {
            both("builds", |it| format!("{} with {}", it.build.compiler, it.build.flags))
        }
        Difference::Threads => both("thread counts", |it| list(&it.plan.threads)),
        Difference::OnlyInOld(names) => format!("Only in the old run: {}.", list(names)),
        Difference::OnlyInNew(names) => format!("Only in the new run: {}.", list(names)),
        Difference::WorkloadsLeftOut(labels) => {
            format!(
                "Workloads left out, since one run lacks them or has other names in them: {}.",
                list(labels)
            )
        }
    }
}

fn noise(noise: &Noise) -> String {
    let drift = match noise.drift {
        Some(drift) => {
            format!(
                "unchanged code took {} as long in the new run, so every time is corrected by that factor",
                times(drift)
            )
        }
        None => "nothing is known to be unchanged, so times are compared as they are".to_owned(),
    };
    let resolution = match noise.resolution {
        Some(ratio) => format!("noise can hide a change of up to {}", percent(ratio - 1.0)),
        None => "the noise is unknown".to_owned(),
    };
    format!("On {}, {drift}; {resolution}.", count(noise.threads, "thread"))
}

fn broken(broken: &Broken) -> String {
    let what = match (broken.status, broken.experiment) {
        (None, None) => "has no rows in the new run".to_owned(),
        (None, Some(experiment)) => {
            let threads = broken.threads.map(|it| format!(" on {}", count(it, "thread")));
            format!(
                "has lost its rows of the {experiment} experiment{}",
                threads.unwrap_or_default()
            )
        }
        (Some(Status::Unsupported), Some(experiment)) => {
            format!("no longer supports the {experiment} experiment")
        }
        (Some(status), None) => format!("{} in the conformance suite", say::status(status)),
        (Some(status), Some(experiment)) => {
            format!("{} in the {experiment} experiment", say::status(status))
        }
    };
    let workload = broken.workload.map(|label| format!(" on {label}")).unwrap_or_default();
    let note = if broken.note.is_empty() { String::new() } else { format!(" ({})", broken.note) };
    let who = if broken.contestant.is_empty() { "a measurement" } else { broken.contestant };
    if broken.is_excused {
        format!(
            "{who} {what}{workload}{note}. It is the same published version, so that is no regression."
        )
    } else {
        format!("BROKEN  {who} {what}{workload}{note}.")
    }
}

fn obstacle(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::NothingShared => "the runs have no measurement in common",
        Obstacle::UnlikeMachines => "the processors or the optimisation levels differ",
        Obstacle::Interrupted => "a run was interrupted",
        Obstacle::Busy => "the machine was busy during a run",
        Obstacle::Noisy => "the timings are too noisy",
        Obstacle::NoiseUnknown => {
            "the noise cannot be estimated from one round and so few unchanged tables"
        }
    }
}
