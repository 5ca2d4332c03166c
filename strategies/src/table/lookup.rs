//! The path of one name through a table.
//!
//! Each operation has two steps. The first hashes, guesses and compares, and settles nearly every
//! hit; it is short enough to be inlined into the caller. The second is the design's full search.

use super::{Design, Query, Table};
use crate::cpu::Cpu;
use crate::error::Full;
use crate::store::Writer;
use crate::symbol::Guess;
use crate::{Event, KeyPolicy, Observer, Symbol};

impl<D: Design, K: KeyPolicy, O: Observer> Table<D, K, O> {
    /// `guess`, if it is the symbol of `name`.
    #[inline(always)]
    pub(super) fn verify(&self, cpu: Cpu, guess: Guess, name: &str) -> Option<Symbol> {
        let stored = self.context.store.peek(guess.index(), Some(name.len()))?;
        if !self.context.compare(cpu, name, stored) {
            std::hint::cold_path();
            return None;
        }
        // After a wrong guess the search counts this probe, which it repeats.
        self.context.observer.record(Event::Probe, 1);
        Symbol::from_bits(guess.0)
    }

    /// The symbol of `name` if the first guess is right, and its hash for the search if not.
    #[inline(always)]
    fn first_try_on(&self, cpu: Cpu, name: &str) -> (Option<Symbol>, u64) {
        let hash = self.context.keys.table_hash(cpu, name);
        (self.verify(cpu, self.index.guess(cpu, hash), name), hash)
    }

    #[inline(always)]
    fn first_try(&self, name: &str) -> (Option<Symbol>, u64) {
        self.context.cpu.run_inline(
            self,
            name,
            #[inline(always)]
            |cpu, table, name, ()| table.first_try_on(cpu, name),
        )
    }

    #[inline(always)]
    pub(super) fn look_up(&self, name: &str) -> Option<Symbol> {
        let (symbol, hash) = self.first_try(name);
        symbol.or_else(|| self.search(name, hash))
    }

    #[inline(never)]
    fn search(&self, name: &str, hash: u64) -> Option<Symbol> {
        self.context.cpu.run(
            self,
            name,
            hash,
            #[inline(always)]
            |cpu, table, name, hash| {
                table.index.find(Query { context: &table.context, cpu, name, hash })
            },
        )
    }

    /// Interns `name` with `writer`, or with one borrowed for the occasion.
    #[inline(always)]
    pub(crate) fn intern_with(
        &self,
        writer: Option<&mut Writer<'_>>,
        name: &str,
    ) -> Result<Symbol, Full> {
        match (self.first_try(name), writer) {
            ((Some(symbol), _), _) => Ok(symbol),
            ((None, hash), Some(writer)) => self.search_or_add(writer, name, hash),
            ((None, hash), None) => self.search_or_add_alone(name, hash),
        }
    }

    #[inline(never)]
    fn search_or_add_alone(&self, name: &str, hash: u64) -> Result<Symbol, Full> {
        self.search_or_add(&mut self.writer(), name, hash)
    }

    #[inline(never)]
    pub(super) fn search_or_add(
        &self,
        writer: &mut Writer<'_>,
        name: &str,
        hash: u64,
    ) -> Result<Symbol, Full> {
        self.context.cpu.run(
            (self, writer),
            name,
            hash,
            #[inline(always)]
            |cpu, (table, writer), name, hash| {
                table.index.intern(Query { context: &table.context, cpu, name, hash }, writer)
            },
        )
    }
}
