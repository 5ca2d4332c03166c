//! Hostile and unlucky names. Cost is counted in events, not timed.

use internlab_strategies::{
    Counting, Cpu, Event, Exact, Interner, KeyPolicy, LockFreeInterner, Options, Portable,
};

use super::numbered;
use crate::allocator::usage_of;

/// Probes and wrong candidates for each name, in interning `names` under `keys`.
fn cost<K: KeyPolicy>(keys: K, names: &[String]) -> f64 {
    let table = LockFreeInterner::<K, Counting>::from(Options::new().keys(keys));
    names.iter().for_each(|name| _ = table.intern(name));
    assert_eq!(table.len(), names.len());
    let events = table.events().unwrap();
    (events.get(Event::Probe) + events.get(Event::EntryRead)) as f64 / names.len() as f64
}

/// Random names cost about 1.2, and a few unlucky runs of full buckets add little to that.
const ORDINARY: f64 = 2.5;

/// A long name takes the full search, and most short ones a shorter path.
#[test]
fn a_new_name_costs_one_probe_whatever_its_length() {
    for width in [8, 100] {
        let names: Vec<_> = (0..500).map(|number| format!("{number:width$}")).collect();
        let costs = [cost(Exact::with_seed(1), &names), cost(Portable::with_seed(1), &names)];
        assert!(costs.iter().all(|cost| (1.0..1.05).contains(cost)), "{width}: {costs:?}");
    }
}

fn flooding_stays_with_one_seed<K: KeyPolicy>(with_seed: fn(u64) -> K) {
    let keys = with_seed(1);
    let names = (0..).map(|number| format!("n{number}"));
    // The bits that choose among a segment's 128 buckets.
    let colliding: Vec<_> = names.filter(|name| keys.hash(name) & 0x7F0 == 0).take(600).collect();
    assert!(cost(keys, &colliding) > 4.0 * ORDINARY);
    assert!(cost(with_seed(2), &colliding) < ORDINARY);
}

#[test]
fn names_that_collide_in_one_table_do_not_in_another() {
    flooding_stays_with_one_seed(Exact::with_seed);
    flooding_stays_with_one_seed(Portable::with_seed);
}

#[test]
fn no_byte_is_skipped_or_cancelled() {
    let pad = "p".repeat(150);
    let middles = (0..2000).map(|number| format!("{pad}{number:05}{pad}")).collect();
    let halves = |width: usize| {
        let pairs = (0..45).flat_map(|a| (0..45).map(move |b| (a, b)));
        pairs.map(|(a, b)| format!("{a:width$}{b:width$}")).collect()
    };
    let twins =
        |width: usize| (0..2000).map(|number| format!("{number:width$}").repeat(2)).collect();
    let families: [Vec<String>; 9] = [
        middles,
        halves(4),
        halves(8),
        halves(16),
        halves(32),
        halves(128),
        twins(8),
        twins(16),
        twins(64),
    ];
    for names in &families {
        assert!(cost(Exact::with_seed(1), names) < ORDINARY, "{}", names[1]);
        assert!(cost(Portable::with_seed(1), names) < ORDINARY, "{}", names[1]);
    }
}

/// Gives every name the hash `HASH`, unspread.
#[derive(Default)]
struct Constant<const HASH: u64>;

impl<const HASH: u64> KeyPolicy for Constant<HASH> {
    fn hash(&self, _: &str) -> u64 {
        HASH
    }

    fn table_hash(&self, _: Cpu, _: &str) -> u64 {
        HASH
    }
}

fn survives_collisions<I: Interner + Default>() {
    // The larger number is more than a segment has slots for.
    let (names, table) = (numbered(if cfg!(debug_assertions) { 450 } else { 2200 }), I::default());
    let usage = usage_of(|| names.iter().for_each(|name| _ = table.intern(name)));
    assert!(usage.kept_bytes < 250_000, "{usage:?}");
    assert_eq!(table.len(), names.len());
    for name in &names {
        table.with_text(&table.find(name).unwrap(), |text| assert_eq!(text, name));
    }
}

#[test]
fn a_constant_hash_gives_right_answers_in_bounded_memory() {
    // The second looks like an empty slot, and wraps round the end of the buckets.
    for_each_design!(Table<Constant<0>> => { survives_collisions::<Table>() });
    for_each_design!(Table<Constant<{ u64::MAX }>> => { survives_collisions::<Table>() });
}
