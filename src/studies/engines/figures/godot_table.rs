//! How Godot's fixed buckets and reference-counted entries hold up: questions 4, 5 and 6.

use super::{Quote, as_long, by_design, figure, table};
use crate::analysis::{By, Cell, Cells, Scores};
use crate::chart::text::{duration, list, number, percent, times};
use crate::chart::{Chart, Figure, Panel, plot};
use crate::results::metrics::*;
use crate::results::{Better, Metric, Unit};
use crate::studies::engines::*;

pub fn djb2_spread(run: &Cells) -> Option<Figure> {
    const FILLED: &Metric =
        &Metric::new("filled", "share of what a random function fills", Unit::Share)
            .better(Better::More);
    let all = run.experiment(DJB2_SPREAD).measured()?;
    // Each set has its own number of names, which must not make it a case of its own.
    let cells = run.with(all.iter().map(|cell| cell.at(None)));
    let random = |cell: &Cell| {
        cells.filter(|it| it.variant == cell.variant).metric(RANDOM_BUCKETS_COUNT).value()
    };
    let filled = cells
        .metric(FILLED_BUCKETS_COUNT)
        .map(|cell, count| Some(count / random(cell)?))
        .named(FILLED);
    let answer = || {
        let real = Scores::of(
            &filled.filter(|cell| ![NUMBERED.key, COLLIDING.key].contains(&cell.variant)),
            By::Variant,
        );
        let shares =
            real.valued().map(|(set, share)| format!("{} on {}", percent(share.value), set.key));
        Some(format!(
            "Godot's hash function, djb2, fills this share of the buckets that a random function would: {}. \
             It fills {} on {}.\nThe {} make one chain of {}, in which a hit takes {}.",
            list(shares),
            percent(filled.variant(NUMBERED).value()?),
            NUMBERED.label,
            COLLIDING.label,
            number(cells.get(COLLIDING, LONGEST_CHAIN_COUNT)?.value),
            duration(cells.get(COLLIDING, REPEAT_PASS_NS)?.value),
        ))
    };
    let shares = plot::dots(&filled, By::Variant).linear().reference(1.0, "random");
    let chart = Chart::new(vec![
        Panel::new("buckets filled", shares),
        Panel::new("a hit", plot::dots(&cells.metric(HIT_ENTRY_READS_PER_OP), By::Variant)),
    ]);
    let counts = [FILLED_BUCKETS_COUNT, RANDOM_BUCKETS_COUNT, LONGEST_CHAIN_COUNT];
    let shown = all.metrics(&counts).and(&all.metrics(&[HIT_ENTRY_READS_PER_OP, REPEAT_PASS_NS]));
    figure(
        "engines-djb2-spread",
        "Godot: does djb2 spread identifiers well?",
        answer,
        Some(chart.note("Each set's distinct names, in 65,536 buckets.")),
        table(&shown),
    )
}

pub fn fixed_buckets(run: &Cells) -> Option<Figure> {
    /// The buckets are no longer enough once a hit takes this many times as long as with enough of them.
    const TOO_SLOW: f64 = 1.5;
    let metrics = [FIRST_PASS_NS, REPEAT_PASS_NS, HIT_ENTRY_READS_PER_OP, LONGEST_CHAIN_COUNT];
    let cells = run.experiment(BUCKETS);
    let cells = cells.metrics(&metrics).measured()?;
    let hits = |names| {
        let hit = |design| cells.at(names).get(design, REPEAT_PASS_NS);
        hit(FIXED_BUCKETS).zip(hit(AMPLE_BUCKETS))
    };
    let answer = || {
        let (most, largest) = cells.greatest_x()?;
        let is_slow = |names: &f64| {
            hits(*names).is_some_and(|(fixed, ample)| fixed.value > TOO_SLOW * ample.value)
        };
        let verdict = match cells.xs().into_iter().rev().take_while(is_slow).last() {
            Some(names) => format!("From {} names on, a hit takes over", number(names)),
            None => "Even at the largest size a hit takes at most".to_owned(),
        };
        let (fixed, ample) = hits(most)?;
        Some(format!(
            "{verdict} {} as long as with one bucket per name. At {} names it reads {} entries and takes \
             {}, which is {}.",
            times(TOO_SLOW),
            number(most),
            number(largest.get(FIXED_BUCKETS, HIT_ENTRY_READS_PER_OP)?.value),
            duration(fixed.value),
            as_long(fixed, ample),
        ))
    };
    let passes = cells.metrics(&[FIRST_PASS_NS, REPEAT_PASS_NS]);
    figure(
        "engines-buckets",
        "Godot: when do 65,536 fixed buckets stop being enough?",
        answer,
        Some(plot::grid(&passes, By::Metric, by_design).note(
            "Random names, which the first pass inserts and the repeat pass finds. Up to 65,536 \
             names the two tables are the same.",
        )),
        table(&cells),
    )
}

pub fn throw_away_names(run: &Cells) -> Option<Figure> {
    let all = run.experiment(THROW_AWAY).measured()?;
    // A program without the counting allocator has resident bytes only.
    let (kind, cells) = match all.metric(LIVE_BYTES).measured() {
        Some(live) => ("live", live),
        None => ("resident", all.metric(RESIDENT_BYTES)),
    };
    let answer = || {
        let (names, last) = cells.greatest_x()?;
        let kept = |design| {
            let added = last.variant(design).value()? - cells.at(0.0).variant(design).value()?;
            Some(number(added / names))
        };
        Some(format!(
            "After {} names are made and dropped, each has left {} {kind} bytes behind in Godot's \
             table, and {} in one that never frees them.",
            number(names),
            kept(FREED)?,
            kept(RETAINED)?,
        ))
    };
    figure(
        "engines-throw-away",
        "Godot: do throw-away names leak?",
        answer,
        Some(Chart::of(by_design(&cells).linear())),
        table(&all.metrics(&[LIVE_BYTES, RESIDENT_BYTES])),
    )
}
