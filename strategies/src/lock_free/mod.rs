//! `lock-free`: look-up, insertion and growth all finish while any other thread is stopped.
//!
//! ```text
//! hash:    │ tag │ bucket number │ unused │
//! bucket:  8 slots in 4 atomic words, filled in order: half a cache line
//! slot:    │ tag │ displaced? │ symbol │        4 bytes; all ones is empty, zero is sealed
//! ```
//!
//! A table of 2^n slots needs n bits for a symbol, and the rest of the slot holds hash bits. A
//! name lies in its home bucket or, marked as displaced, in the first later one that had room.
//!
//! - **A hit** reads one bucket and one text, and writes nothing.
//! - **An insert** stages its text, then claims the first empty slot with one compare-and-swap.
//!   Slots never change once filled, so two threads with the same name meet at the same slot.
//! - **Growth** seals the empty slots, so that late inserts fail, and copies the table in parts.
//!   Everyone who wants to insert helps, and redoes any part that another thread has not finished.
//!   Doubling moves one tag bit into the bucket number and gives its place to the symbol, so only
//!   displaced names are hashed again. The outgrown table goes back to the kernel and then reads
//!   as zeros, that is, as sealed.
//!
//! The ideas come from Maier, Sanders and Dementiev on growing tables by clusters, from Xue and
//! Marcus on get-or-insert with numbers handed out in blocks, and from quotient filters.

mod generation;
mod growth;
#[cfg(all(test, not(loom)))]
mod tests;

use crate::cpu::Cpu;
use crate::error::Full;
use crate::raw::Chain;
use crate::store::Writer;
use crate::symbol::Guess;
use crate::sync::{Step, checkpoint};
use crate::table::{Design, Query, Table};
use crate::{Event, Exact, KeyPolicy, Observer, Symbol, Unobserved};
use generation::{Generation, Probe, Vacancy};

/// A table in which look-up, insertion and growth all finish while any other thread is stopped.
/// It holds up to 1.7 billion names.
pub type LockFreeInterner<K = Exact, O = Unobserved> = Table<LockFree, K, O>;

/// The index of a [`LockFreeInterner`].
pub struct LockFree(Chain<Generation>);

impl Design for LockFree {
    const HITS_LOCK: bool = false;

    fn with_capacity(names: usize) -> Self {
        Self(Chain::new(Generation::holding(names)))
    }

    #[inline(always)]
    fn guess(&self, cpu: Cpu, hash: u64) -> Guess {
        self.0.current().guess(cpu, hash)
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        self.0.current().prefetch(hash);
    }

    #[inline(always)]
    fn find<K: KeyPolicy, O: Observer>(&self, query: Query<'_, K, O>) -> Option<Symbol> {
        if self.0.current().rules_out(query) {
            return None;
        }
        let Query { context, cpu, name, hash } = query;
        cpu.run(
            (self, context),
            name,
            hash,
            #[inline(always)]
            |cpu, (index, context), name, hash| {
                index.find_in_any_case(Query { context, cpu, name, hash })
            },
        )
    }

    #[inline(always)]
    fn intern<K: KeyPolicy, O: Observer>(
        &self,
        query: Query<'_, K, O>,
        writer: &mut Writer<'_>,
    ) -> Result<Symbol, Full> {
        // Most new names find room at home, and no tag like theirs. That case is kept short.
        if let Some(vacancy) = self.0.current().clear_vacancy(query)
            && let Ok(symbol) = add(vacancy, query, writer)
        {
            return Ok(symbol);
        }
        let Query { context, cpu, name, hash } = query;
        cpu.run(
            (self, context),
            name,
            (hash, writer),
            #[inline(always)]
            |cpu, (index, context), name, (hash, writer)| {
                index.intern_in_any_case(Query { context, cpu, name, hash }, writer)
            },
        )
    }
}

impl LockFree {
    #[inline(always)]
    fn find_in_any_case<K: KeyPolicy, O: Observer>(
        &self,
        query: Query<'_, K, O>,
    ) -> Option<Symbol> {
        loop {
            let generation = self.0.current();
            match generation.probe(query) {
                Probe::Found(symbol) => return Some(symbol),
                // Nothing is added to the next generation until it is the current one.
                Probe::Sealed if self.0.has_passed(generation) => {}
                Probe::Sealed | Probe::Vacant(_) => return None,
            }
        }
    }

    #[inline(always)]
    fn intern_in_any_case<K: KeyPolicy, O: Observer>(
        &self,
        query: Query<'_, K, O>,
        writer: &mut Writer<'_>,
    ) -> Result<Symbol, Full> {
        loop {
            let generation = self.0.current();
            let setback = match generation.probe(query) {
                Probe::Found(symbol) => return Ok(symbol),
                Probe::Sealed => Setback::NoRoom,
                Probe::Vacant(vacancy) => match add(vacancy, query, writer) {
                    Ok(symbol) => return Ok(symbol),
                    Err(setback) => setback,
                },
            };
            match setback {
                Setback::LostRace => {}
                Setback::NoRoom => growth::finish(&self.0, generation, query.context)?,
                // What used up the last of a limit may have been this very name.
                Setback::Refused(full) => return self.find_in_any_case(query).ok_or(full),
            }
        }
    }
}

/// Why an insert did not go through.
enum Setback {
    LostRace,
    NoRoom,
    Refused(Full),
}

#[inline(always)]
fn add<K: KeyPolicy, O: Observer>(
    vacancy: Vacancy<'_>,
    query: Query<'_, K, O>,
    writer: &mut Writer<'_>,
) -> Result<Symbol, Setback> {
    let staged = writer.stage(query.cpu, query.name).map_err(Setback::Refused)?;
    checkpoint(Step::Staged);
    if !vacancy.takes(staged.symbol) {
        return Err(Setback::NoRoom);
    }
    if !vacancy.fill(staged.symbol) {
        query.record(Event::CasRetry);
        return Err(Setback::LostRace);
    }
    checkpoint(Step::Indexed);
    Ok(staged.commit())
}
