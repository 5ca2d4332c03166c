//! One name at a time, through the cache and then the table.

use std::ops::{Index, Range};

use super::cache::{Cache, Reading};
use super::tuner::{Stakes, Tuner};
use super::{Backend, KeyOf, Lookup};
use crate::Symbol;
use crate::cpu::{Cpu, LONG, Loaded, Padded, SHORT, Text, cold_path};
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
            Stakes { hit: if B::HITS_LOCK { 12 } else { 3 }, miss: if batched { 3 } else { 6 } };
        let backend = &self.backend;
        match self.tuner.review(
            backend.cache_size(),
            backend.table_names(),
            backend.added(),
            stakes,
        ) {
            Some(lines) => self.cache.open(lines, self.backend.table().cpu()),
            None => self.cache.close(),
        }
    }

    /// Only a hit in the cache is inlined into the caller, whose loop then stays small.
    #[inline(always)]
    fn hit(&mut self, reading: Option<Reading>) -> Option<Symbol> {
        let Some(Reading { hit: true, symbol }) = reading else {
            cold_path();
            return None;
        };
        self.count_hits(1);
        Some(symbol)
    }

    /// The symbol of `name`, if the first and fastest step has it.
    #[inline(always)]
    pub(crate) fn try_cache(&mut self, name: &KeyOf<B>) -> Option<Symbol> {
        if B::CACHED { self.hit(self.cache.read_masked(name)) } else { None }
    }

    /// Interns a name for which [`try_cache`](Self::try_cache) gave nothing.
    #[inline(always)]
    pub(crate) fn intern_rest(&mut self, name: &KeyOf<B>) -> Result<Symbol, Full> {
        if B::CACHED {
            return self.intern_missed(name);
        }
        let (symbol, hash) = self.backend.table().first_try(name);
        symbol.map_or_else(|| self.backend.search_or_add(name, hash), Ok)
    }

    #[inline(never)]
    pub(crate) fn intern(&mut self, name: &KeyOf<B>) -> Result<Symbol, Full> {
        self.try_cache(name).map_or_else(|| self.intern_rest(name), Ok)
    }

    #[inline(never)]
    fn intern_missed(&mut self, name: &KeyOf<B>) -> Result<Symbol, Full> {
        self.ask_table(name)
    }

    /// Each usual case has its own copy of the steps, and ends with at most a jump. So none needs
    /// a branch on which case it is, or a stack frame.
    #[inline(always)]
    fn ask_table(&mut self, name: impl Text<Key = KeyOf<B>>) -> Result<Symbol, Full> {
        let cpu = self.backend.table().cpu();
        match cpu.loading_whole(name) {
            Some(cpu) => self.ask_table_on(cpu, name),
            None if name.bytes().len() > LONG => cpu.run(
                self,
                name.key(),
                #[inline(always)]
                |cpu, frontend, name| {
                    assert!(name.bytes().len() > LONG);
                    frontend.ask_table_on(cpu, name)
                },
            ),
            None if cpu == Cpu::PORTABLE && name.bytes().len() <= SHORT => self.ask_portably(name),
            None => self.ask_rarely(name.key()),
        }
    }

    #[inline(never)]
    fn ask_portably<N: Text<Key = KeyOf<B>>>(&mut self, name: N) -> Result<Symbol, Full> {
        let name = Loaded::new(name);
        // Without padding or masked loads, reading the cache is too long to have been inlined.
        if !N::PADDED
            && let Some(Reading { hit: true, symbol }) = self.cache.read(Cpu::PORTABLE, name)
        {
            self.count_hits(1);
            return Ok(symbol);
        }
        self.ask_table_on(Cpu::PORTABLE, name)
    }

    #[inline(never)]
    fn ask_rarely(&mut self, name: &KeyOf<B>) -> Result<Symbol, Full> {
        self.ask_table_on(self.backend.table().cpu(), name)
    }

    #[inline(always)]
    fn ask_table_on(&mut self, cpu: Cpu, name: impl Text<Key = KeyOf<B>>) -> Result<Symbol, Full> {
        match self.backend.table().first_try_on(cpu, name) {
            (Some(symbol), _) => self.remember(cpu, name, symbol),
            (None, hash) => self.search_or_add(name.key(), hash),
        }
    }

    #[inline(never)]
    fn search_or_add(&mut self, name: &KeyOf<B>, hash: u64) -> Result<Symbol, Full> {
        let symbol = self.backend.search_or_add(name, hash)?;
        self.remember(self.backend.table().cpu(), name, symbol)
    }

    #[inline(always)]
    fn remember(&mut self, cpu: Cpu, name: impl Text, symbol: Symbol) -> Result<Symbol, Full> {
        self.cache.write(cpu, name, symbol);
        if self.tuner.miss(1) { self.review_and_return(symbol) } else { Ok(symbol) }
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
    ) -> Option<Symbol> {
        if B::CACHED {
            self.hit(self.cache.read_range(source.key_bytes(), range, <KeyOf<B>>::UNIT))
        } else {
            None
        }
    }

    #[inline(always)]
    pub(crate) fn intern_range_rest(
        &mut self,
        source: &KeyOf<B>,
        range: Range<usize>,
    ) -> Result<Symbol, Full> {
        if B::CACHED {
            self.intern_missed_range(source, range)
        } else {
            self.intern_rest(&source[range])
        }
    }

    #[inline(never)]
    fn intern_missed_range(
        &mut self,
        source: &KeyOf<B>,
        range: Range<usize>,
    ) -> Result<Symbol, Full> {
        match Padded::slice(source, range) {
            Ok(name) => self.ask_table(name),
            Err(name) => self.intern(name),
        }
    }
}
