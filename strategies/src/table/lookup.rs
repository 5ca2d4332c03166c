//! The path of one name through a table.
//!
//! Each operation is two calls. The first hashes, guesses and compares, and settles nearly every
//! hit; it calls nothing else, so it saves no registers. The second is the design's full search.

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
            return None;
        }
        // After a wrong guess the search counts this probe, which it repeats.
        self.context.observer.record(Event::Probe, 1);
        Symbol::from_bits(guess.0)
    }

    /// The symbol of `name` if the first guess is right, and its hash for the search if not.
    #[inline(always)]
    pub(crate) fn first_try_on(&self, cpu: Cpu, name: &str) -> (Option<Symbol>, u64) {
        let hash = self.context.keys.table_hash(cpu, name);
        (self.verify(cpu, self.index.guess(cpu, hash), name), hash)
    }

    #[inline(always)]
    fn first_try(&self, name: &str) -> (Option<Symbol>, u64) {
        self.context.cpu.run_on(
            self,
            name,
            (),
            #[inline(always)]
            |cpu, table, name, ()| table.first_try_on(cpu, name),
        )
    }

    #[inline(always)]
    pub(super) fn look_up(&self, name: &str) -> Option<Symbol> {
        let (symbol, hash) = self.first_try(name);
        symbol.or_else(|| {
            self.context.cpu.run(
                self,
                name,
                hash,
                #[inline(always)]
                |cpu, table, name, hash| {
                    table.index.find(Query { context: &table.context, cpu, name, hash })
                },
            )
        })
    }

    /// Interns `name` with `writer`, or with one borrowed for the occasion.
    #[inline(always)]
    pub(super) fn intern_with(
        &self,
        writer: Option<&mut Writer<'_>>,
        name: &str,
    ) -> Result<Symbol, Full> {
        match (self.first_try(name), writer) {
            ((Some(symbol), _), _) => Ok(symbol),
            ((None, hash), Some(writer)) => self.search_or_add(name, writer, hash),
            ((None, hash), None) => self.search_or_add(name, &mut self.writer(), hash),
        }
    }

    #[inline(always)]
    pub(crate) fn search_or_add(
        &self,
        name: &str,
        writer: &mut Writer<'_>,
        hash: u64,
    ) -> Result<Symbol, Full> {
        self.context.cpu.run_on(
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
