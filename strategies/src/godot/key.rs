//! Godot's hash, and the forms of text that a table can be searched with.
//!
//! Invariant: the same characters hash and compare alike as UTF-8 and as UTF-32, so that a hit
//! needs no conversion. Origin: Daniel Bernstein's djb2, which Godot applies to code points.

use super::CowString;
use crate::chunks;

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
    if chunks::is_ascii(text.as_bytes()) {
        djb2_ascii(text.as_bytes())
    } else {
        text.chars().map(u32::from).fold(START, step)
    }
}

const START: u32 = 5381;

#[inline]
fn step(hash: u32, unit: u32) -> u32 {
    hash.wrapping_mul(33).wrapping_add(unit)
}

/// `POWERS[n]` is what n steps multiply the hash by.
const POWERS: [u32; 9] = {
    let mut powers = [1_u32; 9];
    let mut n = 1;
    while n < powers.len() {
        powers[n] = powers[n - 1].wrapping_mul(33);
        n += 1;
    }
    powers
};

/// Takes eight steps at a time, so that the hash does not wait on itself at every byte.
#[inline]
fn djb2_ascii(bytes: &[u8]) -> u32 {
    // The last `count` bytes of a little-endian word, summed in pairs and then in fours.
    let steps = |hash: u32, word: u64, count: usize| {
        let word = word & u64::MAX << (64 - 8 * count);
        let pairs = (word & 0x00ff_00ff_00ff_00ff) * 33 + (word >> 8 & 0x00ff_00ff_00ff_00ff);
        let fours = (pairs & 0xffff_0000_ffff) * (33 * 33) + (pairs >> 16 & 0xffff_0000_ffff);
        let sum = (fours as u32).wrapping_mul(POWERS[4]).wrapping_add((fours >> 32) as u32);
        hash.wrapping_mul(POWERS[count]).wrapping_add(sum)
    };
    let len = bytes.len();
    if let Some(&last) = bytes.last_chunk() {
        let (words, rest) = bytes[..len - 1].as_chunks();
        let hash = words.iter().fold(START, |hash, &word| steps(hash, u64::from_le_bytes(word), 8));
        steps(hash, u64::from_le_bytes(last), rest.len() + 1)
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let [first, last] = [first, last].map(|half| u64::from(u32::from_le_bytes(half)));
        steps(START, first << (64 - 8 * len) | last << 32, len)
    } else {
        bytes.iter().map(|&byte| byte.into()).fold(START, step)
    }
}

/// Takes four steps at a time, for the same reason.
#[inline]
fn djb2_chars(chars: &[char]) -> u32 {
    let (fours, rest) = chars.as_chunks::<4>();
    let hash = fours.iter().fold(START, |hash, four| {
        let [a, b, c, d] = four.map(u32::from);
        let sum = (a * 33 + b).wrapping_mul(POWERS[2]).wrapping_add(c * 33 + d);
        hash.wrapping_mul(POWERS[4]).wrapping_add(sum)
    });
    rest.iter().map(|&c| c.into()).fold(hash, step)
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
        djb2_chars(self)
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
