//! sinter: two copies of one process-wide table. Readers use one while a writer changes the other.

use sinter::IStr;

use crate::{Abilities, InternError, Interner};

/// sinter's global table. Its hasher, wyhash, is fixed.
///
/// Version 0.1.1 is unsound on several threads: a writer does not wait for the readers of the copy
/// that it changes. The conformance suite then sees a crash or wrong text, but not in every run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sinter;

impl Interner for Sinter {
    type Symbol = IStr;

    const ABILITIES: Abilities =
        Abilities { process_wide: true, len: false, ..Abilities::ORDINARY };

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<IStr, InternError> {
        Ok(sinter::intern(name))
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<IStr> {
        sinter::get_interned(name)
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &IStr, read: impl FnOnce(&str) -> R) -> R {
        read(symbol.as_str())
    }

    fn len(&self) -> usize {
        0
    }
}
