//! One hash function, with its type erased.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::hashers::Hasher;
use crate::measure::Factory;
use crate::process::host;
use crate::results::HasherInfo;

/// Hashes with one seed, on any thread.
pub(crate) type HashFunction = Box<dyn Fn(&str) -> u64 + Sync>;

/// A registered hash function.
#[derive(Clone)]
pub(crate) struct HasherEntry {
    pub info: HasherInfo,
    pub description: &'static str,
    /// Strategies with this hash in place of their own.
    pub tables: fn() -> Vec<(&'static str, Factory)>,
    /// How long it takes to hash all the names.
    pub time: fn(&[&str]) -> Duration,
    /// A new instance, for analysis and not for timing.
    pub instance: fn() -> HashFunction,
    pub collisions: fn(usize) -> Option<Vec<String>>,
}

impl HasherEntry {
    pub(super) fn new<H: Hasher>(tables: fn() -> Vec<(&'static str, Factory)>) -> Self {
        let info = HasherInfo {
            name: H::NAME.to_owned(),
            seeded: H::SEEDED,
            bits: H::BITS,
            crate_name: H::CRATE.map(str::to_owned),
            crate_version: H::CRATE.and_then(host::crate_version),
        };
        let instance = || -> HashFunction {
            let hasher = H::default();
            Box::new(move |name| hasher.hash(name))
        };
        let (description, collisions) = (H::DESCRIPTION, H::collisions);
        Self { info, description, tables, time: time::<H>, instance, collisions }
    }
}

#[inline(never)]
fn time<H: Hasher>(names: &[&str]) -> Duration {
    let hasher = black_box(H::default());
    let start = Instant::now();
    black_box(black_box(names).iter().fold(0, |sum, name| sum ^ hasher.hash(name)));
    start.elapsed()
}
