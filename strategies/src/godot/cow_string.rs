//! Godot's `String`: UTF-32, shared until written.
//!
//! Layout: one pointer, null when empty, to a 16-byte header and the characters (`buffer.rs`).
//! Invariant: a write never shows through a clone. The hash is not cached.

use std::convert::Infallible;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::str::FromStr;

use super::buffer::Buffer;
use super::key::Key;
use crate::engine_text::{chunks, scratch};

/// A copy-on-write UTF-32 string. It derefs to `[char]`, so indexing takes constant time.
///
/// ```
/// use internlab_strategies::godot::CowString;
///
/// let original = CowString::from("HealthBar");
/// assert_eq!((original[6], original.allocated_bytes()), ('B', 80));
///
/// let mut copy = original.clone();
/// assert!(copy.is_shared());
/// copy.make_mut()[0] = 'W';
/// assert_eq!(copy, "WealthBar");
/// assert_eq!(original, "HealthBar");
/// ```
#[derive(Clone, Default)]
pub struct CowString(Buffer);

const _: () = assert!(size_of::<CowString>() == size_of::<usize>());

impl CowString {
    /// The empty string, which allocates nothing.
    pub const fn new() -> Self {
        Self(Buffer::EMPTY)
    }

    /// The characters for writing, copied first if another string shares them.
    #[inline]
    pub fn make_mut(&mut self) -> &mut [char] {
        self.0.chars_mut()
    }

    /// Appends `c`, copying the string first if it is shared.
    #[inline]
    pub fn push(&mut self, c: char) {
        self.0.push(c);
    }

    /// Whether another string or a name holds the same buffer.
    #[inline]
    pub fn is_shared(&self) -> bool {
        self.0.is_shared()
    }

    /// The size of the buffer: 16 + next_power_of_two(4 (n + 1)) for n characters, or 0 for none.
    pub fn allocated_bytes(&self) -> usize {
        self.0.allocated_bytes()
    }

    /// The [`djb2`](super::djb2) hash, computed at every call.
    #[inline]
    pub fn hash32(&self) -> u32 {
        self.djb2()
    }

    /// Hands the text to `read` as UTF-8.
    #[inline]
    pub(super) fn with_utf8<R>(&self, read: impl FnOnce(&str) -> R) -> R {
        let chars = &self[..];
        let is_ascii = chunks::all(
            chars.len(),
            #[inline(always)]
            |range| chars[range].iter().fold(0, |bits, &c| bits | u32::from(c)) < 0x80,
        );
        let len = if is_ascii { self.len() } else { self.iter().map(|c| c.len_utf8()).sum() };
        scratch::with_bytes(len, |buffer| {
            if is_ascii {
                chunks::narrow(chars, buffer);
            } else {
                scratch::encode_utf8(self.iter().copied(), buffer);
            }
            read(scratch::as_text(buffer).expect("characters encode as UTF-8"))
        })
    }
}

impl Deref for CowString {
    type Target = [char];

    #[inline]
    fn deref(&self) -> &[char] {
        self.0.chars()
    }
}

impl From<&str> for CowString {
    #[inline]
    fn from(text: &str) -> Self {
        Self(if chunks::is_ascii(text.as_bytes()) {
            Buffer::collect(text.len(), text.as_bytes().iter().map(|&byte| char::from(byte)))
        } else {
            Buffer::collect(text.chars().count(), text.chars())
        })
    }
}

impl From<&[char]> for CowString {
    #[inline]
    fn from(chars: &[char]) -> Self {
        Self(Buffer::collect(chars.len(), chars.iter().copied()))
    }
}

impl FromStr for CowString {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.into())
    }
}

impl Extend<char> for CowString {
    fn extend<I: IntoIterator<Item = char>>(&mut self, chars: I) {
        chars.into_iter().for_each(|c| self.push(c));
    }
}

impl PartialEq for CowString {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self[..] == other[..]
    }
}

impl Eq for CowString {}

impl PartialEq<str> for CowString {
    #[inline]
    fn eq(&self, text: &str) -> bool {
        text.equals_utf32(self)
    }
}

impl PartialEq<&str> for CowString {
    #[inline]
    fn eq(&self, text: &&str) -> bool {
        self == *text
    }
}

impl Ord for CowString {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self[..].cmp(&other[..])
    }
}

impl PartialOrd for CowString {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for CowString {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.hash32());
    }
}

impl fmt::Display for CowString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_utf8(|text| f.pad(text))
    }
}

impl fmt::Debug for CowString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_utf8(|text| text.fmt(f))
    }
}
