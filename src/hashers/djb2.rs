//! Bernstein's hash, as Godot uses it.

use internlab_strategies::{KeyPolicy, godot};

use super::{Hasher, chain_blocks};

/// djb2 over code points. The 32-bit result fills both halves of the hash, so that a table which
/// takes high bits gets djb2's own, and not zeros.
#[derive(Clone, Copy, Debug, Default)]
pub struct Djb2;

impl KeyPolicy for Djb2 {
    #[inline]
    fn hash(&self, name: &str) -> u64 {
        let hash = u64::from(godot::djb2(name));
        hash << 32 | hash
    }
}

impl Hasher for Djb2 {
    const NAME: &'static str = "djb2";
    const DESCRIPTION: &'static str =
        "multiplies by 33 and adds each character, in 32 bits; used by Godot";
    const BITS: u32 = 32;

    /// One more in the first character is worth 33 less in the second.
    fn collisions(count: usize) -> Option<Vec<String>> {
        Some(chain_blocks(["Ez", "FY"], count))
    }
}
