//! De Carli's rapidhash, the successor of wyhash.

use super::Hasher;

/// rapidhash in its fast form, which is the one meant for tables.
///
/// It adds a name's length to its seed and XORs the sum with the text, so a difference in length can
/// cancel one in the text. Some short names therefore share a whole hash, under nearly every seed.
pub type Rapidhash = rapidhash::fast::RandomState;

impl Hasher for Rapidhash {
    const NAME: &'static str = "rapidhash";
    const DESCRIPTION: &'static str =
        "the successor of wyhash, in the fast variant that is meant for hash tables";
    const CRATE: Option<&'static str> = Some("rapidhash");
    const SEEDED: bool = true;
}

#[cfg(test)]
mod tests {
    use std::hash::BuildHasher;

    use rapidhash::fast::SeedableState;

    /// The collisions that the study finds are not due to our way of calling: a map has them too.
    #[test]
    fn names_of_two_and_three_bytes_collide_through_the_standard_trait() {
        let hasher = SeedableState::fixed();
        let collides =
            |middle: char| hasher.hash_one(format!("a{middle}c")) == hasher.hash_one("ac");
        assert!(('\0'..='\x7f').any(collides));
    }
}
