//! The settings that property tests share.

use proptest::test_runner::{Config, RngSeed};

/// The same cases at every run, and few enough for the memory checker.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
