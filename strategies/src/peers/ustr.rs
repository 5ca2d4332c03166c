//! ustr: one process-wide table of locked shards, with pointers for symbols.

use crate::{Abilities, InternError, Interner};

/// ustr's global table. Its hasher, aHash, is fixed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ustr;

impl Interner for Ustr {
    type Symbol = ustr::Ustr;

    const ABILITIES: Abilities = Abilities { process_wide: true, ..Abilities::ORDINARY };

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<ustr::Ustr, InternError> {
        Ok(ustr::Ustr::from(name))
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<ustr::Ustr> {
        ustr::Ustr::from_existing(name)
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &ustr::Ustr, read: impl FnOnce(&str) -> R) -> R {
        read(symbol.as_str())
    }

    fn len(&self) -> usize {
        ustr::num_entries()
    }
}
