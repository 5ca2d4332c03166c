//! One size of the lock-free table: its buckets, and how a hash becomes a slot.

use crate::cpu::{Cpu, Slots, prefetch};
use crate::raw::Words;
use crate::store::BLOCK_NAMES;
use crate::sync::atomic::Ordering::{AcqRel, Acquire};
use crate::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use crate::table::Query;
use crate::{Event, KeyPolicy, Observer, Symbol};

pub(super) const SLOTS: usize = 8;
pub(super) const EMPTY: u32 = u32::MAX;
pub(super) const SEALED: u32 = 0;
/// The buckets that a thread copies at a time.
pub(super) const PART: usize = if cfg!(loom) { 1 } else { 256 };

const MIN_SYMBOL_BITS: u32 = if cfg!(loom) { 4 } else { 7 };
/// Leaves one bit for the displaced mark, and none for the tag.
const MAX_SYMBOL_BITS: u32 = 31;

pub(super) type Bucket = [AtomicU64; SLOTS / 2];

/// Where the fields of a slot lie, in a table of 2^`symbol_bits` slots.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    bucket_bits: u32,
    pub(super) symbol_mask: u32,
    pub(super) tag_mask: u32,
}

impl Shape {
    fn new(symbol_bits: u32) -> Self {
        let symbol_mask = (1 << symbol_bits) - 1;
        Self { bucket_bits: symbol_bits - SLOTS.ilog2(), symbol_mask, tag_mask: !symbol_mask << 1 }
    }

    /// The shape of a table twice the size, if there can be one.
    pub(super) fn doubled(self) -> Option<Self> {
        let symbol_bits = self.symbol_mask.count_ones();
        (symbol_bits < MAX_SYMBOL_BITS).then(|| Self::new(symbol_bits + 1))
    }

    #[inline(always)]
    pub(super) fn buckets(self) -> usize {
        1 << self.bucket_bits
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

    /// The home bucket and the tag of `hash`.
    #[inline(always)]
    pub(super) fn split(self, hash: u64) -> (usize, u32) {
        let shifted = u64::from(hash as u32) << self.bucket_bits;
        ((shifted >> 32) as usize, shifted as u32 & self.tag_mask)
    }
}

pub(super) struct Generation {
    pub(super) words: Words,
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
    word: &'a AtomicU64,
    seen: u64,
    shift: usize,
    key: u32,
}

impl Vacancy<'_> {
    /// Fills the slot, unless another thread has changed its word.
    #[inline(always)]
    pub(super) fn fill(self, symbol: Symbol) -> bool {
        let filled = self.seen ^ u64::from(EMPTY ^ (self.key | symbol.bits())) << self.shift;
        self.word.compare_exchange(self.seen, filled, AcqRel, Acquire).is_ok()
    }
}

#[inline(always)]
pub(super) fn read(bucket: &Bucket) -> Slots {
    let [a, b, c, d] = bucket;
    [a.load(Acquire), b.load(Acquire), c.load(Acquire), d.load(Acquire)]
}

#[inline(always)]
pub(super) fn slot(slots: &Slots, place: usize) -> u32 {
    (slots[place / 2] >> (place % 2 * 32)) as u32
}

impl Generation {
    pub(super) fn new(shape: Shape) -> Self {
        Self {
            words: Words::filled(shape.buckets() * SLOTS / 2, u64::MAX),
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
    pub(super) fn takes(&self, symbol: Symbol) -> bool {
        symbol.bits() <= self.shape.last_symbol()
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        self.words.as_chunks().0
    }

    /// Bucket `number`, counting round and round the table.
    #[inline(always)]
    pub(super) fn bucket(&self, number: usize) -> &Bucket {
        &self.buckets()[number & (self.buckets().len() - 1)]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        prefetch(self.buckets().as_ptr().wrapping_add(self.shape.split(hash).0));
    }

    #[inline(always)]
    pub(super) fn guess(&self, cpu: Cpu, hash: u64) -> Option<Symbol> {
        let (home, tag) = self.shape.split(hash);
        // An empty slot has the displaced bit, so it never matches; a sealed one gives no symbol.
        Symbol::from_bits(cpu.pick(read(self.buckets().get(home)?), tag, self.shape.symbol_mask))
    }

    #[inline(always)]
    pub(super) fn probe<K: KeyPolicy, O: Observer>(&self, query: Query<'_, K, O>) -> Probe<'_> {
        let (cpu, symbol_mask) = (query.cpu, self.shape.symbol_mask);
        let (mut number, mut key) = self.shape.split(query.hash);
        loop {
            query.record(Event::Probe);
            let bucket = self.bucket(number);
            let slots = read(bucket);
            let (empty, sealed) = (cpu.matches(slots, EMPTY, 0), cpu.matches(slots, SEALED, 0));
            let mut candidates = cpu.matches(slots, key, symbol_mask) & !empty;
            while candidates != 0 {
                let place = candidates.trailing_zeros() as usize;
                match Symbol::from_bits(slot(&slots, place) & symbol_mask) {
                    Some(symbol) if query.is(symbol) => return Probe::Found(symbol),
                    _ => candidates &= candidates - 1,
                }
            }
            if sealed != 0 {
                return Probe::Sealed;
            }
            if empty != 0 {
                let place = empty.trailing_zeros() as usize;
                let (word, seen) = (&bucket[place / 2], slots[place / 2]);
                return Probe::Vacant(Vacancy { word, seen, shift: place % 2 * 32, key });
            }
            number += 1;
            key |= self.shape.displaced_bit();
        }
    }
}
