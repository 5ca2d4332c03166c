//! Copying a generation into one twice its size, by any number of threads at once.
//!
//! A *cluster* is a run of full buckets and the unfilled one that ends it. No name is displaced
//! out of its cluster, and the names of old buckets `a..=b` all land in the same buckets of
//! the new table's two halves. Once a cluster is sealed, its new buckets are therefore a pure function of it.
//! Two threads that copy the same part write the same values to the same slots, so a thread that
//! wakes late does no harm.

use std::hint::select_unpredictable;
use std::time::Duration;

use super::generation::{Bucket, EMPTY, Generation, PART, SEALED, SLOTS, Shape, claim};
use crate::cpu::{Cpu, Slots, prefetch, read_slots};
use crate::error::Full;
use crate::raw::{Chain, Link};
use crate::sync::atomic::AtomicU64;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sync::{Step, checkpoint};
use crate::table::Context;
use crate::{KeyPolicy, Observer, Symbol};

/// Returns once `old` has been replaced, having done whatever of the work was left.
#[cold]
#[inline(never)]
pub(super) fn finish<K: KeyPolicy, O: Observer>(
    chain: &Chain<Generation>,
    old: &Link<Generation>,
    context: &Context<K, O>,
) -> Result<(), Full> {
    let shape = old.shape.doubled().ok_or(Full::Symbols)?;
    // Well above what allocating and filling the buckets takes, unless the thread is stopped.
    let patience = Duration::from_millis(20) + Duration::from_nanos(100) * shape.buckets() as u32;
    let new = old.successor(patience, || {
        checkpoint(Step::Allocating);
        Generation::new(shape)
    });
    let parts = old.parts_copied.len();
    let unclaimed = std::iter::repeat_with(|| old.parts_claimed.fetch_add(1, Relaxed));
    let mut draft = Draft::default();
    for part in unclaimed.take_while(|&part| part < parts).chain(0..parts) {
        if old.parts_copied[part].load(Acquire) {
            continue;
        }
        context.cpu.run(
            &mut draft,
            &**old,
            part,
            #[inline(always)]
            |cpu, draft, old, part| draft.split(cpu, old, part),
        );
        checkpoint(Step::Sealed);
        // If the old buckets were discarded while being read, the draft is wrong, and not needed.
        if chain.has_passed(old) {
            return Ok(());
        }
        draft.place_displaced(shape, context);
        checkpoint(Step::Drafted);
        draft.write(new);
        old.parts_copied[part].store(true, Release);
    }
    checkpoint(Step::Copied);
    if chain.advance(old) {
        old.buckets.discard();
    }
    Ok(())
}

/// Stops anything more being added to `bucket`. Gives its slots, and how many are names.
#[inline(always)]
fn seal(cpu: Cpu, bucket: &Bucket) -> (Slots, usize) {
    loop {
        let slots = read_slots(bucket);
        let (empty, sealed) = (cpu.matches(slots, EMPTY, 0), cpu.matches(slots, SEALED, 0));
        let end = (empty | sealed).trailing_zeros() as usize;
        // Inserts go to the first empty slot, so sealing that one is enough.
        if u32::from(empty) >> end & 1 == 0 || claim(bucket, end, SEALED) {
            return (slots, end);
        }
    }
}

/// A private copy of the new buckets that one part becomes.
#[derive(Default)]
struct Draft {
    /// The number of the first old bucket.
    first: usize,
    /// For each old bucket, the new one of the same number and the one half a table further on.
    pairs: Vec<[NewBucket; 2]>,
    /// Slots whose homes are not yet known.
    displaced: Vec<u32>,
    /// The words that hold one name and one empty slot: bucket number, word number, value.
    half_full: Vec<(u32, u32, u64)>,
}

struct NewBucket {
    slots: [u32; SLOTS],
    len: usize,
}

impl NewBucket {
    #[inline(always)]
    fn of(cpu: Cpu, slots: Slots, chosen: u8) -> Self {
        Self { slots: cpu.select(slots, chosen, EMPTY), len: chosen.count_ones() as usize }
    }

    fn word(&self, number: usize) -> u64 {
        u64::from(self.slots[2 * number % SLOTS])
            | u64::from(self.slots[2 * number % SLOTS + 1]) << 32
    }
}

impl Draft {
    /// Seals the clusters that start in `part`, and splits each bucket's own names between two.
    #[inline(always)]
    fn split(&mut self, cpu: Cpu, old: &Generation, part: usize) {
        let buckets = old.shape.buckets();
        let (mut number, end) = (part * PART, buckets.min((part + 1) * PART));
        while number < end && seal(cpu, old.buckets.at(number.wrapping_sub(1))).1 == SLOTS {
            number += 1;
        }
        self.first = number;
        self.pairs.clear();
        self.pairs.reserve_exact(PART + PART / 4);
        self.displaced.clear();
        // The tag's lowest bit chooses the half, and its place goes to the displaced mark.
        let (mark, half_bit) = (old.shape.displaced_bit(), old.shape.displaced_bit() << 1);
        let mut in_cluster = false;
        while number < end || in_cluster {
            let (slots, len) = seal(cpu, old.buckets.at(number));
            let names = !(u16::MAX << len) as u8;
            let (strays, upper) = (names & cpu.having(slots, mark), cpu.having(slots, half_bit));
            // A cluster that runs off the end goes on in the other half.
            let upper = if number < buckets { upper } else { !upper };
            let moved = slots.map(|word| word & !(u64::from(mark | half_bit) * (1 << 32 | 1)));
            let at_home = names & !strays;
            self.pairs.push([
                NewBucket::of(cpu, moved, at_home & !upper),
                NewBucket::of(cpu, moved, at_home & upper),
            ]);
            let kept = self.displaced.len();
            self.displaced.extend_from_slice(&cpu.select(moved, strays, EMPTY));
            self.displaced.truncate(kept + strays.count_ones() as usize);
            in_cluster = len == SLOTS;
            number += 1;
        }
    }

    /// Finds the displaced names' homes, which their slots do not tell, and adds them.
    fn place_displaced<K: KeyPolicy, O: Observer>(&mut self, new: Shape, context: &Context<K, O>) {
        let symbols =
            || self.displaced.iter().filter_map(|slot| Symbol::from_bits(slot & new.symbol_mask));
        symbols().for_each(|symbol| prefetch(context.store.get_indexed(symbol).as_ptr()));
        let half_table = new.buckets() / 2;
        for symbol in symbols() {
            let (home, tag) = new.split(context.rehash(symbol));
            let distance = home.wrapping_sub(self.first);
            let (pair, half) =
                (distance & (half_table - 1), usize::from(distance & half_table != 0));
            let onward = self.pairs.iter_mut().skip(pair).map(|pair| &mut pair[half]);
            let (steps, bucket) = onward
                .enumerate()
                .find(|(_, bucket)| bucket.len < SLOTS)
                .expect("the key policy gave one name two hashes");
            let mark = if steps == 0 { 0 } else { new.displaced_bit() };
            bucket.slots[bucket.len] = tag | mark | symbol.bits();
            bucket.len += 1;
        }
    }

    /// Writes the draft's names, and leaves alone the empty slots, which may be in use by now.
    /// A branch could not foretell a bucket's length, so there is none on it.
    fn write(&mut self, new: &Generation) {
        let nowhere = AtomicU64::new(0);
        let mut count = 0;
        self.half_full.resize(self.half_full.len().max(2 * self.pairs.len()), (0, 0, 0));
        for (offset, pair) in self.pairs.iter().enumerate() {
            for (half, bucket) in pair.iter().enumerate() {
                let number = self.first + offset + half * new.shape.buckets() / 2;
                let full_words = bucket.len / 2;
                for (word, cell) in new.buckets.at(number).iter().enumerate() {
                    select_unpredictable(word < full_words, cell, &nowhere)
                        .store(bucket.word(word), Release);
                }
                self.half_full[count] = (number as u32, full_words as u32, bucket.word(full_words));
                count += bucket.len % 2;
            }
        }
        // An empty slot is all ones, so this keeps whatever the other half of the word holds.
        for &(number, word, value) in &self.half_full[..count] {
            new.buckets.at(number as usize)[word as usize].fetch_and(value, Release);
        }
    }
}
