//! Why a name was refused.

/// A limit that a new name would pass. The table is unchanged, and its names still work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InternError {
    /// The name is longer than the strategy can store.
    #[error("a name of length {length} is over the limit of {limit}")]
    NameTooLong {
        /// The name's length, in the strategy's own unit.
        length: usize,
        /// The greatest length allowed, in the same unit.
        limit: usize,
    },
    /// Every symbol is in use.
    #[error("the interner has no symbol left for a new name")]
    OutOfSymbols,
    /// The room for text is used up.
    #[error("the interner has no room left for the text of a new name")]
    OutOfBytes,
}

impl InternError {
    /// The panic of `intern`, kept out of line so that callers' loops stay small.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(crate) fn panic(self) -> ! {
        panic!("{self}; `try_intern` returns this as an error")
    }
}

/// The limits that our own tables have, in a form small enough to be returned in a register.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub enum Full {
    Symbols,
    Bytes,
}

impl From<Full> for InternError {
    #[inline]
    fn from(full: Full) -> Self {
        match full {
            Full::Symbols => Self::OutOfSymbols,
            Full::Bytes => Self::OutOfBytes,
        }
    }
}
