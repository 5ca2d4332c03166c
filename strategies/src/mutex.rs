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
use crate::table::{Design, Query, Table};
use crate::{Event, Exact, KeyPolicy, Observer, Symbol, Unobserved};

/// One hash table behind one lock: the baseline.
pub type MutexInterner<K = Exact, O = Unobserved> = Table<OneLock, K, O>;

/// The index of a [`MutexInterner`].
pub struct OneLock(Mutex<HashTable<Symbol>>);

#[inline(always)]
fn search<K: KeyPolicy, O: Observer>(
    symbols: &HashTable<Symbol>,
    query: Query<'_, K, O>,
) -> Option<Symbol> {
    // hashbrown does not say how many groups it reads; it is nearly always one.
    query.record(Event::Probe);
    #[expect(clippy::manual_find, reason = "a closure would not be compiled for the vector path")]
    for &symbol in symbols.iter_hash(query.hash) {
        if query.is(symbol) {
            return Some(symbol);
        }
    }
    None
}

impl Design for OneLock {
    const HITS_LOCK: bool = true;

    fn with_capacity(names: usize) -> Self {
        Self(Mutex::new(HashTable::with_capacity(names)))
    }

    #[inline(always)]
    fn find<K: KeyPolicy, O: Observer>(&self, query: Query<'_, K, O>) -> Option<Symbol> {
        search(&lock_observed(&self.0, 0, &query.context.observer), query)
    }

    #[inline(always)]
    fn intern<K: KeyPolicy, O: Observer>(
        &self,
        query: Query<'_, K, O>,
        writer: &mut Writer<'_>,
    ) -> Result<Symbol, Full> {
        let context = query.context;
        let mut symbols = lock_observed(&self.0, 0, &context.observer);
        if let Some(symbol) = search(&symbols, query) {
            return Ok(symbol);
        }
        let staged = writer.stage(query.cpu, query.name)?;
        symbols.insert_unique(query.hash, staged.symbol, |&symbol| context.rehash(symbol));
        Ok(staged.commit())
    }
}
