//! Godot's hash, and the forms of text that a table can be searched with.
//!
//! Invariant: the same characters hash and compare alike as UTF-8 and as UTF-32, so that a hit
//! needs no conversion. Origin: Daniel Bernstein's djb2, which Godot applies to code points.

use super::CowString;
use crate::engine_text::chunks;

/// Godot's string hash: start at 5381, then h = 33h + c for each code point, wrapping at 32 bits.
///
/// It has no seed and is easy to collide. Unlike the engine's, it does not stop at a NUL.
///
/// ```
/// use internlab_strategies::godot::djb2;
///
/// assert_eq!(djb2("a"), 5381 * 33 + 97);
/// assert_eq!(djb2("Ez"), djb2("FY"));
/// ```
#[inline]
pub fn djb2(text: &str) -> u32 {
    djb2_of_chars(text.chars())
}

/// One step per character, as in the engine, which holds the table's lock for all of them.
#[inline]
fn djb2_of_chars(chars: impl Iterator<Item = char>) -> u32 {
    chars.fold(5381, |hash: u32, c| hash.wrapping_mul(33).wrapping_add(c.into()))
}

/// Text that a table can be searched with.
pub(super) trait Key {
    fn is_blank(&self) -> bool;
    fn djb2(&self) -> u32;
    fn equals_utf8(&self, literal: &str) -> bool;
    fn equals_utf32(&self, stored: &[char]) -> bool;
    /// The text for a new entry.
    fn to_stored(&self) -> CowString;
}

impl Key for str {
    #[inline]
    fn is_blank(&self) -> bool {
        self.is_empty()
    }

    #[inline]
    fn djb2(&self) -> u32 {
        djb2(self)
    }

    #[inline]
    fn equals_utf8(&self, literal: &str) -> bool {
        self == literal
    }

    #[inline]
    fn equals_utf32(&self, stored: &[char]) -> bool {
        if stored.len() != self.len() {
            return stored.len() < self.len() && self.chars().eq(stored.iter().copied());
        }
        // With as many characters as bytes, only ASCII can match. Sign extension turns any other
        // byte into a value that is no character.
        chunks::all(
            self.len(),
            #[inline(always)]
            |range| {
                let pairs = self.as_bytes()[range.clone()].iter().zip(&stored[range]);
                pairs.fold(0, |bits, (&byte, &c)| bits | (byte as i8 as u32 ^ u32::from(c))) == 0
            },
        )
    }

    #[inline]
    fn to_stored(&self) -> CowString {
        self.into()
    }
}

impl Key for [char] {
    #[inline]
    fn is_blank(&self) -> bool {
        self.is_empty()
    }

    #[inline]
    fn djb2(&self) -> u32 {
        djb2_of_chars(self.iter().copied())
    }

    #[inline]
    fn equals_utf8(&self, literal: &str) -> bool {
        literal.equals_utf32(self)
    }

    #[inline]
    fn equals_utf32(&self, stored: &[char]) -> bool {
        self == stored
    }

    #[inline]
    fn to_stored(&self) -> CowString {
        self.into()
    }
}

/// As its characters, except that a new entry shares the buffer.
impl Key for CowString {
    #[inline]
    fn is_blank(&self) -> bool {
        self.is_empty()
    }

    #[inline]
    fn djb2(&self) -> u32 {
        self[..].djb2()
    }

    #[inline]
    fn equals_utf8(&self, literal: &str) -> bool {
        literal.equals_utf32(self)
    }

    #[inline]
    fn equals_utf32(&self, stored: &[char]) -> bool {
        self[..].equals_utf32(stored)
    }

    #[inline]
    fn to_stored(&self) -> CowString {
        self.clone()
    }
}
