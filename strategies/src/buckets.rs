//! Open addressing over buckets of sixteen 4-byte slots, for `lock-free` and the one-thread table.
//!
//! ```text
//! hash:             │ tag                          │ bucket │ unused │
//! slot, at home:    │ 0 │ the hash's bits, XOR the symbol            │
//! slot, displaced:  │ 1 │ tag         │ symbol                       │
//! ```
//!
//! An index of 2^n slots needs n bits for a symbol, and the bits above those hold the hash. A
//! name lies in its home bucket or, displaced, in the first later one that had room. Buckets fill
//! in order, and a filled slot never changes.
//!
//! XOR with the hash turns a home slot back into its symbol, at any n. So when the index doubles,
//! bit n tells which half a slot goes to, and only displaced names are hashed again. The idea comes
//! from quotient filters.

use std::num::NonZero;

use crate::Symbol;
use crate::cpu::{Bucket, Cpu, SLOTS, SlotSet};
use crate::symbol::Candidate;
use crate::sync::atomic::AtomicU32;
use crate::sync::atomic::Ordering::{Acquire, Relaxed};

/// Leaves one bit to mark a displaced name, and none for the tag.
pub(crate) const MAX_BITS: u32 = 31;
const DISPLACED: u32 = 1 << MAX_BITS;
/// Values from here up mark slots that hold no name. No symbol is high enough to make one.
pub(crate) const FIRST_MARKER: u32 = !63;
pub(crate) const EMPTY: u32 = u32::MAX;
/// The key and mask that match every marker.
const VACANT: (u32, u32) = (FIRST_MARKER, !FIRST_MARKER);

/// The bits of a hash that an index uses.
#[derive(Clone, Copy)]
pub(crate) struct Hash(u32);

impl Hash {
    #[inline(always)]
    pub(crate) fn new(hash: u64) -> Self {
        Self(hash as u32 & (DISPLACED - SLOTS as u32))
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    /// The home bucket among 2^n slots, where `mask` has n bits.
    #[inline(always)]
    pub(crate) fn home(self, mask: u32) -> usize {
        (self.0 & mask) as usize / SLOTS
    }

    /// The likeliest symbol in the home bucket.
    #[inline(always)]
    pub(crate) fn candidate(self, cpu: Cpu, home: &Bucket, symbol_mask: &u32) -> Candidate {
        Candidate(cpu.pick(home, self.0, symbol_mask))
    }
}

/// The highest symbol that an index of 2^`bits` slots takes, `sixty_fourths` of the way up.
/// Symbols bound the number of names, so this caps the load with no shared count.
pub(crate) fn last_symbol(bits: u32, sixty_fourths: u32) -> u32 {
    ((u64::from(sixty_fourths) << bits) / 64) as u32
}

/// What a search of the buckets found.
pub(crate) enum Probe<'a> {
    Found(Symbol),
    Vacant(Vacancy<'a>),
    Full,
}

/// The slot where a name belongs: the first with no name.
pub(crate) struct Vacancy<'a> {
    pub(crate) slot: &'a AtomicU32,
    key: u32,
}

impl Vacancy<'_> {
    /// What to put in the slot.
    #[inline(always)]
    pub(crate) fn value(&self, symbol: Symbol) -> u32 {
        self.key ^ symbol.bits()
    }
}

/// What a bucket holds when its index is about to double.
pub(crate) struct Contents {
    pub(crate) vacant: SlotSet,
    /// The names at home, by the half of the new index that they go to.
    pub(crate) at_home: [SlotSet; 2],
    displaced: SlotSet,
}

/// Searches from bucket `home` for a symbol that `is` the name's. `visit` is told of each bucket.
#[inline(always)]
pub(crate) fn probe(
    cpu: Cpu,
    buckets: &[Bucket],
    home: usize,
    (hash, symbol_mask): (Hash, u32),
    visit: impl Fn(),
    is: impl Fn(Symbol) -> bool,
) -> Probe<'_> {
    let (mut number, mut key) = (home, hash.0);
    loop {
        visit();
        let bucket = &buckets[number];
        let [vacant, matching] = cpu.matching(bucket, [VACANT, (key, symbol_mask)]);
        let mut candidates = matching & !vacant;
        while candidates != 0 {
            let slot = bucket.0[candidates.trailing_zeros() as usize].load(Acquire);
            match Symbol::from_bits(slot ^ key) {
                Some(symbol) if is(symbol) => return Probe::Found(symbol),
                _ => candidates &= candidates - 1,
            }
        }
        if let Some(slot) = bucket.first_of(vacant) {
            return Probe::Vacant(Vacancy { slot, key });
        }
        number = if number + 1 == buckets.len() { 0 } else { number + 1 };
        if number == home {
            return Probe::Full;
        }
        key = hash.0 & !symbol_mask | DISPLACED;
    }
}

/// Adds a name that is not there, to buckets that no other thread writes. Fails if they are full.
#[inline(always)]
pub(crate) fn place(
    cpu: Cpu,
    buckets: &[Bucket],
    home: usize,
    key: (Hash, u32),
    symbol: Symbol,
) -> bool {
    let Probe::Vacant(vacancy) = probe(cpu, buckets, home, key, || (), |_| false) else {
        return false;
    };
    vacancy.slot.store(vacancy.value(symbol), Relaxed);
    true
}

impl Bucket {
    #[inline(always)]
    pub(crate) fn first_of(&self, slots: SlotSet) -> Option<&AtomicU32> {
        Some(&self.0[NonZero::new(slots)?.trailing_zeros() as usize])
    }

    /// The vacancy in this home bucket, if it has one and no candidate for `hash`.
    #[inline(always)]
    pub(crate) fn clear_vacancy(
        &self,
        cpu: Cpu,
        hash: Hash,
        symbol_mask: u32,
    ) -> Option<Vacancy<'_>> {
        let [vacant, candidates] = cpu.matching(self, [VACANT, (hash.0, symbol_mask)]);
        let slot = self.first_of(vacant)?;
        (candidates == 0).then_some(Vacancy { slot, key: hash.0 })
    }

    /// Sorts the slots of a bucket whose symbols lie under `symbol_mask`.
    #[inline(always)]
    pub(crate) fn contents(&self, cpu: Cpu, symbol_mask: u32) -> Contents {
        // With the most bits there are none left to split by, and every name stays in half 0.
        let bit = (symbol_mask + 1) & !DISPLACED;
        let [vacant, at_home, low] =
            cpu.matching(self, [VACANT, (0, !DISPLACED), (0, !(DISPLACED | bit))]);
        let displaced = !(at_home | vacant) & SlotSet::MAX >> (SlotSet::BITS - SLOTS as u32);
        Contents { vacant, at_home: [low, at_home ^ low], displaced }
    }

    /// Appends the symbols of the displaced names among this bucket's `contents`.
    #[inline(always)]
    pub(crate) fn list_displaced(
        &self,
        contents: &Contents,
        symbol_mask: u32,
        symbols: &mut Vec<Symbol>,
    ) {
        let mut displaced = contents.displaced;
        while let Some(slot) = self.first_of(displaced) {
            symbols.extend(Symbol::from_bits(slot.load(Acquire) & symbol_mask));
            displaced &= displaced - 1;
        }
    }
}
