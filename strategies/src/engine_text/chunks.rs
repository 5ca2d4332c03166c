//! Passes over short text that branch on a few classes of length, not on every length.
//!
//! Names come in random lengths, so a loop over single characters mispredicts its exit branch, which
//! costs more than the work does.

use std::ops::Range;

/// Whether `test` holds for ranges that together cover `0..len`, and may overlap. Each is 1, 4, 8
/// or 16 long, which the optimiser sees if `test` is inlined. A long text stops at a failure.
#[inline(always)]
pub(crate) fn all(len: usize, mut test: impl FnMut(Range<usize>) -> bool) -> bool {
    match len {
        0 => true,
        1..4 => test(0..1) & test(len / 2..len / 2 + 1) & test(len - 1..len),
        4..8 => test(0..4) & test(len - 4..len),
        8..=16 => test(0..8) & test(len - 8..len),
        _ => {
            for chunk in 0..(len - 1) / 16 {
                if !test(16 * chunk..16 * chunk + 16) {
                    return false;
                }
            }
            test(len - 16..len)
        }
    }
}

/// Up to 16 bytes as two words, padded with zeros.
#[inline(always)]
fn words(bytes: &[u8]) -> [u64; 2] {
    let mut padded = [[0; 8]; 2];
    padded.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
    padded.map(u64::from_le_bytes)
}

const fn each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// As `<[u8]>::is_ascii`, which loops over the bytes of a short text.
#[inline(always)]
pub(crate) fn is_ascii(bytes: &[u8]) -> bool {
    all(
        bytes.len(),
        #[inline(always)]
        |range| {
            let [low, high] = words(&bytes[range]);
            (low | high) & each_byte(0x80) == 0
        },
    )
}

/// Fills `lower`, which is as long, with `ascii` in lower case.
#[inline(always)]
pub(crate) fn lower_ascii(ascii: &[u8], lower: &mut [u8]) {
    // A sum sets a byte's top bit from a threshold up, and ASCII leaves room for it.
    let at_least = |word: u64, byte: u8| word + each_byte(0x80 - byte);
    let capitals = |word| at_least(word, b'A') & !at_least(word, b'Z' + 1) & each_byte(0x80);
    let lower = &mut lower[..ascii.len()];
    all(
        ascii.len(),
        #[inline(always)]
        |range| {
            let chunk = words(&ascii[range.clone()]).map(|word| word | capitals(word) >> 2);
            let chunk = chunk.map(u64::to_le_bytes);
            lower[range.clone()].copy_from_slice(&chunk.as_flattened()[..range.len()]);
            true
        },
    );
}

/// Fills `bytes`, which is as long, with the characters of `ascii`.
#[inline(always)]
pub(crate) fn narrow(ascii: &[char], bytes: &mut [u8]) {
    let bytes = &mut bytes[..ascii.len()];
    all(
        ascii.len(),
        #[inline(always)]
        |range| {
            // Reading the whole chunk before writing any of it lets it be one store.
            let mut chunk = [0; 16];
            chunk.iter_mut().zip(&ascii[range.clone()]).for_each(|(byte, &c)| *byte = c as u8);
            bytes[range.clone()].copy_from_slice(&chunk[..range.len()]);
            true
        },
    );
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn every_position_of_every_length_is_covered() {
        for len in 0..50 {
            assert!(is_ascii(&vec![0x7f; len]));
            for position in 0..len {
                let mut bytes = vec![0; len];
                bytes[position] = 0x80;
                assert!(!is_ascii(&bytes), "{position} of {len}");
            }
        }
    }
}
