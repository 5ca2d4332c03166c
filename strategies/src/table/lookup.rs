//! The path of one name through a table.
//!
//! Each operation is two functions. The first hashes, guesses and compares, and settles nearly
//! every hit; it calls nothing else, so it saves no registers. The second is the design's full
//! search.

use super::{Design, Query, Table};
use crate::cpu::Cpu;
use crate::error::Full;
use crate::store::Writer;
use crate::{Event, KeyPolicy, Observer, Symbol};

impl<D: Design, K: KeyPolicy, O: Observer> Table<D, K, O> {
    /// `guess`, if it is the symbol of `name`.
    #[inline(always)]
    pub(super) fn verify(&self, cpu: Cpu, guess: Option<Symbol>, name: &str) -> Option<Symbol> {
        let symbol = guess?;
        self.context.compare(cpu, name, self.context.store.peek(symbol)?).then(|| {
            // After a wrong guess the search counts this probe, which it repeats.
            self.context.observer.record(Event::Probe, 1);
            symbol
        })
    }

    #[inline(always)]
    pub(super) fn look_up(&self, name: &str) -> Option<Symbol> {
        self.context.cpu.run(
            self,
            name,
            (),
            #[inline(always)]
            |cpu, table, name, ()| {
                let hash = table.context.keys.table_hash(cpu, name);
                table
                    .verify(cpu, table.index.guess(cpu, hash), name)
                    .or_else(|| table.search(name, hash))
            },
        )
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
    pub(super) fn intern_with(
        &self,
        writer: Option<&mut Writer<'_>>,
        name: &str,
    ) -> Result<Symbol, Full> {
        self.context.cpu.run(
            self,
            name,
            writer,
            #[inline(always)]
            |cpu, table, name, writer| {
                let hash = table.context.keys.table_hash(cpu, name);
                match table.verify(cpu, table.index.guess(cpu, hash), name) {
                    Some(symbol) => Ok(symbol),
                    None => table.search_or_add(name, writer, hash),
                }
            },
        )
    }

    #[inline(never)]
    pub(super) fn search_or_add(
        &self,
        name: &str,
        writer: Option<&mut Writer<'_>>,
        hash: u64,
    ) -> Result<Symbol, Full> {
        let Some(writer) = writer else {
            return self.search_or_add(name, Some(&mut self.writer()), hash);
        };
        self.context.cpu.run(
            self,
            name,
            (writer, hash),
            #[inline(always)]
            |cpu, table, name, (writer, hash)| {
                table.index.intern(Query { context: &table.context, cpu, name, hash }, writer)
            },
        )
    }
}
