//! The portable back end: 64-bit words and folded multiplies.

use std::hint::select_unpredictable;

use super::{Bucket, SHORT, SLOTS, Seed, SlotSet, Text, fold_multiply};
use crate::sync::atomic::Ordering::Relaxed;

/// Long names go this many bytes at a time, and the last loads overlap those before.
const STRIDE: usize = 64;

/// Lowers the ASCII capitals among eight bytes, if case is ignored.
#[inline(always)]
fn lower(word: u64, ignore_case: bool) -> u64 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    if !ignore_case {
        return word;
    }
    let low_bits = word & (0x7F * EACH);
    let from_a = low_bits + u64::from(0x80 - b'A') * EACH;
    let past_z = low_bits + u64::from(0x7F - b'Z') * EACH;
    word | (from_a & !past_z & !word & (0x80 * EACH)) >> 2
}

/// The 16 bytes from `start`, or else the last 16.
#[inline(always)]
fn pair(bytes: &[u8], start: usize, ignore_case: bool) -> [u64; 2] {
    let last = bytes.len().checked_sub(16).expect("a long name");
    // SAFETY: the 16 bytes end no later than `bytes` does.
    let words = unsafe { bytes.as_ptr().add(start.min(last)).cast::<[u64; 2]>().read_unaligned() };
    words.map(|word| lower(word, ignore_case))
}

#[inline(always)]
pub(super) fn hash(seed: &Seed, name: impl Text, ignore_case: bool) -> u64 {
    let ([keys, states, ..], len) = (&seed.0, name.bytes().len());
    let (mixed, rest) = if len <= SHORT {
        let [a, b, c] = name.words().map(|word| lower(word, ignore_case));
        (fold_multiply(c ^ keys[0], b ^ keys[1]), a)
    } else {
        let (mut states, mut start) = (*states, 0);
        while start < len {
            for state in &mut states {
                let [a, b] = pair(name.bytes(), start, ignore_case);
                *state = fold_multiply(a ^ keys[0], b ^ *state);
                start += STRIDE / 4;
            }
        }
        (states[0] ^ states[1], states[2] ^ states[3])
    };
    fold_multiply(mixed ^ len as u64, rest ^ keys[2])
}

/// Compares two names of the same length.
#[inline(always)]
pub(super) fn equal(name: impl Text, stored: impl Text, ignore_case: bool) -> bool {
    let len = name.bytes().len();
    if len <= SHORT {
        let pairs = name.words().into_iter().zip(stored.words());
        return pairs.fold(0, |all, (a, b)| all | lower(a, ignore_case) ^ lower(b, ignore_case))
            == 0;
    }
    // Taking the name's length for both lets their loads share offsets, and the hash's loop has
    // just shown the branch predictor how many strides there are.
    let (name, stored) = (name.bytes(), &stored.bytes()[..len]);
    let (mut differences, mut start) = ([0; 2], 0);
    while start < len {
        for _ in 0..STRIDE / 16 {
            let ([a, b], [c, d]) =
                (pair(name, start, ignore_case), pair(stored, start, ignore_case));
            differences = [differences[0] | a ^ c, differences[1] | b ^ d];
            start += 16;
        }
    }
    differences == [0; 2]
}

#[inline(always)]
pub(super) fn refill(new: &Bucket, old: &Bucket, chosen: SlotSet, empty: u32) {
    new.0.iter().for_each(|slot| slot.store(empty, Relaxed));
    let mut len = 0;
    for (place, slot) in old.0.iter().enumerate() {
        let wanted = chosen >> place & 1 == 1;
        new.0[len % SLOTS].store(select_unpredictable(wanted, slot.load(Relaxed), empty), Relaxed);
        len += usize::from(wanted);
    }
}
