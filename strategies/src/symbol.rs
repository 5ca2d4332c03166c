//! What this crate's tables give out for a name.

use std::fmt;
use std::num::NonZeroU32;

/// A name's number in one table. `Symbol` and `Option<Symbol>` are both 4 bytes.
///
/// Symbols are ordered by number, not by text. A symbol means nothing to another table, which
/// answers it with `None`, a panic or one of its own names.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(NonZeroU32);

impl Symbol {
    pub(crate) const FIRST: Self = Self(NonZeroU32::MIN);

    /// A small number, fit to index a side table.
    ///
    /// Every index is below the table's [`index_bound`](crate::Table::index_bound). One writer
    /// numbers its names 0, 1, 2 and so on. Writers take indexes 64 at a time, so the bound is at
    /// most `len() + 64 * w`, where `w` is the peak number of concurrent writers. A writer is a
    /// live handle that has added a name, or a call to `intern` that is adding one.
    ///
    /// Removed names leave gaps too, as do those that a table was saved with. New names fill
    /// them, lowest first. `par_intern` leaves one for each name that another thread adds first.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// The symbol with this [`index`](Self::index), if it fits in 4 bytes.
    #[inline]
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < u32::MAX as usize { Self::from_bits(index as u32 + 1) } else { None }
    }

    /// The form that slots and cache lines hold, in which 0 is no symbol.
    #[inline(always)]
    pub(crate) const fn bits(self) -> u32 {
        self.0.get()
    }

    #[inline(always)]
    pub(crate) const fn from_bits(bits: u32) -> Option<Self> {
        match NonZeroU32::new(bits) {
            Some(bits) => Some(Self(bits)),
            None => None,
        }
    }
}

/// The index plus one, for a program whose own symbol type wraps a `NonZeroU32`.
impl From<Symbol> for NonZeroU32 {
    #[inline]
    fn from(symbol: Symbol) -> Self {
        symbol.0
    }
}

/// The symbol whose index is one less.
impl From<NonZeroU32> for Symbol {
    #[inline]
    fn from(bits: NonZeroU32) -> Self {
        Self(bits)
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Symbol({})", self.index())
    }
}

/// A candidate symbol, not yet verified. Nothing need test for [`NONE`](Self::NONE) on the way to
/// the store, because its index is past the end of any.
#[derive(Clone, Copy)]
pub struct Candidate(pub(crate) u32);

impl Candidate {
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.wrapping_sub(1) as usize
    }
}
