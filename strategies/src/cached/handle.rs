//! The handle that holds a cache.

use super::tuner::{Tuner, Verdict};
use crate::cpu::{Cpu, Line};
use crate::table::{Design, Handle};
use crate::{Event, InternError, Interner, KeyPolicy, Local, Observer, Symbol, Table};

/// Names that a batch looks up in the cache before it takes their misses to the table.
const GROUP: usize = 256;

pub(super) struct CachedHandle<'a, D, K, O> {
    inner: Handle<'a, D, K, O>,
    cpu: Cpu,
    lines: Vec<Line>,
    /// Names shorter than this go to the cache. It is 0 while the cache stands aside.
    too_long: usize,
    tuner: Tuner,
}

impl<'a, D: Design, K: KeyPolicy, O: Observer> CachedHandle<'a, D, K, O> {
    #[inline]
    pub(super) fn new(table: &'a Table<D, K, O>) -> Self {
        let (inner, cpu) = (Handle::new(table), table.context.cpu);
        Self { inner, cpu, lines: Vec::new(), too_long: 0, tuner: Tuner::new() }
    }

    /// The percentage of misses at which asking the cache first costs what it saves.
    fn break_even(&self, batched: bool) -> usize {
        match (D::HITS_LOCK, batched, self.cpu == Cpu::PORTABLE) {
            (true, ..) => 70,
            // A batch does not branch on a miss.
            (_, true, _) => 40,
            (.., true) => 30,
            _ => 14,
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
        let (names, break_even) = (self.inner.table.len(), self.break_even(batched));
        self.too_long = match self.tuner.review(self.lines.len(), names, break_even) {
            Verdict::StandAside => 0,
            Verdict::Use { lines } => {
                // With a copy in each half, every name is still found where it now belongs.
                self.lines.reserve_exact(lines - self.lines.len());
                self.lines.resize(self.lines.len().max(1), Line::default());
                while self.lines.len() < lines {
                    self.lines.extend_from_within(..);
                }
                self.cpu.line_bytes() + 1
            }
        };
    }

    /// The line where `name` belongs, and its symbol if it is there.
    #[inline(always)]
    fn read(&self, name: &str) -> (u32, Option<Symbol>) {
        let (place, bits) = self.cpu.run(
            &self.lines[..],
            name,
            (),
            #[inline(always)]
            |cpu, lines, name, ()| cpu.read_line(lines, name),
        );
        self.inner.table.context.observer.record(Event::CacheHit, usize::from(bits != 0));
        (place, Symbol::from_bits(bits))
    }

    #[inline(never)]
    fn intern_missed(&mut self, name: &str, place: u32) -> Result<Symbol, InternError> {
        let symbol = self.inner.try_intern(name)?;
        let line = &mut self.lines[place as usize];
        self.cpu.run(
            line,
            name,
            symbol,
            #[inline(always)]
            |cpu, line, name, symbol| *line = cpu.line(name, symbol.bits()),
        );
        self.count_misses(1, false);
        Ok(symbol)
    }

    /// Interns up to [`GROUP`] names: the hits without a branch, then the misses together.
    #[inline(always)]
    fn intern_group(
        &mut self,
        cpu: Cpu,
        names: &[&str],
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), InternError> {
        let mut found = [0; GROUP];
        let (mut missed, mut origins, mut misses) = ([""; GROUP], [(0u32, 0u32); GROUP], 0);
        for (position, (&name, found)) in names.iter().zip(&mut found).enumerate() {
            let (place, bits) = cpu.read_line(&self.lines, name);
            *found = std::hint::select_unpredictable(name.len() < self.too_long, bits, 0);
            (missed[misses % GROUP], origins[misses % GROUP]) = (name, (position as u32, place));
            misses += usize::from(*found == 0);
        }
        self.inner.table.context.observer.record(Event::CacheHit, names.len() - misses);
        let missed = &missed[..misses];
        self.inner
            .intern_each(missed, |miss, symbol| found[origins[miss].0 as usize] = symbol.bits())?;
        for (name, &(position, place)) in missed.iter().zip(&origins) {
            if name.len() < self.too_long {
                self.lines[place as usize] = cpu.line(name, found[position as usize]);
            }
        }
        let every = |bits: &u32| Symbol::from_bits(*bits).unwrap_or(Symbol::FIRST);
        symbols.extend(found[..names.len()].iter().map(every));
        self.count_misses(misses, true);
        Ok(())
    }
}

impl<D: Design, K: KeyPolicy, O: Observer> Local for CachedHandle<'_, D, K, O> {
    type Symbol = Symbol;

    #[inline(always)]
    fn try_intern(&mut self, name: &str) -> Result<Symbol, InternError> {
        self.tuner.asked = self.tuner.asked.wrapping_add(1);
        if name.len() >= self.too_long {
            self.count_misses(1, false);
            return self.inner.try_intern(name);
        }
        match self.read(name) {
            (_, Some(symbol)) => Ok(symbol),
            (place, None) => self.intern_missed(name, place),
        }
    }

    /// Goes straight to the table: a name that is absent would miss the cache every time.
    #[inline]
    fn find(&mut self, name: &str) -> Option<Symbol> {
        self.inner.find(name)
    }

    fn intern_batch(&mut self, names: &[&str], symbols: &mut Vec<Symbol>) {
        symbols.reserve(names.len());
        for names in names.chunks(GROUP) {
            self.tuner.asked = self.tuner.asked.wrapping_add(names.len());
            if self.too_long == 0 {
                self.inner.intern_batch(names, symbols);
                self.count_misses(names.len(), true);
                continue;
            }
            self.cpu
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
