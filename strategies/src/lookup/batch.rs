//! Many names at a time. A group of them is looked up in the cache with no branch on whether each
//! hits, and its misses then go to the table together.

use std::ops::{Index, Range};

use super::cache::Open;
use super::{Backend, Frontend, KeyOf, Lookup};
use crate::Symbol;
use crate::cpu::{Access, CUT, Cpu, PADDING, Padded, Text};
use crate::error::Full;
use crate::key::AsBytes;
use crate::symbol::Candidate;

/// One name for each bit of a word. In a larger group, more names would miss twice before their
/// line was filled.
const GROUP: usize = 64;
/// With the cache bypassed, this many names go between consultations of the tuner.
const LONG_GROUP: usize = 1024;
/// A table with fewer names stays in the processor's caches, and prefetching it gains nothing.
const PREFETCH_FROM: usize = 50_000;
/// Fewer misses than this overlap well enough without stages.
const MIN_STAGED: usize = 10;

/// A table's refusal, and the position in its group of the name that was refused.
type Refusal = (usize, Full);

impl<B: Backend> Frontend<B> {
    pub(crate) fn intern_batch(
        &mut self,
        mut names: &[impl AsRef<KeyOf<B>>],
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), Full> {
        symbols.reserve(names.len());
        let cpu = self.backend.table().cpu();
        while !names.is_empty() {
            let read = |cache: Open<'_>, symbols: &mut [Symbol]| {
                cpu.run(
                    cache,
                    (names, symbols),
                    #[inline(always)]
                    |cpu, cache, (names, symbols)| {
                        let names = names.iter().map(|name| name.as_ref().key_bytes());
                        cache.get_group(
                            cpu,
                            names.map(|name| &name[..name.len().min(CUT)]),
                            symbols,
                        )
                    },
                )
            };
            let name = move |position: usize| names[position].as_ref();
            names = &names[self.intern_group(names.len(), read, name, symbols)?..];
        }
        Ok(())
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
        let cpu = self.backend.table().cpu();
        while offsets.len() > 1 && (offsets[0] as usize) < PADDING {
            symbols.push(self.intern(&text[range(offsets)])?);
            offsets = &offsets[1..];
        }
        while offsets.len() > 1 {
            let read = |cache: Open<'_>, symbols: &mut [Symbol]| {
                cpu.run(
                    cache,
                    (text, offsets, symbols),
                    #[inline(always)]
                    |cpu, cache, (text, offsets, symbols)| {
                        // Bad offsets all miss, and slicing then panics at the first.
                        match Padded::column(
                            text.key_bytes(),
                            &offsets[..=symbols.len()],
                            <KeyOf<B>>::UNIT,
                        ) {
                            Some(names) => cache.get_group(cpu, names, symbols),
                            None => 0,
                        }
                    },
                )
            };
            let len = self.intern_group(
                offsets.len() - 1,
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

    /// Interns the first few of `left` names, and says how many. `read` looks them up in the cache,
    /// and `name` gives one by its position.
    #[inline(always)]
    fn intern_group<N: Text<Key = KeyOf<B>>>(
        &mut self,
        left: usize,
        read: impl FnOnce(Open<'_>, &mut [Symbol]) -> u64,
        name: impl Fn(usize) -> N,
        symbols: &mut Vec<Symbol>,
    ) -> Result<usize, Full> {
        let cache = self.cache.if_open().filter(|_| B::CACHED);
        let (before, len) =
            (symbols.len(), left.min(if cache.is_some() { GROUP } else { LONG_GROUP }));
        symbols.resize(before + len, Symbol::FIRST);
        let group = &mut symbols[before..];
        let (misses, asked) = if let Some(cache) = cache {
            let missed = Positions(!read(cache, group) & u64::MAX >> (GROUP - len));
            (missed.len(), self.ask_for_group(missed, name, group))
        } else {
            (len, self.ask_for_group(0..len, name, group))
        };
        self.count_hits(len - misses);
        if B::CACHED && self.tuner.misses(misses) {
            self.review(true);
        }
        asked.map(|()| len).map_err(|(position, full)| {
            symbols.truncate(before + position);
            full
        })
    }

    /// Fills in the `missed` symbols of a group.
    #[inline(always)]
    fn ask_for_group<N: Text<Key = KeyOf<B>>>(
        &mut self,
        missed: impl ExactSizeIterator<Item = usize>,
        name: impl Fn(usize) -> N,
        symbols: &mut [Symbol],
    ) -> Result<(), Refusal> {
        let cpu = self.backend.table().cpu();
        if missed.len() >= MIN_STAGED && self.backend.table().rough_len() >= PREFETCH_FROM {
            return cpu.run(
                self,
                (missed, name, symbols),
                #[inline(always)]
                |cpu, frontend, (missed, name, symbols)| {
                    frontend.ask_in_stages(cpu, missed, name, symbols)
                },
            );
        }
        cpu.run(
            self,
            (missed, name, symbols),
            #[inline(always)]
            |cpu, frontend, (missed, name, symbols)| {
                for position in missed {
                    let name = name(position);
                    let first_try = frontend.backend.table().first_try(cpu, name);
                    symbols[position] =
                        frontend.settle(cpu, name, first_try).map_err(|full| (position, full))?;
                }
                Ok(())
            },
        )
    }

    /// Takes a group through one stage at a time. Each stage prefetches what the next will read, so
    /// that the processor's cache misses overlap.
    #[inline(always)]
    fn ask_in_stages<N: Text<Key = KeyOf<B>>>(
        &mut self,
        cpu: Cpu,
        mut missed: impl ExactSizeIterator<Item = usize>,
        name: impl Fn(usize) -> N,
        symbols: &mut [Symbol],
    ) -> Result<(), Refusal> {
        let mut pending = [(0, name(0), 0, Candidate::NONE); GROUP];
        let mut mostly_new = false;
        while missed.len() > 0 {
            let pending = &mut pending[..missed.len().min(GROUP)];
            let (table, added) = (self.backend.table(), self.backend.added());
            for (entry, position) in pending.iter_mut().zip(&mut missed) {
                let name = name(position);
                let hash = table.hash(cpu, name);
                table.prefetch_candidate(
                    hash,
                    if mostly_new { Access::Write } else { Access::Read },
                );
                *entry = (position, name, hash, Candidate::NONE);
            }
            if !mostly_new {
                for (_, _, hash, candidate) in &mut *pending {
                    *candidate = table.candidate(cpu, *hash).unwrap_or(Candidate::NONE);
                    table.prefetch_span(*candidate);
                }
                for (_, _, _, candidate) in &*pending {
                    table.prefetch_text(*candidate);
                }
            }
            for &(position, name, hash, candidate) in &*pending {
                let first_try = (self.backend.table().verify(cpu, candidate, name), hash);
                symbols[position] =
                    self.settle(cpu, name, first_try).map_err(|full| (position, full))?;
            }
            mostly_new = 8 * self.backend.added().wrapping_sub(added) > 7 * pending.len();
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
        let symbol = match symbol {
            Some(symbol) => symbol,
            None => self.backend.search_or_add(cpu, name, hash)?,
        };
        if B::CACHED {
            self.cache.insert(name, symbol);
        }
        Ok(symbol)
    }
}

/// The positions in a group whose bits are set, in order.
struct Positions(u64);

impl Iterator for Positions {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let position = std::num::NonZero::new(self.0)?.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Positions {}

#[inline(always)]
fn range(ends: &[u32]) -> Range<usize> {
    ends[0] as usize..ends[1] as usize
}
