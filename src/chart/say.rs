//! Sentences that many answers share.

use super::labels;
use super::text::{list, quantity, times};
use crate::analysis::memory::is_uncounted;
use crate::analysis::{By, Cells, Gap, Score, Scores};
use crate::results::Status;

const UNCOUNTED: &str = "allocations not visible";

/// Values further apart than this factor are not called a tie, even if their intervals overlap.
const CLOSE: f64 = 1.3;

/// The two ends of a comparison of times.
pub const FASTEST: [&str; 2] = ["Fastest", "Slowest"];
/// The two ends of a comparison of amounts.
pub const LEAST: [&str; 2] = ["Least", "Most"];

/// What `cells` have in the column `by`, in words: a contestant's name, or `2 threads`.
pub fn name(cells: &Cells, by: By) -> String {
    labels::of(cells, by, 0).text
}

/// A line about each group of `cells`, after the group's name.
pub fn each(cells: &Cells, by: By, sentence: impl Fn(&Cells) -> String) -> String {
    let about = |group: &Cells| format!("{} — {}", name(group, by), sentence(group));
    cells.groups(by).iter().map(about).collect::<Vec<_>>().join("\n")
}

/// `Least: a (3 ns), tied with b (3.1 ns). Most: c (9 ns, 3.00×). No value: d.`, about the groups
/// of `cells`, with `words` for the best and the worst.
pub fn extremes(cells: &Cells, by: By, [best_word, worst_word]: [&str; 2]) -> String {
    let scores = Scores::of(cells, by);
    let shown = |score: &Score, value: f64, more: &str| {
        let value = score.cells.first().map(|cell| quantity(value, cell.metric.unit));
        format!("{} ({}{more})", name(&score.cells, by), value.unwrap_or_default())
    };
    let leaders: Vec<_> = scores.leaders().collect();
    let is_close = |value: f64| {
        (1.0 / CLOSE..=CLOSE).contains(&(value / leaders[0].1.value)) || value == leaders[0].1.value
    };
    let [tied, unclear] = [true, false].map(|close| {
        let others = leaders.iter().skip(1).filter(|(_, it)| is_close(it.value) == close);
        others.map(|(score, it)| shown(score, it.value, "")).collect::<Vec<_>>()
    });
    let mut sentences = vec![match (
        leaders.first().map(|(score, it)| shown(score, it.value, "")),
        scores.valued().count(),
    ) {
        (None, _) => "None finished every case.".to_owned(),
        (Some(only), 1) => format!("Only {only} has a value."),
        (Some(best), _) if tied.is_empty() => format!("{best_word}: {best}."),
        (Some(best), _) => format!("{best_word}: {best}, tied with {}.", list(tied)),
    }];
    sentences.extend(
        (!unclear.is_empty())
            .then(|| format!("The rounds are too noisy to tell it from {}.", list(unclear))),
    );
    if let (Some((_, best)), Some((last, worst))) =
        (scores.best(), scores.valued().skip(leaders.len()).last())
    {
        let ratio = worst.value / best.value;
        let is_telling = ratio.is_finite() && ratio > 1.0 && best.value > 0.0;
        let gap = if is_telling { format!(", {} as much", times(ratio)) } else { String::new() };
        sentences.push(format!("{worst_word}: {}.", shown(last, worst.value, &gap)));
    }
    let lacking =
        |score: &Score| Some(format!("{} ({})", name(&score.cells, by), gap(score.value.err()?)));
    let lacking: Vec<_> = scores.all.iter().filter_map(lacking).collect();
    sentences.extend((!lacking.is_empty()).then(|| format!("No value for {}.", list(lacking))));
    sentences.join(" ")
}

/// Why a row has no value, in words.
pub fn status(status: Status) -> &'static str {
    match status {
        Status::Ok => "finished",
        Status::Unsupported => "not supported",
        Status::Wrong => "gave a wrong answer",
        Status::Crashed => "crashed",
        Status::TimedOut => "timed out",
        Status::Skipped => "skipped after an earlier failure",
    }
}

/// Why `cells` have no value, in words, or nothing if they have one.
pub fn failure(cells: &Cells) -> &'static str {
    match cells.failure() {
        Some(cell) if is_uncounted(cell) => UNCOUNTED,
        failure => failure.map_or("", |cell| status(cell.status)),
    }
}

/// Why a group has no value, in words.
pub fn gap(gap: Gap) -> String {
    match gap {
        Gap::Failed { status: how, workload: None } => status(how).to_owned(),
        Gap::Failed { status: how, workload: Some(label) } => format!("{} on {label}", status(how)),
        Gap::Uncounted => UNCOUNTED.to_owned(),
        Gap::Incomplete => "not measured in every case".to_owned(),
        Gap::WrongAnswer => status(Status::Wrong).to_owned(),
        Gap::Nonconforming { status: how } => format!("{} in the conformance suite", status(how)),
    }
}
