//! The timed loops. Each is a function of its own, compiled for each contestant, so that one's
//! code cannot change another's.

use std::hint::black_box;

use internlab_strategies::{Interner, Local};
use serde::{Deserialize, Serialize};

use super::crew::Stopwatch;
use super::latency::time_calls;
use super::script::{Part, Step};

/// The names in one call of `intern_batch`: about a source file's worth.
const BATCH: usize = 1024;

/// How names are handed to a contestant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Calling {
    /// `local().intern`.
    Local,
    /// `intern(&self)`.
    Plain,
    /// `local().intern_batch`.
    Batch,
}

/// One thread's answers, in buffers that were touched beforehand. They keep counted symbols alive.
pub(super) struct Answers<S> {
    /// The symbols of every pass so far, end to end.
    pub symbols: Vec<S>,
    /// The same for finds.
    pub found: Vec<Option<S>>,
}

/// One thread's use of a table, with the types erased.
pub(super) trait Worker {
    /// Interns `names` and keeps their symbols.
    fn intern(&mut self, names: &[&str], calling: Calling);
    /// Does all of `part`'s operations and keeps their answers.
    fn replay(&mut self, part: &Part<'_>, calling: Calling);
    /// As `intern`, appending the nanoseconds of each call to `times`.
    fn time_each(&mut self, names: &[&str], times: &mut Vec<u32>);
    /// Looks for `names`, which are absent, and gives one that it wrongly found.
    fn miss<'n>(&mut self, names: &[&'n str], stopwatch: &Stopwatch) -> Option<&'n str>;
    /// Resolves the symbols at `positions`, then looks them up in a map.
    fn use_symbols(&mut self, positions: &[usize], resolve: &Stopwatch, map: &Stopwatch);
    /// Makes a handle, interns `name` and drops the handle, `times` times.
    fn cycle_handles(&mut self, name: &str, times: usize);
    /// Drops the symbols so far.
    fn forget(&mut self);
}

/// Runs `program` with a worker on `table`. Unless `WHOLE`, only `local().intern` is compiled.
pub(super) fn with_worker<I: Interner, const WHOLE: bool>(
    table: &I,
    answers: &mut Answers<I::Symbol>,
    program: &dyn Fn(&mut dyn Worker),
) {
    program(&mut Typed::<_, _, _, WHOLE> { table, open: || table.local(), local: None, answers });
}

struct Typed<'t, I: Interner, F, L, const WHOLE: bool> {
    table: &'t I,
    open: F,
    /// Made at its first use, so that the first pass pays for it, and then kept.
    local: Option<L>,
    answers: &'t mut Answers<I::Symbol>,
}

impl<I, F, L, const WHOLE: bool> Worker for Typed<'_, I, F, L, WHOLE>
where
    I: Interner,
    F: Fn() -> L,
    L: Local<Symbol = I::Symbol>,
{
    fn intern(&mut self, names: &[&str], calling: Calling) {
        let symbols = &mut self.answers.symbols;
        match calling {
            Calling::Local => {
                intern_local(self.local.get_or_insert_with(&self.open), names, symbols)
            }
            Calling::Plain if WHOLE => intern_plain(self.table, names, symbols),
            Calling::Batch if WHOLE => {
                intern_batches(self.local.get_or_insert_with(&self.open), names, symbols);
            }
            _ => unreachable!("this table was registered for `local().intern` alone"),
        }
    }

    fn replay(&mut self, part: &Part<'_>, calling: Calling) {
        if WHOLE && !part.steps.is_empty() {
            let local = self.local.get_or_insert_with(&self.open);
            follow_steps(self.table, local, part, self.answers);
        } else {
            self.intern(&part.names, calling);
        }
    }

    fn time_each(&mut self, names: &[&str], times: &mut Vec<u32>) {
        if WHOLE {
            let local = self.local.get_or_insert_with(&self.open);
            let symbols = &mut self.answers.symbols;
            time_calls(names, times, |name| symbols.push(local.intern(name)));
        }
    }

    fn miss<'n>(&mut self, names: &[&'n str], stopwatch: &Stopwatch) -> Option<&'n str> {
        if !WHOLE {
            return None;
        }
        let mut hits = Vec::new();
        let local = self.local.get_or_insert_with(&self.open);
        stopwatch.time(&mut || find_each(local, names, &mut hits));
        // Nothing stops a workload from holding a name that was made up to be absent.
        let is_wrong = |(name, symbol): &(&str, I::Symbol)| self.table.intern(name) != *symbol;
        hits.into_iter().find(is_wrong).map(|(name, _)| name)
    }

    fn use_symbols(&mut self, positions: &[usize], resolve: &Stopwatch, map: &Stopwatch) {
        if WHOLE {
            let sample = sample(&self.answers.symbols, positions);
            resolve.time(&mut || resolve_each(self.table, &sample));
            look_up_as_keys(&sample, map);
        }
    }

    fn cycle_handles(&mut self, name: &str, times: usize) {
        if WHOLE {
            for _ in 0..times {
                black_box(black_box(&mut (self.open)()).intern(black_box(name)));
            }
        }
    }

    fn forget(&mut self) {
        self.answers.symbols.clear();
    }
}

#[inline(never)]
fn intern_local<L: Local>(local: &mut L, names: &[&str], symbols: &mut Vec<L::Symbol>) {
    symbols.extend(names.iter().map(|name| local.intern(name)));
}

#[inline(never)]
fn intern_plain<I: Interner>(table: &I, names: &[&str], symbols: &mut Vec<I::Symbol>) {
    symbols.extend(names.iter().map(|name| table.intern(name)));
}

#[inline(never)]
fn intern_batches<L: Local>(local: &mut L, names: &[&str], symbols: &mut Vec<L::Symbol>) {
    for batch in names.chunks(BATCH) {
        local.intern_batch(batch, symbols);
    }
}

#[inline(never)]
fn follow_steps<I: Interner>(
    table: &I,
    local: &mut impl Local<Symbol = I::Symbol>,
    part: &Part<'_>,
    Answers { symbols, found }: &mut Answers<I::Symbol>,
) {
    let (mut names, mut finds) = (part.names.iter(), part.finds.iter());
    let mut sum = 0_usize;
    for step in &part.steps {
        match *step {
            Step::Intern => symbols.push(local.intern(names.next().expect("a name a step"))),
            Step::Find => found.push(local.find(finds.next().expect("a name a step").name)),
            Step::Resolve(at) => sum ^= table.with_text(&symbols[at as usize], touch),
        }
    }
    black_box(sum);
}

#[inline(never)]
fn find_each<'n, L: Local>(local: &mut L, names: &[&'n str], hits: &mut Vec<(&'n str, L::Symbol)>) {
    for &name in names {
        if let Some(symbol) = local.find(name) {
            hits.push((name, symbol));
        }
    }
}

#[inline(never)]
fn resolve_each<I: Interner>(table: &I, symbols: &[I::Symbol]) {
    black_box(symbols.iter().fold(0, |sum, symbol| sum ^ table.with_text(symbol, touch)));
}

/// The least that proves the text was reached.
#[inline]
pub(super) fn touch(text: &str) -> usize {
    text.len() + usize::from(text.bytes().next().unwrap_or(0))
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
