//! The portable back end: 64-bit words and folded multiplies.

use std::hint::select_unpredictable;

use super::{Bucket, LONG, SHORT, SLOTS, Seed, SlotSet, Text, fold_multiply};
use crate::sync::atomic::Ordering::Relaxed;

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

/// The `N` words from byte `start`, or else the last `N`.
#[inline(always)]
fn words_from<const N: usize>(bytes: &[u8], start: usize, ignore_case: bool) -> [u64; N] {
    let last = bytes.len().checked_sub(8 * N).expect("a long name");
    // SAFETY: the words end no later than `bytes` does.
    let words = unsafe { bytes.as_ptr().add(start.min(last)).cast::<[u64; N]>().read_unaligned() };
    words.map(|word| lower(word, ignore_case))
}

/// A name of more than [`SHORT`] bytes and no more than [`LONG`].
#[inline(always)]
fn both_ends(bytes: &[u8], ignore_case: bool) -> [u64; 4] {
    let ([a, b], [c, d]) =
        (words_from(bytes, 0, ignore_case), words_from(bytes, LONG, ignore_case));
    [a, b, c, d]
}

#[inline(always)]
pub(super) fn hash(seed: &Seed, name: impl Text, ignore_case: bool) -> u64 {
    let ([keys, states, ..], len) = (&seed.0, name.bytes().len());
    let mix = |[a, b, c, d]: [u64; 4], first: u64, second: u64| {
        (fold_multiply(a ^ keys[0], b ^ first), fold_multiply(c ^ keys[0], d ^ second))
    };
    let (mixed, rest) = if len <= SHORT {
        let [a, b, c] = name.words().map(|word| lower(word, ignore_case));
        (fold_multiply(c ^ keys[0], b ^ keys[1]), a)
    } else if len <= LONG {
        mix(both_ends(name.bytes(), ignore_case), states[0], states[1])
    } else {
        // The last loads overlap those before.
        let ([mut a, mut b, mut c, mut d], mut start) = (*states, 0);
        while start < len {
            (a, b) = mix(words_from(name.bytes(), start, ignore_case), a, b);
            (c, d) = mix(words_from(name.bytes(), start + LONG, ignore_case), c, d);
            start += 2 * LONG;
        }
        (a ^ b, c ^ d)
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
    // just shown the branch predictor how many steps there are.
    let (name, stored) = (name.bytes(), &stored.bytes()[..len]);
    if len <= LONG {
        return both_ends(name, ignore_case) == both_ends(stored, ignore_case);
    }
    let (mut differences, mut start) = ([0; 2], 0);
    while start < len {
        for _ in 0..2 {
            let ([a, b, c, d], [w, x, y, z]) =
                (words_from(name, start, ignore_case), words_from(stored, start, ignore_case));
            differences = [differences[0] | a ^ w | c ^ y, differences[1] | b ^ x | d ^ z];
            start += LONG;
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
