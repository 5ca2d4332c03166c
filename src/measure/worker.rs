//! One thread's use of a table, with the types erased.

use std::hint::black_box;

use internlab_strategies::{Interner, Local};

use super::call_times::time_calls;
use super::loops::{Answers, BATCH, Call, HeldStep, Loops, intern_plain};
use super::names::Names;
use super::parts::Part;
use super::threads::Stopwatch;
use crate::results::Pattern::{Dependent, Lexer, Loop};

/// Which loops are compiled for a table. Each one costs build time for every contestant.
pub(crate) type LoopSet = u8;
/// `intern_range` in the `loop` pattern, and nothing else.
pub(crate) const LOOP_ONLY: LoopSet = 0;
/// All but `intern(&str)` on a handle and `intern_column`, which most tables do not override.
pub(crate) const COMMON_CALLS: LoopSet = 1;
pub(crate) const EVERY_CALL: LoopSet = 2;

/// What every table's thread can do.
pub(super) trait Worker {
    /// Interns `names` in the `loop` pattern, and keeps their symbols.
    fn intern(&mut self, names: Names<'_>);
    /// Drops all answers but the first `kept` symbols.
    fn forget_after(&mut self, kept: usize);
    /// The rest of the loops.
    ///
    /// # Panics
    /// If they were not compiled for this table.
    fn full(&mut self) -> &mut dyn FullWorker;
}

/// What a contestant's thread can do besides.
pub(super) trait FullWorker {
    /// Does all of `part`'s operations and keeps their answers.
    fn replay(&mut self, part: &Part<'_>, call: Call);
    /// Interns `names`, [`BATCH`] in each call.
    fn intern_batches(&mut self, names: &[&str]);
    fn intern_columns(&mut self, text: &str, offsets: &[u32]);
    /// Interns `names`, appending the nanoseconds of each call to `times`.
    fn time_each(&mut self, names: Names<'_>, times: &mut Vec<u32>);
    /// Does `steps`, `stride` at a time, appending the nanoseconds of each stride to `times`.
    fn time_held(
        &mut self,
        names: Names<'_>,
        steps: &[HeldStep],
        stride: usize,
        times: &mut Vec<u32>,
    );
    /// Looks for `names`, which are absent, and gives one that it wrongly found.
    fn miss<'n>(&mut self, names: Names<'n>, stopwatch: &Stopwatch) -> Option<&'n str>;
    /// Resolves the symbols at `positions`, then looks them up in a map.
    fn use_symbols(&mut self, positions: &[usize], resolve: &Stopwatch, map: &Stopwatch);
    /// Makes a handle, interns `name` and drops the handle, `times` times.
    fn cycle_handles(&mut self, name: &str, times: usize);
    /// Drops this thread's handle.
    fn close(&mut self);
    /// The table's `len`.
    fn names_stored(&self) -> usize;
}

pub(super) struct Typed<'t, I: Interner, F, L, const LOOP_SET: LoopSet> {
    pub table: &'t I,
    pub open: F,
    /// Made at its first use, so that the first pass pays for it, and then kept.
    pub loops: Option<L>,
    pub answers: &'t mut Answers<I::Symbol>,
}

impl<I: Interner, F: Fn() -> L, L: Loops<I>, const R: LoopSet> Worker for Typed<'_, I, F, L, R> {
    fn intern(&mut self, names: Names<'_>) {
        self.loops.get_or_insert_with(&self.open).in_loop::<true>(names, &mut self.answers.symbols);
    }

    fn forget_after(&mut self, kept: usize) {
        self.answers.symbols.truncate(kept);
        self.answers.found.clear();
    }

    fn full(&mut self) -> &mut dyn FullWorker {
        if const { R >= COMMON_CALLS } { self } else { panic!("{NOT_COMPILED}") }
    }
}

const NOT_COMPILED: &str = "this loop was not compiled for this table";

impl<I: Interner, F: Fn() -> L, L: Loops<I>, const R: LoopSet> FullWorker
    for Typed<'_, I, F, L, R>
{
    fn replay(&mut self, part: &Part<'_>, call: Call) {
        let (names, symbols) = (part.names, &mut self.answers.symbols);
        if call == Call::Plain && part.steps.is_empty() {
            return intern_plain(self.table, names, symbols);
        }
        let loops = self.loops.get_or_insert_with(&self.open);
        match (call, part.steps.is_empty()) {
            (Call::Range(pattern), false) => loops.follow(self.table, part, pattern, self.answers),
            (Call::Range(Lexer), true) => loops.in_lexer::<true>(names, symbols),
            (Call::Range(Dependent), true) => loops.in_dependent::<true>(names, symbols),
            (Call::Range(Loop), true) => loops.in_loop::<true>(names, symbols),
            (Call::Str(pattern), true) if const { R == EVERY_CALL } => match pattern {
                Lexer => loops.in_lexer::<false>(names, symbols),
                Dependent => loops.in_dependent::<false>(names, symbols),
                Loop => loops.in_loop::<false>(names, symbols),
            },
            _ => panic!("{NOT_COMPILED}"),
        }
    }

    fn intern_batches(&mut self, names: &[&str]) {
        let handle = self.loops.get_or_insert_with(&self.open).handle();
        names.chunks(BATCH).for_each(|batch| handle.intern_batch(batch, &mut self.answers.symbols));
    }

    fn intern_columns(&mut self, text: &str, offsets: &[u32]) {
        if const { R < EVERY_CALL } {
            panic!("{NOT_COMPILED}");
        }
        let handle = self.loops.get_or_insert_with(&self.open).handle();
        for first in (0..offsets.len() - 1).step_by(BATCH) {
            let offsets = &offsets[first..offsets.len().min(first + BATCH + 1)];
            handle.intern_column(text, offsets, &mut self.answers.symbols);
        }
    }

    fn time_each(&mut self, names: Names<'_>, times: &mut Vec<u32>) {
        let loops = self.loops.get_or_insert_with(&self.open);
        time_calls(names.len(), times, |index| {
            loops.in_loop::<true>(names.slice(index..index + 1), &mut self.answers.symbols);
        });
    }

    fn time_held(
        &mut self,
        names: Names<'_>,
        steps: &[HeldStep],
        stride: usize,
        times: &mut Vec<u32>,
    ) {
        time_calls(steps.len().div_ceil(stride), times, |index| {
            let span = index * stride..steps.len().min((index + 1) * stride);
            let loops = self.loops.get_or_insert_with(&self.open);
            loops.follow_held(
                self.table,
                names.slice(span.clone()),
                &steps[span],
                &mut self.answers.held,
            );
        });
    }

    fn miss<'n>(&mut self, names: Names<'n>, stopwatch: &Stopwatch) -> Option<&'n str> {
        let mut hits = Vec::new();
        let loops = self.loops.get_or_insert_with(&self.open);
        stopwatch.time(&mut || loops.find_each(names, &mut hits));
        // Nothing stops a workload from holding a name that was made up to be absent.
        hits.into_iter().find_map(|(at, found)| {
            let mut interned = Vec::new();
            loops.in_loop::<true>(names.slice(at..at + 1), &mut interned);
            (interned[0] != found).then(|| names.get(at))
        })
    }

    fn use_symbols(&mut self, positions: &[usize], resolve: &Stopwatch, map: &Stopwatch) {
        let sample = sample(&self.answers.symbols, positions);
        let loops = self.loops.get_or_insert_with(&self.open);
        resolve.time(&mut || loops.resolve_each(self.table, &sample));
        look_up_as_keys(&sample, map);
    }

    fn cycle_handles(&mut self, name: &str, times: usize) {
        /// A handle that lay across two pages of the stack would take twice as long to make.
        #[repr(align(256))]
        struct Aligned<T>(T);
        for _ in 0..times {
            black_box(black_box(&mut Aligned(self.table.local())).0.intern(black_box(name)));
        }
    }

    fn close(&mut self) {
        self.loops = None;
    }

    fn names_stored(&self) -> usize {
        self.table.len()
    }
}

fn sample<S: Clone>(symbols: &[S], positions: &[usize]) -> Vec<S> {
    positions.iter().map(|&position| symbols[position].clone()).collect()
}

#[inline(never)]
fn look_up_as_keys<S: Clone + Eq + std::hash::Hash>(symbols: &[S], stopwatch: &Stopwatch) {
    let mut map = foldhash::HashMap::default();
    for (value, symbol) in (0_u32..).zip(symbols) {
        map.entry(symbol.clone()).or_insert(value);
    }
    stopwatch.time(&mut || {
        black_box(symbols.iter().fold(0, |sum, symbol| sum ^ map[symbol]));
    });
}
