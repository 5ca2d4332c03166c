//! Charts of the ranking: speed against memory, speed alone, and several runs together.

use super::Findings;
use super::standings::{Standings, basis, bytes_kind, label, time_heading};
use crate::analysis::ranking::Entry;
use crate::chart::plot::cut_to_rounds;
use crate::chart::tags::Tags;
use crate::chart::text::{duration, list, number, times, with_interval};
use crate::chart::{Axis, Chart, Dot, Dots, Figure, Panel, Scatter, Section, Spot, Table, say};

pub(super) const SECTION: Section = Section {
    title: "Overview",
    introduction: "This section draws the ranking over all workloads, thread counts and call patterns that were judged.",
    questions: &[],
};

fn dots(run: &Findings) -> Dots {
    let dot = |entry: &Entry| {
        let time = entry.time_ns.ok_or_else(|| entry.unranked.map(say::gap).unwrap_or_default());
        Dot::new(label(entry, run.cells.info), time.map(|it| cut_to_rounds(it, &entry.times)))
    };
    Dots::new(Axis::log(time_heading(&run.ranking)), run.ranking.entries.iter().map(dot))
}

/// Those in first place, each with its time.
fn leaders(run: &Findings) -> Option<String> {
    let leaders = run.ranking.placed().filter(|(entry, _)| entry.place == Some(1));
    let leaders: Vec<_> =
        leaders.map(|(entry, time)| format!("{} ({})", entry.name, duration(time.value))).collect();
    Some(match leaders.split_first()? {
        (best, []) => format!("{best} is fastest."),
        (best, tied) => format!("{best} is fastest, tied with {}.", list(tied)),
    })
}

pub(super) fn ranking(run: &Findings) -> Option<Figure> {
    let note = "Bold names are this project's own strategies.";
    Some(Figure {
        id: "ranking",
        question: "Which interner is fastest?",
        answer: leaders(run)?,
        chart: Some(Chart::of(dots(run)).note(&basis(&run.ranking)).note(note)),
        table: Standings::of(&run.ranking, run.cells.info).table,
    })
}

pub(super) fn speed_against_memory(run: &Findings) -> Option<Figure> {
    let spot = |(entry, y): (&Entry, _)| {
        Some(Spot {
            label: label(entry, run.cells.info),
            x: entry.bytes_per_name?.value,
            y: cut_to_rounds(y, &entry.times),
            on_front: false,
        })
    };
    let mut spots: Vec<_> = run.ranking.placed().filter_map(spot).collect();
    // They come fastest first, so each is on the front if it is leaner than all before it.
    let mut leanest = f64::INFINITY;
    for spot in &mut spots {
        spot.on_front = spot.x < leanest;
        leanest = leanest.min(spot.x);
    }
    spots.sort_by_key(|spot| !spot.on_front);
    let shown = |it: &Spot| {
        format!("{} ({}, {} bytes per name)", it.label.text, duration(it.y.value), number(it.x))
    };
    let front: Vec<_> = spots.iter().filter(|spot| spot.on_front).map(shown).collect();
    let (time, bytes) =
        (time_heading(&run.ranking), format!("bytes per name ({})", bytes_kind(&run.ranking)));
    let mut table = Table::new(&["contestant", "on the Pareto front"], &[time, &bytes]);
    for Spot { label, x, on_front, .. } in &spots {
        let time = run.ranking.entry(label.tags.contestant.as_deref()?)?.time_ns?;
        let on_front = if *on_front { "yes" } else { "no" }.to_owned();
        table.push_tagged(
            label.tags.clone(),
            [label.text.clone(), on_front, with_interval(time), number(*x)],
        );
    }
    let scatter =
        Scatter { x: Axis::log(&format!("{bytes}, text included")), y: Axis::log(time), spots };
    let note = "Lower and further left is better. The grey steps join those that nothing beats in both: the Pareto front.";
    (!front.is_empty()).then(|| Figure {
        id: "speed-against-memory",
        question: "What does speed cost in memory?",
        answer: format!(
            "No other contestant is both faster and smaller than {}.",
            front.join(" or ")
        ),
        chart: Some(Chart::of(scatter).note(note).note(&basis(&run.ranking))),
        table,
    })
}

/// Each run's ranking on one axis.
pub(super) fn side_by_side(runs: &[Findings]) -> Option<Figure> {
    let runs: Vec<_> =
        runs.iter().filter_map(|run| Some((run, run.ranking.placed().next()?.1))).collect();
    let headings: Vec<_> =
        runs.iter().map(|(run, _)| format!("{}, as a multiple of its best", run.name)).collect();
    let mut table =
        Table::new(&["contestant"], &headings.iter().map(String::as_str).collect::<Vec<_>>());
    for (entry, _) in runs.iter().flat_map(|(run, _)| run.ranking.placed()) {
        let tags = Tags::contestant(entry.name);
        if table.rows.iter().all(|row| row.tags != tags) {
            let ratios = runs.iter().map(|(run, best)| {
                let time = run.ranking.entry(entry.name).and_then(|same| same.time_ns);
                time.map(|time| times(time.value / best.value)).unwrap_or_default()
            });
            table.push_tagged(tags, [entry.name.to_owned()].into_iter().chain(ratios));
        }
    }
    let winners =
        runs.iter().filter_map(|(run, _)| Some(format!("{} — {}", run.name, leaders(run)?)));
    let panels = runs.iter().map(|(run, _)| Panel::new(&run.name, dots(run)));
    (runs.len() > 1).then(|| Figure {
        id: "side-by-side",
        question: "Does the ranking hold from run to run?",
        answer: winners.collect::<Vec<_>>().join("\n"),
        chart: Some(
            Chart::new(panels.collect())
                .note("Each run is ranked on its own workloads and threads."),
        ),
        table,
    })
}
