//! How long a hash takes, with independent calls overlapping as they do in the `loop` pattern.

use rand::SeedableRng;
use rand::distr::{Alphanumeric, SampleString};

use super::HASH_NS;
use crate::contestants::HasherEntry;
use crate::measure::{Reading, nanoseconds_each};
use crate::workload::synthetic::Random;

/// Small enough to stay in the cache, so that this times the hash and not the memory.
const TEXT_BYTES: usize = 16 << 10;
/// About how many bytes are hashed for each length, counting 16 for a call's own cost.
const WORK_BYTES: usize = 1 << 20;

pub(super) fn by_length(hasher: &HasherEntry, lengths: &[usize], seed: u64) -> Vec<Reading> {
    let text = Alphanumeric.sample_string(&mut Random::seed_from_u64(seed), TEXT_BYTES);
    let time = |&length: &usize| {
        let once = (0..TEXT_BYTES / length).map(|number| &text[number * length..][..length]);
        let names: Vec<_> = once.cycle().take(WORK_BYTES / (length + 16)).collect();
        on_names(hasher, &names).at(length as f64)
    };
    lengths.iter().map(time).collect()
}

pub(super) fn on_names(hasher: &HasherEntry, names: &[&str]) -> Reading {
    let warm_up = &names[..names.len() / 16];
    (hasher.time)(warm_up);
    Reading::new(HASH_NS, nanoseconds_each((hasher.time)(names), names.len()))
}
