//! internment: process-wide sets of boxes, either leaked or reference-counted.

use internment::{ArcIntern, Intern};

use crate::{Abilities, InternError, Interner};

/// internment's `Intern<str>`: leaked boxes behind one lock. Its hasher, foldhash, is fixed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Internment;

impl Interner for Internment {
    type Symbol = Intern<str>;

    const ABILITIES: Abilities = Abilities { process_wide: true, ..Abilities::ORDINARY };

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<Intern<str>, InternError> {
        Ok(Intern::from(name))
    }

    /// The crate only says whether a name is there, so a hit takes a second look-up.
    #[inline(always)]
    fn find(&self, name: &str) -> Option<Intern<str>> {
        Intern::<str>::is_interned(name).then(|| Intern::from(name))
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &Intern<str>, read: impl FnOnce(&str) -> R) -> R {
        read(symbol)
    }

    fn len(&self) -> usize {
        Intern::<str>::num_objects_interned()
    }
}

/// internment's `ArcIntern<str>`: reference-counted boxes in a sharded map. Its hasher, aHash, is
/// fixed.
#[derive(Clone, Copy, Debug, Default)]
pub struct InternmentArc;

impl Interner for InternmentArc {
    type Symbol = ArcIntern<str>;

    const ABILITIES: Abilities =
        Abilities { process_wide: true, frees_unused: true, find: false, ..Abilities::ORDINARY };

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<ArcIntern<str>, InternError> {
        Ok(ArcIntern::from(name))
    }

    fn find(&self, _: &str) -> Option<ArcIntern<str>> {
        None
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &ArcIntern<str>, read: impl FnOnce(&str) -> R) -> R {
        read(symbol)
    }

    fn len(&self) -> usize {
        ArcIntern::<str>::num_objects_interned()
    }
}
