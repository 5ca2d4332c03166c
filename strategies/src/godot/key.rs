//! Godot's hash, and the forms of text that a table can be searched with.
//!
//! Invariant: the same characters hash and compare alike as UTF-8 and as UTF-32, so that a hit
//! needs no conversion. Origin: Daniel Bernstein's djb2, which Godot applies to code points.

use super::CowString;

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
    if text.is_ascii() {
        djb2_units(text.as_bytes())
    } else {
        text.chars().map(u32::from).fold(START, step)
    }
}

const START: u32 = 5381;

#[inline]
fn step(hash: u32, unit: u32) -> u32 {
    hash.wrapping_mul(33).wrapping_add(unit)
}

/// Takes four units at a time: their own sum does not wait for the hash so far.
#[inline]
fn djb2_units<T: Copy + Into<u32>>(units: &[T]) -> u32 {
    let over = |hash, units: &[T]| units.iter().map(|&unit| unit.into()).fold(hash, step);
    let (quads, rest) = units.as_chunks::<4>();
    let hash = quads
        .iter()
        .fold(START, |hash, quad| hash.wrapping_mul(33_u32.pow(4)).wrapping_add(over(0, quad)));
    over(hash, rest)
}

/// Text that a table can be searched with.
pub(super) trait Key {
    fn is_blank(&self) -> bool;
    fn djb2(&self) -> u32;
    fn equals(&self, stored: &[char]) -> bool;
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
    fn equals(&self, stored: &[char]) -> bool {
        if stored.len() != self.len() {
            return stored.len() < self.len() && self.chars().eq(stored.iter().copied());
        }
        // With as many characters as bytes, only ASCII can match. Sign extension turns any other
        // byte into a value that is no character.
        let differences = |bytes: &[u8], chars: &[char]| {
            let pairs = bytes.iter().zip(chars);
            pairs.fold(0, |bits, (&byte, &c)| bits | (byte as i8 as u32 ^ u32::from(c)))
        };
        let bytes = self.as_bytes();
        match (bytes.last_chunk::<4>(), stored.last_chunk::<4>()) {
            (Some(last_bytes), Some(last_chars)) => {
                let mut quads = bytes.as_chunks::<4>().0.iter().zip(stored.as_chunks::<4>().0);
                quads.all(|(bytes, chars)| differences(bytes, chars) == 0)
                    && differences(last_bytes, last_chars) == 0
            }
            _ => differences(bytes, stored) == 0,
        }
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
        djb2_units(self)
    }

    #[inline]
    fn equals(&self, stored: &[char]) -> bool {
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
    fn equals(&self, stored: &[char]) -> bool {
        self[..].equals(stored)
    }

    #[inline]
    fn to_stored(&self) -> CowString {
        self.clone()
    }
}
