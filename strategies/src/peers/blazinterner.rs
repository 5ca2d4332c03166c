//! blazinterner: text end to end in an append-only buffer, found through locked shards of ids.

use std::hash::BuildHasher;

use blazinterner::{ArenaStr, DefaultBuildHasher, InternedStr};

use super::FastHasher;
use crate::{InternError, Interner};

/// blazinterner's `ArenaStr`.
pub struct Blazinterner<S = FastHasher>(ArenaStr<S>);

/// [`Blazinterner`] with the crate's default hasher, SipHash.
pub type BlazinternerAsShipped = Blazinterner<DefaultBuildHasher>;

impl<S: Default> Default for Blazinterner<S> {
    fn default() -> Self {
        Self(ArenaStr::default())
    }
}

impl<S: BuildHasher> Interner for Blazinterner<S> {
    type Symbol = InternedStr<S>;

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<InternedStr<S>, InternError> {
        // Offsets and ids are both 32 bits, so the offsets run out first.
        self.0.try_intern(name).ok_or(InternError::OutOfBytes)
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<InternedStr<S>> {
        self.0.find(name)
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &InternedStr<S>, read: impl FnOnce(&str) -> R) -> R {
        read(self.0.lookup(*symbol))
    }

    fn len(&self) -> usize {
        self.0.strings()
    }
}
