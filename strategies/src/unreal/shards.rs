//! A set of probe tables, each behind its own reader-writer lock.
//!
//! ```text
//! CityHash64:  │ slot: 3 │ unused │ header: 5 │ shard │ first slot: 32 │
//! ```
//!
//! A probe walks the slots in order and compares the slot's hash bits, then the entry's header,
//! then its text, so that most wrong candidates cost no memory access or no comparison.
//!
//! Invariants: a shard always has a free slot; a slot is filled only after its entry is written;
//! adding to a comparison shard takes the write lock even on a hit, unless
//! [`PoolOptions::read_first`] is set; a display shard is searched under the read lock first.
//!
//! Origin: Unreal's name pool shards. That finding takes the read lock is unconfirmed.

use crossbeam_utils::CachePadded;
use parking_lot::RwLock;

use super::blocks::ID_BITS;
use super::entries::{Entries, HEADER_HASH_BITS, Header};
use super::slot::ID_MASK;
use super::text::Text;
use super::{CaseMode, EntryId, PoolOptions, Slot};
use crate::{Event, InternError, Observer};

struct Shard<S> {
    slots: Box<[S]>,
    used: usize,
}

impl<S: Slot> Shard<S> {
    fn new(slots: usize) -> Self {
        Self { slots: vec![S::default(); slots].into(), used: 0 }
    }

    /// The first slot from `low_hash` onwards at which to `stop`.
    #[inline]
    fn probe(&self, low_hash: u32, mut stop: impl FnMut(S) -> bool) -> usize {
        let mask = self.slots.len() - 1;
        let mut index = low_hash as usize & mask;
        while !stop(self.slots[index]) {
            index = (index + 1) & mask;
        }
        index
    }
}

/// A text, with its hash split into the parts that a search uses.
struct Key<'a, S> {
    text: Text<'a>,
    shard: usize,
    low_hash: u32,
    tag: S,
    header: Header,
}

/// Display shards, which tell spellings apart, if `EXACT`; else comparison shards, which do not.
pub(super) struct Shards<S, const EXACT: bool> {
    shards: Box<[CachePadded<RwLock<Shard<S>>>]>,
    slot_hash_mask: u32,
    header_hash_mask: u32,
    max_load_percent: u64,
    read_first: bool,
}

impl<S: Slot, const EXACT: bool> Shards<S, EXACT> {
    pub(super) fn new<C: CaseMode>(count: usize, options: &PoolOptions) -> Self {
        let shard = |_| CachePadded::new(RwLock::new(Shard::new(options.initial_slots)));
        let hashed_headers = options.header_hash_bits && !C::PRESERVES;
        Self {
            shards: (0..count).map(shard).collect(),
            slot_hash_mask: if options.slot_hash_bits { !ID_MASK } else { 0 },
            header_hash_mask: if hashed_headers { (1 << HEADER_HASH_BITS) - 1 } else { 0 },
            max_load_percent: options.max_load_percent.into(),
            read_first: EXACT || options.read_first,
        }
    }

    #[inline]
    fn hash(text: Text<'_>) -> u64 {
        if EXACT { text.hash_exact() } else { text.hash_folded() }
    }

    #[inline(always)]
    fn key<'a>(&self, text: Text<'a>) -> Key<'a, S> {
        let hash = Self::hash(text);
        let (high_hash, low_hash) = ((hash >> 32) as u32, hash as u32);
        let header_bits = high_hash >> self.shards.len().trailing_zeros() & self.header_hash_mask;
        let none_bit = u32::from(text.is_none()) << ID_BITS;
        Key {
            text,
            shard: high_hash as usize & (self.shards.len() - 1),
            low_hash,
            tag: S::tag(low_hash, high_hash & self.slot_hash_mask | none_bit),
            header: Header::new(text, header_bits as u16),
        }
    }

    /// The key's entry, or the free slot where it belongs.
    #[inline(always)]
    fn search<C: CaseMode>(
        shard: &Shard<S>,
        key: &Key<'_, S>,
        entries: &Entries<C>,
        observer: &impl Observer,
    ) -> Result<EntryId, usize> {
        let holds_key = |id| {
            observer.record(Event::EntryRead, 1);
            let entry = entries.own(id);
            entry.header == key.header && {
                observer.record(Event::TextComparison, 1);
                if EXACT { entry.text == key.text } else { entry.text.eq_folded(key.text) }
            }
        };
        let index = shard.probe(key.low_hash, |slot| {
            observer.record(Event::Probe, 1);
            slot.is_free() || slot.has_tag(key.tag) && holds_key(slot.id())
        });
        let slot = shard.slots[index];
        if slot.is_free() { Err(index) } else { Ok(slot.id()) }
    }

    /// Takes a shard's lock, by `attempt` first if the observer counts waits.
    #[inline]
    fn lock<O: Observer, G>(
        &self,
        shard: usize,
        observer: &O,
        attempt: impl FnOnce() -> Option<G>,
        wait: impl FnOnce() -> G,
    ) -> G {
        let uncontended = if O::ACTIVE { attempt() } else { None };
        observer.record_lock(usize::from(EXACT) * self.shards.len() + shard, uncontended.is_none());
        uncontended.unwrap_or_else(wait)
    }

    #[inline]
    fn find_key<C: CaseMode>(
        &self,
        key: &Key<'_, S>,
        entries: &Entries<C>,
        observer: &impl Observer,
    ) -> Option<EntryId> {
        let lock = &self.shards[key.shard];
        let shard = self.lock(key.shard, observer, || lock.try_read(), || lock.read());
        Self::search(&shard, key, entries, observer).ok()
    }

    #[inline]
    pub(super) fn find<C: CaseMode>(
        &self,
        text: Text<'_>,
        entries: &Entries<C>,
        observer: &impl Observer,
    ) -> Option<EntryId> {
        self.find_key(&self.key(text), entries, observer)
    }

    /// The entry for `text`. If there is none, `create` supplies it, under the shard's lock.
    #[inline]
    pub(super) fn add<C: CaseMode>(
        &self,
        text: Text<'_>,
        entries: &Entries<C>,
        observer: &impl Observer,
        create: impl FnOnce(Header) -> Result<EntryId, InternError>,
    ) -> Result<EntryId, InternError> {
        let key = self.key(text);
        if self.read_first
            && let Some(id) = self.find_key(&key, entries, observer)
        {
            return Ok(id);
        }
        let lock = &self.shards[key.shard];
        let mut shard = self.lock(key.shard, observer, || lock.try_write(), || lock.write());
        Self::search(&shard, &key, entries, observer).or_else(|free| {
            let id = create(key.header)?;
            shard.slots[free] = key.tag.with_id(id);
            shard.used += 1;
            if shard.used as u64 * 100 > shard.slots.len() as u64 * self.max_load_percent {
                Self::grow(&mut shard, entries, observer);
            }
            Ok(id)
        })
    }

    #[cold]
    fn grow<C: CaseMode>(shard: &mut Shard<S>, entries: &Entries<C>, observer: &impl Observer) {
        let mut doubled = Shard::new(2 * shard.slots.len());
        for &slot in shard.slots.iter().filter(|slot| !slot.is_free()) {
            let low_hash = slot.low_hash().unwrap_or_else(|| {
                let text = entries.own(slot.id()).text;
                observer.record(Event::ByteRehashed, text.bytes.len());
                Self::hash(text) as u32
            });
            let free = doubled.probe(low_hash, S::is_free);
            doubled.slots[free] = slot;
        }
        shard.slots = doubled.slots;
    }

    pub(super) fn slot_bytes(&self) -> usize {
        self.shards.iter().map(|shard| size_of_val(&*shard.read().slots)).sum()
    }
}
