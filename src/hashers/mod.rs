//! The hash functions that the hashing study compares, each as a [`KeyPolicy`].
//!
//! A new one is a module that implements [`Hasher`], and a line in `hashers!` below.

use internlab_strategies::KeyPolicy;

macro_rules! hashers {
    ($($module:ident::$hasher:ident,)*) => {
        $(mod $module; pub use self::$module::$hasher;)*

        /// Shows `visitor` every built-in hasher.
        pub fn register(visitor: &mut impl Visitor) {
            $(visitor.hasher::<$hasher>();)*
        }
    };
}

hashers! {
    djb2::Djb2,
    fnv::Fnv1a,
    city::CityHash64,
    fx::Fx,
    ahash::AHash,
    foldhash::Foldhash,
    xxh3::Xxh3,
    rapidhash::Rapidhash,
    siphash::SipHash13,
    ours::Ours,
}

/// The most names that [`Hasher::collisions`] may be asked for.
pub const MAX_COLLISIONS: usize = 1 << 18;

/// A hash function, and what a report says about it.
pub trait Hasher: KeyPolicy + Default + Send + Sync + 'static {
    /// Its name in results and reports.
    const NAME: &'static str;
    /// One line for `internlab list`.
    const DESCRIPTION: &'static str;
    /// The crate that provides it, if any.
    const CRATE: Option<&'static str> = None;
    /// Whether `default` picks a random seed.
    const SEEDED: bool = false;
    /// How many low bits of its result carry the hash.
    const BITS: u32 = 64;

    /// `count` distinct names of one length and one hash, if such names are easy to make.
    /// `count` is at most [`MAX_COLLISIONS`].
    fn collisions(_count: usize) -> Option<Vec<String>> {
        None
    }
}

/// Does something for each type of hasher.
pub trait Visitor {
    /// Does it for `H`.
    fn hasher<H: Hasher>(&mut self);
}

/// `count` chains of two blocks that leave a hash in the same state, in every order.
fn chain_blocks(blocks: [&str; 2], count: usize) -> Vec<String> {
    let links = count.next_power_of_two().ilog2();
    (0..count).map(|index| (0..links).map(|link| blocks[index >> link & 1]).collect()).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// Checks each hasher, and collects the names of those that it could flood.
    struct Checker(Vec<&'static str>);

    impl Visitor for Checker {
        fn hasher<H: Hasher>(&mut self) {
            let hasher = H::default();
            let hashes = |names: &[String]| -> HashSet<u64> {
                names.iter().map(|name| hasher.hash(name)).collect()
            };
            let ordinary: Vec<_> = (0..100).map(|number| format!("name{number}")).collect();
            assert_eq!(hashes(&ordinary).len(), ordinary.len(), "{}", H::NAME);
            let (line, start) = ("let Player = 1;", 4);
            assert_eq!(hasher.hash(&line[start..start + 6]), hasher.hash("Player"), "{}", H::NAME);
            let seeded = hasher.hash("Player") != H::default().hash("Player");
            assert_eq!(seeded, H::SEEDED, "{}", H::NAME);

            for count in [1, 2, 5000] {
                let Some(names) = H::collisions(count) else { return };
                assert_eq!(names.iter().collect::<HashSet<_>>().len(), count, "{}", H::NAME);
                assert!(names.iter().all(|name| name.len() == names[0].len()), "{}", H::NAME);
                assert_eq!(hashes(&names).len(), 1, "{}", H::NAME);
            }
            self.0.push(H::NAME);
        }
    }

    #[test]
    fn hashers_are_as_they_declare_and_crafted_names_collide() {
        let mut flooded = Checker(Vec::new());
        register(&mut flooded);
        for name in [Djb2::NAME, Fnv1a::NAME, CityHash64::NAME, Fx::NAME, Xxh3::NAME] {
            assert!(flooded.0.contains(&name), "{name}");
        }
    }

    #[test]
    fn unseeded_hashers_give_their_published_values() {
        assert_eq!(Djb2.hash("") as u32, 5381);
        assert_eq!(Fnv1a::default().hash("a"), 0xaf63_dc4c_8601_ec8c);
        assert_eq!(CityHash64.hash(""), 0x9ae1_6a3b_2f90_404f);
        assert_eq!(Xxh3.hash(""), 0x2d06_8005_38d3_94c2);
    }
}
