//! The first screen's charts: the ranking, speed against memory, and several runs together.

use super::cells::By;
use super::ranking::{Entry, Ranking};
use super::section::Figure;
use super::table::{Table, with_interval};
use crate::chart::tags::Tags;
use crate::chart::text::{duration, list, number, times};
use crate::chart::{Axis, Chart, Dot, Dots, Panel, Scatter, Spot};

const TIME_AXIS: &str = "ns an operation (less is better)";

fn dots(entries: &[Entry]) -> Dots {
    let dot =
        |entry: &Entry| Dot { label: entry.label.clone(), value: entry.time.clone(), band: None };
    let places = entries.iter().map(|entry| entry.place.clone()).collect();
    Dots { places, ..Dots::new(Axis::log(TIME_AXIS), entries.iter().map(dot)) }
}

pub fn ranking(ranking: &Ranking) -> Option<Figure> {
    let lists = [
        (ranking.threads(), &ranking.entries),
        ("1 thread, single-threaded only".to_owned(), &ranking.apart),
    ];
    let bytes = format!("{} bytes a name", ranking.bytes_kind);
    let mut table = Table::new(
        &["contestant", "on"],
        &["place", "ns an operation", &bytes, "longest pause, µs"],
    );
    let mut panels = Vec::new();
    for (title, entries) in lists.iter().filter(|(_, entries)| !entries.is_empty()) {
        panels.push(Panel::new(&format!("On {title}"), dots(entries)));
        for entry in *entries {
            let cells = [
                entry.label.text.clone(),
                title.clone(),
                entry.place.clone(),
                entry.time.clone().map_or_else(|why| why, with_interval),
                entry.bytes_per_name.map(with_interval).unwrap_or_default(),
                entry.longest_pause_ns.map(|pause| number(pause / 1e3)).unwrap_or_default(),
            ];
            table.push(entry.label.tags.clone(), cells);
        }
    }
    let answer = match ranking.contenders().next() {
        Some((_, best)) => {
            let leaders = ranking.contenders().filter(|(_, time)| time.ties(best));
            let leaders = list(leaders.map(|(entry, _)| &entry.label.text));
            format!(
                "{leaders}, at {}: the geometric mean of {}.",
                duration(best.value),
                ranking.basis()
            )
        }
        None => "No concurrent contestant finished every case.".to_owned(),
    };
    let note = "Bars are 95% intervals; = marks a tie, where they overlap. Bold names are this project's own. \
                Controls and second views take no place.";
    (!panels.is_empty()).then(|| Figure {
        id: "ranking",
        question: "Which interner is fastest?",
        answer,
        chart: Some(Chart::new(panels).note(note)),
        table,
    })
}

pub fn speed_against_memory(ranking: &Ranking) -> Option<Figure> {
    let spot = |(entry, y): (&Entry, _)| {
        Some(Spot { label: entry.label.clone(), x: entry.bytes_per_name?, y, on_front: false })
    };
    let mut spots: Vec<_> = ranking.contenders().filter_map(spot).collect();
    // They come fastest first, so each is on the front if it is leaner than all before it.
    let mut leanest = f64::INFINITY;
    for spot in &mut spots {
        spot.on_front = spot.x.value < leanest;
        leanest = leanest.min(spot.x.value);
    }
    spots.sort_by_key(|spot| !spot.on_front);
    let front = spots.iter().filter(|spot| spot.on_front);
    let front: Vec<_> = front
        .map(|spot| {
            format!("{} ({}, {} B)", spot.label.text, duration(spot.y.value), number(spot.x.value))
        })
        .collect();
    let bytes = format!("{} bytes a name", ranking.bytes_kind);
    let mut table = Table::new(&["contestant", "on the front"], &["ns an operation", &bytes]);
    for Spot { label, x, y, on_front } in &spots {
        let on_front = if *on_front { "yes" } else { "no" }.to_owned();
        table.push(
            label.tags.clone(),
            [label.text.clone(), on_front, with_interval(*y), with_interval(*x)],
        );
    }
    let scatter = Scatter {
        x: Axis::log(&format!("{bytes}, text included")),
        y: Axis::log(TIME_AXIS),
        spots,
    };
    (!front.is_empty()).then(|| Figure {
        id: "speed-against-memory",
        question: "What does speed cost in memory?",
        answer: format!("Nothing is both faster and smaller than {}.", list(front)),
        chart: Some(Chart::of(scatter).note("The grey steps are the Pareto front.")),
        table,
    })
}

/// Each run's ranking on one axis. Runs are given with their names.
pub fn side_by_side(runs: &[(&str, &Ranking)]) -> Option<Figure> {
    let runs: Vec<_> = runs
        .iter()
        .filter_map(|(name, ranking)| Some((*name, *ranking, ranking.contenders().next()?)))
        .collect();
    let names: Vec<_> = runs.iter().map(|(name, ..)| format!("{name}, × its best")).collect();
    let mut table = Table::new(
        &[By::Strategy.heading()],
        &names.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    for (entry, _) in runs.iter().flat_map(|(_, ranking, _)| ranking.contenders()) {
        let tags = Tags::strategy(&entry.who.name);
        if table.rows.iter().all(|row| row.tags != tags) {
            let ratios = runs.iter().map(|(_, ranking, (_, best))| {
                let same = ranking.contenders().find(|(other, _)| other.who.name == entry.who.name);
                same.map(|(_, time)| times(time.value / best.value)).unwrap_or_default()
            });
            table.push(tags, [entry.label.text.clone()].into_iter().chain(ratios));
        }
    }
    let winners = runs.iter().map(|(name, _, (entry, time))| {
        format!("{} in {name} ({})", entry.label.text, duration(time.value))
    });
    let panels = runs.iter().map(|(name, ranking, _)| Panel::new(name, dots(&ranking.entries)));
    let note = "Each run is ranked on its own workloads and threads, which are given below.";
    (runs.len() > 1).then(|| Figure {
        id: "side-by-side",
        question: "Does the ranking hold from run to run?",
        answer: format!("The fastest is {}.", list(winners)),
        chart: Some(Chart::new(panels.collect()).note(note)),
        table,
    })
}
