//! Many names at a time. A group of them is looked up in the cache with no branch on whether each
//! hits, and its misses then go to the table together.

use std::ops::{Index, Range};

use super::cache::{Cache, Reading};
use super::{Backend, Frontend, KeyOf, Lookup};
use crate::Symbol;
use crate::cpu::{Cpu, PADDING, Padded, Text};
use crate::error::Full;
use crate::key::AsBytes;
use crate::symbol::Candidate;

/// One for each bit of a word. In a larger group, more names would miss twice before their line
/// was filled.
const GROUP: usize = 64;
/// The index of a table with fewer names stays in the processor's caches, and prefetching it gains
/// nothing.
const PREFETCH_FROM: usize = 100_000;

impl<B: Backend> Frontend<B> {
    pub(crate) fn intern_batch(
        &mut self,
        names: &[impl AsRef<KeyOf<B>>],
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), Full> {
        symbols.reserve(names.len());
        names.chunks(GROUP).try_for_each(|names| {
            let cpu = self.backend.table().cpu();
            let read = |cache: &Cache, symbols: &mut [Symbol]| {
                let names = names.iter().map(AsRef::as_ref);
                if cpu == Cpu::PORTABLE {
                    read_group(cache, names, symbols, |cache, name| cache.read(Cpu::PORTABLE, name))
                } else {
                    read_group(cache, names, symbols, |cache, name| cache.read_masked(name))
                }
            };
            self.intern_group(names.len(), read, move |position| names[position].as_ref(), symbols)
        })
    }

    pub(crate) fn intern_column(
        &mut self,
        text: &KeyOf<B>,
        mut offsets: &[u32],
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), Full>
    where
        KeyOf<B>: Index<Range<usize>, Output = KeyOf<B>>,
    {
        symbols.reserve(offsets.len().saturating_sub(1));
        let range = |ends: &[u32]| ends[0] as usize..ends[1] as usize;
        while offsets.len() > 1 && (offsets[0] as usize) < PADDING {
            symbols.push(self.intern(&text[range(offsets)])?);
            offsets = &offsets[1..];
        }
        while offsets.len() > 1 {
            let len = GROUP.min(offsets.len() - 1);
            let read = |cache: &Cache, symbols: &mut [Symbol]| {
                read_group(cache, offsets.windows(2).map(range), symbols, move |cache, range| {
                    cache.read_range(text.key_bytes(), range, <KeyOf<B>>::UNIT)
                })
            };
            self.intern_group(
                len,
                read,
                #[inline(always)]
                move |position| {
                    Padded::slice(text, range(&offsets[position..]))
                        .expect("offsets never decrease")
                },
                symbols,
            )?;
            offsets = &offsets[len..];
        }
        Ok(())
    }

    /// Interns `len` names, which `read` looks up in the cache and `name` gives by position.
    #[inline(always)]
    fn intern_group<N: Text<Key = KeyOf<B>>>(
        &mut self,
        len: usize,
        read: impl FnOnce(&Cache, &mut [Symbol]) -> u64,
        name: impl Fn(usize) -> N,
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), Full> {
        let before = symbols.len();
        symbols.resize(before + len, Symbol::FIRST);
        let group = &mut symbols[before..];
        let hits = if B::CACHED && self.cache.is_open() { read(&self.cache, group) } else { 0 };
        let missed = Positions(!hits & u64::MAX >> (GROUP - len));
        let asked = self.backend.table().cpu().run(
            &mut *self,
            (missed, name, group),
            #[inline(always)]
            |cpu, frontend, (missed, name, group)| frontend.ask_for_group(cpu, missed, name, group),
        );
        let hits = hits.count_ones() as usize;
        self.count_hits(hits);
        if B::CACHED && self.tuner.miss(len - hits) {
            self.review(true);
        }
        asked.map_err(|(position, full)| {
            symbols.truncate(before + position);
            full
        })
    }

    /// Fills in the `missed` symbols of a group. An error comes with its position.
    #[inline(always)]
    fn ask_for_group<N: Text<Key = KeyOf<B>>>(
        &mut self,
        cpu: Cpu,
        missed: Positions,
        name: impl Fn(usize) -> N,
        symbols: &mut [Symbol],
    ) -> Result<(), (usize, Full)> {
        if self.backend.table_names() < PREFETCH_FROM {
            for position in missed {
                let name = name(position);
                let first_try = self.backend.table().first_try_on(cpu, name);
                symbols[position] =
                    self.settle(cpu, name, first_try).map_err(|full| (position, full))?;
            }
            return Ok(());
        }
        // Each step is taken for the whole group, so that the processor's cache misses overlap.
        let (table, mut hashes, mut candidates) =
            (self.backend.table(), [0; GROUP], [Candidate::NONE; GROUP]);
        for position in missed.clone() {
            hashes[position] = table.hash(cpu, name(position));
            table.prefetch(hashes[position]);
        }
        for position in missed.clone() {
            candidates[position] =
                table.candidate(cpu, hashes[position]).unwrap_or(Candidate::NONE);
        }
        for position in missed {
            let name = name(position);
            let first_try =
                (self.backend.table().verify(cpu, candidates[position], name), hashes[position]);
            symbols[position] =
                self.settle(cpu, name, first_try).map_err(|full| (position, full))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn settle(
        &mut self,
        cpu: Cpu,
        name: impl Text<Key = KeyOf<B>>,
        (symbol, hash): (Option<Symbol>, u64),
    ) -> Result<Symbol, Full> {
        let symbol = symbol.map_or_else(|| self.backend.search_or_add(name.key(), hash), Ok)?;
        self.cache.write(cpu, name, symbol);
        Ok(symbol)
    }
}

/// The positions in a group whose bits are set, in order.
#[derive(Clone)]
struct Positions(u64);

impl Iterator for Positions {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let position = std::num::NonZero::new(self.0)?.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }
}

/// Writes what the cache has for each of `symbols`, and gives one bit for each that is right.
#[inline(never)]
fn read_group<N>(
    cache: &Cache,
    names: impl Iterator<Item = N>,
    symbols: &mut [Symbol],
    read: impl Fn(&Cache, N) -> Option<Reading>,
) -> u64 {
    let mut hits = 0_u64;
    for (name, symbol) in names.zip(&mut *symbols) {
        hits *= 2;
        if let Some(reading) = read(cache, name) {
            (*symbol, hits) = (reading.symbol, hits + u64::from(reading.hit));
        }
    }
    hits.reverse_bits() >> (GROUP - symbols.len())
}
