//! How a table hashes and compares names.

use std::hash::{BuildHasher, Hasher};

/// How a table hashes and compares names. Every [`BuildHasher`] is one.
pub trait KeyPolicy {
    /// The hash of `name`.
    fn hash(&self, name: &str) -> u64;
}

impl<S: BuildHasher> KeyPolicy for S {
    #[inline]
    fn hash(&self, name: &str) -> u64 {
        let mut hasher = self.build_hasher();
        hasher.write(name.as_bytes());
        hasher.finish()
    }
}

/// Our own seeded hash, on the fastest path that this CPU has.
#[derive(Clone, Debug, Default)]
pub struct Exact(foldhash::fast::RandomState);

impl KeyPolicy for Exact {
    fn hash(&self, name: &str) -> u64 {
        self.0.hash(name)
    }
}

/// [`Exact`], held to the path that every CPU has.
pub type Portable = foldhash::fast::RandomState;
