//! `sharded`: many small probe tables, each with its own lock. The idea is Unreal's name pool and
//! rustc's sharded interners, with one change: only adding a name takes a lock.
//!
//! ```text
//! hash:  │ 32 bits choose the shard │ 32 bits are kept in the slot, and also choose it │
//! shard: │ lock and count │ ──► │ hash bits, symbol │ hash bits, symbol │ 0 │ ...   8 bytes each
//! ```
//!
//! - Probing is linear, and a shard doubles when half full. The slot keeps the hash bits, so a
//!   probe rarely reads a wrong text and a resize reads none.
//! - A slot is written under the lock, with one atomic store. Readers take no lock.
//! - Readers do not announce themselves, so no array can be freed. A shard therefore doubles by
//!   adding an array as large as all before it, and rearranges its names in place. A reader who
//!   finds nothing checks that no resize overlapped its search.
//!
//! It is simpler than `lock-free`. It pays with larger slots, with pauses that grow with the
//! table, and with a lock whose cache line moves between the threads that add.

use std::hint::select_unpredictable;

use crossbeam_utils::CachePadded;

use crate::cpu::{Access, Cpu, prefetch};
use crate::error::Full;
use crate::raw::Doubling;
use crate::store::Writer;
use crate::symbol::Candidate;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicU64, AtomicUsize};
use crate::sync::{Mutex, lock_observed};
use crate::table::{Index, Query, Settings, Table};
use crate::{Event, Exact, Symbol, Unobserved};

/// Padded shards of an open-addressed probe table, read without a lock.
pub type ShardedInterner<K = Exact, O = Unobserved> = Table<Shards, K, O>;

const FIRST_PAIRS: usize = if cfg!(loom) { 2 } else { 8 };

/// Two slots, which a look-up reads together.
type Pair = [AtomicU64; 2];

/// The [`Design`](crate::Design) of a [`ShardedInterner`].
pub struct Shards {
    /// Apart from the locks, so that taking one does not evict what readers need.
    shards: Box<[Shard]>,
    /// Each shard's lock, and its number of names.
    locks: Box<[CachePadded<Mutex<usize>>]>,
}

struct Shard {
    pairs: Doubling<Pair>,
    /// How many pairs there were when the last resize ended.
    settled_len: AtomicUsize,
}

#[inline(always)]
fn has_hash(slot: u64, hash: u64) -> bool {
    (slot >> 32) as u32 == hash as u32
}

impl Shard {
    /// The slots in the order in which `hash` tries them.
    #[inline(always)]
    fn probe_order(&self, hash: u64) -> impl Iterator<Item = &AtomicU64> {
        (0..).flat_map(move |step| self.pairs.at((hash as usize).wrapping_add(step)))
    }

    /// The name's symbol, or the empty slot where it belongs.
    #[inline(always)]
    fn probe(&self, query: impl Query) -> Result<Symbol, &AtomicU64> {
        let mut number = query.hash() as usize;
        loop {
            for cell in self.pairs.at(number) {
                query.record(Event::Probe);
                let slot = cell.load(Acquire);
                match Symbol::from_bits(slot as u32) {
                    None => return Err(cell),
                    Some(symbol) if has_hash(slot, query.hash()) && query.is(symbol) => {
                        return Ok(symbol);
                    }
                    Some(_) => {}
                }
            }
            number = number.wrapping_add(1);
        }
    }

    /// Doubles the slots. The caller holds the lock.
    #[cold]
    fn resize(&self) {
        let len = self.pairs.len();
        self.pairs.double();
        let (mut names, mut count) = (vec![0; 2 * len + 1], 0);
        for cell in self.probe_order(0).take(2 * len) {
            names[count] = cell.load(Relaxed);
            count += usize::from(names[count] != 0);
            cell.store(0, Release);
        }
        for &slot in &names[..count] {
            let empty = self.probe_order(slot >> 32).find(|cell| cell.load(Relaxed) == 0);
            empty.expect("the order has no end").store(slot, Release);
        }
        self.settled_len.store(2 * len, Release);
    }
}

impl Shards {
    #[inline(always)]
    fn shard_of(&self, hash: u64) -> usize {
        (((hash >> 32) * self.shards.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> &Pair {
        self.shards[self.shard_of(hash)].pairs.at(hash as usize)
    }
}

impl Index for Shards {
    fn new(settings: &Settings) -> Self {
        // An eighth more, since the shards do not fill evenly.
        let share = settings.capacity / settings.shards;
        let pairs = (share + share / 8).next_power_of_two().max(FIRST_PAIRS);
        let shard = |_| Shard { pairs: Doubling::new(pairs), settled_len: AtomicUsize::new(pairs) };
        Self {
            shards: (0..settings.shards).map(shard).collect(),
            locks: (0..settings.shards).map(|_| CachePadded::new(Mutex::new(0))).collect(),
        }
    }

    fn memory_bytes(&self) -> usize {
        let pairs: usize = self.shards.iter().map(|shard| shard.pairs.len()).sum();
        pairs * size_of::<Pair>() + size_of_val(&*self.shards) + size_of_val(&*self.locks)
    }

    #[inline(always)]
    fn candidate(&self, _: Cpu, hash: u64) -> Option<Candidate> {
        // Most names are in one of their first two slots, and a branch could not predict which.
        let [first, second] = self.home(hash);
        let symbol_if =
            |slot, otherwise| select_unpredictable(has_hash(slot, hash), slot as u32, otherwise);
        Some(Candidate(symbol_if(first.load(Acquire), symbol_if(second.load(Acquire), 0))))
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64, access: Access) {
        prefetch(self.home(hash), access);
    }

    #[inline(always)]
    fn find(&self, query: impl Query) -> Option<Symbol> {
        let number = self.shard_of(query.hash());
        let shard = &self.shards[number];
        let settled_len = shard.settled_len.load(Acquire);
        let found = shard.probe(query).ok();
        if found.is_some() || shard.pairs.len() == settled_len {
            return found;
        }
        let _resize_is_over = lock_observed(&self.locks[number], number, query.observer());
        shard.probe(query).ok()
    }

    #[inline(always)]
    fn intern(&self, query: impl Query, writer: &mut Writer<'_>) -> Result<Symbol, Full> {
        let number = self.shard_of(query.hash());
        let shard = &self.shards[number];
        if let Ok(symbol) = shard.probe(query) {
            return Ok(symbol);
        }
        let mut len = lock_observed(&self.locks[number], number, query.observer());
        let empty = match shard.probe(query) {
            Ok(symbol) => return Ok(symbol),
            Err(empty) => empty,
        };
        let staged = query.stage(writer)?;
        empty.store(query.hash() << 32 | u64::from(staged.symbol().bits()), Release);
        let symbol = staged.commit();
        *len += 1;
        if *len > shard.pairs.len() {
            shard.resize();
        }
        Ok(symbol)
    }
}
