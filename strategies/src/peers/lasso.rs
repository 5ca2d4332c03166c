//! lasso: an arena, with one map from text to key and one back.

use std::hash::{BuildHasher, RandomState};

use lasso::{LassoError, Rodeo, Spur, ThreadedRodeo};

use super::{Exclusive, ExclusiveTable, FastHasher};
use crate::{InternError, Interner};

/// lasso's `ThreadedRodeo`: two sharded maps behind reader-writer locks.
pub struct Lasso<S = FastHasher>(ThreadedRodeo<Spur, S>);

/// [`Lasso`] with the crate's default hasher, SipHash.
pub type LassoAsShipped = Lasso<RandomState>;

/// lasso's single-threaded `Rodeo`.
pub type LassoLocal<S = FastHasher> = Exclusive<Rodeo<Spur, S>>;

/// [`LassoLocal`] with the crate's default hasher, SipHash.
pub type LassoLocalAsShipped = LassoLocal<RandomState>;

#[cold]
fn limit(error: LassoError) -> InternError {
    if error.kind().is_keyspace_exhaustion() {
        InternError::OutOfSymbols
    } else {
        InternError::OutOfBytes
    }
}

impl<S: BuildHasher + Clone + Default> Default for Lasso<S> {
    fn default() -> Self {
        Self(ThreadedRodeo::with_hasher(S::default()))
    }
}

impl<S: BuildHasher + Clone> Interner for Lasso<S> {
    type Symbol = Spur;

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<Spur, InternError> {
        self.0.try_get_or_intern(name).map_err(limit)
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<Spur> {
        self.0.get(name)
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &Spur, read: impl FnOnce(&str) -> R) -> R {
        read(self.0.resolve(symbol))
    }

    fn len(&self) -> usize {
        self.0.len()
    }
}

impl<S: BuildHasher + Default> ExclusiveTable for Rodeo<Spur, S> {
    type Symbol = Spur;

    fn empty() -> Self {
        Self::with_hasher(S::default())
    }

    #[inline(always)]
    fn add(&mut self, name: &str) -> Result<Spur, InternError> {
        self.try_get_or_intern(name).map_err(limit)
    }

    #[inline(always)]
    fn search(&self, name: &str) -> Option<Spur> {
        self.get(name)
    }

    #[inline(always)]
    fn text(&self, symbol: &Spur) -> &str {
        self.resolve(symbol)
    }

    fn count(&self) -> usize {
        self.len()
    }
}
