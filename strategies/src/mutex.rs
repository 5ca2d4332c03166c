//! `mutex`: one hash table behind one lock. This is the interner that everybody writes first, and
//! the shape of Godot's.
//!
//! ```text
//! lock ──► SwissTable of 4-byte symbols ──► text in the store
//! ```
//!
//! Every look-up takes the lock, hits included, so the lock's cache line moves from core to core
//! and threads run one at a time. Names are hashed before the lock is taken, and resolving does
//! not take it. The table keeps no hashes, so growing hashes every text again.

use hashbrown::HashTable;

use crate::error::Full;
use crate::store::Writer;
use crate::sync::{Mutex, lock_observed};
use crate::table::{Index, Query, Settings, Table};
use crate::{Event, Exact, Symbol, Unobserved};

/// One hash table behind one lock: the baseline.
pub type MutexInterner<K = Exact, O = Unobserved> = Table<OneLock, K, O>;

/// The [`Design`](crate::Design) of a [`MutexInterner`].
pub struct OneLock(Mutex<HashTable<Symbol>>);

#[inline(always)]
fn search(symbols: &HashTable<Symbol>, query: impl Query) -> Option<Symbol> {
    // hashbrown does not say how many groups it reads; it is nearly always one.
    query.record(Event::Probe);
    symbols
        .find(
            query.hash(),
            #[inline(always)]
            |&symbol| query.is(symbol),
        )
        .copied()
}

impl Index for OneLock {
    const HITS_LOCK: bool = true;

    fn new(settings: &Settings) -> Self {
        Self(Mutex::new(HashTable::with_capacity(settings.capacity)))
    }

    fn memory_bytes(&self) -> usize {
        self.0.lock().allocation_size()
    }

    #[inline(always)]
    fn find(&self, query: impl Query) -> Option<Symbol> {
        search(&lock_observed(&self.0, 0, query.observer()), query)
    }

    #[inline(always)]
    fn intern(&self, query: impl Query, writer: &mut Writer<'_>) -> Result<Symbol, Full> {
        let mut symbols = lock_observed(&self.0, 0, query.observer());
        if let Some(symbol) = search(&symbols, query) {
            return Ok(symbol);
        }
        let staged = query.stage(writer)?;
        symbols.insert_unique(query.hash(), staged.symbol(), |&symbol| query.rehash(symbol));
        Ok(staged.commit())
    }
}
