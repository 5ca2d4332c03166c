//! The symbol that a pool gives out, and the number that it splits off a name.
//!
//! ```text
//! │ comparison id: 32 │ number + 1, or 0: 32 │ display id: 32, if case is preserved │
//! ```
//!
//! Invariant: a number is split off only if printing it gives the same digits back, so different
//! texts never merge. Origin: Unreal's `FName`. The rules that prevent a split are unconfirmed.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::{CaseMode, EntryId, FirstSpelling, Preserving};

/// The greatest number that is split off a name. Unconfirmed.
pub const MAX_NUMBER: u32 = i32::MAX as u32 - 1;

const MAX_DIGITS: usize = 10;

/// A name's number as it is stored: one more than is written, or zero for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Number(u32);

impl Number {
    pub(super) const NONE: Self = Self(0);

    fn new(number: u32) -> Option<Self> {
        (number <= MAX_NUMBER).then(|| Self(number + 1))
    }

    /// Splits `Actor_12` into `Actor` and 12. What is left is never empty.
    #[inline]
    pub(super) fn split(text: &str) -> (&str, Self) {
        let last_digits = text.bytes().rev().take(MAX_DIGITS).take_while(u8::is_ascii_digit);
        let (front, digits) = text.as_bytes().split_at(text.len() - last_digits.count());
        if let ([_, .., b'_'], [_] | [b'1'..=b'9', ..]) = (front, digits) {
            let value = digits.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
            if let Some(number) = u32::try_from(value).ok().and_then(Self::new) {
                return (&text[..front.len() - 1], number);
            }
        }
        (text, Self::NONE)
    }

    /// Writes `_12`, or nothing, at the end of `buffer`.
    #[inline]
    pub(super) fn suffix(self, buffer: &mut [u8; MAX_DIGITS + 1]) -> &[u8] {
        let Some(mut rest) = self.0.checked_sub(1) else { return &[] };
        let mut start = MAX_DIGITS;
        loop {
            buffer[start] = b'0' + (rest % 10) as u8;
            (start, rest) = (start - 1, rest / 10);
            if rest == 0 {
                buffer[start] = b'_';
                return &buffer[start..];
            }
        }
    }
}

/// A name in one [`Pool`](super::Pool), which alone can print it. [`Name`](super::Name) is this
/// type for the process-wide pool.
///
/// Equality, order and hash use the comparison id and the number. That order is quick but is not
/// alphabetical: for that, see [`Pool::lexical_cmp`](super::Pool::lexical_cmp).
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PoolName<C: CaseMode = FirstSpelling> {
    comparison: EntryId,
    pub(super) number: Number,
    display: C::Display,
}

const _: () = assert!(size_of::<PoolName>() == 8 && size_of::<PoolName<Preserving>>() == 12);

impl<C: CaseMode> PoolName<C> {
    /// `None`, the default, which is the same in every pool.
    pub const NONE: Self =
        Self { comparison: EntryId::NONE, number: Number::NONE, display: C::NONE };

    #[inline]
    pub(super) fn new(comparison: EntryId, display: EntryId, number: Number) -> Self {
        Self { comparison, number, display: C::keep(display) }
    }

    /// Whether this is `None`, in any case and with no number.
    #[inline]
    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    /// The 12 of `Actor_12`.
    #[inline]
    pub fn number(self) -> Option<u32> {
        self.number.0.checked_sub(1)
    }

    /// The same entry with another number, made without touching the pool. `None` above
    /// [`MAX_NUMBER`].
    #[inline]
    pub fn with_number(self, number: u32) -> Option<Self> {
        Some(Self { number: Number::new(number)?, ..self })
    }

    /// The entry that all spellings and numbers of this name share.
    #[inline]
    pub fn comparison_id(self) -> EntryId {
        self.comparison
    }

    /// The entry that this name prints from.
    #[inline]
    pub fn display_id(self) -> EntryId {
        C::display_id(self.display, self.comparison)
    }

    #[inline]
    fn identity(self) -> u64 {
        u64::from(self.number.0) << 32 | u64::from(self.comparison.0)
    }
}

impl<C: CaseMode> Default for PoolName<C> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<C: CaseMode> PartialEq for PoolName<C> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl<C: CaseMode> Eq for PoolName<C> {}

impl<C: CaseMode> Ord for PoolName<C> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().rotate_left(32).cmp(&other.identity().rotate_left(32))
    }
}

impl<C: CaseMode> PartialOrd for PoolName<C> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<C: CaseMode> Hash for PoolName<C> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.identity());
    }
}
