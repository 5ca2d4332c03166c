//! Sentences that many answers share.

use std::collections::BTreeMap;

use super::labels;
use super::text::{list, list_up_to, quantity, times};
use crate::analysis::memory::is_uncounted;
use crate::analysis::{By, Cells, Estimate, Gap, Score, Scores};
use crate::results::Status;

const UNCOUNTED: &str = "allocator bypassed";

/// Values further apart than this factor are not called a tie, even if their intervals overlap.
const CLOSE: f64 = 1.3;

/// Of a long list of ties, this many are named and the rest counted.
const NAMED: usize = 2;

/// The two ends of a comparison of times.
pub const FASTEST: [&str; 2] = ["is fastest", "is slowest"];
/// The two ends of a comparison of amounts.
pub const LEAST: [&str; 2] = ["needs least", "needs most"];
/// The two ends of a comparison of pauses.
pub const SHORTEST: [&str; 2] = ["stalls least", "stalls longest"];

/// What `cells` have in the column `by`, in words: a contestant's name, or `2 threads`.
pub fn name(cells: &Cells, by: By) -> String {
    labels::of(cells, by, 0).text
}

/// A line about each group of `cells`, after the group's name.
pub fn each(cells: &Cells, by: By, sentence: impl Fn(&Cells) -> String) -> String {
    let about = |group: &Cells| format!("{} — {}", name(group, by), sentence(group));
    cells.groups(by).iter().map(about).collect::<Vec<_>>().join("\n")
}

/// `a is fastest (3 ns), tied with b (3.1 ns). c is slowest (9 ns, 3.00× as much).`, about the groups
/// of `cells`, with `words` for the best and the worst. It also names the best rival, and any
/// group that has no result.
pub fn extremes(cells: &Cells, by: By, words: [&str; 2]) -> String {
    describe(&Scores::of(cells, by), words, None)
}

/// [`extremes`] among the contestants that can stand in for each other, as by
/// [`Cells::interchangeable`], and then any other that clearly does better.
pub fn contestants(cells: &Cells, words: [&str; 2]) -> String {
    let (field, others) = cells.ranked().interchangeable();
    if field.is_empty() {
        return extremes(&others, By::Contestant, words);
    }
    let (scores, all) =
        (Scores::of(&field, By::Contestant), Scores::of(&field.and(&others), By::Contestant));
    let better = all.best().zip(scores.best()).filter(|((_, other), (_, own))| !other.ties(*own));
    let better = better.and_then(|((score, value), _)| {
        let who = others.info.contestant(others.contestant(&score.key).first()?.contestant)?;
        let limit = if who.concurrent { "ignores case" } else { "is single-threaded" };
        Some(format!("{} does better ({}), but {limit}.", who.name, amount(score, value)))
    });
    describe(&scores, words, better)
}

fn amount(score: &Score, estimate: Estimate) -> String {
    score.cells.first().map(|cell| quantity(estimate.value, cell.metric.unit)).unwrap_or_default()
}

fn describe(
    scores: &Scores,
    [best_words, worst_words]: [&str; 2],
    aside: Option<String>,
) -> String {
    let called = |score: &Score| name(&score.cells, scores.by);
    let shown = |&(score, value): &(&Score, Estimate)| {
        format!("{} ({})", called(score), amount(score, value))
    };
    let valued: Vec<_> = scores.valued().collect();
    let Some((&(winner, best), rest)) = valued.split_first() else { return lacking(scores) };
    let (who, size) = (called(winner), amount(winner, best));
    // Counts have no interval, but a difference that rounds away is no lead.
    let alike = rest.iter().take_while(|(score, value)| amount(score, *value) == size).count();
    let (level, behind) = rest.split_at(alike.max(scores.leaders().count() - 1));
    let is_close = |(_, it): &&(&Score, Estimate)| {
        it.value == best.value || (1.0 / CLOSE..=CLOSE).contains(&(it.value / best.value))
    };
    let (tied, unclear): (Vec<_>, Vec<_>) = level.iter().partition(is_close);
    let few = |some: &[&(&Score, Estimate)], start: &str| {
        (!some.is_empty())
            .then(|| format!("{start} {}", list_up_to(NAMED + 1, some.iter().map(|it| shown(it)))))
    };
    let is_rival = |(score, _): &(&Score, Estimate)| {
        scores.by == By::Contestant
            && score.cells.info.contestant(&score.key).is_some_and(|who| who.origin.is_rival())
    };
    let is_named = |(score, _): &(&Score, Estimate)| {
        let listed = [&tied, &unclear]
            .map(|some| &some[..if some.len() > NAMED + 1 { NAMED } else { some.len() }]);
        let mut named = listed.concat().into_iter().chain(valued.first()).chain(behind.last());
        named.any(|(other, _)| other.key == score.key)
    };
    let rival = valued.iter().find(|it| is_rival(it)).filter(|it| !is_named(it));
    let worst = behind.last().map(|&(score, worst)| {
        let ratio = worst.value / best.value;
        let is_telling = ratio.is_finite() && ratio > 1.0 && best.value > 0.0;
        let gap = if is_telling { format!(", {} as much", times(ratio)) } else { String::new() };
        format!("{} {worst_words} ({}{gap}).", called(score), amount(score, worst))
    });
    let sentences = [
        Some(match rest {
            [] => format!("The result for {who} is {size}."),
            _ => format!(
                "{who} {best_words} ({size}){}.",
                few(&tied, ", tied with").unwrap_or_default()
            ),
        }),
        few(&unclear, "Noise could explain its lead over").map(|sentence| sentence + "."),
        rival.map(|rival| format!("The best rival is {}.", shown(rival))),
        worst,
        aside,
        Some(lacking(scores)),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ").trim_end().to_owned()
}

/// `No result for a and b (timed out).`, or nothing if every group has one.
pub(super) fn lacking(scores: &Scores) -> String {
    let mut reasons = BTreeMap::<_, Vec<_>>::new();
    for Score { cells, value, .. } in &scores.all {
        if let Err(why) = value {
            reasons.entry(gap(*why)).or_default().push(name(cells, scores.by));
        }
    }
    let parts: Vec<_> =
        reasons.iter().map(|(why, names)| format!("{} ({why})", list(names))).collect();
    if parts.is_empty() {
        String::new()
    } else {
        format!("No result for {}.", parts.join(", or for "))
    }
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
