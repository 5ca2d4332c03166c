//! The secret that keeps one table's collisions from being another's.

use std::array;
use std::hash::{BuildHasher, RandomState};

use super::{GOLDEN, fold_multiply};

/// Six keys, each as wide as a vector.
#[derive(Clone)]
#[repr(align(32))]
pub struct Seed(pub(super) [[u64; 4]; 6]);

impl Seed {
    pub(crate) fn random() -> Self {
        // The standard library's keys come from the operating system, and differ at each call.
        Self::expand(RandomState::new().hash_one(()))
    }

    pub(crate) fn expand(mut state: u64) -> Self {
        let mut next = |_| {
            state = state.wrapping_add(GOLDEN);
            fold_multiply(state, state.rotate_left(29) ^ GOLDEN)
        };
        Self(array::from_fn(|_| array::from_fn(&mut next)))
    }
}
