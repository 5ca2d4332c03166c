//! The handle that holds a cache.

use super::tuner::{MAX_LINES, MIN_LINES, Tuner, Verdict};
use crate::cpu::{Cpu, Lines, Place, Reading};
use crate::error::Full;
use crate::table::{Design, Handle};
use crate::{Event, InternError, Interner, KeyPolicy, Local, Observer, Symbol};

/// Names that a batch looks up in the cache before it takes their misses to the table. In a larger
/// group, more names would miss twice before their line was filled.
const GROUP: usize = 32;
/// Names of a batch between which the tuner is consulted.
const PIECE: usize = 256;

pub(crate) struct CachedHandle<'a, D, K, O> {
    inner: Handle<'a, D, K, O>,
    lines: Lines,
    tuner: Tuner,
}

impl<'a, D: Design, K: KeyPolicy, O: Observer> CachedHandle<'a, D, K, O> {
    #[inline]
    pub(crate) fn new(inner: Handle<'a, D, K, O>) -> Self {
        Self { lines: Lines::closed(inner.table.context.cpu), inner, tuner: Tuner::new() }
    }

    #[inline(always)]
    fn cpu(&self) -> Cpu {
        self.inner.table.context.cpu
    }

    /// The percentage of misses at which asking the cache first costs what it saves.
    fn break_even(&self, batched: bool) -> usize {
        match (D::HITS_LOCK, batched, self.cpu() == Cpu::PORTABLE) {
            (true, ..) => 70,
            // A batch does not branch on a miss.
            (_, true, _) => 40,
            (.., true) => 30,
            _ => 20,
        }
    }

    #[inline(always)]
    fn count_misses(&mut self, misses: usize, batched: bool) {
        if self.tuner.miss(misses) {
            self.review(batched);
        }
    }

    #[cold]
    fn review(&mut self, batched: bool) {
        match self.tuner.review(self.lines.len(), self.inner.table.len(), self.break_even(batched))
        {
            Verdict::StandAside => self.lines.close(),
            Verdict::Use { lines: MIN_LINES } => self.lines.open(MIN_LINES, MIN_LINES),
            // Growing in place leaves no outgrown copies in the heap, and unused room is not resident.
            Verdict::Use { lines } => self.lines.open(lines, MAX_LINES),
        }
    }

    #[inline(always)]
    fn answer(&mut self, name: &str, reading: Reading) -> Result<Symbol, Full> {
        if reading.hit {
            self.tuner.hits += 1;
            self.inner.table.context.observer.record(Event::CacheHit, 1);
            return Ok(reading.symbol);
        }
        std::hint::cold_path();
        self.intern_missed(name, reading.place)
    }

    #[inline(never)]
    fn intern_missed(&mut self, name: &str, place: Place) -> Result<Symbol, Full> {
        let symbol = self.inner.table.intern_with(Some(&mut self.inner.writer), name)?;
        self.lines.write(self.cpu(), place, name, symbol);
        self.count_misses(1, false);
        Ok(symbol)
    }

    #[inline(never)]
    fn intern_portably(&mut self, name: &str) -> Result<Symbol, Full> {
        let reading = self.lines.read(Cpu::PORTABLE, name).expect("the name is taken");
        self.answer(name, reading)
    }

    pub(crate) fn try_intern_batch(
        &mut self,
        names: &[&str],
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), Full> {
        symbols.reserve(names.len());
        for names in names.chunks(PIECE) {
            let misses = if self.lines.is_open() {
                self.cpu().run(
                    &mut *self,
                    names,
                    &mut *symbols,
                    #[inline(always)]
                    |cpu, handle, names, symbols| handle.intern_groups(cpu, names, symbols),
                )?
            } else {
                self.inner.try_intern_batch(names, symbols)?;
                names.len()
            };
            self.tuner.hits += names.len() - misses;
            self.count_misses(misses, true);
        }
        Ok(())
    }

    /// Interns up to [`GROUP`] names: the hits without a branch, then the misses.
    #[inline(always)]
    fn intern_group(
        &mut self,
        cpu: Cpu,
        names: &[&str],
        symbols: &mut Vec<Symbol>,
    ) -> Result<usize, Full> {
        let (mut found, mut places) = ([Symbol::FIRST; GROUP], [Place::default(); GROUP]);
        let mut missed = 0u64;
        for (position, name) in (0..GROUP).zip(names) {
            let reading = self.lines.read(cpu, name).expect("the cache is open");
            (found[position], places[position]) = (reading.symbol, reading.place);
            missed |= u64::from(!reading.hit) << position;
        }
        let misses = missed.count_ones() as usize;
        self.inner.table.context.observer.record(Event::CacheHit, names.len() - misses);
        while missed != 0 {
            let position = missed.trailing_zeros() as usize;
            found[position] = self.inner.intern_on(cpu, names[position])?;
            self.lines.write(cpu, places[position], names[position], found[position]);
            missed &= missed - 1;
        }
        symbols.extend_from_slice(&found[..names.len()]);
        Ok(misses)
    }

    #[inline(always)]
    fn intern_groups(
        &mut self,
        cpu: Cpu,
        names: &[&str],
        symbols: &mut Vec<Symbol>,
    ) -> Result<usize, Full> {
        let mut misses = 0;
        for names in names.chunks(GROUP) {
            misses += self.intern_group(cpu, names, symbols)?;
        }
        Ok(misses)
    }
}

impl<D: Design, K: KeyPolicy, O: Observer> Local for CachedHandle<'_, D, K, O> {
    type Symbol = Symbol;

    #[inline(always)]
    fn try_intern(&mut self, name: &str) -> Result<Symbol, InternError> {
        if let Some(reading) = self.lines.read_inline(name) {
            return Ok(self.answer(name, reading)?);
        }
        if self.lines.takes(name) {
            return Ok(self.intern_portably(name)?);
        }
        self.count_misses(1, false);
        self.inner.try_intern(name)
    }

    /// Goes straight to the table: a name that is absent would miss the cache every time.
    #[inline(always)]
    fn find(&mut self, name: &str) -> Option<Symbol> {
        self.inner.find(name)
    }

    fn intern_batch(&mut self, names: &[&str], symbols: &mut Vec<Symbol>) {
        self.try_intern_batch(names, symbols)
            .unwrap_or_else(|full| InternError::from(full).panic());
    }
}
