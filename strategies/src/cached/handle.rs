//! The handle that holds a cache.

use super::tuner::{MAX_LINES, MIN_LINES, Tuner, Verdict};
use crate::cpu::{Cpu, Lines, Place, Reading};
use crate::error::Full;
use crate::table::{Design, Handle};
use crate::{Event, InternError, Interner, KeyPolicy, Local, Observer, Symbol, Table};

/// Names that a batch looks up in the cache before it takes their misses to the table.
const GROUP: usize = u8::MAX as usize + 1;

pub(super) struct CachedHandle<'a, D, K, O> {
    inner: Handle<'a, D, K, O>,
    lines: Lines,
    tuner: Tuner,
}

impl<'a, D: Design, K: KeyPolicy, O: Observer> CachedHandle<'a, D, K, O> {
    #[inline]
    pub(super) fn new(table: &'a Table<D, K, O>) -> Self {
        Self {
            inner: Handle::new(table),
            lines: Lines::closed(table.context.cpu),
            tuner: Tuner::new(),
        }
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

    /// Interns up to [`GROUP`] names: the hits without a branch, then the misses together.
    #[inline(always)]
    fn intern_group(
        &mut self,
        cpu: Cpu,
        names: &[&str],
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), InternError> {
        let (mut found, mut places) = ([Symbol::FIRST; GROUP], [Place::default(); GROUP]);
        let mut hits = [false; GROUP];
        for (position, name) in (0..GROUP).zip(names) {
            let reading = self.lines.read(cpu, name).expect("the cache is open");
            (found[position], places[position], hits[position]) =
                (reading.symbol, reading.place, reading.hit);
        }
        // In the loop above, a store whose address waits for a hit would hold up the next loads.
        let (mut missed, mut misses) = ([0u8; GROUP], 0);
        for (position, &hit) in hits[..names.len()].iter().enumerate() {
            missed[misses % GROUP] = position as u8;
            misses += usize::from(!hit);
        }
        self.inner.table.context.observer.record(Event::CacheHit, names.len() - misses);
        let position = |miss: usize| usize::from(missed[miss % GROUP]);
        self.inner.intern_each(
            misses,
            |miss| names[position(miss)],
            |miss, symbol| found[position(miss)] = symbol,
        )?;
        for position in (0..misses).map(position) {
            self.lines.write(cpu, places[position], names[position], found[position]);
        }
        symbols.extend_from_slice(&found[..names.len()]);
        self.count_misses(misses, true);
        Ok(())
    }
}

impl<D: Design, K: KeyPolicy, O: Observer> Local for CachedHandle<'_, D, K, O> {
    type Symbol = Symbol;

    #[inline(always)]
    fn try_intern(&mut self, name: &str) -> Result<Symbol, InternError> {
        self.tuner.asked = self.tuner.asked.wrapping_add(1);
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
        symbols.reserve(names.len());
        for names in names.chunks(GROUP) {
            self.tuner.asked = self.tuner.asked.wrapping_add(names.len());
            if !self.lines.is_open() {
                self.inner.intern_batch(names, symbols);
                self.count_misses(names.len(), true);
                continue;
            }
            self.cpu()
                .run(
                    &mut *self,
                    names,
                    &mut *symbols,
                    #[inline(always)]
                    |cpu, handle, names, symbols| handle.intern_group(cpu, names, symbols),
                )
                .unwrap_or_else(|error| error.panic());
        }
    }
}
