//! Fowler, Noll and Vo's hash.

use super::{Hasher, chain_blocks};

/// 64-bit FNV-1a.
pub type Fnv1a = fnv::FnvBuildHasher;

impl Hasher for Fnv1a {
    const NAME: &'static str = "fnv1a";
    const DESCRIPTION: &'static str = "FNV-1a: one XOR and one multiplication per byte";
    const CRATE: Option<&'static str> = Some("fnv");

    /// The exclusive or of an ASCII byte adds an amount that depends only on the state's low 7
    /// bits, so the hash is a polynomial in those amounts, and lattice reduction finds small
    /// differences that cancel. These two blocks have such differences and restore those 7 bits.
    fn collisions(count: usize) -> Option<Vec<String>> {
        Some(chain_blocks(["bdHRbapzpFs", "evC20czX7Mc"], count))
    }
}
