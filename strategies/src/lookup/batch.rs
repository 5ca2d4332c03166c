//! Many names at a time. A group of them is looked up in the cache with no branch on whether each
//! hits, and its misses then go to the table together.

use std::array;
use std::ops::{Index, Range};

use super::cache::{Cache, Reading};
use super::{Backend, Frontend, KeyOf, Lookup};
use crate::Symbol;
use crate::cpu::{Access, Cpu, PADDING, Padded, SHORT, Text};
use crate::error::Full;
use crate::key::AsBytes;
use crate::symbol::Candidate;

/// One name for each bit of a word. In a larger group, more names would miss twice before their
/// line was filled.
const GROUP: usize = 64;
/// With the cache bypassed, a group is as long as keeps the pipeline's start and end cheap.
const LONG_GROUP: usize = 1024;
/// A table with fewer names stays in the processor's caches, and prefetching it gains nothing.
const PREFETCH_FROM: usize = 50_000;
/// The names between one stage of the pipeline and the next: enough to cover a read of main memory.
const STAGE: usize = 10;
const RING: usize = (3 * STAGE + 1).next_power_of_two();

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
            let read = |cache: &Cache, symbols: &mut [Symbol]| {
                let names = names.iter().map(AsRef::as_ref);
                if cpu == Cpu::PORTABLE {
                    read_group(cache, names, symbols, |cache, name| {
                        answer(cache.read(Cpu::PORTABLE, name))
                    })
                } else {
                    read_group(cache, names, symbols, |cache, name| match cache.read_masked(name) {
                        None if name.key_bytes().len() <= SHORT => read_unmasked(cache, name),
                        reading => answer(reading),
                    })
                }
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
        let range = |ends: &[u32]| ends[0] as usize..ends[1] as usize;
        while offsets.len() > 1 && (offsets[0] as usize) < PADDING {
            symbols.push(self.intern(&text[range(offsets)])?);
            offsets = &offsets[1..];
        }
        while offsets.len() > 1 {
            let read = |cache: &Cache, symbols: &mut [Symbol]| {
                read_group(cache, offsets.windows(2).map(range), symbols, move |cache, range| {
                    answer(cache.read_range(text.key_bytes(), range, <KeyOf<B>>::UNIT))
                })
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
        read: impl FnOnce(&Cache, &mut [Symbol]) -> u64,
        name: impl Fn(usize) -> N,
        symbols: &mut Vec<Symbol>,
    ) -> Result<usize, Full> {
        let cached = B::CACHED && self.cache.is_open();
        let (before, len) = (symbols.len(), left.min(if cached { GROUP } else { LONG_GROUP }));
        symbols.resize(before + len, Symbol::FIRST);
        let group = &mut symbols[before..];
        let (misses, asked) = if cached {
            let missed = Positions(!read(&self.cache, group) & u64::MAX >> (GROUP - len));
            (missed.len(), self.ask_for_group(missed, name, group))
        } else {
            (len, self.ask_for_group(0..len, name, group))
        };
        self.count_hits(len - misses);
        if B::CACHED && self.tuner.miss(misses) {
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
        if B::ALL_NEW || missed.len() > STAGE && self.backend.table().rough_len() >= PREFETCH_FROM {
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

    /// A software pipeline. Each stage prefetches what the next will read, so that the processor's
    /// cache misses overlap each other and the work on other names.
    #[inline(always)]
    fn ask_in_stages<N: Text<Key = KeyOf<B>>>(
        &mut self,
        cpu: Cpu,
        mut missed: impl ExactSizeIterator<Item = usize>,
        name: impl Fn(usize) -> N,
        symbols: &mut [Symbol],
    ) -> Result<(), Refusal> {
        let (len, first, added) = (missed.len(), name(0), self.backend.added());
        let mut ring: [_; RING] = array::from_fn(|_| (0, first, 0, Candidate::NONE));
        for step in 0..len + 3 * STAGE {
            let table = self.backend.table();
            let place = |stage: usize| {
                let turn = step.wrapping_sub(stage * STAGE);
                (turn < len).then_some(turn % RING)
            };
            let new = self.backend.added().wrapping_sub(added);
            let mostly_new = B::ALL_NEW || 2 * new > step.saturating_sub(3 * STAGE);
            let access = if mostly_new { Access::Write } else { Access::Read };
            if let Some(position) = missed.next() {
                let name = name(position);
                let hash = table.hash(cpu, name);
                table.prefetch_candidate(hash, access);
                ring[step % RING] = (position, name, hash, Candidate::NONE);
            }
            if !B::ALL_NEW
                && let Some(place) = place(1)
            {
                let (_, _, hash, candidate) = &mut ring[place];
                *candidate = table.candidate(cpu, *hash).unwrap_or(Candidate::NONE);
                table.prefetch_span(*candidate);
            }
            if !B::ALL_NEW
                && let Some(place) = place(2)
            {
                table.prefetch_text(ring[place].3);
            }
            if let Some(place) = place(3) {
                let (position, name, hash, candidate) = ring[place];
                let first_try =
                    (if B::ALL_NEW { None } else { table.verify(cpu, candidate, name) }, hash);
                symbols[position] =
                    self.settle(cpu, name, first_try).map_err(|full| (position, full))?;
            }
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
            self.cache.write(cpu, name, symbol);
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

/// A symbol, and whether it is the name's.
#[inline(always)]
fn answer(reading: Option<Reading<'_>>) -> (Symbol, bool) {
    reading.map_or((Symbol::FIRST, false), Reading::symbol_and_hit)
}

/// For a short name that lies too near the start of a page for a masked load.
#[cold]
#[inline(never)]
fn read_unmasked(cache: &Cache, name: impl Text) -> (Symbol, bool) {
    answer(cache.read(Cpu::PORTABLE, name))
}

/// Writes what the cache has for each of `symbols`, and gives one bit for each that is right.
#[inline(never)]
fn read_group<N>(
    cache: &Cache,
    names: impl Iterator<Item = N>,
    symbols: &mut [Symbol],
    read: impl Fn(&Cache, N) -> (Symbol, bool),
) -> u64 {
    let mut hits = 0_u64;
    for (name, symbol) in names.zip(&mut *symbols) {
        let hit;
        (*symbol, hit) = read(cache, name);
        hits = 2 * hits + u64::from(hit);
    }
    hits.reverse_bits() >> (GROUP - symbols.len())
}
