//! string_cache: names of up to 7 bytes live in the symbol; longer ones are reference-counted
//! entries in 4,096 locked chains that never grow.

use string_cache::DefaultAtom;

use crate::{Abilities, InternError, Interner};

/// string_cache's global table, with no static atoms. Its hasher, SipHash, is fixed.
#[derive(Clone, Copy, Debug, Default)]
pub struct StringCache;

impl Interner for StringCache {
    type Symbol = DefaultAtom;

    const ABILITIES: Abilities = Abilities {
        process_wide: true,
        frees_unused: true,
        find: false,
        len: false,
        ..Abilities::ORDINARY
    };

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<DefaultAtom, InternError> {
        Ok(DefaultAtom::from(name))
    }

    fn find(&self, _: &str) -> Option<DefaultAtom> {
        None
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &DefaultAtom, read: impl FnOnce(&str) -> R) -> R {
        read(symbol)
    }

    fn len(&self) -> usize {
        0
    }
}
