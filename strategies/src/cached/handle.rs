//! The handle that holds a cache.

use super::tuner::{MAX_LINES, MIN_LINES, Tuner, Verdict};
use crate::cpu::{Cpu, Line, Packed};
use crate::error::Full;
use crate::table::{Design, Handle, STAGE};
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
                // Growing in place leaves no outgrown copies in the heap, and room that is not
                // yet used is not resident.
                let room = if lines == MIN_LINES { MIN_LINES } else { MAX_LINES };
                self.lines.reserve_exact(room - self.lines.len());
                self.lines.resize(self.lines.len().max(1), Line::EMPTY);
                // With a copy in each half, every name is still found where it now belongs.
                while self.lines.len() < lines {
                    self.lines.extend_from_within(..);
                }
                self.cpu.line_bytes() + 1
            }
        };
    }

    /// The number of the line where `name` belongs.
    #[inline(always)]
    fn place(&self, cpu: Cpu, name: Packed) -> u32 {
        cpu.line_hash(name) & (self.lines.len() as u32).wrapping_sub(1)
    }

    /// Interns a name that fits in a line.
    #[inline(always)]
    fn intern_short(&mut self, cpu: Cpu, name: &str) -> Result<Symbol, Full> {
        let packed = cpu.pack(name);
        let place = self.place(cpu, packed);
        if let Some(line) = self.lines.get(place as usize)
            && cpu.line_holds(line, packed)
        {
            self.inner.table.context.observer.record(Event::CacheHit, 1);
            return Ok(line.symbol);
        }
        std::hint::cold_path();
        cpu.run(
            self,
            name,
            place,
            #[inline(always)]
            |cpu, handle, name, place| handle.intern_missed(cpu, name, place),
        )
    }

    #[inline(always)]
    fn intern_missed(&mut self, cpu: Cpu, name: &str, place: u32) -> Result<Symbol, Full> {
        // Knowing this, the compiler leaves out the code for long names.
        assert!(name.len() <= cpu.line_bytes());
        let Handle { table, writer } = &mut self.inner;
        let symbol = match table.first_try_on(cpu, name) {
            (Some(symbol), _) => symbol,
            (None, hash) => table.search_or_add(name, writer, hash)?,
        };
        self.lines[place as usize] = Line::new(cpu.pack(name), symbol);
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
        let mut found = [Symbol::FIRST; GROUP];
        let (mut origins, mut misses) = ([(0u16, 0u16); GROUP], 0);
        for (position, (&name, found)) in names.iter().zip(&mut found).enumerate() {
            let packed = cpu.pack(name);
            let place = self.place(cpu, packed);
            let line = &self.lines[place as usize];
            *found = line.symbol;
            origins[misses % GROUP] = (position as u16, place as u16);
            misses +=
                usize::from(!(cpu.line_holds(line, packed) & (name.len() <= cpu.line_bytes())));
        }
        self.inner.table.context.observer.record(Event::CacheHit, names.len() - misses);
        for origins in origins[..misses].chunks(STAGE) {
            let mut missed = [""; STAGE];
            for (name, &(position, _)) in missed.iter_mut().zip(origins) {
                *name = names[usize::from(position)];
            }
            self.inner.intern_each(&missed[..origins.len()], |miss, symbol| {
                found[usize::from(origins[miss].0)] = symbol
            })?;
            for (name, &(position, place)) in missed.iter().zip(origins) {
                if name.len() <= cpu.line_bytes() {
                    self.lines[usize::from(place)] =
                        Line::new(cpu.pack(name), found[usize::from(position)]);
                }
            }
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
        if name.len() >= self.too_long {
            self.count_misses(1, false);
            return self.inner.try_intern(name);
        }
        Ok(self.cpu.run(
            self,
            name,
            (),
            #[inline(always)]
            |cpu, handle, name, ()| handle.intern_short(cpu, name),
        )?)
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
