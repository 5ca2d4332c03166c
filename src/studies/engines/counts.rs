//! The steps that look-ups take, which are the same on every machine.

use internlab_strategies::godot::NameTable;
use internlab_strategies::unreal::{ALLOCATOR_LOCK, PoolOptions};
use internlab_strategies::{Counting, Event, EventCounts, Interner, Observer};

use super::design::{HashBits, counting_pool, sharded};
use super::*;
use crate::measure::Reading;

pub(super) const CHAIN_COUNTS: &[&Metric] =
    &[FILLED_BUCKETS_COUNT, RANDOM_BUCKETS_COUNT, LONGEST_CHAIN_COUNT, HIT_ENTRY_READS_PER_OP];

const LOOK_UP_METRICS: &[&Metric] = &[
    HIT_ENTRY_READS_PER_OP,
    HIT_TEXT_COMPARISONS_PER_OP,
    MISS_ENTRY_READS_PER_OP,
    MISS_TEXT_COMPARISONS_PER_OP,
];

fn readings(metrics: &[&Metric], values: [f64; 4]) -> Vec<Reading> {
    metrics.iter().zip(values).map(|(metric, value)| Reading::new(metric, value)).collect()
}

/// The chains that `names` make in a Godot table.
pub(super) fn chains(buckets: usize, names: &[&str]) -> Vec<Reading> {
    let table = NameTable::with_buckets(buckets);
    // Dropping a name would take it out of its chain.
    names.iter().for_each(|name| std::mem::forget(table.intern(name)));
    let (lengths, entries) = (table.chain_lengths(), table.len() as f64);
    let filled = lengths.iter().filter(|&&length| length > 0).count();
    let random = buckets as f64 * (1.0 - (1.0 - 1.0 / buckets as f64).powf(entries));
    let longest = lengths.iter().copied().max().unwrap_or(0);
    // Finding the nth entry of a chain reads n entries.
    let reads: usize = lengths.iter().map(|length| length * (length + 1) / 2).sum();
    let values = [filled as f64, random, longest as f64, reads as f64 / entries.max(1.0)];
    readings(CHAIN_COUNTS, values)
}

/// Hits and misses in one Unreal shard of `slots`, at each of the rising `loads`. `names` are
/// distinct, and twice as many as the slots.
pub(super) fn look_ups(
    bits: HashBits,
    slots: usize,
    loads: &[f64],
    names: &[&str],
) -> Vec<Reading> {
    let pool = counting_pool::<Counting>(PoolOptions {
        shards: Some(1),
        initial_slots: slots,
        slot_hash_bits: bits.slot,
        header_hash_bits: bits.header,
        ..PoolOptions::default()
    });
    let (stored, absent) = names.split_at(slots);
    let hard_coded = pool.len();
    let steps_each = |names: &[&str], are_present: bool| {
        let counts = || pool.events().expect("the pool counts");
        let before = counts();
        assert!(names.iter().all(|name| pool.find(name).is_some() == are_present));
        let added = |event| (counts().get(event) - before.get(event)) as f64;
        [Event::EntryRead, Event::TextComparison].map(|event| added(event) / names.len() as f64)
    };
    let at_load = |&load: &f64| {
        let present = &stored[..(load * slots as f64) as usize - hard_coded];
        pool.intern_batch(&present[pool.len() - hard_coded..], &mut Vec::new());
        let (hit, miss) = (steps_each(present, true), steps_each(absent, false));
        readings(LOOK_UP_METRICS, [hit[0], hit[1], miss[0], miss[1]])
            .into_iter()
            .map(move |reading| reading.at(load))
    };
    loads.iter().flat_map(at_load).collect()
}

/// Counts the shards' locks, and not the entry allocator's, which every insert takes.
#[derive(Default)]
struct ShardLocks(Counting);

impl Observer for ShardLocks {
    fn record(&self, _: Event, _: usize) {}

    fn record_lock(&self, lock: usize, waited: bool) {
        if lock != ALLOCATOR_LOCK {
            self.0.record_lock(lock, waited);
        }
    }

    fn counts(&self) -> Option<EventCounts> {
        self.0.counts()
    }
}

/// The share of the calls on `names` that go to the busiest of Unreal's `shards`.
pub(super) fn hottest_shard(shards: usize, names: &[&str]) -> Reading {
    let pool = counting_pool::<ShardLocks>(sharded(shards));
    pool.intern_batch(names, &mut Vec::new());
    let share = pool.events().and_then(|counts| counts.hottest_lock_share());
    Reading::new(HOTTEST_SHARD_SHARE, share.expect("each call locks a shard")).at(shards as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workload::Workload;
    use crate::workload::synthetic::{AllNew, Synthetic};

    fn values(readings: Vec<Reading>) -> Vec<f64> {
        readings.into_iter().map(|reading| reading.value.unwrap()).collect()
    }

    #[test]
    fn numbered_names_fill_fewer_buckets_than_a_random_function() {
        let names = Workload::from_names("", (0..100_000).map(|n| format!("Node{n}"))).unwrap();
        let found = values(chains(1 << 16, &Vec::from_iter(names.names())));
        assert_eq!((found[0], (found[1] / 100.0).round()), (40_717.0, 513.0));
    }

    #[test]
    fn shards_share_the_same_slots_and_the_calls_but_not_the_allocator() {
        let names = AllNew { names: 10_000, ..AllNew::default() }.generate(1).unwrap();
        let names = Vec::from_iter(names.names());
        let slot_bytes = [1, 16, 1024].map(|shards| {
            let pool = counting_pool::<ShardLocks>(sharded(shards));
            pool.intern_batch(&names, &mut Vec::new());
            pool.stats().slot_bytes
        });
        assert_eq!(slot_bytes, [4 << 15; 3]);
        // The allocator's lock would have half of all acquisitions here.
        let shares = values(vec![hottest_shard(1, &names), hottest_shard(16, &names)]);
        assert!(shares[0] == 1.0 && (0.0625..0.075).contains(&shares[1]), "{shares:?}");
    }

    #[test]
    fn a_miss_without_hash_bits_reads_what_linear_probing_predicts() {
        let names = AllNew { names: 8192, ..AllNew::default() }.generate(1).unwrap();
        let bits = HashBits { slot: false, header: false };
        let found = values(look_ups(bits, 4096, &[0.5], &Vec::from_iter(names.names())));
        // At half load a hit passes 1.5 used slots, and so does a miss.
        assert!((found[0] - 1.5).abs() < 0.15 && (found[2] - 1.5).abs() < 0.15, "{found:?}");
    }
}
