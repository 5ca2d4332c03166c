//! How near a hash comes to a random function.

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::*;
use crate::contestants::HasherEntry;
use crate::measure::Reading;
use crate::workload::synthetic::Random;

/// Chi-squared is near enough to normal only with several names per bucket.
const MIN_NAMES_PER_BUCKET: usize = 4;
const AVALANCHE_BYTES: usize = 8;
const AVALANCHE_KEYS: usize = 1500;
/// The eighth bit cannot be flipped alone in UTF-8.
const ASCII_BITS: usize = 7;

/// The `collisions` and `spread` readings for `names`, which are distinct.
pub(super) fn on_names(hasher: &HasherEntry, names: &[&str]) -> Vec<Reading> {
    let hash = (hasher.instance)();
    let hashes: Vec<u64> = names.par_iter().map(|name| hash(name)).collect();
    let mut readings = vec![
        Reading::new(COLLISIONS_64_PAIRS, colliding_pairs(&hashes, u64::MAX)),
        Reading::new(COLLISIONS_32_PAIRS, colliding_pairs(&hashes, u32::MAX.into())),
    ];
    let is_filled = |bits: &u32| hashes.len() >> bits >= MIN_NAMES_PER_BUCKET;
    for bits in (4..=20).step_by(2).take_while(is_filled) {
        for (metric, shift) in [(LOW_BITS_Z, 0), (HIGH_BITS_Z, hasher.info.bits - bits)] {
            readings.push(Reading::new(metric, z_score(&hashes, shift, bits)).at(bits.into()));
        }
    }
    readings
}

/// The mean collisions of a random function on `names` names.
pub(super) fn ideal_collisions(names: usize) -> [(&'static Metric, f64); 2] {
    let pairs = names as f64 * (names as f64 - 1.0) / 2.0;
    [(COLLISIONS_64_PAIRS, 64), (COLLISIONS_32_PAIRS, 32)]
        .map(|(metric, bits)| (metric, pairs / 2_f64.powi(bits)))
}

fn colliding_pairs(hashes: &[u64], mask: u64) -> f64 {
    let mut masked: Vec<_> = hashes.iter().map(|hash| hash & mask).collect();
    masked.par_sort_unstable();
    masked.chunk_by(u64::eq).map(|same| same.len() * (same.len() - 1) / 2).sum::<usize>() as f64
}

/// How unevenly `bits` bits from `shift` up fill their buckets, in standard deviations from what a
/// random function gives.
fn z_score(hashes: &[u64], shift: u32, bits: u32) -> f64 {
    let mut buckets = vec![0_u32; 1 << bits];
    for hash in hashes {
        buckets[(hash >> shift) as usize & ((1 << bits) - 1)] += 1;
    }
    let expected = hashes.len() as f64 / buckets.len() as f64;
    let squares: f64 = buckets.iter().map(|&count| (f64::from(count) - expected).powi(2)).sum();
    let freedom = (buckets.len() - 1) as f64;
    (squares / expected - freedom) / (2.0 * freedom).sqrt()
}

/// For each input byte and output bit, the bias averaged over the byte's bits.
pub(super) fn avalanche(hasher: &HasherEntry, seed: u64) -> Vec<Reading> {
    let hash = (hasher.instance)();
    let hash = |key: &[u8; AVALANCHE_BYTES]| hash(str::from_utf8(key).expect("ASCII"));
    let mut random = Random::seed_from_u64(seed);
    let key = |_| random.random::<[u8; AVALANCHE_BYTES]>().map(|byte| byte & 0x7f);
    let keys: Vec<_> = (0..AVALANCHE_KEYS).map(key).map(|key| (key, hash(&key))).collect();

    let readings_of_byte = |byte: usize| {
        let mut biases = [0.0; 64];
        for input_bit in 0..ASCII_BITS {
            let mut flips = [0_u64; 64];
            for &(mut key, before) in &keys {
                key[byte] ^= 1 << input_bit;
                let changed = hash(&key) ^ before;
                (0..64).for_each(|bit| flips[bit] += changed >> bit & 1);
            }
            for (bias, flips) in biases.iter_mut().zip(flips) {
                *bias += (2.0 * flips as f64 / keys.len() as f64 - 1.0).abs() / ASCII_BITS as f64;
            }
        }
        // Sampling leaves no more than two decimals meaningful.
        let cell = move |(bit, bias): (usize, f64)| {
            Reading::new(BIAS_SHARE, (bias * 100.0).round() / 100.0).at((64 * byte + bit) as f64)
        };
        biases.into_iter().enumerate().map(cell)
    };
    (0..AVALANCHE_BYTES).into_par_iter().flat_map_iter(readings_of_byte).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_counted_under_the_mask() {
        let hashes = [1, 1 | 1 << 40, 1 | 1 << 41, 2, 2];
        assert_eq!(colliding_pairs(&hashes, u64::MAX), 1.0);
        assert_eq!(colliding_pairs(&hashes, u32::MAX.into()), 4.0);
    }

    #[test]
    fn random_bits_score_within_the_band_and_stuck_ones_far_outside() {
        let mut random = Random::seed_from_u64(1);
        let hashes: Vec<u64> = (0..20_000).map(|_| random.random::<u64>() >> 1).collect();
        assert!(z_score(&hashes, 0, 10).abs() < 3.0);
        assert!(z_score(&hashes, 54, 10) > 100.0);
    }
}
