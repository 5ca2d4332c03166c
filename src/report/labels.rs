//! How contestants, thread counts and metrics are named and coloured, the same everywhere.

use std::collections::BTreeSet;

use plotters::style::RGBColor;

use super::cells::{By, Cells};
use crate::chart::palette::{BLUE, GREEN, GREY, ORANGE, PURPLE, SERIES, SKY, VERMILION};
use crate::chart::tags::Tags;
use crate::chart::text::count;
use crate::chart::{Chart, Label, Plot};
use crate::results::{ContestantInfo, Family, Origin, Role, RunInfo};

/// Follows a contestant that did a different job from the others.
const DIFFERENT_JOB: &str = " †";

/// Follows a contestant that threads cannot share.
const SINGLE_THREADED: &str = " ‡";

/// What the marks on `labels` mean.
pub fn explain_marks<'a>(labels: impl IntoIterator<Item = &'a Label>) -> String {
    let meanings = [
        (DIFFERENT_JOB, "† Did a different job, such as merging spellings."),
        (SINGLE_THREADED, "‡ Single-threaded."),
    ];
    let texts: Vec<_> = labels.into_iter().map(|label| &label.text).collect();
    let used = meanings.iter().filter(|(mark, _)| texts.iter().any(|text| text.contains(mark)));
    used.map(|(_, meaning)| *meaning).collect::<Vec<_>>().join(" ")
}

/// A family's name and colour.
pub fn family(family: Family) -> (&'static str, RGBColor) {
    match family {
        Family::GlobalLock => ("one lock", ORANGE),
        Family::Sharded => ("sharded locks", BLUE),
        Family::LockFree => ("lock-free hits", GREEN),
        Family::Cached => ("per-thread cache", VERMILION),
        Family::SingleThreaded => ("single-threaded", PURPLE),
        Family::Engine => ("engine model", SKY),
        Family::Other => ("control or other", GREY),
    }
}

fn is_control(who: &ContestantInfo) -> bool {
    matches!(who.role, Role::Floor | Role::Duplicate)
}

pub fn contestant(info: &RunInfo, name: &str) -> Label {
    let mut label = Label { tags: Tags::strategy(name), ..Label::new(name, GREY) };
    match info.contestant(name) {
        Some(who) if is_control(who) => label.text += " (control)",
        Some(who) => {
            label.colour = family(who.family).1;
            label.bold = who.origin == Origin::Ours && who.role == Role::Contender;
            label.text += if who.concurrent { "" } else { SINGLE_THREADED };
        }
        None => {}
    }
    label
}

/// Adds to `chart` the meaning of its contestants' colours and marks, so that it can stand alone.
pub fn explain(mut chart: Chart, info: &RunInfo) -> Chart {
    let labels = chart.labels();
    let marks = explain_marks(&labels);
    let coloured = labels
        .iter()
        .filter_map(|label| Some((label.colour, info.contestant(label.tags.strategy.as_ref()?)?)));
    let families: BTreeSet<_> = coloured
        .map(|(colour, who)| if colour == GREY { Family::Other } else { who.family })
        .collect();
    let shows_colours = !chart.panels.iter().any(|panel| matches!(panel.plot, Plot::Heat(_)));
    if chart.legend.is_empty() && shows_colours && families.len() > 1 {
        chart.legend = families
            .into_iter()
            .map(family)
            .map(|(name, colour)| Label::new(name, colour))
            .collect();
    }
    chart.note(&marks)
}

pub fn threads(info: &RunInfo, threads: usize) -> String {
    count(threads, "thread")
        + if info.is_oversubscribed(threads) { " (oversubscribed)" } else { "" }
}

/// A metric's name in words: `first_pass_ns` is `first pass, ns`.
pub fn metric(name: &str) -> String {
    let name = name.replace("p999", "p99.9").replace("cas_", "compare-and-swap ");
    let units =
        [("_ns", ", ns"), ("_per_op", " an operation"), ("_count", ""), ("_z", ", z-score")];
    let known = units.iter().find_map(|(suffix, unit)| Some((name.strip_suffix(suffix)?, *unit)));
    let (words, unit) = known.unwrap_or((&name, ""));
    words.replace('_', " ") + unit
}

impl Cells<'_> {
    /// The label of these cells, which are group number `index` of a grouping `by` some column.
    pub fn label(&self, by: By, index: usize) -> Label {
        let mut label = Label::new("", SERIES[index % SERIES.len()]);
        let Some(cell) = self.iter().next() else { return label };
        label.text = by.key(cell);
        match by {
            By::Strategy => {
                label = contestant(self.info, cell.strategy);
                label.text += if self.job_differs() { DIFFERENT_JOB } else { "" };
            }
            By::Workload => label.tags.workload = Some(by.key(cell)),
            By::Threads => {
                label.text = threads(self.info, cell.threads);
                label.tags.threads = Some(by.key(cell));
            }
            By::Metric => label.text = metric(cell.metric),
            By::Variant(_) | By::X(_) => {}
        }
        label
    }
}
