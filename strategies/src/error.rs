//! Why a name was refused, or a table could not be made.

use crate::{Key, Symbol};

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

/// Why [`Options::build`](crate::Options::build) made no table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// Two of the initial names are the same name.
    #[error("the name {name} is listed twice, at index {first} and at index {second}")]
    Duplicate {
        /// The second of the two, as `Debug` prints it.
        name: String,
        /// The index of the first.
        first: usize,
        /// The index of the second.
        second: usize,
    },
    /// The initial names pass a limit.
    #[error(transparent)]
    Refused(#[from] InternError),
    /// An option is too small or too large.
    #[error("`{option}` must be from {least} to {most}, and is {value}")]
    OutOfRange {
        /// The option's name.
        option: &'static str,
        /// What it was set to.
        value: usize,
        /// The least value allowed.
        least: usize,
        /// The greatest value allowed.
        most: usize,
    },
}

impl BuildError {
    /// Checks that `name`, which was to have `index`, got it.
    pub(crate) fn check(
        name: &(impl Key + ?Sized),
        index: usize,
        symbol: Result<Symbol, Full>,
    ) -> Result<(), Self> {
        match symbol.map_err(InternError::from)?.index() {
            first if first == index => Ok(()),
            first => Err(Self::Duplicate { name: format!("{name:?}"), first, second: index }),
        }
    }
}

/// The limits that this crate's tables have, in a form small enough to be returned in a register.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub enum Full {
    Symbols,
    Bytes,
}

impl Full {
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(crate) fn panic(self) -> ! {
        InternError::from(self).panic()
    }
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
