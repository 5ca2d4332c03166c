//! One name at a time, through the cache and then the table.

use std::ops::{Index, Range};

use super::cache::{Cache, Place, Reading};
use super::tuner::{Stakes, Tuner};
use super::{Backend, KeyOf, Lookup};
use crate::Symbol;
use crate::cpu::{Cpu, Loaded, Padded, Text, cold_path};
use crate::error::Full;
use crate::key::AsBytes;

/// One thread's way into a table.
pub(crate) struct Frontend<B> {
    pub(crate) backend: B,
    pub(super) cache: Cache,
    pub(super) tuner: Tuner,
}

impl<B> Frontend<B> {
    #[inline]
    pub(crate) const fn new(backend: B) -> Self {
        Self { backend, cache: Cache::closed(), tuner: Tuner::new() }
    }

    pub(crate) fn cache_bytes(&self) -> usize {
        self.cache.memory_bytes()
    }

    /// Forgets every name, as it must when the table does.
    pub(crate) fn drop_cache(&mut self) {
        (self.cache, self.tuner) = (Cache::closed(), Tuner::new());
    }
}

impl<B: Backend> Frontend<B> {
    #[inline(always)]
    pub(super) fn count_hits(&mut self, hits: usize) {
        self.tuner.hits = self.tuner.hits.wrapping_add(hits);
        self.backend.record_cache_hits(hits);
    }

    #[inline(always)]
    pub(super) fn count_misses(&mut self, misses: usize, batched: bool) {
        if B::CACHED && self.tuner.miss(misses) {
            self.review(batched);
        }
    }

    #[cold]
    #[inline(never)]
    fn review(&mut self, batched: bool) {
        // A batch does not branch on a miss.
        let stakes =
            Stakes { hit: if B::HITS_LOCK { 12 } else { 3 }, miss: if batched { 3 } else { 6 } };
        let backend = &self.backend;
        match self.tuner.review(
            backend.cache_size(),
            backend.table_names(),
            backend.added(),
            stakes,
        ) {
            Some(lines) => self.cache.open(lines),
            None => self.cache.close(),
        }
    }

    #[inline(always)]
    pub(crate) fn intern(&mut self, name: &KeyOf<B>) -> Result<Symbol, Full> {
        if B::CACHED {
            if let Some(reading) =
                self.cache.read_sampled(self.backend.table().cpu(), name.key_bytes())
            {
                return self.answer(reading, name);
            }
            if self.cache.is_open() {
                return self.intern_apart(name);
            }
        }
        self.intern_uncached(name)
    }

    #[inline(never)]
    fn intern_apart(&mut self, name: &KeyOf<B>) -> Result<Symbol, Full> {
        match self.cache.read(name) {
            Some(reading) => self.answer(reading, name),
            None => self.intern_uncached(name),
        }
    }

    #[inline(always)]
    fn answer(&mut self, reading: Reading, name: &KeyOf<B>) -> Result<Symbol, Full> {
        if reading.hit {
            self.count_hits(1);
            return Ok(reading.symbol);
        }
        cold_path();
        self.intern_missed(name, reading.place)
    }

    #[inline(always)]
    fn intern_uncached(&mut self, name: impl Text<Key = KeyOf<B>>) -> Result<Symbol, Full> {
        self.count_misses(1, false);
        self.backend.settle(name.key(), self.backend.table().first_try(name))
    }

    #[inline(never)]
    fn intern_missed(&mut self, name: &KeyOf<B>, place: Place) -> Result<Symbol, Full> {
        self.fill_line(name, place)
    }

    #[inline(always)]
    fn fill_line(&mut self, name: impl Text<Key = KeyOf<B>>, place: Place) -> Result<Symbol, Full> {
        let (name, table) = (Loaded::new(name), self.backend.table());
        let first_try = if table.cpu() == Cpu::PORTABLE {
            table.first_try_on(Cpu::PORTABLE, name)
        } else {
            table.first_try_on(table.cpu(), name)
        };
        let symbol = self.backend.settle(name.key(), first_try)?;
        self.cache.write(place, name, symbol);
        self.count_misses(1, false);
        Ok(symbol)
    }
}

impl<B: Backend> Frontend<B>
where
    KeyOf<B>: Index<Range<usize>, Output = KeyOf<B>>,
{
    #[inline(always)]
    #[track_caller]
    pub(crate) fn intern_range(
        &mut self,
        source: &KeyOf<B>,
        range: Range<usize>,
    ) -> Result<Symbol, Full> {
        if B::CACHED
            && let Some(reading) =
                self.cache.read_range(source.key_bytes(), range.clone(), <KeyOf<B>>::UNIT)
        {
            if reading.hit {
                self.count_hits(1);
                return Ok(reading.symbol);
            }
            cold_path();
            return self.intern_missed_range(source, range, reading.place);
        }
        match Padded::slice(source, range) {
            Ok(name) => self.intern_uncached(name),
            Err(name) => self.intern_apart(name),
        }
    }

    #[inline(never)]
    fn intern_missed_range(
        &mut self,
        source: &KeyOf<B>,
        range: Range<usize>,
        place: Place,
    ) -> Result<Symbol, Full> {
        self.fill_line(Padded::slice(source, range).expect("the cache has read its padding"), place)
    }
}
