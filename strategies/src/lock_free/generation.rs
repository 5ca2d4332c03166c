//! One size of the lock-free table: its buckets, and how a hash becomes a slot.

use crate::cpu::{Cpu, prefetch, read_slots};
use crate::raw::Ring;
use crate::store::BLOCK_NAMES;
use crate::symbol::Guess;
use crate::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use crate::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use crate::table::Query;
use crate::{Event, KeyPolicy, Observer, Symbol};

pub(super) const SLOTS: usize = 8;
pub(super) const EMPTY: u32 = u32::MAX;
pub(super) const SEALED: u32 = 0;
/// The buckets that a thread copies at a time.
pub(super) const PART: usize = if cfg!(loom) { 1 } else { 64 };

const MIN_SYMBOL_BITS: u32 = if cfg!(loom) { 4 } else { 7 };
/// Leaves one bit for the displaced mark, and none for the tag.
const MAX_SYMBOL_BITS: u32 = 31;

pub(super) type Bucket = [AtomicU64; SLOTS / 2];

/// Where the fields of a slot lie, in a table of 2^`symbol_bits` slots.
///
/// The tag has the same place in the hash as in the slot, and the bucket number ends just below
/// it, so neither has to be shifted by an amount that depends on the size.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) symbol_mask: u32,
    pub(super) tag_mask: u32,
}

impl Shape {
    fn new(symbol_bits: u32) -> Self {
        let symbol_mask = (1 << symbol_bits) - 1;
        Self { symbol_mask, tag_mask: !symbol_mask << 1 }
    }

    /// The shape of a table twice the size, if there can be one.
    pub(super) fn doubled(self) -> Option<Self> {
        let symbol_bits = self.symbol_mask.count_ones();
        (symbol_bits < MAX_SYMBOL_BITS).then(|| Self::new(symbol_bits + 1))
    }

    #[inline(always)]
    pub(super) fn buckets(self) -> usize {
        self.symbol_mask as usize / SLOTS + 1
    }

    /// The greatest symbol that fits. Symbols bound the names, so this also caps the load, at
    /// 13/16, and no shared count is needed.
    #[inline(always)]
    fn last_symbol(self) -> u32 {
        (self.symbol_mask / 16 + 1) * 13
    }

    #[inline(always)]
    pub(super) fn displaced_bit(self) -> u32 {
        self.symbol_mask + 1
    }

    /// The home bucket of `hash`, not yet wrapped to the table's size, and its tag.
    #[inline(always)]
    pub(super) fn split(self, hash: u64) -> (usize, u32) {
        (hash as usize / (2 * SLOTS), hash as u32 & self.tag_mask)
    }
}

pub(super) struct Generation {
    pub(super) buckets: Ring<{ SLOTS / 2 }>,
    pub(super) shape: Shape,
    /// Progress in copying this generation to the next: the parts claimed, and those finished.
    pub(super) parts_claimed: AtomicUsize,
    pub(super) parts_copied: Box<[AtomicBool]>,
}

pub(super) enum Probe<'a> {
    Found(Symbol),
    Vacant(Vacancy<'a>),
    /// The name is not here, and cannot be added here.
    Sealed,
}

/// The empty slot where a name belongs.
pub(super) struct Vacancy<'a> {
    bucket: &'a Bucket,
    place: usize,
    key: u32,
    last_symbol: u32,
}

impl Vacancy<'_> {
    #[inline(always)]
    pub(super) fn takes(&self, symbol: Symbol) -> bool {
        symbol.bits() <= self.last_symbol
    }

    /// Fills the slot, unless another thread has.
    #[inline(always)]
    pub(super) fn fill(self, symbol: Symbol) -> bool {
        claim(self.bucket, self.place, self.key | symbol.bits())
    }
}

/// Puts `slot` at `place`, which was seen to be the bucket's first empty one, if it still is.
///
/// The word is read again, since indexing the copy that was seen would move it out of its register.
#[inline(always)]
pub(super) fn claim(bucket: &Bucket, place: usize, slot: u32) -> bool {
    let (word, shift) = (&bucket[place % SLOTS / 2], place % 2 * 32);
    let expected = word.load(Relaxed) | u64::MAX << shift;
    let filled = expected ^ u64::from(EMPTY ^ slot) << shift;
    word.compare_exchange(expected, filled, AcqRel, Acquire).is_ok()
}

impl Generation {
    pub(super) fn new(shape: Shape) -> Self {
        Self {
            buckets: Ring::filled(shape.buckets(), u64::MAX),
            shape,
            parts_claimed: AtomicUsize::new(0),
            parts_copied: (0..shape.buckets().div_ceil(PART))
                .map(|_| AtomicBool::new(false))
                .collect(),
        }
    }

    /// The smallest generation that takes `names` names.
    pub(super) fn holding(names: usize) -> Self {
        // A second writer's block of numbers may be in use too.
        let symbols = names.saturating_add(BLOCK_NAMES);
        let mut shapes = (MIN_SYMBOL_BITS..=MAX_SYMBOL_BITS).map(Shape::new);
        let shape = shapes.find(|shape| shape.last_symbol() as usize >= symbols);
        Self::new(shape.expect("the capacity is over the limit of 1.7 billion names"))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.buckets.at(self.shape.split(hash).0));
    }

    #[inline(always)]
    pub(super) fn guess(&self, cpu: Cpu, hash: u64) -> Guess {
        // This is the home bucket of `split`, in one instruction fewer.
        let home = self.buckets.at_offset((hash as usize).wrapping_mul(2));
        // An empty slot has the displaced bit, so it never matches; a sealed one gives no symbol.
        Guess(cpu.pick(home, self.shape.split(hash).1, self.shape.symbol_mask))
    }

    /// Whether the home bucket and the next show that no name has this hash. Reading both spares
    /// a branch on whether the first is full, which could not be foretold.
    #[inline(always)]
    pub(super) fn rules_out<K: KeyPolicy, O: Observer>(&self, query: Query<'_, K, O>) -> bool {
        let (cpu, (home, tag)) = (query.cpu, self.shape.split(query.hash));
        let (first, second) =
            (read_slots(self.buckets.at(home)), read_slots(self.buckets.at(home + 1)));
        let (mask, displaced) = (self.shape.symbol_mask, tag | self.shape.displaced_bit());
        let candidates = cpu.matches(first, tag, mask) | cpu.matches(second, displaced, mask);
        let sealed = cpu.matches(first, SEALED, 0) | cpu.matches(second, SEALED, 0);
        let empty = cpu.matches(first, EMPTY, 0) | cpu.matches(second, EMPTY, 0);
        let absent = (candidates | sealed == 0) & (empty != 0);
        query.context.observer.record(Event::Probe, 2 * usize::from(absent));
        absent
    }

    /// The first of the `empty` slots of `bucket`.
    #[inline(always)]
    fn vacancy<'a>(&self, bucket: &'a Bucket, empty: u8, key: u32) -> Vacancy<'a> {
        let place = empty.trailing_zeros() as usize;
        Vacancy { bucket, place, key, last_symbol: self.shape.last_symbol() }
    }

    /// What [`probe`](Self::probe) would find, if that is room at home with no text to compare.
    #[inline(always)]
    pub(super) fn clear_vacancy<K: KeyPolicy, O: Observer>(
        &self,
        query: Query<'_, K, O>,
    ) -> Option<Vacancy<'_>> {
        let (cpu, (home, tag)) = (query.cpu, self.shape.split(query.hash));
        let bucket = self.buckets.at(home);
        let slots = read_slots(bucket);
        let empty = cpu.matches(slots, EMPTY, 0);
        if empty == 0
            || cpu.matches(slots, tag, self.shape.symbol_mask) | cpu.matches(slots, SEALED, 0) != 0
        {
            return None;
        }
        query.record(Event::Probe);
        Some(self.vacancy(bucket, empty, tag))
    }

    #[inline(always)]
    pub(super) fn probe<K: KeyPolicy, O: Observer>(&self, query: Query<'_, K, O>) -> Probe<'_> {
        let (cpu, symbol_mask) = (query.cpu, self.shape.symbol_mask);
        let (mut number, mut key) = self.shape.split(query.hash);
        loop {
            query.record(Event::Probe);
            let bucket = self.buckets.at(number);
            let slots = read_slots(bucket);
            let (empty, sealed) = (cpu.matches(slots, EMPTY, 0), cpu.matches(slots, SEALED, 0));
            let mut candidates = cpu.matches(slots, key, symbol_mask) & !empty;
            while candidates != 0 {
                let slot = cpu.select(slots, candidates, EMPTY)[0];
                match Symbol::from_bits(slot & symbol_mask) {
                    Some(symbol) if query.is(symbol) => return Probe::Found(symbol),
                    _ => candidates &= candidates - 1,
                }
            }
            if sealed != 0 {
                return Probe::Sealed;
            }
            if empty != 0 {
                return Probe::Vacant(self.vacancy(bucket, empty, key));
            }
            number += 1;
            key |= self.shape.displaced_bit();
        }
    }
}
