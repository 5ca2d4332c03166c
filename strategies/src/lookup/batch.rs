//! Many names at a time. A group goes through each step together, so that no branch depends on
//! whether the cache has a name, and the processor's cache misses overlap.

use std::ops::{Index, Range};

use super::cache::{Cache, Place, Reading};
use super::{Backend, Frontend, KeyOf, Lookup};
use crate::Symbol;
use crate::cpu::{Cpu, PADDING, Padded, Text};
use crate::error::Full;
use crate::key::AsBytes;
use crate::symbol::Candidate;

/// In a larger group, more names would miss twice before their line was filled.
const GROUP: usize = 64;

impl<B: Backend> Frontend<B> {
    pub(crate) fn intern_batch<'n>(
        &mut self,
        names: &'n [impl AsRef<KeyOf<B>>],
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), Full> {
        symbols.reserve(names.len());
        names.chunks(GROUP).try_for_each(|names| {
            let name = |position: usize| names[position].as_ref();
            self.intern_group(
                names.len(),
                #[inline(always)]
                |cache, cpu, position| {
                    let name = name(position);
                    if cpu == Cpu::PORTABLE {
                        cache.read(name)
                    } else {
                        cache.read_sampled(cpu, name.key_bytes())
                    }
                },
                name,
                symbols,
            )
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
        while let &[start, end, ..] = offsets
            && (start as usize) < PADDING
        {
            symbols.push(self.intern_range(text, start as usize..end as usize)?);
            offsets = &offsets[1..];
        }
        while offsets.len() > 1 {
            let len = GROUP.min(offsets.len() - 1);
            let (starts, ends) = (&offsets[..len], &offsets[1..=len]);
            let range = |position: usize| starts[position] as usize..ends[position] as usize;
            self.intern_group(
                len,
                #[inline(always)]
                |cache, _, position| {
                    cache.read_range(text.key_bytes(), range(position), <KeyOf<B>>::UNIT)
                },
                #[inline(always)]
                |position| Padded::slice(text, range(position)).expect("offsets never decrease"),
                symbols,
            )?;
            offsets = &offsets[len..];
        }
        Ok(())
    }

    /// Interns `len` names, which `read` looks up in the cache and `name` gives, by position.
    #[inline(always)]
    fn intern_group<N: Text<Key = KeyOf<B>>>(
        &mut self,
        len: usize,
        read: impl Fn(&Cache, Cpu, usize) -> Option<Reading>,
        name: impl Fn(usize) -> N,
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), Full> {
        // Each back end gets its own copy of the loops, with no branch on which it is.
        let cpu = self.backend.table().cpu();
        if cpu == Cpu::PORTABLE {
            self.intern_group_on(Cpu::PORTABLE, len, read, name, symbols)
        } else {
            self.intern_group_on(cpu, len, read, name, symbols)
        }
    }

    #[inline(always)]
    fn intern_group_on<N: Text<Key = KeyOf<B>>>(
        &mut self,
        cpu: Cpu,
        len: usize,
        read: impl Fn(&Cache, Cpu, usize) -> Option<Reading>,
        name: impl Fn(usize) -> N,
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), Full> {
        assert!(len <= GROUP);
        let (mut found, mut places) = ([Symbol::FIRST; GROUP], [None::<Place>; GROUP]);
        let (mut missed, mut misses) =
            (std::array::from_fn::<u8, GROUP, _>(|position| position as u8), len);
        if B::CACHED && self.cache.is_open() {
            misses = 0;
            for position in 0..len {
                missed[misses % GROUP] = position as u8;
                misses += 1;
                if let Some(reading) = read(&self.cache, cpu, position) {
                    (found[position], places[position]) = (reading.symbol, Some(reading.place));
                    misses -= usize::from(reading.hit);
                }
            }
        }
        let missed = &missed[..misses];

        let table = self.backend.table();
        let (mut hashes, mut candidates) = ([0; GROUP], [Candidate::NONE; GROUP]);
        for (&position, hash) in missed.iter().zip(&mut hashes) {
            *hash = table.hash(cpu, name(position.into()));
            table.prefetch(*hash);
        }
        for (&hash, candidate) in hashes[..misses].iter().zip(&mut candidates) {
            *candidate = table.candidate(cpu, hash);
        }
        for ((&position, &hash), &candidate) in missed.iter().zip(&hashes).zip(&candidates) {
            let position = usize::from(position) % GROUP;
            let name = name(position);
            let verified = self.backend.table().verify(cpu, candidate, name);
            let symbol = self.backend.settle(name.key(), (verified, hash));
            found[position] =
                symbol.inspect_err(|_| symbols.extend_from_slice(&found[..position]))?;
            if let Some(place) = places[position] {
                self.cache.write(place, name, found[position]);
            }
        }
        symbols.extend_from_slice(&found[..len]);
        self.count_hits(len - misses);
        self.count_misses(misses, true);
        Ok(())
    }
}
