//! How Godot's fixed buckets and counted entries hold up: questions 4, 5 and 6.

use super::{DESIGN, NAMES, as_long, figure};
use crate::chart::text::{duration, list, number, percent, times};
use crate::chart::{Axis, Chart, Panel};
use crate::report::cells::{By, Cell, Cells};
use crate::report::section::Figure;
use crate::results::catalog::metric::{FIRST_PASS_NS, LIVE_BYTES, REPEAT_PASS_NS, RESIDENT_BYTES};
use crate::results::engines::{experiment, metric::*, variant::*};

pub fn djb2_spread(run: &Cells) -> Option<Figure> {
    const SET: By = By::Variant("names");
    let all = run.engines(experiment::DJB2_SPREAD, &[]).measured()?;
    // Each set has its own number of names, which must not make it a case of its own.
    let cells = run.with(all.iter().map(|cell| Cell { x: None, ..cell.clone() }));
    let random = |cell: &Cell| cells.get(cell.variant, RANDOM_BUCKETS_COUNT);
    let filled =
        cells.metric(FILLED_BUCKETS_COUNT).map(|cell, count| Some(count / random(cell)?.value));
    let answer = || {
        let real = filled.filter(|cell| ![NUMBERED, COLLIDING].contains(&cell.variant)).scores(SET);
        let shares =
            real.valued().map(|(set, share)| format!("{} on {}", percent(share.value), set.key));
        Some(format!(
            "Of the buckets that a random function would fill, djb2 fills {}, and {} on {NUMBERED}, \
             while {COLLIDING} make a chain of {} in which a hit takes {}.",
            list(shares),
            percent(filled.variant(NUMBERED).value()?),
            number(cells.get(COLLIDING, LONGEST_CHAIN_COUNT)?.value),
            duration(cells.get(COLLIDING, REPEAT_PASS_NS)?.value),
        ))
    };
    let shares = filled.map(|_, share| Some(100.0 * share)).scores(SET).descending();
    let shares = shares.dots(&Axis::linear("% of a random function's")).reference(100.0, "random");
    let chart = Chart::new(vec![
        Panel::new("buckets filled", shares),
        Panel::new(
            "a hit",
            cells.metric(HIT_ENTRY_READS_PER_OP).dots(SET, &Axis::log("entries read")),
        ),
    ]);
    let counts = [FILLED_BUCKETS_COUNT, RANDOM_BUCKETS_COUNT, LONGEST_CHAIN_COUNT];
    let shown = all.metrics(&counts).and(&all.metrics(&[HIT_ENTRY_READS_PER_OP, REPEAT_PASS_NS]));
    figure(
        "engines-djb2-spread",
        "Godot: does djb2 spread identifiers well?",
        answer,
        Some(chart.note("Each set's distinct names, in 65,536 buckets.")),
        shown.table(&[SET, NAMES]),
    )
}

pub fn fixed_buckets(run: &Cells) -> Option<Figure> {
    /// The buckets are no longer enough once a hit takes this many times as long as it need.
    const TOO_SLOW: f64 = 1.5;
    let metrics = [FIRST_PASS_NS, REPEAT_PASS_NS, HIT_ENTRY_READS_PER_OP, LONGEST_CHAIN_COUNT];
    let cells = run.engines(experiment::BUCKETS, &[FIXED_BUCKETS, AMPLE_BUCKETS]);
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
            Some(names) => format!("From {} names a hit takes over", number(names)),
            None => "Even at the largest size a hit takes at most".to_owned(),
        };
        let (fixed, ample) = hits(most)?;
        Some(format!(
            "{verdict} {} as long as with a bucket a name; at {} names it reads {} entries and takes \
             {}, or {}.",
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
        Some(passes.panels(By::Metric, |pass| pass.by_design(NAMES, "ns a name")).note(
            "Random names, all inserts in the first pass and all hits in the second. Up to 65,536 \
             names the two tables are the same.",
        )),
        cells.table(&[DESIGN, NAMES]),
    )
}

pub fn throw_away_names(run: &Cells) -> Option<Figure> {
    const THROWN_AWAY: By = By::X("names made and dropped");
    let all = run.engines(experiment::THROW_AWAY, &[FREED, RETAINED]).measured()?;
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
             table, and {} in one that retains them.",
            number(names),
            kept(FREED)?,
            kept(RETAINED)?,
        ))
    };
    let megabytes = cells.map(|_, bytes| Some(bytes / 1e6));
    let lines =
        megabytes.lines(DESIGN, THROWN_AWAY, Axis::linear, &Axis::linear(&format!("{kind} MB")));
    figure(
        "engines-throw-away",
        "Godot: do throw-away names leak?",
        answer,
        Some(Chart::of(lines)),
        all.metrics(&[LIVE_BYTES, RESIDENT_BYTES]).table(&[DESIGN, THROWN_AWAY]),
    )
}
