//! The handle that our own tables give out.

use std::num::NonZeroU32;

/// A name's number in one table. `Symbol` and `Option<Symbol>` are both 4 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub(crate) NonZeroU32);

impl Symbol {
    /// A small number, fit to index a side table.
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}
