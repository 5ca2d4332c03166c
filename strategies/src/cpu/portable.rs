//! The portable path: overlapping loads and folded multiplies.
//!
//! Nine identifiers in ten have at most 16 bytes, in no order that a branch predictor could learn.
//! They are packed into two words by loads whose addresses, not whose branches, follow the length.

use std::hint::select_unpredictable;

use super::lines::Line;
use super::{Cpu, GOLDEN, Seed, Slots, fold_multiply, read_slots};
use crate::Symbol;
use crate::sync::atomic::AtomicU64;

/// Names up to this long fit in two words.
const SHORT: usize = 16;
/// Longer names go by strides of four words, the last of which overlaps the one before.
const STRIDE: usize = 32;
/// Read in place of a name that is too short for a 4-byte load.
const ZEROS: &[u8; 4] = &[0; 4];

#[inline(never)]
pub(super) fn run<A, B, C, R>(a: A, b: B, c: C, body: impl Fn(Cpu, A, B, C) -> R) -> R {
    body(Cpu::PORTABLE, a, b, c)
}

/// Lowers the ASCII capitals among eight bytes, if `FOLD`.
#[inline(always)]
fn lower<const FOLD: bool>(word: u64) -> u64 {
    const EACH: u64 = 0x0101_0101_0101_0101;
    if !FOLD {
        return word;
    }
    let low_bits = word & (0x7F * EACH);
    let from_a = low_bits + u64::from(0x80 - b'A') * EACH;
    let past_z = low_bits + u64::from(0x7F - b'Z') * EACH;
    word | (from_a & !past_z & !word & (0x80 * EACH)) >> 2
}

/// Two words that, with its length, identify a name of up to 16 bytes.
#[inline(always)]
fn pack<const FOLD: bool>(name: &[u8]) -> [u64; 2] {
    let len = name.len();
    let Some(&last) = name.last() else { return [0, 0] };
    let tiny = u64::from(name[0]) | u64::from(name[len / 2]) << 8 | u64::from(last) << 16;
    let source = select_unpredictable(len >= 4, name.as_ptr(), ZEROS.as_ptr());
    let (end, step) = (len.saturating_sub(4), len / 8 * 4);
    // SAFETY: `step <= end`, so every offset is at most `end`. From 4 bytes on, `end + 4` is the
    // name's length; below that `end` is 0 and the source is the four zeros.
    let read = |at| u64::from(unsafe { source.add(at).cast::<u32>().read_unaligned() });
    let inner = select_unpredictable(len >= 4, read(end - step), tiny);
    [lower::<FOLD>(read(0) << 32 | read(end)), lower::<FOLD>(read(step) << 32 | inner)]
}

#[inline(always)]
fn words<const FOLD: bool>(bytes: &[u8], start: usize) -> [u64; 2] {
    let pair = u128::from_le_bytes(bytes[start..start + 16].try_into().expect("16 bytes"));
    [lower::<FOLD>(pair as u64), lower::<FOLD>((pair >> 64) as u64)]
}

/// Calls `visit` with pairs of offsets whose 16 bytes together cover a name longer than that.
#[inline(always)]
fn for_each_stride(len: usize, mut visit: impl FnMut(usize, usize)) {
    let mut start = 0;
    while start + STRIDE < len {
        visit(start, start + 16);
        start += STRIDE;
    }
    visit(len.saturating_sub(STRIDE), len - 16);
}

#[inline(always)]
pub(super) fn hash<const FOLD: bool>(seed: &Seed, name: &[u8]) -> u64 {
    let keys = &seed.0[0];
    let mixed = if name.len() <= SHORT {
        let [a, b] = pack::<FOLD>(name);
        fold_multiply(a ^ keys[0], b ^ keys[1])
    } else {
        let (mut even, mut odd) = (keys[2], keys[3]);
        for_each_stride(name.len(), |first, second| {
            let ([a, b], [c, d]) = (words::<FOLD>(name, first), words::<FOLD>(name, second));
            even = fold_multiply(a ^ keys[0], b ^ even);
            odd = fold_multiply(c ^ keys[1], d ^ odd);
        });
        even ^ odd
    };
    fold_multiply(mixed ^ name.len() as u64, GOLDEN)
}

#[inline(always)]
pub(super) fn equal<const FOLD: bool>(name: &[u8], other: &[u8]) -> bool {
    let difference = |[a, b]: [u64; 2], [c, d]: [u64; 2]| a ^ c | b ^ d;
    if name.len() != other.len() {
        return false;
    }
    let other = &other[..name.len()];
    if name.len() <= SHORT {
        return difference(pack::<FOLD>(name), pack::<FOLD>(other)) == 0;
    }
    if !FOLD {
        return name == other;
    }
    let mut differences = 0;
    for_each_stride(name.len(), |first, second| {
        for at in [first, second] {
            differences |= difference(words::<FOLD>(name, at), words::<FOLD>(other, at));
        }
    });
    differences == 0
}

/// # Safety
/// As [`Cpu::copy`].
#[inline(always)]
pub(super) unsafe fn copy(name: &[u8], target: *mut u8) {
    // SAFETY: the caller gives `name.len()` bytes that nothing else, `name` included, is using.
    unsafe { target.copy_from_nonoverlapping(name.as_ptr(), name.len()) }
}

#[inline(always)]
fn unlock(slots: Slots, key: u32) -> [u32; 8] {
    std::array::from_fn(|slot| (slots[slot / 2] >> (slot % 2 * 32)) as u32 ^ key)
}

#[inline(always)]
pub(super) fn matches(slots: Slots, key: u32, free: u32) -> u8 {
    unlock(slots, key).iter().rev().fold(0, |bits, &rest| bits << 1 | u8::from(rest <= free))
}

#[inline(always)]
pub(super) fn pick(words: &[AtomicU64; 4], key: u32, free: u32) -> u32 {
    // A slot that matches has lost its high bits, so it is less than any that does not.
    let least = unlock(read_slots(words), key).into_iter().fold(u32::MAX, u32::min);
    if least <= free { least } else { 0 }
}

#[inline(always)]
pub(super) fn select(slots: Slots, chosen: u8, filler: u32) -> [u32; 8] {
    let (mut selected, mut len) = ([filler; 8], 0);
    for (place, slot) in unlock(slots, 0).into_iter().enumerate() {
        let wanted = chosen >> place & 1 == 1;
        selected[len % 8] = select_unpredictable(wanted, slot, filler);
        len += usize::from(wanted);
    }
    selected
}

#[inline(always)]
pub(super) fn line_bytes() -> usize {
    SHORT
}

/// The offset of the line where `name` belongs, masked by `last`, and whether it is there.
///
/// # Safety
/// Every offset from `lines` that is masked by `last` must be that of a line.
#[inline(always)]
pub(super) unsafe fn read_line(lines: *const Line, last: u32, name: &[u8]) -> (usize, bool) {
    let ([a, b], len) = (pack::<false>(name), name.len() as u32);
    // A collision here costs only a miss, so the hash is short and unkeyed.
    let hash = (fold_multiply(a ^ GOLDEN, b ^ GOLDEN.swap_bytes()) >> 20) as u32 ^ len << 5;
    let offset = (hash & last) as usize;
    // SAFETY: the offset is masked.
    let held = unsafe { &(*lines.byte_add(offset)).name };
    let word = |lane: usize| u64::from(held[lane]) | u64::from(held[lane + 1]) << 32;
    (offset, word(0) ^ a | word(2) ^ b | u64::from(held[4] ^ len) == 0)
}

#[inline(always)]
pub(super) fn write_line(line: &mut Line, name: &[u8], symbol: Symbol) {
    let ([a, b], len) = (pack::<false>(name), name.len() as u32);
    *line =
        Line { name: [a as u32, (a >> 32) as u32, b as u32, (b >> 32) as u32, len, 0, 0], symbol };
}
