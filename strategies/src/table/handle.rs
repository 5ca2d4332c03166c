//! A thread's handle on a table, which keeps its lane from one name to the next.

use super::{Design, Table};
use crate::cpu::Cpu;
use crate::error::Full;
use crate::store::Writer;
use crate::symbol::Guess;
use crate::{InternError, KeyPolicy, Local, Observer, Symbol};

/// Names that a batch takes through each stage together, so that their cache misses overlap.
const STAGE: usize = 64;
/// The index of a table with fewer names stays in the processor's caches, and stages gain nothing.
const STAGED_FROM: usize = 100_000;

pub(crate) struct Handle<'a, D, K, O> {
    pub(crate) table: &'a Table<D, K, O>,
    pub(crate) writer: Writer<'a>,
}

impl<'a, D, K, O> Handle<'a, D, K, O> {
    #[inline]
    pub(crate) fn new(table: &'a Table<D, K, O>) -> Self {
        Self { table, writer: table.writer() }
    }
}

impl<D: Design, K: KeyPolicy, O: Observer> Handle<'_, D, K, O> {
    /// Interns `name(0)` to `name(count - 1)` in order, and gives `emit` each number and symbol.
    pub(crate) fn intern_each<'n>(
        &mut self,
        count: usize,
        name: impl Fn(usize) -> &'n str,
        emit: impl FnMut(usize, Symbol),
    ) -> Result<(), InternError> {
        self.table.context.cpu.run(
            self,
            count,
            (name, emit),
            #[inline(always)]
            |cpu, handle, count, (name, mut emit)| {
                let table = handle.table;
                if table.index_bound() < STAGED_FROM {
                    for number in 0..count {
                        let name = name(number);
                        let hash = table.context.keys.table_hash(cpu, name);
                        emit(number, handle.settle(cpu, name, hash, table.index.guess(cpu, hash))?);
                    }
                    return Ok(());
                }
                let (mut hashes, mut guesses) = ([0; STAGE], [Guess::NONE; STAGE]);
                for first in (0..count).step_by(STAGE) {
                    let len = STAGE.min(count - first);
                    for (place, hash) in hashes[..len].iter_mut().enumerate() {
                        *hash = table.context.keys.table_hash(cpu, name(first + place));
                        table.index.prefetch(*hash);
                    }
                    for (guess, &hash) in guesses.iter_mut().zip(&hashes[..len]) {
                        *guess = table.index.guess(cpu, hash);
                    }
                    for place in 0..len {
                        let number = first + place;
                        emit(
                            number,
                            handle.settle(cpu, name(number), hashes[place], guesses[place])?,
                        );
                    }
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn settle(&mut self, cpu: Cpu, name: &str, hash: u64, guess: Guess) -> Result<Symbol, Full> {
        match self.table.verify(cpu, guess, name) {
            Some(symbol) => Ok(symbol),
            None => self.table.search_or_add(&mut self.writer, name, hash),
        }
    }
}

impl<D: Design, K: KeyPolicy, O: Observer> Local for Handle<'_, D, K, O> {
    type Symbol = Symbol;

    #[inline(always)]
    fn try_intern(&mut self, name: &str) -> Result<Symbol, InternError> {
        Ok(self.table.intern_with(Some(&mut self.writer), name)?)
    }

    #[inline(always)]
    fn find(&mut self, name: &str) -> Option<Symbol> {
        self.table.look_up(name)
    }

    fn intern_batch(&mut self, names: &[&str], symbols: &mut Vec<Symbol>) {
        symbols.reserve(names.len());
        // In pieces, so that a table that grows large during the batch is noticed.
        names
            .chunks(16 * STAGE)
            .try_for_each(|names| {
                self.intern_each(
                    names.len(),
                    |number| names[number],
                    |_, symbol| symbols.push(symbol),
                )
            })
            .unwrap_or_else(|error| error.panic());
    }
}
