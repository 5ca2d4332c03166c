//! internity: text end to end in one buffer, found through a table of 4-byte symbols.

use std::hash::BuildHasher;

use internity::{LocalLexicon, Reader, Sym, ThreadedLexicon, ThreadedReader};
use rustc_hash::FxBuildHasher;

use super::{Exclusive, ExclusiveTable, FastHasher};
use crate::{Abilities, InternError, Interner, Resolve};

/// internity's `ThreadedLexicon`: locked shards, which give their text up only when frozen.
///
/// Once frozen it can only resolve and count; interning or finding then panics.
pub struct Internity<S = FastHasher> {
    lexicon: Option<ThreadedLexicon<S>>,
    reader: Option<ThreadedReader>,
}

/// [`Internity`] with the crate's default hasher, Fx.
pub type InternityAsShipped = Internity<FxBuildHasher>;

/// internity's single-threaded `LocalLexicon`.
pub type InternityLocal<S = FastHasher> = Exclusive<LocalLexicon<S>>;

/// [`InternityLocal`] with the crate's default hasher, Fx.
pub type InternityLocalAsShipped = InternityLocal<FxBuildHasher>;

impl<S> Internity<S> {
    #[inline(always)]
    fn lexicon(&self) -> &ThreadedLexicon<S> {
        self.lexicon.as_ref().expect("a frozen internity table only resolves")
    }
}

impl<S: BuildHasher + Default> Default for Internity<S> {
    fn default() -> Self {
        Self { lexicon: Some(ThreadedLexicon::with_hasher(S::default())), reader: None }
    }
}

impl<S: BuildHasher> Interner for Internity<S> {
    type Symbol = Sym;

    const ABILITIES: Abilities = Abilities { resolve: Resolve::WhenFrozen, ..Abilities::ORDINARY };

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<Sym, InternError> {
        Ok(self.lexicon().intern(name))
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<Sym> {
        self.lexicon().get(name)
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &Sym, read: impl FnOnce(&str) -> R) -> R {
        read(self.reader.as_ref().expect("internity resolves only once frozen").resolve(*symbol))
    }

    fn len(&self) -> usize {
        self.reader.as_ref().map_or_else(|| self.lexicon().len(), Reader::len)
    }

    fn freeze(&mut self) {
        if let Some(lexicon) = self.lexicon.take() {
            self.reader = Some(lexicon.freeze());
        }
    }
}

impl<S: BuildHasher + Default> ExclusiveTable for LocalLexicon<S> {
    type Symbol = Sym;

    fn empty() -> Self {
        Self::with_hasher(S::default())
    }

    #[inline(always)]
    fn add(&mut self, name: &str) -> Result<Sym, InternError> {
        Ok(self.intern(name))
    }

    #[inline(always)]
    fn search(&self, name: &str) -> Option<Sym> {
        self.get(name)
    }

    #[inline(always)]
    fn text(&self, symbol: &Sym) -> &str {
        self.resolve(*symbol)
    }

    fn count(&self) -> usize {
        self.len()
    }
}
