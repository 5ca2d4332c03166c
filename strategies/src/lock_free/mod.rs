//! `lock-free`: look-up, insertion and growth all finish while any other thread is stopped.
//!
//! ```text
//! hash:       │ tag │ segment │ bucket │ unused │
//! directory ──► segment: 128 buckets of sixteen 4-byte slots, laid out as `buckets` describes
//! ```
//!
//! - **A hit** reads one bucket and one text, and writes nothing.
//! - **An insert** stages its text, then claims the first empty slot with one compare-and-swap.
//!   Slots never change once filled, so two threads with the same name meet at the same slot.
//! - **Growth** splits one segment in two, so no call pauses for longer on a larger table. The
//!   segment's empty slots are sealed, so that late inserts fail, and its names are copied. A
//!   thread that meets a seal makes a copy of its own rather than wait.
//!
//! The ideas come from extendible hashing (Fagin, Nievergelt, Pippenger and Strong), and from Xue
//! and Marcus on get-or-insert with numbers handed out in blocks.

mod segment;
#[cfg(all(test, not(loom)))]
mod tests;
mod tree;

use std::hint::cold_path;

use crate::buckets::{Hash, MAX_BITS, Probe, Vacancy};
use crate::cpu::{Access, Cpu, prefetch};
use crate::error::Full;
use crate::raw::{OnceBox, Pool};
use crate::store::{BLOCK_NAMES, Staged, Writer};
use crate::symbol::Candidate;
use crate::sync::{Step, checkpoint};
use crate::table::{Index, Query, Settings, Table};
use crate::{Event, Exact, Symbol, Unobserved};
use segment::{Page, Segment, bits_for};
use tree::Tree;

/// A table in which look-up, insertion and growth all finish while any other thread is stopped.
pub type LockFreeInterner<K = Exact, O = Unobserved> = Table<LockFree, K, O>;

/// The [`Design`](crate::Design) of a [`LockFreeInterner`].
pub struct LockFree {
    tree: Tree,
    /// The pages of segments that have been split.
    spares: OnceBox<Pool<Vec<Page>>>,
}

impl Index for LockFree {
    fn new(settings: &Settings) -> Self {
        // A second writer's block of symbols may be in use too.
        let bits = bits_for(settings.capacity + BLOCK_NAMES).unwrap_or(MAX_BITS);
        let tree = if settings.capacity == 0 { Tree::empty() } else { Tree::with_bits(bits) };
        Self { tree, spares: OnceBox::empty() }
    }

    fn memory_bytes(&self) -> usize {
        self.tree.memory_bytes() + self.spares.get().map_or(0, Pool::memory_bytes)
    }

    #[inline(always)]
    fn candidate(&self, cpu: Cpu, hash: u64) -> Option<Candidate> {
        let hash = Hash::new(hash);
        let (home, mask) = self.tree.likely_home(hash)?;
        Some(hash.candidate(cpu, home, mask))
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64, access: Access) {
        if let Some((home, _)) = self.tree.likely_home(Hash::new(hash)) {
            prefetch(home, access);
        }
    }

    #[inline(always)]
    fn find(&self, query: impl Query) -> Option<Symbol> {
        match self.tree.cached_segment(Hash::new(query.hash())) {
            Some(segment) if segment.clear_vacancy(query).is_some() => {
                query.record(Event::Probe);
                None
            }
            _ => self.find_apart(query.general()),
        }
    }

    /// Most new names find room at home, and no tag like theirs. That case is kept short.
    #[inline(always)]
    fn intern(&self, query: impl Query, writer: &mut Writer<'_>) -> Result<Symbol, Full> {
        if let Some(segment) = self.tree.cached_segment(Hash::new(query.hash()))
            && let Some(vacancy) = segment.clear_vacancy(query)
            && let Some(staged) = query.stage_inline(writer)
            && let Ok(symbol) = add(segment, vacancy, query, staged)
        {
            // In any other case the full search counts this probe, which it repeats.
            query.record(Event::Probe);
            return Ok(symbol);
        }
        cold_path();
        query.cpu().run(
            (self, writer),
            &query.general(),
            #[inline(always)]
            |cpu, (index, writer), query| index.intern_in_any_case(query.on(cpu), writer),
        )
    }
}

/// Why an insert did not go through.
enum Setback {
    LostRace,
    /// The segment must be split before it takes this symbol.
    NoRoom(Symbol),
}

#[inline(always)]
fn add(
    segment: &Segment,
    vacancy: Vacancy<'_>,
    query: impl Query,
    staged: Staged<'_, '_>,
) -> Result<Symbol, Setback> {
    checkpoint(Step::Staged);
    if !segment.takes(staged.symbol()) {
        cold_path();
        return Err(Setback::NoRoom(staged.symbol()));
    }
    if let Err(sealed) = segment.fill(vacancy, staged.symbol()) {
        cold_path();
        query.record(Event::CasRetry);
        return Err(if sealed { Setback::NoRoom(staged.symbol()) } else { Setback::LostRace });
    }
    checkpoint(Step::Indexed);
    Ok(staged.commit())
}

impl LockFree {
    #[inline(always)]
    fn intern_in_any_case(
        &self,
        query: impl Query,
        writer: &mut Writer<'_>,
    ) -> Result<Symbol, Full> {
        loop {
            let Some(segment) = self.tree.segment(Hash::new(query.hash())) else {
                self.tree.plant();
                continue;
            };
            let setback = match segment.probe(query) {
                Some(Probe::Found(symbol)) => return Ok(symbol),
                Some(Probe::Vacant(vacancy)) => match query.stage(writer) {
                    Ok(staged) => match add(segment, vacancy, query, staged) {
                        Ok(symbol) => return Ok(symbol),
                        Err(setback) => setback,
                    },
                    // What used up the last of a limit may have been this very name.
                    Err(full) => return self.find_apart(query).ok_or(full),
                },
                Some(Probe::Full) => Setback::NoRoom(Symbol::FIRST),
                None => Setback::LostRace,
            };
            match setback {
                Setback::LostRace => {}
                Setback::NoRoom(symbol) if segment.bits == MAX_BITS && !segment.takes(symbol) => {
                    return Err(Full::Symbols);
                }
                Setback::NoRoom(symbol) => self.split(segment, query, symbol),
            }
        }
    }

    #[inline(always)]
    fn find_apart(&self, query: impl Query) -> Option<Symbol> {
        query.cpu().run(
            self,
            &query,
            #[inline(always)]
            |cpu, index, query| index.find_in_any_case(query.on(cpu)),
        )
    }

    #[inline(always)]
    fn find_in_any_case(&self, query: impl Query) -> Option<Symbol> {
        loop {
            match self.tree.segment(Hash::new(query.hash()))?.probe(query) {
                Some(Probe::Found(symbol)) => return Some(symbol),
                // Nothing is added to a segment's halves until they have replaced it.
                Some(_) => return None,
                None => {}
            }
        }
    }

    /// The directory grows with the symbols, so that a poor hash cannot make it huge.
    #[cold]
    #[inline(never)]
    fn split(&self, segment: &Segment, query: impl Query, symbol: Symbol) {
        self.tree.widen(bits_for(symbol.index() + 1).unwrap_or(MAX_BITS));
        let spares = &mut *self.spares.get_or_init(Pool::new).lease_first();
        query.cpu().run(
            (segment, &self.tree.bytes),
            (&query, spares),
            #[inline(always)]
            |cpu, (segment, bytes), (query, spares)| segment.split(query.on(cpu), spares, bytes),
        );
    }
}
