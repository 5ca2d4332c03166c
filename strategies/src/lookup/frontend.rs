//! One name at a time, through the cache and then the table.

use std::hint::cold_path;
use std::ops::{Index, Range};

use super::cache::{Cache, Miss};
use super::tuner::{Stakes, Tuner};
use super::{Backend, KeyOf, Lookup};
use crate::Symbol;
use crate::cpu::{Cpu, Padded, Text};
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

    #[cold]
    #[inline(never)]
    pub(super) fn review(&mut self, batched: bool) {
        // A batch does not branch on a miss.
        let stakes =
            Stakes { hit: if B::HITS_LOCK { 12 } else { 4 }, miss: if batched { 5 } else { 6 } };
        let backend = &self.backend;
        match self.tuner.review(
            backend.table().cache_size(),
            backend.table().rough_len(),
            backend.added(),
            stakes,
        ) {
            Some(lines) => self.cache.open(lines),
            None => self.cache.close(),
        }
    }

    /// Only a hit in the cache is inlined into the caller, whose loop then stays small.
    #[inline(always)]
    fn try_cache_with(
        &mut self,
        get: impl FnOnce(&mut Cache) -> Result<Symbol, Miss>,
    ) -> Result<Symbol, Miss> {
        if !B::CACHED {
            return Err(Miss::NO_LINE);
        }
        let found = get(&mut self.cache);
        if found.is_ok() {
            self.count_hits(1)
        } else {
            cold_path()
        }
        found
    }

    /// The symbol of `name`, if the first and fastest step has it.
    #[inline(always)]
    pub(crate) fn try_cache(&mut self, name: &KeyOf<B>) -> Result<Symbol, Miss> {
        self.try_cache_with(
            #[inline(always)]
            |cache| cache.get(name.key_bytes()),
        )
    }

    /// Interns the name for which [`try_cache`](Self::try_cache) has just given `miss`.
    #[inline(always)]
    pub(crate) fn intern_rest(&mut self, name: &KeyOf<B>, miss: Miss) -> Result<Symbol, Full> {
        if B::CACHED { self.intern_missed(name, miss) } else { self.ask_table(name, miss) }
    }

    #[inline(never)]
    pub(crate) fn intern(&mut self, name: &KeyOf<B>) -> Result<Symbol, Full> {
        self.try_cache(name).or_else(|miss| self.intern_rest(name, miss))
    }

    #[inline(never)]
    fn intern_missed(&mut self, name: &KeyOf<B>, miss: Miss) -> Result<Symbol, Full> {
        self.ask_table(name, miss)
    }

    /// Each step ends with at most a jump, so that a hit needs no stack frame.
    #[inline(always)]
    fn ask_table(&mut self, name: impl Text<Key = KeyOf<B>>, miss: Miss) -> Result<Symbol, Full> {
        self.backend.table().cpu().specialize(
            (self, miss),
            name,
            #[inline(always)]
            |cpu, (frontend, miss), name| match frontend.backend.table().first_try(cpu, name) {
                (Some(symbol), _) => frontend.remember(miss, symbol),
                (None, hash) => frontend.search_or_add(cpu, name.name, hash, miss),
            },
        )
    }

    #[inline(always)]
    fn search_or_add(
        &mut self,
        cpu: Cpu,
        name: impl Text<Key = KeyOf<B>>,
        hash: u64,
        miss: Miss,
    ) -> Result<Symbol, Full> {
        cpu.run(
            (self, hash),
            name,
            #[inline(always)]
            move |cpu, (frontend, hash), name| {
                let symbol = frontend.backend.search_or_add(cpu, name, hash)?;
                frontend.remember(miss, symbol)
            },
        )
    }

    #[inline(always)]
    fn remember(&mut self, miss: Miss, symbol: Symbol) -> Result<Symbol, Full> {
        if !B::CACHED {
            return Ok(symbol);
        }
        self.cache.fill(miss, symbol);
        if self.tuner.miss() { self.review_and_return(symbol) } else { Ok(symbol) }
    }

    #[cold]
    #[inline(never)]
    fn review_and_return(&mut self, symbol: Symbol) -> Result<Symbol, Full> {
        self.review(false);
        // Otherwise the caller would keep the symbol across the call, in a stack frame.
        std::hint::black_box(Ok(symbol))
    }
}

impl<B: Backend> Frontend<B>
where
    KeyOf<B>: Index<Range<usize>, Output = KeyOf<B>>,
{
    /// As [`try_cache`](Self::try_cache), for a range that may be invalid.
    #[inline(always)]
    pub(crate) fn try_cache_range(
        &mut self,
        source: &KeyOf<B>,
        range: Range<usize>,
    ) -> Result<Symbol, Miss> {
        self.try_cache_with(
            #[inline(always)]
            |cache| cache.get_range(source.key_bytes(), range, <KeyOf<B>>::UNIT),
        )
    }

    #[inline(always)]
    pub(crate) fn intern_range_rest(
        &mut self,
        source: &KeyOf<B>,
        range: Range<usize>,
        miss: Miss,
    ) -> Result<Symbol, Full> {
        if B::CACHED {
            self.intern_missed_range(source, range, miss)
        } else {
            self.intern_rest(&source[range], miss)
        }
    }

    #[inline(never)]
    fn intern_missed_range(
        &mut self,
        source: &KeyOf<B>,
        range: Range<usize>,
        miss: Miss,
    ) -> Result<Symbol, Full> {
        // Inside the source, slicing needs fewer checks.
        if 0 < range.start
            && range.start < range.end
            && range.end < source.key_bytes().len() / <KeyOf<B>>::UNIT
            && let Ok(name) = Padded::slice(source, range.clone())
        {
            return self.ask_table(name, miss);
        }
        self.intern_outer_range(source, range, miss)
    }

    #[cold]
    #[inline(never)]
    fn intern_outer_range(
        &mut self,
        source: &KeyOf<B>,
        range: Range<usize>,
        miss: Miss,
    ) -> Result<Symbol, Full> {
        match Padded::slice(source, range.clone()) {
            Ok(name) if !range.is_empty() => self.ask_table(name, miss),
            _ => self.intern(&source[range]),
        }
    }
}
