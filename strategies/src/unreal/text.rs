//! A name's characters as the pool keeps them: one byte each if all are ASCII, else UTF-16.
//!
//! Invariants: a text has one stored form, so a narrow and a wide text are never equal; wide text
//! is little-endian on every machine, and so are its hashes; nothing here allocates.
//!
//! Origin: Unreal's narrow and wide entries. That narrow means ASCII, that only ASCII case is
//! ignored and that the hash is CityHash64 v1.1 are unconfirmed.

use std::cmp::Ordering;

use crate::InternError;
use crate::engine_text::{chunks, scratch};

/// The most characters in a name, counted in UTF-16 units.
pub const MAX_LENGTH: usize = 1023;

#[inline]
pub(super) fn check_length(text: &str) -> Result<(), InternError> {
    // No character has more UTF-16 units than UTF-8 bytes.
    if text.len() <= MAX_LENGTH { Ok(()) } else { check_units(text) }
}

#[cold]
fn check_units(text: &str) -> Result<(), InternError> {
    let length = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
    if length > MAX_LENGTH {
        return Err(InternError::NameTooLong { length, limit: MAX_LENGTH });
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Text<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) wide: bool,
}

impl Text<'_> {
    /// Hands `work` the stored form of `text`, which has passed [`check_length`].
    #[inline(always)]
    pub(super) fn with_encoded<R>(text: &str, work: impl FnOnce(Text<'_>) -> R) -> R {
        if chunks::is_ascii(text.as_bytes()) {
            work(Text { bytes: text.as_bytes(), wide: false })
        } else {
            Self::with_widened(text, work)
        }
    }

    #[inline(never)]
    fn with_widened<R>(text: &str, work: impl FnOnce(Text<'_>) -> R) -> R {
        scratch::with_bytes(2 * text.len().min(MAX_LENGTH), |buffer| {
            let mut len = 0;
            for (place, unit) in buffer.as_chunks_mut().0.iter_mut().zip(text.encode_utf16()) {
                *place = unit.to_le_bytes();
                len += 2;
            }
            work(Text { bytes: &buffer[..len], wide: true })
        })
    }

    /// The length in characters.
    #[inline]
    pub(super) fn len(self) -> usize {
        self.bytes.len() >> u8::from(self.wide)
    }

    #[inline]
    pub(super) fn is_none(self) -> bool {
        // No short-circuiting, which would add a branch on the length.
        let start = self.bytes.first_chunk().map_or(0, |&start| u32::from_le_bytes(start));
        (start | 0x2020_2020 == u32::from_le_bytes(*b"none")) & (self.bytes.len() == 4) & !self.wide
    }

    #[inline]
    pub(super) fn hash_exact(self) -> u64 {
        cityhasher::hash(self.bytes)
    }

    /// The hash of the lower-cased text.
    #[inline]
    pub(super) fn hash_folded(self) -> u64 {
        if self.wide {
            return self.hash_wide_folded();
        }
        scratch::with_bytes(self.bytes.len(), |lower| {
            chunks::lower_ascii(self.bytes, lower);
            cityhasher::hash(lower)
        })
    }

    fn hash_wide_folded(self) -> u64 {
        scratch::with_bytes(self.bytes.len(), |lower| {
            for (place, unit) in lower.as_chunks_mut().0.iter_mut().zip(self.wide_units()) {
                *place = fold(unit).to_le_bytes();
            }
            cityhasher::hash(lower)
        })
    }

    /// Whether two texts of the same kind and length differ in ASCII case at most.
    #[inline]
    pub(super) fn eq_folded(self, other: Text<'_>) -> bool {
        // Most hits are spelled as the entry is.
        self.bytes == other.bytes
            || if self.wide {
                self.wide_units().map(fold).eq(other.wide_units().map(fold))
            } else {
                self.bytes.eq_ignore_ascii_case(other.bytes)
            }
    }

    pub(super) fn cmp_folded(self, other: Text<'_>) -> Ordering {
        self.units().map(fold).cmp(other.units().map(fold))
    }

    fn units(self) -> impl Iterator<Item = u16> {
        let size = 1 << u8::from(self.wide);
        let units = self.bytes.chunks_exact(size);
        units.map(|unit| u16::from_le_bytes([unit[0], unit.get(1).copied().unwrap_or(0)]))
    }

    #[inline]
    fn wide_units(self) -> impl Iterator<Item = u16> {
        self.bytes.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit))
    }

    /// Hands `read` this text and then `suffix`, as UTF-8. `None` if the bytes are not text, which
    /// takes another pool's id.
    #[inline]
    pub(super) fn with_utf8<R>(self, suffix: &[u8], read: impl FnOnce(&str) -> R) -> Option<R> {
        if !self.wide && suffix.is_empty() {
            return scratch::as_text(self.bytes).map(read);
        }
        let most = if self.wide { 3 * self.len() } else { self.len() };
        scratch::with_bytes(most + suffix.len(), |buffer| {
            let len = if self.wide {
                let chars = char::decode_utf16(self.wide_units());
                scratch::encode_utf8(chars.map(|c| c.unwrap_or('\u{fffd}')), buffer)
            } else {
                buffer[..most].copy_from_slice(self.bytes);
                most
            };
            let whole = &mut buffer[..len + suffix.len()];
            whole[len..].copy_from_slice(suffix);
            scratch::as_text(whole).map(read)
        })
    }
}

#[inline]
fn fold(unit: u16) -> u16 {
    u8::try_from(unit).map_or(unit, |byte| byte.to_ascii_lowercase().into())
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    fn hash_folded(text: &str) -> u64 {
        Text::with_encoded(text, |text| text.hash_folded())
    }

    #[test]
    fn the_hash_is_cityhash64_v1_1() {
        let vectors = include_str!("../../tests/data/cityhash64.csv");
        for (input, expected) in vectors.lines().skip(1).map(|line| line.split_once(',').unwrap()) {
            let byte = |at| u8::from_str_radix(&input[at..at + 2], 16).unwrap();
            let bytes: Vec<u8> = (0..input.len()).step_by(2).map(byte).collect();
            let hash = Text { bytes: &bytes, wide: false }.hash_exact();
            assert_eq!(format!("{hash:016x}"), expected, "{input}");
        }
    }

    #[test]
    fn names_are_hashed_lower_cased_in_their_stored_form() {
        assert_eq!(hash_folded("None"), 0x7537_0f5b_a635_2dc2);
        assert_eq!(hash_folded("HealthBar"), 0xc4d3_8106_e914_7784);
        assert_eq!(hash_folded("玩家"), 0x7344_acff_e20a_9902);
    }

    #[test]
    fn every_byte_of_every_length_is_folded() {
        let text: String = "@AZ[`az{M".chars().cycle().take(300).collect();
        for text in (0..=text.len()).map(|len| &text[..len]) {
            assert_eq!(hash_folded(text), cityhasher::hash::<u64>(text.to_ascii_lowercase()));
        }
    }
}
