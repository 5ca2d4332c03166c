//! The measurements that a ranking rests on, drawn from a run once for any number of rankings.

use foldhash::HashMap;
use serde::Serialize;

use super::memory::{frees, held_bytes};
use super::{By, Cell, Cells};
use crate::results::judged::{DISTINCT_NAMES, FOOTPRINT, PASSES, PAUSES, RELEASES, TIMELINE};
use crate::results::metrics::*;
use crate::results::{ContestantInfo, Run, RunInfo, Status};

/// A long call or batch, and where it was seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pause<'a> {
    /// The median, over the rounds, of the longest.
    pub ns: f64,
    /// The table had at most this many names.
    pub names: usize,
    /// The workload, unless the experiment made its own names.
    pub workload: Option<&'a str>,
    /// The least size of table that is known to meet it.
    #[serde(skip)]
    from_names: usize,
}

/// What is known of one contestant, whichever workloads and threads are judged by.
#[derive(Default)]
pub(super) struct Record<'a> {
    calls: Vec<Pause<'a>>,
    batches: Vec<Pause<'a>>,
    /// Whether it gave a wrong answer in any study.
    pub is_wrong: bool,
    /// Whether it gives memory back.
    pub frees: bool,
    /// A crash or a time-out in any study.
    pub mishap: Option<Cell<'a>>,
}

impl<'a> Record<'a> {
    /// The longest call in a table of up to `max_names`.
    pub fn longest_pause(&self, max_names: usize) -> Option<Pause<'a>> {
        longest(self.calls.iter(), max_names)
    }

    /// The slowest 1,000 calls in a row, which take at least as long as any one call.
    pub fn worst_batch(&self, max_names: usize) -> Option<Pause<'a>> {
        longest(self.batches.iter().chain(&self.calls), max_names)
    }

    /// The largest table whose pauses were measured.
    pub fn names_reached(&self) -> usize {
        self.calls.iter().map(|pause| pause.names).max().unwrap_or(0)
    }
}

fn longest<'p, 'a: 'p>(
    pauses: impl Iterator<Item = &'p Pause<'a>>,
    max_names: usize,
) -> Option<Pause<'a>> {
    let met = pauses.filter(|pause| pause.from_names <= max_names);
    met.max_by(|one, other| one.ns.total_cmp(&other.ns)).copied()
}

pub struct Evidence<'a> {
    pub info: &'a RunInfo,
    /// The added times of both passes, in every pattern.
    pub passes: Cells<'a>,
    /// The added times of the workloads that release names.
    pub releases: Cells<'a>,
    /// The bytes per name after each workload.
    pub footprints: Cells<'a>,
    /// The most bytes held during each workload that releases names.
    pub held: Cells<'a>,
    /// The size to which tables were grown in search of pauses.
    pub grown_to: usize,
    records: HashMap<&'a str, Record<'a>>,
}

impl<'a> Evidence<'a> {
    /// `cells` are those of `run`, whose undeclared rows can still show a wrong answer.
    pub fn of(run: &'a Run, cells: &Cells<'a>) -> Self {
        let info = &run.info;
        let mut records: HashMap<_, _> =
            info.contestants.iter().map(|who| (&*who.name, Record::default())).collect();
        for own in cells.groups(By::Contestant) {
            if let Some(who) = own.first().and_then(|cell| info.contestant(cell.contestant)) {
                records.insert(&who.name, record(who, &own));
            }
        }
        for row in run.rows.iter().filter(|row| row.status == Status::Wrong) {
            records.entry(&row.strategy).or_default().is_wrong = true;
        }
        let releases = cells.experiment(RELEASES);
        Self {
            info,
            passes: cells.experiment(PASSES).metrics(PASS_METRICS).added(),
            releases: releases.metric(OPERATION_NS).added(),
            footprints: held_bytes(&cells.experiment(FOOTPRINT)).per_name(),
            held: held_bytes(&releases),
            grown_to: cells.experiment(PAUSES).xs().pop().unwrap_or(0.0) as usize,
            records,
        }
    }

    pub(super) fn record(&self, who: &ContestantInfo) -> &Record<'a> {
        &self.records[&*who.name]
    }
}

fn record<'a>(who: &ContestantInfo, own: &Cells<'a>) -> Record<'a> {
    let frees = frees(who, own);
    let sizes = own.experiment(PAUSES).xs();
    let pause = |cell: &Cell<'a>| {
        let workload = own.info.workload(cell.workload);
        let counts_names =
            cell.experiment.x == Some(DISTINCT_NAMES) || (frees && cell.is(RELEASES));
        let names = if counts_names { cell.x? as usize } else { workload?.profile.distinct };
        // A sample of the growing table covers the sizes since the sample before.
        let before = sizes.iter().rfind(|size| **size < names as f64).map_or(0, |x| *x as usize);
        Some(Pause {
            ns: cell.value()?,
            names,
            workload: workload.map(|_| cell.workload),
            from_names: if cell.is(PAUSES) { before + 1 } else { names },
        })
    };
    let pauses = |metric| {
        own.metric(metric).iter().filter(|cell| !cell.is(TIMELINE)).filter_map(pause).collect()
    };
    let mishap = own.iter().find(|cell| matches!(cell.status, Status::Crashed | Status::TimedOut));
    Record {
        calls: pauses(MAX_NS),
        batches: pauses(WORST_BATCH_NS),
        is_wrong: false,
        frees,
        mishap: mishap.cloned(),
    }
}
