//! Reading a short name into three words without a branch on its length.
//!
//! Lengths come in no order that a branch predictor could learn. So a name is read *backwards*
//! from its end, as a fixed number of bytes, and what lies before its start is masked off. Where
//! those bytes are not ours to read, the addresses of the loads follow the length instead.

use std::hint::select_unpredictable;

/// The longest name that fits in [`Words`].
pub(crate) const SHORT: usize = 24;
/// A name of this length can be read too, but its words mean nothing.
pub(crate) const CUT: usize = SHORT + 1;

/// A name of up to [`SHORT`] bytes at the end of 24 little-endian bytes, after zeros.
pub(crate) type Words = [u64; 3];

/// For each word and each length, the bytes that belong to the name.
const MASKS: &[[u64; CUT + 1]; 3] = &{
    let (mut masks, mut byte) = ([[0; CUT + 1]; 3], 0);
    while byte < SHORT {
        let mut len = SHORT - byte;
        while len <= SHORT {
            masks[byte / 8][len] |= 0xFF << (8 * (byte % 8));
            len += 1;
        }
        byte += 1;
    }
    masks
};

/// The words of the last `len` bytes of `window`.
#[inline(always)]
pub(super) fn masked_words(window: &[u8; SHORT], len: usize) -> Words {
    let word = |place: usize| {
        // SAFETY: it is a reference. Unless it is read as volatile, the compiler may take the words
        // through a vector register, which adds a fifth to a hit.
        let mask = unsafe { std::ptr::read_volatile(&MASKS[place][len]) };
        u64::from_le_bytes(window.as_chunks().0[place]) & mask
    };
    [word(0), word(1), word(2)]
}

/// The name of `len` bytes that `words` hold, followed by zeros.
#[inline(always)]
pub(super) fn from_start(words: Words, len: usize) -> [u8; SHORT] {
    let bytes = [words.map(u64::to_le_bytes), [[0; 8]; 3]];
    bytes.as_flattened().as_flattened()[SHORT - len..][..SHORT].try_into().expect("that many")
}

/// What [`exact_words`] needs for each length.
struct Layouts {
    /// Read in place of a name that is too short for a load.
    zeros: [u8; 16],
    /// Where the load for the middle word starts.
    middle: [usize; CUT + 1],
    /// For each word, the power of two that moves a load up to its place there, or zero. A multiply
    /// takes its operand from memory, which a shift cannot.
    factors: [[u64; CUT + 1]; 3],
}

const LAYOUTS: &Layouts = &{
    let mut layouts = Layouts { zeros: [0; 16], middle: [0; CUT + 1], factors: [[0; CUT + 1]; 3] };
    let mut len = 1;
    while len <= SHORT {
        layouts.factors[(SHORT - len) / 8][len] = 1 << (8 * ((SHORT - len) % 8));
        if len > 16 {
            (layouts.middle[len], layouts.factors[1][len]) = (len - 16, 1);
        }
        len += 1;
    }
    layouts
};

/// The `WIDTH` bytes of `name` from `start`, or zero if it is shorter than that.
///
/// # Safety
/// They must lie in a name that is long enough. For any other, `start` must be from -8 to 0.
#[inline(always)]
unsafe fn load<const WIDTH: usize>(name: &[u8], start: usize) -> u64 {
    let zeros = LAYOUTS.zeros.as_ptr().wrapping_add(8);
    let source = select_unpredictable(name.len() >= WIDTH, name.as_ptr(), zeros);
    let mut word = [0; 8];
    // SAFETY: the caller's promise.
    word[..WIDTH].copy_from_slice(unsafe { &*source.wrapping_add(start).cast::<[u8; WIDTH]>() });
    u64::from_le_bytes(word)
}

/// Three words from the ends of `name`: its first 4 bytes or else 1, its first 8, and its last 8 or
/// else 4 or 2 at the top of the word. A load that is wider than the name gives zeros.
#[inline(always)]
fn ends(name: &[u8], first: u8) -> [u64; 3] {
    let back = |width| name.len().wrapping_sub(width);
    // SAFETY: each load starts at the name's start, or its own width before its end.
    unsafe {
        let last = load::<2>(name, back(2)) << 48
            | load::<4>(name, back(4)) << 32
            | load::<8>(name, back(8));
        [u64::from(first) | load::<4>(name, 0), load::<8>(name, 0), last]
    }
}

/// The words of `name`, reading nothing outside it.
#[inline(always)]
pub(super) fn exact_words(name: &[u8]) -> Words {
    let (len, Layouts { middle, factors, .. }) = (name.len(), LAYOUTS);
    assert!(len <= CUT);
    let Some(&first) = name.first() else { return [0; 3] };
    let [few, eight, last] = ends(name, first);
    let moved = |word: usize, bytes: u64| bytes.wrapping_mul(factors[word][len]);
    // SAFETY: the middle word starts at the name's start, or 16 bytes before its end.
    [moved(0, eight), moved(1, unsafe { load::<8>(name, middle[len]) }), moved(2, few) | last]
}

/// The middle, the start and the end of a name of up to [`SHORT`] bytes. With its length they
/// identify it, as its [`Words`] do, and they take fewer steps to read with no padding.
#[inline(always)]
pub(crate) fn overlapping_words(name: &[u8]) -> [u64; 3] {
    let Some(&first) = name.first() else { return [0; 3] };
    let [few, eight, last] = ends(name, first);
    // SAFETY: the load is centred on the name's middle.
    [unsafe { load::<8>(name, (name.len() / 2).wrapping_sub(4)) }, few | eight, last]
}
