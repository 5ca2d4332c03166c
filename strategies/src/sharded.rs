//! `sharded`: many small probe tables, each with its own lock. The idea is Unreal's name pool and
//! rustc's sharded interners, with one change: only adding a name takes a lock.
//!
//! ```text
//! hash:  │ 5 bits choose the shard │ ... │ 32 bits kept in the slot, which also choose it │
//! shard: │ lock and count │ ──► │ hash bits, symbol │ hash bits, symbol │ 0 │ ...   8 bytes a slot
//! ```
//!
//! - Probing is linear, and a shard doubles when half full. The slot keeps the hash bits, so a
//!   probe rarely reads a wrong text and growing reads none.
//! - A slot is written once, under the lock, with one atomic store. Readers take no lock.
//! - An outgrown array is given back to the kernel and may then read as empty. A reader who finds
//!   nothing therefore checks that the array was still the current one.
//!
//! It is simpler than `lock-free` and its pauses are shorter, since shards grow one at a time. It
//! pays with larger slots, and with a lock whose cache line moves between the threads that add.

use std::hint::select_unpredictable;
use std::time::Duration;

use crossbeam_utils::CachePadded;

use crate::cpu::{Cpu, prefetch};
use crate::error::Full;
use crate::raw::{Chain, Link, Ring};
use crate::store::Writer;
use crate::symbol::Guess;
use crate::sync::atomic::AtomicU64;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sync::{Mutex, lock_observed};
use crate::table::{Design, Query, Table};
use crate::{Event, Exact, KeyPolicy, Observer, Symbol, Unobserved};

/// Padded shards of an open-addressed probe table, read without a lock.
pub type ShardedInterner<K = Exact, O = Unobserved> = Table<Shards, K, O>;

const SHARDS: usize = if cfg!(loom) { 1 } else { 32 };
const FIRST_SLOTS: usize = if cfg!(loom) { 4 } else { 16 };

type Slots = Ring<1>;

/// The index of a [`ShardedInterner`].
pub struct Shards {
    /// Apart from the locks, so that taking one does not evict what readers need.
    slots: [Chain<Slots>; SHARDS],
    /// Each shard's lock, and its number of names.
    locks: Box<[CachePadded<Mutex<usize>>]>,
}

#[inline(always)]
fn shard_of(hash: u64) -> usize {
    (hash >> 59) as usize % SHARDS
}

/// The symbol in `slot`, if its hash bits are those of `hash`.
#[inline(always)]
fn candidate(slot: u64, hash: u64) -> Option<Symbol> {
    if (slot >> 32) as u32 == hash as u32 { Symbol::from_bits(slot as u32) } else { None }
}

/// The slots in the order in which `hash` tries them.
#[inline(always)]
fn probe_order(slots: &Slots, hash: u64) -> impl Iterator<Item = &AtomicU64> {
    (hash as u32 as usize..).map(|place| &slots.at(place)[0])
}

/// The name's symbol, or the empty slot where it belongs.
#[inline(always)]
fn probe<'a, K: KeyPolicy, O: Observer>(
    slots: &'a Slots,
    query: Query<'_, K, O>,
) -> Result<Symbol, &'a AtomicU64> {
    for cell in probe_order(slots, query.hash) {
        query.record(Event::Probe);
        let slot = cell.load(Acquire);
        match candidate(slot, query.hash) {
            Some(symbol) if query.is(symbol) => return Ok(symbol),
            _ if slot == 0 => return Err(cell),
            _ => {}
        }
    }
    unreachable!("the order has no end")
}

/// Replaces a shard's slots with twice as many. The caller holds its lock.
#[cold]
fn grow(shard: &Chain<Slots>, old: &Link<Slots>) {
    let new = old.successor(Duration::ZERO, || Slots::filled(2 * old.len(), 0));
    for slot in
        probe_order(old, 0).take(old.len()).map(|cell| cell.load(Relaxed)).filter(|&slot| slot != 0)
    {
        let empty = probe_order(new, slot >> 32).find(|cell| cell.load(Relaxed) == 0);
        empty.expect("the order has no end").store(slot, Relaxed);
    }
    shard.advance(old);
    old.discard();
}

impl Design for Shards {
    const HITS_LOCK: bool = false;

    fn with_capacity(names: usize) -> Self {
        // An eighth more, since the shards do not fill evenly.
        let share = names / SHARDS;
        let slots = (share + share / 8).saturating_mul(2).next_power_of_two().max(FIRST_SLOTS);
        Self {
            slots: std::array::from_fn(|_| Chain::new(Slots::filled(slots, 0))),
            locks: (0..SHARDS).map(|_| CachePadded::new(Mutex::new(0))).collect(),
        }
    }

    #[inline(always)]
    fn guess(&self, _: Cpu, hash: u64) -> Guess {
        // Most names are in one of their first two slots, and a branch could not foretell which.
        let (slots, home) = (self.slots[shard_of(hash)].current(), hash as u32 as usize);
        let (first, second) =
            (slots.at(home)[0].load(Acquire), slots.at(home + 1)[0].load(Acquire));
        let bits_if = |slot: u64, otherwise| {
            select_unpredictable((slot >> 32) as u32 == hash as u32, slot as u32, otherwise)
        };
        Guess(bits_if(first, bits_if(second, 0)))
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        prefetch(self.slots[shard_of(hash)].current().at(hash as u32 as usize));
    }

    #[inline(always)]
    fn find<K: KeyPolicy, O: Observer>(&self, query: Query<'_, K, O>) -> Option<Symbol> {
        let shard = &self.slots[shard_of(query.hash)];
        loop {
            let slots = shard.current();
            match probe(slots, query) {
                Ok(symbol) => return Some(symbol),
                Err(_) if shard.has_passed(slots) => {}
                Err(_) => return None,
            }
        }
    }

    #[inline(always)]
    fn intern<K: KeyPolicy, O: Observer>(
        &self,
        query: Query<'_, K, O>,
        writer: &mut Writer<'_>,
    ) -> Result<Symbol, Full> {
        let number = shard_of(query.hash);
        let shard = &self.slots[number];
        if let Ok(symbol) = probe(shard.current(), query) {
            return Ok(symbol);
        }
        let mut len = lock_observed(&self.locks[number], number, &query.context.observer);
        let slots = shard.current();
        let empty = match probe(slots, query) {
            Ok(symbol) => return Ok(symbol),
            Err(empty) => empty,
        };
        let staged = writer.stage(query.cpu, query.name)?;
        empty.store(query.hash << 32 | u64::from(staged.symbol.bits()), Release);
        let symbol = staged.commit();
        *len += 1;
        if *len > slots.len() / 2 {
            grow(shard, slots);
        }
        Ok(symbol)
    }
}
