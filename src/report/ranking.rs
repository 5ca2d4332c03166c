//! The ranking: each contestant's speed, memory and longest pause on the run's workloads.

use std::fmt;

use super::cells::{By, Cells};
use super::scores::{Score, places};
use super::{Constraints, labels};
use crate::analysis::stats::Estimate;
use crate::chart::Label;
use crate::chart::text::{count, duration, list, number, times};
use crate::printable::printable;
use crate::results::catalog::{experiment, metric, study};
use crate::results::{ContestantInfo, Role, Status};

pub struct Entry<'a> {
    pub who: &'a ContestantInfo,
    pub label: Label,
    /// `1`, or `1=` if shared. Empty for controls, second views and those without a time.
    pub place: String,
    /// Nanoseconds an operation, or why it is not ranked.
    pub time: Result<Estimate, String>,
    pub bytes_per_name: Option<Estimate>,
    /// On the workload where it is greatest.
    pub most_bytes_per_name: Option<f64>,
    pub longest_pause_ns: Option<f64>,
    pub job_differs: bool,
}

impl Entry<'_> {
    /// Its time, if it is in the race.
    pub fn contending_time(&self) -> Option<Estimate> {
        self.time.as_ref().ok().copied().filter(|_| self.who.role == Role::Contender)
    }
}

pub struct Ranking<'a> {
    /// The timings that it rests on.
    pub cells: Cells<'a>,
    /// The concurrent contestants, or all if one thread was asked for. Fastest first.
    pub entries: Vec<Entry<'a>>,
    /// The single-threaded contestants that `entries` leaves out, on one thread.
    pub apart: Vec<Entry<'a>>,
    /// `resident` or `allocated`.
    pub bytes_kind: &'static str,
}

impl<'a> Ranking<'a> {
    pub fn of(run: &Cells<'a>, constraints: &Constraints) -> Self {
        let passes = run.passes();
        let asked = constraints.for_threads.map(usize::from);
        let threads = asked.and_then(|asked| passes.nearest_threads(asked));
        let together = |who: &ContestantInfo| who.concurrent || asked == Some(1);
        let cells = passes
            .contestants(together)
            .filter(|cell| threads.is_none_or(|threads| cell.threads == threads));
        let alone = passes.contestants(|who| !together(who)).threads(1);

        let mut entries = Self::entries(run, &cells);
        entries.extend(run.info.contestants.iter().filter_map(|who| {
            let why = format!(
                "{} in the conformance suite",
                who.conformance_failure.as_ref()?.status.as_str()
            );
            let (label, place) = (labels::contestant(run.info, &who.name), String::new());
            let timed = passes.iter().any(|cell| cell.strategy == who.name);
            (!timed).then_some(Entry {
                who,
                label,
                place,
                time: Err(why),
                bytes_per_name: None,
                most_bytes_per_name: None,
                longest_pause_ns: None,
                job_differs: false,
            })
        }));
        let bytes_kind = Self::footprints(run, &cells).1;
        Self { entries, apart: Self::entries(run, &alone), cells, bytes_kind }
    }

    /// An experiment's cells for each workload, on the thread count nearest to the most at which
    /// `timings` have that workload.
    fn beside(run: &Cells<'a>, timings: &Cells, study: &str, experiment: &str) -> Cells<'a> {
        let cells = run.experiment(study, experiment).contestants(|_| true);
        let nearest = |(workload, cells): (String, Cells<'a>)| {
            let most = timings.filter(|cell| cell.workload == workload).thread_counts().pop();
            cells.threads(cells.nearest_threads(most.unwrap_or(1)).unwrap_or(1))
        };
        cells
            .groups(By::Workload)
            .into_iter()
            .map(nearest)
            .fold(cells.with([]), |all, more| all.and(&more))
    }

    /// The calls whose longest is a contestant's pause.
    pub fn pauses(run: &Cells<'a>, timings: &Cells) -> Cells<'a> {
        Self::beside(run, timings, study::LATENCY, experiment::CALLS).metric(metric::MAX_NS)
    }

    fn footprints(run: &Cells<'a>, timings: &Cells) -> (Cells<'a>, &'static str) {
        Self::beside(run, timings, study::MEMORY, experiment::FOOTPRINT).held_bytes()
    }

    fn entries(run: &Cells<'a>, timings: &Cells<'a>) -> Vec<Entry<'a>> {
        let footprints = Self::footprints(run, timings).0.per_name();
        let bytes = footprints.scores(By::Strategy);
        let pauses = Self::pauses(run, timings);
        let pauses_in_every_case = pauses.scores(By::Strategy);
        let wrong = run.filter(|cell| cell.status == Status::Wrong);
        let entry = |Score { key, label, value }| {
            let who = run.info.contestant(&key)?;
            let trusted = who.conformance_failure.is_none() && wrong.strategy(&key).is_empty();
            Some(Entry {
                who,
                label,
                place: String::new(),
                time: if trusted { value } else { Err("gave a wrong answer".to_owned()) },
                bytes_per_name: bytes.get(&key),
                most_bytes_per_name: bytes
                    .get(&key)
                    .and(footprints.strategy(&key).greatest().map(|(_, most)| most)),
                longest_pause_ns: pauses_in_every_case
                    .get(&key)
                    .and(pauses.strategy(&key).greatest().map(|(_, pause)| pause)),
                job_differs: timings.strategy(&key).job_differs(),
            })
        };
        let mut entries: Vec<_> =
            timings.scores(By::Strategy).0.into_iter().filter_map(entry).collect();
        entries.sort_by_key(|entry| entry.time.is_err());
        let places = places(entries.iter().filter_map(Entry::contending_time));
        for (entry, place) in
            entries.iter_mut().filter(|entry| entry.contending_time().is_some()).zip(&places)
        {
            let shared = places.iter().filter(|other| *other == place).count() > 1;
            entry.place = format!("{place}{}", if shared { "=" } else { "" });
        }
        entries
    }

    /// Those in the race, fastest first.
    pub fn contenders(&self) -> impl Iterator<Item = (&Entry<'a>, Estimate)> {
        self.entries.iter().filter_map(|entry| Some((entry, entry.contending_time()?)))
    }

    /// `both passes of 3 workloads on 1 and 2 threads`.
    pub fn basis(&self) -> String {
        format!(
            "both passes of {} on {}",
            count(self.cells.groups(By::Workload).len(), "workload"),
            self.threads()
        )
    }

    /// `1 and 2 threads`.
    pub fn threads(&self) -> String {
        match self.cells.thread_counts()[..] {
            [only] => count(only, "thread"),
            ref several => format!("{} threads", list(several)),
        }
    }
}

/// The ranking as the terminal shows it.
impl fmt::Display for Ranking<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = || self.entries.iter().chain(&self.apart);
        let width = all()
            .map(|entry| printable(&entry.label.text).chars().count())
            .max()
            .unwrap_or(0)
            .clamp(10, 40);
        let headings = [
            format!("Ranking: the geometric mean of {}; = is a tie", self.basis()),
            "Single-threaded, on 1 thread, and so ranked apart".to_owned(),
        ];
        for (heading, entries) in headings
            .iter()
            .zip([&self.entries, &self.apart])
            .filter(|(_, entries)| !entries.is_empty())
        {
            writeln!(out, "{heading}")?;
            let bytes = format!("{} B/name", self.bytes_kind);
            writeln!(
                out,
                "     {:width$} {:>7} {:>15} {:>8} {bytes:>17} {:>14}",
                "", "ns/op", "95% interval", "vs best", "longest pause"
            )?;
            let best = entries.iter().find_map(Entry::contending_time);
            for entry in entries {
                write!(out, "{:>4} {:width$} ", entry.place, printable(&entry.label.text))?;
                match &entry.time {
                    Ok(time) => writeln!(
                        out,
                        "{:>7} {:>15} {:>8} {:>17} {:>14}",
                        number(time.value),
                        format!("{}–{}", number(time.low), number(time.high)),
                        best.map_or("-".to_owned(), |best| times(time.value / best.value)),
                        entry.bytes_per_name.map_or("-".to_owned(), |bytes| number(bytes.value)),
                        entry.longest_pause_ns.map_or("-".to_owned(), duration),
                    )?,
                    Err(why) => writeln!(out, "not ranked: {}", printable(why))?,
                }
            }
            writeln!(out)?;
        }
        match labels::explain_marks(all().map(|entry| &entry.label)) {
            marks if marks.is_empty() => Ok(()),
            marks => writeln!(out, "{marks}\n"),
        }
    }
}
