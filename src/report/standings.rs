//! The ranking as one table of speed, memory and pauses.

use super::Findings;
use crate::analysis::evidence::Pause;
use crate::analysis::ranking::{Basis, Entry, Ranking};
use crate::analysis::recommendation::objections;
use crate::chart::table::{Row, with_interval};
use crate::chart::text::{brief, count, duration, list, number, times};
use crate::chart::{Label, Table, labels, say};
use crate::results::{Pattern, Role, RunInfo};

const INTERVALS: &str = "After a time comes its 95% interval. A contestant shares the place of the \
    first of its group if their two intervals overlap; other overlaps are no tie.";
const PAUSES: &str = "A pause is the time of one call, or of one collection of unused names. After \
    it comes the table's size at the time.";

pub(super) struct Standings {
    pub table: Table,
    /// What its numbers are, and what its signs mean. Each is a paragraph.
    pub notes: Vec<String>,
}

impl Standings {
    pub fn of(ranking: &Ranking, info: &RunInfo) -> Self {
        let patterns = if ranking.patterns.len() > 1 { &ranking.patterns[..] } else { &[] };
        let memory = match ranking.basis {
            Basis::Passes => "bytes per name",
            Basis::Releases => "most held, MB",
        };
        let each_pattern = patterns.iter().map(|pattern| pattern.variant().label);
        let memory_of = |entry: &Entry| match ranking.basis {
            Basis::Passes => entry.bytes_per_name.map(|bytes| number(bytes.value)),
            Basis::Releases => entry.held_bytes.map(|bytes| number(bytes.value / 1e6)),
        };
        let has_memory = ranking.entries.iter().any(|entry| memory_of(entry).is_some());
        let has_pauses = ranking.entries.iter().any(|entry| entry.longest_pause.is_some());
        let numbers = [time_heading(ranking)]
            .into_iter()
            .chain(each_pattern)
            .chain(has_memory.then_some(memory))
            .chain(has_pauses.then_some("longest pause, ms (names)"));
        let mut table = Table::new(&["place", "contestant"], &numbers.collect::<Vec<_>>());
        let slowest = ranking
            .entries
            .iter()
            .filter_map(|entry| Some(entry.time_ns?.value))
            .fold(0.0, f64::max);
        for entry in &ranking.entries {
            let Label { text, colour, tags, .. } = label(entry, info);
            let place = entry
                .place
                .map(|place| format!("{place}{}", if entry.tied { " (tie)" } else { "" }));
            let time = entry.time_ns.map(with_interval).or(entry.unranked.map(say::gap));
            let times = patterns
                .iter()
                .map(|it| entry.time_ns_by_pattern.get(it).map(|time| number(time.value)));
            let pause = entry
                .longest_pause
                .map(|it| format!("{} ({})", number(it.ns / 1e6), brief(it.names as f64)));
            let cells = [place, Some(text), time].into_iter().chain(times);
            let cells = cells
                .chain(has_memory.then(|| memory_of(entry)))
                .chain(has_pauses.then_some(pause));
            let bar = entry.time_ns.map(|time| (time.value / slowest, colour));
            table.rows.push(Row {
                tags,
                cells: cells.map(Option::unwrap_or_default).collect(),
                bar,
            });
        }
        let names: Vec<_> = table.rows.iter().map(|row| &*row.cells[1]).collect();
        let has_unranked = ranking.entries.iter().any(|entry| entry.who.role != Role::Contender);
        let mut times = ranking.entries.iter().filter_map(|entry| entry.time_ns);
        let has_intervals = times.any(|time| time.low < time.high);
        let only_if = |applies, note: &str| if applies { note } else { "" }.to_owned();
        let notes = [
            basis(ranking),
            explain_patterns(ranking),
            only_if(has_intervals, INTERVALS),
            only_if(has_pauses, PAUSES),
            only_if(
                has_memory,
                &format!("Memory is {} bytes, text included.", bytes_kind(ranking)),
            ),
            only_if(has_unranked, "Controls and variants of another contestant are not ranked."),
            labels::explain_signs(&names),
        ];
        Self {
            notes: notes.into_iter().filter(|note| !note.is_empty() && !names.is_empty()).collect(),
            table,
        }
    }
}

/// How each contestant that the user brought stands against the leader of `ranking`.
pub(super) fn of_users<'r>(ranking: &'r Ranking) -> impl Iterator<Item = (&'r Entry<'r>, String)> {
    ranking.placed().filter(|(entry, _)| entry.who.is_brought()).filter_map(|(entry, time)| {
        let others = ranking.placed().filter(|(other, _)| other.name != entry.name);
        let (best, default) =
            (others.clone().next(), others.clone().find(|(other, _)| other.who.is_default));
        let against = best
            .into_iter()
            .chain(default.filter(|(it, _)| best.is_some_and(|(best, _)| best.name != it.name)));
        let against = against.map(|(other, its)| {
            format!("{} as long as {}", times(time.value / its.value), other.name)
        });
        let against: String = against.map(|phrase| format!(", {phrase}")).collect();
        let (name, place, all) = (entry.name, entry.place?, ranking.placed().count());
        let time = duration(time.value);
        Some((
            entry,
            format!(
                "On {}, {name} is in place {place} of {all}, at {time} per operation{against}.",
                threads(ranking)
            ),
        ))
    })
}

/// What the ranking on one thread, `alone`, adds to the main one of `run`.
pub(super) fn single_threaded(run: &Findings, alone: &Ranking) -> Vec<String> {
    let fastest = |concurrent| {
        let (entry, time) = alone.placed().find(|(entry, _)| {
            entry.who.concurrent == concurrent
                && objections(&run.evidence, entry, run.criteria).is_empty()
        })?;
        Some(format!("{} ({})", entry.name, duration(time.value)))
    };
    let summary = fastest(false).map(|single| {
        let shared =
            fastest(true).map(|it| format!("; the fastest that threads can share is {it}"));
        format!(
            "On one thread, the fastest single-threaded table is {single}{}.",
            shared.unwrap_or_default()
        )
    });
    let own = of_users(alone).filter(|(entry, _)| !entry.who.concurrent);
    let summary = summary.unwrap_or_else(|| "No single-threaded table qualifies.".to_owned());
    [summary].into_iter().chain(own.map(|(_, sentence)| sentence)).collect()
}

fn explain_patterns(ranking: &Ranking) -> String {
    let explain = |pattern: &Pattern| match pattern {
        Pattern::Lexer => "The lexer pattern scans a name, interns it and branches on the symbol.",
        Pattern::Dependent => "In the dependent pattern each call waits for the previous symbol.",
        Pattern::Loop => "The loop pattern is nothing but calls.",
    };
    ranking.patterns.iter().map(explain).collect::<Vec<_>>().join(" ")
}

pub(super) fn label(entry: &Entry, info: &RunInfo) -> Label {
    labels::contestant(info, entry.name, entry.merged_spellings)
}

pub(super) fn time_heading(ranking: &Ranking) -> &'static str {
    if ranking.added_time { "ns added per operation" } else { "ns per operation" }
}

/// What the times are means of.
pub(super) fn basis(ranking: &Ranking) -> String {
    let workloads = match ranking.workloads[..] {
        [only] => format!("the workload {only}"),
        _ => workloads(ranking),
    };
    let patterns = list(ranking.patterns.iter().map(|pattern| pattern.variant().label));
    let what = match (ranking.basis, ranking.patterns.len()) {
        (Basis::Releases, _) => "with names released as the trace says".to_owned(),
        (_, 1) => {
            format!("from an empty table and again from a full one, in the {patterns} pattern")
        }
        _ => format!("from an empty table and again from a full one, in the {patterns} patterns"),
    };
    let less = if ranking.added_time { ", less the same loop with no interner" } else { "" };
    format!("Times are geometric means over {workloads} on {}, {what}{less}.", threads(ranking))
}

/// `3 workloads`, or the label of the only one.
pub(super) fn workloads(ranking: &Ranking) -> String {
    match ranking.workloads[..] {
        [only] => only.to_owned(),
        _ => count(ranking.workloads.len(), "workload"),
    }
}

/// `1 and 2 threads`.
pub(super) fn threads(ranking: &Ranking) -> String {
    match ranking.threads[..] {
        [only] => count(only, "thread"),
        _ => format!("{} threads", list(&ranking.threads)),
    }
}

pub(super) fn bytes_kind(ranking: &Ranking) -> &'static str {
    if ranking.resident_bytes { "resident" } else { "allocated" }
}

/// `39 ms at 2,000,000 names`.
pub(super) fn pause_at(pause: Pause) -> String {
    let (time, names) = (duration(pause.ns), count(pause.names, "name"));
    match pause.workload {
        Some(label) => format!("{time} in the workload {label} ({names})"),
        None => format!("{time} at {names}"),
    }
}
