//! Sentences that many answers share.

use super::labels;
use super::text::{list, quantity, times};
use crate::analysis::{By, Cells, Gap, Score, Scores};
use crate::results::Status;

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
    let leaders: Vec<_> = scores.leaders().map(|(score, it)| shown(score, it.value, "")).collect();
    let mut sentences = vec![match (&leaders[..], scores.valued().count()) {
        ([], _) => "None finished every case.".to_owned(),
        ([only], 1) => format!("Only {only} has a value."),
        ([best], _) => format!("{best_word}: {best}."),
        ([best, tied @ ..], _) => format!("{best_word}: {best}, tied with {}.", list(tied)),
    }];
    if let (Some((_, best)), Some((last, worst))) =
        (scores.best(), scores.valued().skip(leaders.len()).last())
    {
        let ratio = worst.value / best.value;
        let is_telling = ratio.is_finite() && ratio > 1.0 && best.value > 0.0;
        let gap = if is_telling { format!(", {} as much", times(ratio)) } else { String::new() };
        sentences.push(format!("{worst_word}: {}.", shown(last, worst.value, &gap)));
    }
    let lacking = scores.all.iter().filter(|score| score.value.is_err());
    let lacking: Vec<_> = lacking.map(|score| name(&score.cells, by)).collect();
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

/// Why a group has no value, in words.
pub fn gap(gap: Gap) -> String {
    match gap {
        Gap::Failed { status: how, workload: None } => status(how).to_owned(),
        Gap::Failed { status: how, workload: Some(label) } => format!("{} on {label}", status(how)),
        Gap::Incomplete => "not measured in every case".to_owned(),
        Gap::WrongAnswer => status(Status::Wrong).to_owned(),
        Gap::Nonconforming { status: how } => format!("{} in the conformance suite", status(how)),
    }
}
