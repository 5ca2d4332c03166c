//! inturn: a sharded map that keeps each hash, per-thread arenas, and a lock-free list to resolve.

use std::hash::{BuildHasher, RandomState};

use inturn::Symbol;

use super::{Exclusive, ExclusiveTable, FastHasher};
use crate::{Abilities, InternError, Interner};

/// inturn's concurrent `Interner`. In a release build it resolves without a bounds check.
pub struct Inturn<S = FastHasher>(inturn::sync::Interner<Symbol, S>);

/// [`Inturn`] with the crate's default hasher, SipHash.
pub type InturnAsShipped = Inturn<RandomState>;

/// inturn's single-threaded `Interner`.
pub type InturnLocal<S = FastHasher> = Exclusive<inturn::unsync::Interner<Symbol, S>>;

impl<S: BuildHasher + Default> Default for Inturn<S> {
    fn default() -> Self {
        Self(inturn::sync::Interner::with_hasher(S::default()))
    }
}

impl<S: BuildHasher> Interner for Inturn<S> {
    type Symbol = Symbol;

    const ABILITIES: Abilities = Abilities { find: false, ..Abilities::ORDINARY };

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<Symbol, InternError> {
        Ok(self.0.intern(name))
    }

    fn find(&self, _: &str) -> Option<Symbol> {
        None
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &Symbol, read: impl FnOnce(&str) -> R) -> R {
        read(self.0.resolve(*symbol))
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}

impl<S: BuildHasher + Default> ExclusiveTable for inturn::unsync::Interner<Symbol, S> {
    type Symbol = Symbol;

    const ABILITIES: Abilities = Inturn::<S>::ABILITIES;

    fn empty() -> Self {
        Self::with_hasher(S::default())
    }

    #[inline(always)]
    fn add(&mut self, name: &str) -> Result<Symbol, InternError> {
        Ok(self.intern_mut(name))
    }

    fn search(&self, _: &str) -> Option<Symbol> {
        None
    }

    #[inline(always)]
    fn text(&self, symbol: &Symbol) -> &str {
        self.resolve(*symbol)
    }

    fn count(&self) -> usize {
        self.len()
    }
}
