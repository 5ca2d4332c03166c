//! A contestant's table and its threads' answers, with the types erased.

use std::any::Any;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use internlab_strategies::{Abilities, EventCounts, Interner};

use super::check::{self, Spelling};
use super::loops::{Answers, Inlined, OpenLoops};
use super::parts::Part;
use super::threads;
use super::worker::{self, LoopSet, Worker};
use crate::process::os;
use crate::results::Failure;

/// What every thread runs, given its number and its worker.
pub(super) type Program<'p> = dyn Fn(usize, &mut dyn Worker) + Sync + 'p;

/// The steps of a measurement, in the order that they are taken.
pub(super) trait TimedTable {
    /// Makes room for one more thread's answers.
    fn add_thread(&mut self, symbols: usize, finds: usize, slots: usize);
    /// Makes an empty table in place of any other, and says how long that took.
    fn create(&mut self) -> Duration;
    /// Runs `program` on every thread.
    fn work(&mut self, program: &Program<'_>);
    /// Frees the names whose symbols no thread is holding.
    fn collect_garbage(&mut self);
    fn events(&self) -> Option<EventCounts>;
    /// Ends interning.
    fn freeze(&mut self);
    /// Checks the answers to whole passes over `parts`, and says whether spellings were merged.
    fn check(&mut self, parts: &[Part<'_>], vocabulary: usize) -> Result<bool, Failure>;
    /// How the text of the symbol held in `slot` compares with `name`.
    fn held_spelling(&mut self, slot: usize, name: &str) -> Spelling;
    /// Drops the table and one symbol for each name that was checked, and says how long that took.
    fn destroy(&mut self) -> Duration;
}

/// Makes an empty interner.
pub(crate) trait Make<I>: Fn() -> I + Send + Sync + 'static {}

impl<I, F: Fn() -> I + Send + Sync + 'static> Make<I> for F {}

/// Makes tables of one type.
#[derive(Clone)]
pub(crate) struct Factory {
    make: Arc<dyn Fn(Abilities) -> Box<dyn TimedTable> + Send + Sync>,
    /// The type's [`RunThreads`], for [`remaker`](Self::remaker).
    run_threads: Arc<dyn Any + Send + Sync>,
    pub loop_set: LoopSet,
    pub abilities: Abilities,
    /// False only for the controls that do nothing.
    pub checked: bool,
    /// Whether its tables are C or C++, and so allocate past Rust's allocator.
    pub is_native: bool,
}

impl Factory {
    pub fn concurrent<const R: LoopSet, I>(make: impl Make<I>) -> Self
    where
        I: Interner<Symbol: Send> + Sync + 'static,
    {
        Self::concurrent_through::<R, Inlined, I>(make)
    }

    /// For a table that brings its own timed loops.
    pub fn concurrent_through<const R: LoopSet, O: OpenLoops<I>, I>(make: impl Make<I>) -> Self
    where
        I: Interner<Symbol: Send> + Sync + 'static,
    {
        Self::new(Arc::new(make), on_all_threads::<I, O, R>, R)
    }

    pub fn single_threaded<const R: LoopSet, I: Interner + 'static>(make: impl Make<I>) -> Self {
        Self::single_threaded_through::<R, Inlined, I>(make)
    }

    pub fn single_threaded_through<const R: LoopSet, O: OpenLoops<I>, I: Interner + 'static>(
        make: impl Make<I>,
    ) -> Self {
        Self::new(Arc::new(make), on_this_thread::<I, O, R>, R)
    }

    /// What puts the same loops on tables that are made another way, if those are of type `I`.
    pub fn remaker<I: Interner + 'static>(
        &self,
    ) -> Option<impl Fn(Arc<dyn Make<I>>) -> Self + Send + Sync + use<I>> {
        let (run_threads, original) =
            (*self.run_threads.downcast_ref::<RunThreads<I>>()?, self.clone());
        Some(move |make| Self {
            make: Self::new(make, run_threads, original.loop_set).make,
            ..original.clone()
        })
    }

    fn new<I: Interner + 'static>(
        make: Arc<dyn Make<I>>,
        run_threads: RunThreads<I>,
        loop_set: LoopSet,
    ) -> Self {
        let make = Arc::new(move |abilities| -> Box<dyn TimedTable> {
            let (answers, checked) = Default::default();
            Box::new(Typed {
                answers,
                checked,
                table: None,
                make: make.clone(),
                run_threads,
                abilities,
            })
        });
        Self {
            make,
            run_threads: Arc::new(run_threads),
            loop_set,
            abilities: I::ABILITIES,
            checked: true,
            is_native: false,
        }
    }

    /// Makes a table and drops it, so that what a library does once in a process is not charged to
    /// the next. papaya registers with the kernel, which takes milliseconds once there are threads.
    pub(super) fn warm_up(&self) {
        if !self.abilities.process_wide {
            self.prepare(&[], 0).create();
        }
    }

    /// Room for the answers to `passes` passes over `parts`, and as yet no table.
    pub(super) fn prepare(&self, parts: &[Part<'_>], passes: usize) -> Box<dyn TimedTable> {
        let mut table = (self.make)(self.abilities);
        for part in parts {
            table.add_thread(part.names.len() * passes, part.finds.len() * passes, 0);
        }
        table
    }
}

/// Aligned so that a thread's pushes do not slow its neighbour's.
#[repr(align(128))]
struct Padded<S>(Mutex<Answers<S>>);

/// Runs a program on as many threads as there are sets of answers.
type RunThreads<I> = fn(&I, &[Padded<<I as Interner>::Symbol>], &Program<'_>);

fn on_this_thread<I: Interner, O: OpenLoops<I>, const R: LoopSet>(
    table: &I,
    answers: &[Padded<I::Symbol>],
    program: &Program<'_>,
) {
    assert_eq!(answers.len(), 1, "a single-threaded table cannot be shared");
    run_thread::<I, O, R>(table, answers, 0, program);
}

fn on_all_threads<I: Interner<Symbol: Send> + Sync, O: OpenLoops<I>, const R: LoopSet>(
    table: &I,
    answers: &[Padded<I::Symbol>],
    program: &Program<'_>,
) {
    threads::broadcast(answers.len(), &|thread| {
        run_thread::<I, O, R>(table, answers, thread, program)
    });
}

fn run_thread<I: Interner, O: OpenLoops<I>, const R: LoopSet>(
    table: &I,
    answers: &[Padded<I::Symbol>],
    thread: usize,
    program: &Program<'_>,
) {
    let answers = &mut *answers[thread].0.lock().unwrap();
    program(
        thread,
        &mut worker::Typed::<_, _, _, R> { table, open: || O::open(table), loops: None, answers },
    );
}

struct Typed<I: Interner> {
    answers: Vec<Padded<I::Symbol>>,
    checked: Vec<Option<I::Symbol>>,
    /// Boxed so that the memory figures include the table's own fields.
    table: Option<Box<I>>,
    make: Arc<dyn Make<I>>,
    run_threads: RunThreads<I>,
    abilities: Abilities,
}

const CREATED: &str = "the table has been created";

impl<I: Interner> TimedTable for Typed<I> {
    fn add_thread(&mut self, symbols: usize, finds: usize, slots: usize) {
        let (symbols, found) = (os::touched_buffer(symbols), os::touched_buffer(finds));
        let mut held = os::touched_buffer(slots);
        held.resize_with(slots, || None);
        self.answers.push(Padded(Mutex::new(Answers { symbols, found, held })));
    }

    fn create(&mut self) -> Duration {
        self.table = None;
        let start = Instant::now();
        self.table = Some(Box::new((self.make)()));
        start.elapsed()
    }

    fn work(&mut self, program: &Program<'_>) {
        (self.run_threads)(self.table.as_ref().expect(CREATED), &self.answers, program);
    }

    fn collect_garbage(&mut self) {
        let held = self.answers.iter_mut().flat_map(|answers| &answers.0.get_mut().unwrap().held);
        self.table.as_mut().expect(CREATED).collect_garbage(held.flatten());
    }

    fn events(&self) -> Option<EventCounts> {
        self.table.as_ref().expect(CREATED).events()
    }

    fn freeze(&mut self) {
        self.table.as_mut().expect(CREATED).freeze();
    }

    fn check(&mut self, parts: &[Part<'_>], vocabulary: usize) -> Result<bool, Failure> {
        let table = self.table.as_deref().expect(CREATED);
        let spelling = |symbol: &_, name: &str| check::spelling(table, symbol, name);
        self.checked.resize_with(vocabulary, || None);
        let mut merged = 0;
        for (answers, part) in self.answers.iter_mut().zip(parts) {
            merged +=
                check::answers(answers.0.get_mut().unwrap(), part, &mut self.checked, &spelling)?;
        }
        // A table that keeps each spelling's text shows its merges only in its symbols.
        Ok(merged > 0 || (self.abilities.ignores_case && check::repeats(&self.checked) > 0))
    }

    fn held_spelling(&mut self, slot: usize, name: &str) -> Spelling {
        let symbol =
            self.answers[0].0.get_mut().unwrap().held[slot].as_ref().expect("a slot in use");
        check::spelling(self.table.as_deref().expect(CREATED), symbol, name)
    }

    fn destroy(&mut self) -> Duration {
        self.answers.clear();
        let start = Instant::now();
        self.checked.clear();
        self.table = None;
        start.elapsed()
    }
}
