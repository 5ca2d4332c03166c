//! internment: one process-wide set of leaked boxes behind one lock.

use internment::Intern;

use crate::{Abilities, InternError, Interner};

/// internment's `Intern<str>`. Its hasher, foldhash, is fixed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Internment;

impl Interner for Internment {
    type Symbol = Intern<str>;

    const ABILITIES: Abilities = Abilities { process_wide: true, ..Abilities::ORDINARY };

    #[inline]
    fn try_intern(&self, name: &str) -> Result<Intern<str>, InternError> {
        Ok(Intern::from(name))
    }

    /// The crate only says whether a name is there, so a hit takes a second look-up.
    #[inline]
    fn find(&self, name: &str) -> Option<Intern<str>> {
        Intern::<str>::is_interned(name).then(|| Intern::from(name))
    }

    #[inline]
    fn with_text<R>(&self, symbol: &Intern<str>, read: impl FnOnce(&str) -> R) -> R {
        read(symbol)
    }

    fn len(&self) -> usize {
        Intern::<str>::num_objects_interned()
    }
}
