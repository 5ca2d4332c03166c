//! The ranking as one table of speed, memory and pauses.

use super::Findings;
use crate::analysis::evidence::Pause;
use crate::analysis::ranking::{Basis, Entry, Ranking};
use crate::analysis::recommendation::objections;
use crate::chart::table::Row;
use crate::chart::text::{brief, count, duration, list, number, times, with_interval};
use crate::chart::{Label, Table, labels, say};
use crate::results::{Pattern, Role, RunInfo};

const INTERVALS: &str = "Intervals and ties — In brackets after a time or a lead is its 95% interval. \
    A contestant ties with the fastest of its place if their intervals overlap.";
const PAUSES: &str = "Pause — The longest single call, or collection of unused names, anywhere in the \
    run. In brackets is the number of names in the table at the time.";
const CUT_SHORT: &str =
    " A + means that the largest tables were not measured, so it may be longer.";
const RIVALS: &str = "Rival — A table from another project.";
const UNRANKED: &str = " A control checks the measurement, and a variant is another form of a \
    contestant. Neither is ranked.";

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
            Basis::Releases => "peak memory, MB",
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
            .chain(has_pauses.then_some("longest pause, ms"));
        let mut table = Table::new(&["place", "contestant", "from"], &numbers.collect::<Vec<_>>());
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
            let pause = entry.longest_pause.map(|it| {
                let more = if entry.pauses_complete { "" } else { "+" };
                format!("{}{more} (at {})", number(it.ns / 1e6), brief(it.names as f64))
            });
            let cells = [place, Some(text), Some(labels::origin(entry.who).to_owned()), time]
                .into_iter()
                .chain(times);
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
        let has_unranked = ranking.entries.iter().any(|entry| entry.who.role != Role::Contender);
        let mut times = ranking.entries.iter().filter_map(|entry| entry.time_ns);
        let has_intervals = times.any(|time| time.low < time.high);
        let only_if = |applies, note: &str| if applies { note } else { "" }.to_owned();
        let is_cut_short = |entry: &Entry| entry.longest_pause.is_some() && !entry.pauses_complete;
        let memory = match ranking.basis {
            Basis::Passes => "per distinct name",
            Basis::Releases => "at their peak",
        };
        let notes = [
            format!("Time — {}", basis(ranking)),
            explain_patterns(ranking),
            only_if(has_intervals, INTERVALS),
            only_if(
                has_memory,
                &format!(
                    "Memory — The table's {} bytes {memory}, text included.",
                    bytes_kind(ranking)
                ),
            ),
            only_if(has_pauses, PAUSES)
                + &only_if(ranking.entries.iter().any(is_cut_short), CUT_SHORT),
            RIVALS.to_owned() + &only_if(has_unranked, UNRANKED),
            table.signs(),
        ];
        Self {
            notes: notes
                .into_iter()
                .filter(|note| !note.is_empty() && !table.rows.is_empty())
                .collect(),
            table,
        }
    }
}

/// How each contestant that the user brought stands against the leader of `ranking`.
pub(super) fn of_users<'r>(ranking: &'r Ranking) -> impl Iterator<Item = (&'r Entry<'r>, String)> {
    ranking.placed().filter(|(entry, _)| entry.who.is_brought()).filter_map(|(entry, time)| {
        let others = ranking.placed().filter(|(other, _)| {
            other.name != entry.name
                && other.who.abilities.ignores_case <= entry.who.abilities.ignores_case
        });
        let (best, default) =
            (others.clone().next(), others.clone().find(|(other, _)| other.who.is_default));
        let against = best
            .into_iter()
            .chain(default.filter(|(it, _)| best.is_some_and(|(best, _)| best.name != it.name)));
        let against = against.map(|(other, its)| {
            format!("{} as long as {}", times(time.value / its.value), other.name)
        });
        let against: Vec<_> = against.collect();
        let against =
            if against.is_empty() { String::new() } else { format!(" That is {}.", list(against)) };
        let (name, place, all) = (entry.name, entry.place?, ranking.placed().count());
        let time = duration(time.value);
        Some((
            entry,
            format!(
                "On {}, {name} is in place {place} of {all}, at {time} per operation.{against}",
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
        Pattern::Lexer => {
            " In lexer, the program scans a name, interns it and branches on the result."
        }
        Pattern::Dependent => " In dependent, each call waits for the result of the one before.",
        Pattern::Loop => " In loop, there is nothing but calls.",
    };
    match ranking.patterns.iter().map(explain).collect::<String>() {
        none if none.is_empty() => none,
        each => format!("Call pattern — How a program uses its interner.{each}"),
    }
}

pub(super) fn label(entry: &Entry, info: &RunInfo) -> Label {
    labels::contestant(info, entry.name, entry.merged_spellings)
}

pub(super) fn time_heading(ranking: &Ranking) -> &'static str {
    if ranking.added_time { "ns added per operation" } else { "ns per operation" }
}

/// What the times are means of.
pub(super) fn basis(ranking: &Ranking) -> String {
    let patterns = match ranking.patterns[..] {
        [only] => format!("the {} pattern", only.variant().label),
        _ => count(ranking.patterns.len(), "call pattern"),
    };
    let (workloads, threads) = (workloads(ranking), threads(ranking));
    let over = match ranking.basis {
        Basis::Releases => format!(
            "{workloads} on {threads}, with names released along the way. No call pattern applies"
        ),
        Basis::Passes => format!(
            "{workloads}, {threads}, {patterns} and two passes: one fills an empty table, and one finds every name again"
        ),
    };
    let less = if ranking.added_time {
        " The time of the same loop with no interner is subtracted."
    } else {
        ""
    };
    format!("Each time is a geometric mean over {over}.{less}")
}

/// `3 workloads`, or `the c-source workload`.
pub(super) fn workloads(ranking: &Ranking) -> String {
    match ranking.workloads[..] {
        [only] => format!("the {only} workload"),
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
        Some(label) => format!("{time} at {names}, in the {label} workload"),
        None => format!("{time} at {names}"),
    }
}
