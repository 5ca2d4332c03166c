//! Joins a table's index, store and key policy into a look-up.

use std::hint::cold_path;

use super::{Design, Index, Query, Table};
use crate::cpu::{Access, Cpu, Padded, Text};
use crate::error::Full;
use crate::lookup::{CacheSize, Lookup};
use crate::store::{Staged, Writer};
use crate::symbol::Candidate;
use crate::{Event, Key, KeyPolicy, Observer, Symbol};

impl<D: Design, K, O, T: Key + ?Sized> Table<D, K, O, T> {
    /// A text from this table's store, as the key that it was.
    #[inline(always)]
    pub(super) fn typed<'a>(text: Padded<'a, [u8]>) -> Padded<'a, T> {
        // SAFETY: only `Search::stage` adds to the store, and always a whole `T`. Chunks are
        // aligned, and everything in them is a whole number of a key's units long.
        unsafe { text.cast() }
    }
}

impl<D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized> Table<D, K, O, T> {
    #[inline(always)]
    fn compare(&self, cpu: Cpu, name: impl Text<Key = T>, stored: Padded<'_, [u8]>) -> bool {
        self.observer.record(Event::EntryRead, 1);
        let same_len = name.bytes().len() == stored.bytes().len();
        self.observer.record(Event::TextComparison, usize::from(same_len));
        self.keys.equal(cpu, name, Self::typed(stored))
    }

    /// The full search. `writer` must be this table's.
    #[inline(always)]
    pub(super) fn search_or_add(
        &self,
        writer: &mut Writer<'_>,
        cpu: Cpu,
        name: impl Text<Key = T>,
        hash: u64,
    ) -> Result<Symbol, Full> {
        self.index.intern(Search { table: self, cpu, name, hash }, writer)
    }

    #[inline(always)]
    pub(super) fn search_or_add_apart(
        &self,
        writer: &mut Writer<'_>,
        name: &T,
        hash: u64,
    ) -> Result<Symbol, Full> {
        self.cpu().run(
            (self, hash),
            (name, writer),
            #[inline(always)]
            |cpu, (table, hash), (name, writer)| table.search_or_add(writer, cpu, name, hash),
        )
    }
}

impl<D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized> Lookup for Table<D, K, O, T> {
    type Key = T;

    #[inline(always)]
    fn cpu(&self) -> Cpu {
        self.keys.cpu
    }

    #[inline]
    fn rough_len(&self) -> usize {
        self.store.index_bound()
    }

    fn cache_size(&self) -> CacheSize {
        self.settings.cache_size
    }

    #[inline(always)]
    fn hash(&self, cpu: Cpu, name: impl Text<Key = T>) -> u64 {
        self.keys.hash(cpu, name)
    }

    #[inline(always)]
    fn prefetch_candidate(&self, hash: u64, access: Access) {
        self.index.prefetch(hash, access);
    }

    #[inline(always)]
    fn prefetch_span(&self, candidate: Candidate) {
        self.store.prefetch_span(candidate.index());
    }

    #[inline(always)]
    fn prefetch_text(&self, candidate: Candidate) {
        self.store.prefetch_text(candidate.index());
    }

    #[inline(always)]
    fn candidate(&self, cpu: Cpu, hash: u64) -> Option<Candidate> {
        self.index.candidate(cpu, hash)
    }

    #[inline(always)]
    fn verify(&self, cpu: Cpu, candidate: Candidate, name: impl Text<Key = T>) -> Option<Symbol> {
        let stored = self.store.peek(candidate.index(), name.bytes().len())?;
        if !self.compare(cpu, name, stored) {
            cold_path();
            return None;
        }
        // After a wrong candidate the search counts this probe, which it repeats.
        self.observer.record(Event::Probe, 1);
        // SAFETY: the store has no text for `Candidate::NONE`.
        Some(unsafe { Symbol::from_bits(candidate.0).unwrap_unchecked() })
    }

    #[inline(always)]
    fn search(&self, cpu: Cpu, name: &T, hash: u64) -> Option<Symbol> {
        self.index.find(Search { table: self, cpu, name, hash })
    }
}

struct Search<'a, I, N> {
    table: &'a I,
    cpu: Cpu,
    name: N,
    hash: u64,
}

impl<I, N: Copy> Clone for Search<'_, I, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I, N: Copy> Copy for Search<'_, I, N> {}

impl<D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized, N: Text<Key = T>> Query
    for Search<'_, Table<D, K, O, T>, N>
{
    #[inline(always)]
    fn hash(self) -> u64 {
        self.hash
    }

    #[inline(always)]
    fn cpu(self) -> Cpu {
        self.cpu
    }

    #[inline(always)]
    fn general(&self) -> impl Query {
        Search { table: self.table, cpu: self.cpu, name: self.name.key(), hash: self.hash }
    }

    #[inline(always)]
    fn on(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    #[inline(always)]
    fn is(self, symbol: Symbol) -> bool {
        self.table.compare(self.cpu, self.name, self.table.store.get_indexed(symbol))
    }

    #[inline(always)]
    fn stage<'w, 'a>(self, writer: &'w mut Writer<'a>) -> Result<Staged<'w, 'a>, Full> {
        writer.stage(self.cpu, self.name)
    }

    #[inline(always)]
    fn stage_inline<'w, 'a>(self, writer: &'w mut Writer<'a>) -> Option<Staged<'w, 'a>> {
        writer.stage_inline(self.cpu, self.name)
    }

    #[inline(always)]
    fn rehash(self, symbol: Symbol) -> u64 {
        let text = Table::<D, K, O, T>::typed(self.table.store.get_indexed(symbol));
        self.table.observer.record(Event::ByteRehashed, text.bytes().len());
        self.table.keys.hash(self.cpu, text)
    }

    #[inline(always)]
    fn prefetch_text(self, symbol: Symbol) {
        self.table.store.prefetch_text(symbol.index());
    }

    #[inline(always)]
    fn observer(&self) -> &impl Observer {
        &self.table.observer
    }
}
