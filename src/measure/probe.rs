//! The measurements that can be made of a contestant, as the parent asks for them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::controls::Nothing;
use super::script::{self, Part};
use super::table::{Factory, Table};
use super::{Calling, WorkloadFile, crew, latency, memory, passes};
use crate::Registry;
use crate::results::catalog::metric::*;
use crate::results::{Failure, Row, Status};

/// Which form of a contestant is measured.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Entrant {
    Itself,
    /// Its twin that counts events.
    Counting,
    /// Its twin with the hasher of this name.
    WithHasher(String),
}

/// What is done with the table, and what is read off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Probe {
    /// Both passes, then finding, resolving, map keys and dropping.
    Replay,
    /// A first pass and a repeat pass.
    Passes(Calling),
    /// Both passes, each thread on a table of its own.
    Unshared,
    /// A first pass over names that are or are not crafted to collide.
    Flood { crafted: bool },
    /// Making and dropping handles.
    Handles,
    /// Event counts over a first pass.
    Events,
    /// Memory after a first pass.
    Footprint,
    /// Memory after each number of names; their symbols are dropped unless `keep`.
    Growth { series: Series, keep: bool },
    /// The spread of call times over a first pass.
    Calls,
    /// The same with nothing called.
    Timer,
    /// The longest call up to each number of names, and the worst batch of all.
    Pauses(Series),
}

/// The sizes at which a growing table is sampled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Series {
    pub sizes: Vec<usize>,
    /// After this long the larger sizes are given up, and the smaller ones kept.
    pub patience: Duration,
}

impl Series {
    /// Rows that say why the sizes from number `reached` on were not measured.
    pub(super) fn given_up(&self, reached: usize, row: &Row, metrics: &[&str]) -> Vec<Row> {
        let note = format!("gave up after {:.1} s", self.patience.as_secs_f64());
        let failure = Failure::new(Status::TimedOut, note);
        let Some(&size) = self.sizes.get(reached) else { return Vec::new() };
        metrics.iter().map(|metric| row.at(size as f64).failed(metric, &failure)).collect()
    }
}

impl Probe {
    /// Measures one of `factory`'s tables on `row`'s number of threads, and gives copies of `row`
    /// with their metrics and values. For child processes only.
    pub fn run(
        &self,
        factory: &Factory,
        file: &WorkloadFile,
        row: &Row,
    ) -> Result<Vec<Row>, Failure> {
        let workload = file.load();
        let indexes = file.load_indexes(workload.len());
        let parts = &script::deal(&workload, &indexes, file.vocabulary, row.threads);
        let bench = &Bench { factory, parts, file, row };
        factory.rehearse();
        crew::on_pinned_threads(row.threads, || match self {
            Self::Replay => passes::replay(bench),
            Self::Passes(calling) => passes::both(bench, *calling),
            Self::Unshared => passes::unshared(bench),
            Self::Flood { .. } => passes::first_only(bench, self.metrics()[0]),
            Self::Handles => Ok(passes::handles(bench)),
            Self::Events => passes::events(bench),
            Self::Footprint => memory::footprint(bench),
            Self::Growth { series, keep } => Ok(memory::growth(bench, series, *keep)),
            Self::Calls => latency::calls(bench),
            Self::Timer => Ok(latency::timer(&parts[0], row)),
            Self::Pauses(series) => latency::pauses(bench, series),
        })
    }

    /// The metrics that it gives.
    pub fn metrics(&self) -> &'static [&'static str] {
        match self {
            Self::Replay => {
                &[FIRST_PASS_NS, REPEAT_PASS_NS, FIND_MISS_NS, RESOLVE_NS, MAP_KEY_NS, DROP_NS]
            }
            Self::Passes(_) | Self::Unshared => &[FIRST_PASS_NS, REPEAT_PASS_NS],
            Self::Flood { crafted: true } => &[CRAFTED_NS],
            Self::Flood { crafted: false } => &[ORDINARY_NS],
            Self::Handles => &[HANDLE_NS],
            Self::Events => &passes::EVENT_METRICS,
            Self::Footprint | Self::Growth { .. } => &memory::METRICS,
            Self::Calls | Self::Timer => &[P50_NS, P99_NS, P999_NS, MAX_NS, WORST_BATCH_NS],
            Self::Pauses(_) => &[MAX_NS],
        }
    }
}

/// One measurement of the contestant, on the threads, that a row names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub subject: Entrant,
    pub probe: Probe,
    pub workload: WorkloadFile,
}

impl Measurement {
    /// As [`Probe::run`].
    pub fn run(&self, row: &Row, registry: &Registry) -> Result<Vec<Row>, Failure> {
        if self.probe == Probe::Timer {
            return self.probe.run(&Factory::concurrent(|| Nothing), &self.workload, row);
        }
        let contestant = registry.contestant(&row.strategy).expect("the parent's registry");
        let factory = match &self.subject {
            Entrant::Itself => Some(&contestant.table),
            Entrant::Counting => contestant.counting.as_ref(),
            Entrant::WithHasher(name) => registry.table_with_hasher(&row.strategy, name),
        };
        self.probe.run(factory.expect("the parent's registry"), &self.workload, row)
    }
}

/// What a probe works with.
#[derive(Clone, Copy)]
pub(super) struct Bench<'b> {
    pub factory: &'b Factory,
    /// One for each thread.
    pub parts: &'b [Part<'b>],
    pub file: &'b WorkloadFile,
    pub row: &'b Row,
}

impl<'b> Bench<'b> {
    /// The same contestant on other parts of the workload.
    pub fn on(&self, parts: &'b [Part<'b>]) -> Self {
        Self { parts, ..*self }
    }

    pub fn operations(&self) -> usize {
        self.parts.iter().map(Part::operations).sum()
    }

    /// Freezes and checks `table`. Gives the row to fill in, with a note if the job differed.
    pub fn check(&self, table: &mut dyn Table) -> Result<Row, Failure> {
        table.freeze();
        let mut row = self.row.clone();
        if self.factory.checked && table.check(self.parts, self.file.vocabulary)? > 0 {
            row.merged_spellings = true;
        }
        Ok(row)
    }
}
