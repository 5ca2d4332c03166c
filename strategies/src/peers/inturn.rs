//! inturn: a sharded map that keeps each hash, per-thread arenas, and a lock-free list to resolve.

use std::hash::{BuildHasher, RandomState};

use inturn::Symbol;

use super::FastHasher;
use crate::{Abilities, InternError, Interner};

/// inturn's concurrent `Interner`. In a release build it resolves without a bounds check.
pub struct Inturn<S = FastHasher>(inturn::sync::Interner<Symbol, S>);

/// [`Inturn`] with the crate's default hasher, SipHash.
pub type InturnAsShipped = Inturn<RandomState>;

impl<S: BuildHasher + Default> Default for Inturn<S> {
    fn default() -> Self {
        Self(inturn::sync::Interner::with_hasher(S::default()))
    }
}

impl<S: BuildHasher> Interner for Inturn<S> {
    type Symbol = Symbol;

    const ABILITIES: Abilities = Abilities { find: false, ..Abilities::ORDINARY };

    #[inline]
    fn try_intern(&self, name: &str) -> Result<Symbol, InternError> {
        Ok(self.0.intern(name))
    }

    fn find(&self, _: &str) -> Option<Symbol> {
        None
    }

    #[inline]
    fn with_text<R>(&self, symbol: &Symbol, read: impl FnOnce(&str) -> R) -> R {
        read(self.0.resolve(*symbol))
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}
