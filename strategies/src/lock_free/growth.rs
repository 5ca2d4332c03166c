//! Copying a generation into one twice its size, by any number of threads at once.
//!
//! A *cluster* is a run of full buckets and the unfilled one that ends it. No name is displaced
//! out of its cluster, and the names of old buckets `a..=b` all land in new buckets
//! `2a..=2b + 1`. Once a cluster is sealed, its new buckets are therefore a pure function of it.
//! Two threads that copy the same part write the same values to the same slots, so a thread that
//! wakes late does no harm.

use std::hint::select_unpredictable;
use std::time::Duration;

use super::generation::{Bucket, EMPTY, Generation, PART, SEALED, SLOTS, Shape, read, slot};
use crate::cpu::{Cpu, Slots, prefetch};
use crate::error::Full;
use crate::raw::{Chain, Link};
use crate::sync::atomic::AtomicU64;
use crate::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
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
        old.words.discard();
    }
    Ok(())
}

/// Stops anything more being added to `bucket`. Gives its slots, and how many are names.
#[inline(always)]
fn seal(cpu: Cpu, bucket: &Bucket) -> (Slots, usize) {
    loop {
        let slots = read(bucket);
        let end = (cpu.matches(slots, EMPTY, 0) | cpu.matches(slots, SEALED, 0)).trailing_zeros()
            as usize;
        if end == SLOTS || slot(&slots, end) == SEALED {
            return (slots, end);
        }
        // Inserts go to the first empty slot, so sealing that one is enough.
        let seen = slots[end / 2];
        let sealed = seen & !(u64::from(EMPTY) << (end % 2 * 32));
        if bucket[end / 2].compare_exchange(seen, sealed, AcqRel, Acquire).is_ok() {
            return (slots, end);
        }
    }
}

/// A private copy of the new buckets that one part becomes.
#[derive(Default)]
struct Draft {
    /// The number, in the new generation, of the first of `buckets`.
    first: usize,
    buckets: Vec<[u32; SLOTS]>,
    lens: Vec<usize>,
    displaced: Vec<u32>,
}

impl Draft {
    /// Seals the clusters that start in `part`, and splits each bucket's own names between two.
    #[inline(always)]
    fn split(&mut self, cpu: Cpu, old: &Generation, part: usize) {
        let end = old.shape.buckets().min((part + 1) * PART);
        let mut number = part * PART;
        while number < end && seal(cpu, old.bucket(number.wrapping_sub(1))).1 == SLOTS {
            number += 1;
        }
        self.first = 2 * number;
        self.buckets.clear();
        self.lens.clear();
        self.displaced.clear();
        let in_both_halves = |mask: u32| u64::from(mask) << 32 | u64::from(mask);
        let marks = in_both_halves(old.shape.displaced_bit());
        let symbols = in_both_halves(old.shape.symbol_mask);
        // The tag's top bit chooses between the two new buckets, and the rest move up.
        let kept_tags = in_both_halves(old.shape.tag_mask & u32::MAX >> 1);
        let mut in_cluster = false;
        while number < end || in_cluster {
            let (slots, len) = seal(cpu, old.bucket(number));
            let names = (u16::MAX << len ^ u16::MAX) as u8;
            let low = cpu.matches(slots, 0, u32::MAX >> 1);
            let at_home = cpu.matches(slots.map(|word| word & marks), 0, 0);
            let moved = slots.map(|word| (word & kept_tags) << 1 | word & symbols);
            for half in [low, !low] {
                let chosen = names & at_home & half;
                self.buckets.push(cpu.select(moved, chosen, EMPTY));
                self.lens.push(chosen.count_ones() as usize);
            }
            let (strays, kept) = (names & !at_home, self.displaced.len());
            self.displaced.extend(cpu.select(moved, strays, EMPTY));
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
        for symbol in symbols() {
            let (home, tag) = new.split(context.rehash(symbol));
            let home = home.wrapping_sub(self.first) & (new.buckets() - 1);
            let place = (home..self.lens.len()).find(|&place| self.lens[place] < SLOTS);
            let place = place.expect("the key policy gave one name two hashes");
            let mark = if place == home { 0 } else { new.displaced_bit() };
            self.buckets[place][self.lens[place]] = tag | mark | symbol.bits();
            self.lens[place] += 1;
        }
    }

    /// Writes the draft's names, and leaves alone the empty slots, which may be in use by now.
    fn write(&self, new: &Generation) {
        let nowhere = AtomicU64::new(0);
        let word = |slots: &[u32; SLOTS], pair: usize| {
            u64::from(slots[2 * pair]) | u64::from(slots[2 * pair + 1]) << 32
        };
        let mut odd = vec![0; self.lens.len() + 1];
        let mut odd_count = 0;
        for (place, (slots, &len)) in self.buckets.iter().zip(&self.lens).enumerate() {
            for (pair, cell) in new.bucket(self.first + place).iter().enumerate() {
                select_unpredictable(pair < len / 2, cell, &nowhere)
                    .store(word(slots, pair), Release);
            }
            odd[odd_count] = place;
            odd_count += len % 2;
        }
        // An empty slot is all ones, so this keeps whatever the other half of the word holds.
        for &place in &odd[..odd_count] {
            let pair = self.lens[place] / 2;
            new.bucket(self.first + place)[pair]
                .fetch_and(word(&self.buckets[place], pair), Release);
        }
    }
}
