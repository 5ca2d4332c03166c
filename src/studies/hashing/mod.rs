//! The `hashing` study. A row's variant is its hasher.

mod figures;
mod jobs;
mod quality;
mod speed;

use super::{Study, Tasks};
use crate::results::judged::DISTINCT_NAMES;
use crate::results::metrics::*;
use crate::results::{Dimension, Experiment, Metric, Unit, Variant, Variants};

const NAME: &str = "hashing";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "the speed and quality of hash functions, alone, in tables and under attack",
    experiments: &[BY_LENGTH, ON_WORKLOAD, COLLISIONS, SPREAD, AVALANCHE, MATRIX, FLOODING],
    jobs: jobs::add_jobs,
    tasks: Tasks::of::<jobs::HashTask>(),
    figures: figures::SECTION,
};

/// Time to hash a name.
pub const HASH_NS: &Metric = &Metric::new("hash_ns", "hashing", Unit::NanosecondsPerOperation);
/// Pairs of names with the same whole hash.
pub const COLLISIONS_64_PAIRS: &Metric =
    &Metric::new("collisions_64_pairs", "pairs with the same hash", Unit::Count);
/// Pairs of names with the same low 32 bits.
pub const COLLISIONS_32_PAIRS: &Metric =
    &Metric::new("collisions_32_pairs", "pairs with the same low 32 bits", Unit::Count);
/// Chi-squared of the low bits as a z-score; a random function stays within ±3.
pub const LOW_BITS_Z: &Metric = &Metric::new("low_bits_z", "low bits", Unit::ZScore);
/// The same for the high bits.
pub const HIGH_BITS_Z: &Metric = &Metric::new("high_bits_z", "high bits", Unit::ZScore);
/// 0 where an output bit flips half the time, 1 where it always or never does.
pub const BIAS_SHARE: &Metric = &Metric::new("bias_share", "bias share", Unit::Share);
/// Time to intern a name crafted to collide.
pub const CRAFTED_NS: &Metric =
    &Metric::new("crafted_ns", "crafted names", Unit::NanosecondsPerOperation);
/// Time to intern an ordinary name of the same length.
pub const ORDINARY_NS: &Metric =
    &Metric::new("ordinary_ns", "ordinary names", Unit::NanosecondsPerOperation);

/// What a random function would give on average.
pub const IDEAL: &Variant = &Variant::new("ideal", "ideal");
const HASHERS: Variants = Variants::open("hash function", &[]);

pub const BY_LENGTH: &Experiment =
    &Experiment::new(NAME, "by-length", "Hashing speed on names of one length.")
        .x(Dimension::logarithmic("name length in bytes"))
        .variants(HASHERS)
        .metrics(&[HASH_NS]);

pub const ON_WORKLOAD: &Experiment =
    &Experiment::new(NAME, "on-workload", "Hashing speed on a workload's own mix of lengths.")
        .variants(HASHERS)
        .metrics(&[HASH_NS]);

pub const COLLISIONS: &Experiment =
    &Experiment::new(NAME, "collisions", "Colliding pairs among a workload's distinct names.")
        .x(DISTINCT_NAMES)
        .variants(Variants::open("hash function", &[IDEAL]))
        .metrics(&[COLLISIONS_64_PAIRS, COLLISIONS_32_PAIRS]);

pub const SPREAD: &Experiment = &Experiment::new(
    NAME,
    "spread",
    "How evenly some bits of the hash share out a workload's distinct names.",
)
.x(Dimension::linear("bits used"))
.variants(HASHERS)
.metrics(&[LOW_BITS_Z, HIGH_BITS_Z]);

pub const AVALANCHE: &Experiment =
    &Experiment::new(NAME, "avalanche", "How each input byte moves each output bit.")
        .x(Dimension::linear("64 × input byte + output bit"))
        .variants(HASHERS)
        .metrics(&[BIAS_SHARE]);

pub const MATRIX: &Experiment =
    &Experiment::new(NAME, "matrix", "The time of each of our tables with each hasher.")
        .variants(HASHERS)
        .metrics(PASS_METRICS);

pub const FLOODING: &Experiment = &Experiment::new(
    NAME,
    "flooding",
    "Names crafted to collide against ordinary ones, for the hashers that are easy to collide.",
)
.x(Dimension::logarithmic("names"))
.variants(HASHERS)
.metrics(&[CRAFTED_NS, ORDINARY_NS]);
