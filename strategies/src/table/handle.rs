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
    pub(crate) fn try_intern_batch(
        &mut self,
        names: &[&str],
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), Full> {
        symbols.reserve(names.len());
        // In pieces, so that a table that grows large during the batch is noticed.
        names
            .chunks(16 * STAGE)
            .try_for_each(|names| self.intern_each(names, |_, symbol| symbols.push(symbol)))
    }

    /// Interns `names` in order, and gives each one's place and symbol to `emit`.
    pub(super) fn intern_each(
        &mut self,
        names: &[&str],
        emit: impl FnMut(usize, Symbol),
    ) -> Result<(), Full> {
        self.table.context.cpu.run(
            self,
            names,
            emit,
            #[inline(always)]
            |cpu, handle, names, mut emit| {
                let table = handle.table;
                if table.index_bound() < STAGED_FROM {
                    for (place, name) in names.iter().enumerate() {
                        emit(place, handle.intern_on(cpu, name)?);
                    }
                    return Ok(());
                }
                let (mut hashes, mut guesses) = ([0; STAGE], [Guess::NONE; STAGE]);
                for (stage, names) in names.chunks(STAGE).enumerate() {
                    for (hash, name) in hashes.iter_mut().zip(names) {
                        *hash = table.context.keys.table_hash(cpu, name);
                        table.index.prefetch(*hash);
                    }
                    for (guess, &hash) in guesses.iter_mut().zip(&hashes[..names.len()]) {
                        *guess = table.index.guess(cpu, hash);
                    }
                    for (place, name) in names.iter().enumerate() {
                        emit(
                            stage * STAGE + place,
                            handle.settle(cpu, name, hashes[place], guesses[place])?,
                        );
                    }
                }
                Ok(())
            },
        )
    }

    /// Interns `name`, in code that is compiled for `cpu`.
    #[inline(always)]
    pub(crate) fn intern_on(&mut self, cpu: Cpu, name: &str) -> Result<Symbol, Full> {
        let hash = self.table.context.keys.table_hash(cpu, name);
        self.settle(cpu, name, hash, self.table.index.guess(cpu, hash))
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
        self.try_intern_batch(names, symbols)
            .unwrap_or_else(|full| InternError::from(full).panic());
    }
}
