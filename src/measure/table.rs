//! A contestant's table and its threads' answers, with the types erased.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use internlab_strategies::{Abilities, EventCounts, Interner};

use super::script::Part;
use super::worker::{Answers, Worker, with_worker};
use super::{check, crew, os};
use crate::results::Failure;

/// What every thread runs, given its number and its worker.
pub(super) type Program<'p> = dyn Fn(usize, &mut dyn Worker) + Sync + 'p;

/// The steps of a measurement, in the order that they are taken.
pub(super) trait Table {
    /// Makes room for one more thread's answers.
    fn add_thread(&mut self, symbols: usize, finds: usize);
    /// Makes the empty table, and says how long that took.
    fn create(&mut self) -> Duration;
    /// Runs `program` on every thread.
    fn work(&mut self, program: &Program<'_>);
    fn events(&self) -> Option<EventCounts>;
    /// Ends interning.
    fn freeze(&mut self);
    /// Checks the answers to whole passes over `parts`, and counts the names that were merged with
    /// another spelling.
    fn check(&mut self, parts: &[Part<'_>], vocabulary: usize) -> Result<usize, Failure>;
    /// Drops the table and one symbol for each name that was checked, and says how long that took.
    fn destroy(&mut self) -> Duration;
}

/// Makes an empty interner.
pub(crate) trait Make<I>: Fn() -> I + Send + Sync + 'static {}

impl<I, F: Fn() -> I + Send + Sync + 'static> Make<I> for F {}

/// Makes tables of one type.
#[derive(Clone)]
pub(crate) struct Factory {
    make: Arc<dyn Fn() -> Box<dyn Table> + Send + Sync>,
    pub abilities: Abilities,
    /// False only for the control that does nothing.
    pub checked: bool,
}

impl Factory {
    pub fn concurrent<I: Interner<Symbol: Send> + Sync + 'static>(make: impl Make<I>) -> Self {
        Self::new(Arc::new(make), on_all_threads::<I, true>)
    }

    pub fn single_threaded<I: Interner + 'static>(make: impl Make<I>) -> Self {
        Self::new(Arc::new(make), on_this_thread::<I, true>)
    }

    /// For passes of `local().intern` and nothing else, which compiles several times faster.
    pub fn for_passes<I: Interner<Symbol: Send> + Sync + 'static>(make: impl Make<I>) -> Self {
        Self::new(Arc::new(make), on_all_threads::<I, false>)
    }

    fn new<I: Interner + 'static>(make: Arc<dyn Make<I>>, spread: Spread<I>) -> Self {
        let make = move || -> Box<dyn Table> {
            let (lanes, checked) = Default::default();
            Box::new(Typed { lanes, checked, table: None, make: make.clone(), spread })
        };
        Self { make: Arc::new(make), abilities: I::ABILITIES, checked: true }
    }

    /// Makes a table and drops it, so that what a library does once in a process is not charged to
    /// the next. papaya registers with the kernel, which takes milliseconds once there are threads.
    pub(super) fn rehearse(&self) {
        if !self.abilities.process_wide {
            (self.make)().create();
        }
    }

    /// Room for the answers to `passes` passes over `parts`, and as yet no table.
    pub(super) fn prepare(&self, parts: &[Part<'_>], passes: usize) -> Box<dyn Table> {
        let mut table = (self.make)();
        for part in parts {
            table.add_thread(part.names.len() * passes, part.finds.len() * passes);
        }
        table
    }
}

/// Aligned so that a thread's pushes do not slow its neighbour's.
#[repr(align(128))]
struct Lane<S>(Mutex<Answers<S>>);

type Spread<I> = fn(&I, &[Lane<<I as Interner>::Symbol>], &Program<'_>);

fn on_this_thread<I: Interner, const WHOLE: bool>(
    table: &I,
    lanes: &[Lane<I::Symbol>],
    program: &Program<'_>,
) {
    assert_eq!(lanes.len(), 1, "a single-threaded table cannot be shared");
    with_worker::<I, WHOLE>(table, &mut lanes[0].0.lock().unwrap(), &|worker| program(0, worker));
}

fn on_all_threads<I: Interner<Symbol: Send> + Sync, const WHOLE: bool>(
    table: &I,
    lanes: &[Lane<I::Symbol>],
    program: &Program<'_>,
) {
    let run = |thread: usize| {
        let answers = &mut lanes[thread].0.lock().unwrap();
        with_worker::<I, WHOLE>(table, answers, &|worker| program(thread, worker));
    };
    if lanes.len() == 1 { run(0) } else { crew::broadcast(&run) }
}

struct Typed<I: Interner> {
    lanes: Vec<Lane<I::Symbol>>,
    checked: Vec<Option<I::Symbol>>,
    /// Boxed so that the memory figures include the table's own fields.
    table: Option<Box<I>>,
    make: Arc<dyn Make<I>>,
    spread: Spread<I>,
}

impl<I: Interner> Typed<I> {
    fn table(&self) -> &I {
        self.table.as_ref().expect("the table has been created")
    }
}

impl<I: Interner> Table for Typed<I> {
    fn add_thread(&mut self, symbols: usize, finds: usize) {
        let (symbols, found) = (os::touched_buffer(symbols), os::touched_buffer(finds));
        self.lanes.push(Lane(Mutex::new(Answers { symbols, found })));
    }

    fn create(&mut self) -> Duration {
        let start = Instant::now();
        self.table = Some(Box::new((self.make)()));
        start.elapsed()
    }

    fn work(&mut self, program: &Program<'_>) {
        (self.spread)(self.table(), &self.lanes, program);
    }

    fn events(&self) -> Option<EventCounts> {
        self.table().events()
    }

    fn freeze(&mut self) {
        self.table.iter_mut().for_each(|table| table.freeze());
    }

    fn check(&mut self, parts: &[Part<'_>], vocabulary: usize) -> Result<usize, Failure> {
        let table = self.table.as_deref().expect("the table has been created");
        let spelling = |symbol: &_, name: &str| check::spelling(table, symbol, name);
        self.checked.resize_with(vocabulary, || None);
        let mut merged = 0;
        for (lane, part) in self.lanes.iter_mut().zip(parts) {
            let answers = lane.0.get_mut().unwrap();
            merged += check::answers(answers, part, &mut self.checked, &spelling)?;
        }
        // A table that keeps each spelling's text shows its merges only in its symbols.
        if I::ABILITIES.ignores_case && merged == 0 {
            merged = check::repeats(&self.checked);
        }
        Ok(merged)
    }

    fn destroy(&mut self) -> Duration {
        self.lanes.clear();
        let start = Instant::now();
        self.checked.clear();
        self.table = None;
        start.elapsed()
    }
}
