//! Reading a short name into three words without a branch on its length.
//!
//! Lengths come in no order that a branch predictor could learn. So a name is read *backwards*
//! from its end, as a fixed number of bytes, and what lies before its start is masked off. Where
//! those bytes are not ours to read, the addresses of the loads follow the length instead.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::ops::{Index, Range};

use super::LONG;
use crate::Key;

/// The longest name that fits in [`Words`].
pub(crate) const SHORT: usize = 24;
/// The bytes before its end that can be read around a [`Padded`] name.
pub(crate) const PADDING: usize = 32;

/// The last [`SHORT`] bytes of a name, little-endian. Zeros come before a shorter name.
pub(crate) type Words = [u64; 3];

/// The 24 bytes from offset `len` are the mask for a name of that length.
#[repr(align(64))]
struct Masks([[u8; 8]; 8]);

const MASKS: &Masks = &Masks([[0; 8], [0; 8], [0; 8], [!0; 8], [!0; 8], [!0; 8], [!0; 8], [!0; 8]]);

#[inline(always)]
fn word(bytes: &[u8], start: usize) -> u64 {
    u64::from_le_bytes(bytes[start..start + 8].try_into().expect("8 bytes"))
}

#[inline(always)]
fn masked(words: Words, len: usize) -> Words {
    assert!(len <= LONG);
    let masks = &MASKS.0.as_flattened()[len..];
    [words[0] & word(masks, 0), words[1] & word(masks, 8), words[2] & word(masks, 16)]
}

/// The words of the last `len` bytes of `window`.
#[inline(always)]
pub(crate) fn last_words(window: &[u8; SHORT], len: usize) -> Words {
    masked([word(window, 0), word(window, 8), word(window, 16)], len)
}

/// The name of `len` bytes that `words` hold, followed by zeros.
#[inline(always)]
pub(super) fn from_start(words: Words, len: usize) -> [u8; SHORT] {
    let bytes = [words.map(u64::to_le_bytes), [[0; 8]; 3]];
    bytes.as_flattened().as_flattened()[SHORT - len..][..SHORT].try_into().expect("that many")
}

/// The words of `name`, reading nothing outside it.
#[inline(always)]
fn exact_words(name: &[u8]) -> Words {
    let len = name.len();
    assert!(len <= LONG);
    let Some(&last) = name.last() else { return [0; 3] };
    let tiny =
        u64::from(last) << 56 | u64::from(name[(len - 1) / 2]) << 48 | u64::from(name[0]) << 40;
    // A name that is too short for a load is swapped for the masks, whose first bytes are zeros.
    let source = |width| select_unpredictable(len >= width, name.as_ptr(), MASKS.0.as_ptr().cast());
    // SAFETY: each load starts at 0 or at least its own width before the name's end, and reads
    // the name only if that is as long as the load.
    let (half, whole) = unsafe {
        (
            |back| source(4).add(len.saturating_sub(back)).cast::<u32>().read_unaligned(),
            |back| source(8).add(len.saturating_sub(back)).cast::<u64>().read_unaligned(),
        )
    };
    // A load that started at the name's start, not `back` bytes before its end, is moved up.
    let aligned = |word: u64, back: usize| word.wrapping_shl(8 * back.saturating_sub(len) as u32);
    let halves = u64::from(u32::from_le(half(4))) << 32 | aligned(u32::from_le(half(8)).into(), 8);
    let last = select_unpredictable(len >= 4, halves, tiny);
    masked([aligned(u64::from_le(whole(24)), 24), aligned(u64::from_le(whole(16)), 16), last], len)
}

/// A name, with what is known about the memory around it.
pub trait Text: Copy {
    type Key: Key + ?Sized;

    /// Whether the [`PADDING`] bytes before its end are known to be in mapped memory.
    const PADDED: bool = false;

    fn key(&self) -> &Self::Key;

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        crate::key::AsBytes::key_bytes(self.key())
    }

    /// # Panics
    /// If the name is longer than [`LONG`].
    #[inline(always)]
    fn words(&self) -> Words {
        exact_words(self.bytes())
    }
}

impl<T: Key + ?Sized> Text for &T {
    type Key = T;

    #[inline(always)]
    fn key(&self) -> &T {
        self
    }
}

/// A name that ends at least [`PADDING`] bytes into a buffer, all of which may be read.
pub(crate) struct Padded<'a, T: ?Sized> {
    end: *const u8,
    len: usize,
    borrows: PhantomData<&'a T>,
}

impl<T: ?Sized> Clone for Padded<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Padded<'_, T> {}

impl<'a, T: Key + ?Sized> Padded<'a, T> {
    /// `source[range]`, if it ends late enough.
    ///
    /// # Panics
    /// Where slicing would.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn slice(source: &'a T, range: Range<usize>) -> Result<Self, &'a T>
    where
        T: Index<Range<usize>, Output = T>,
    {
        let name = &source[range.clone()];
        if range.end * T::UNIT < PADDING {
            return Err(name);
        }
        let end = source.key_bytes().as_ptr().wrapping_add(range.end * T::UNIT);
        Ok(Self { end, len: name.key_bytes().len(), borrows: PhantomData })
    }

    /// # Safety
    /// The `len` bytes before `end` must be an aligned copy of a key. They, and the [`PADDING`]
    /// bytes before `end`, must be initialised and stay unchanged for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn ending_at(end: *const u8, len: usize) -> Self {
        Self { end, len, borrows: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn get(self) -> &'a T {
        // SAFETY: both constructors give a whole key that lives for `'a`.
        unsafe { T::from_key_bytes(std::slice::from_raw_parts(self.end.sub(self.len), self.len)) }
    }
}

impl<'a> Padded<'a, [u8]> {
    /// # Safety
    /// The bytes must be an aligned copy of a `T`.
    #[inline(always)]
    pub(crate) unsafe fn cast<T: ?Sized>(self) -> Padded<'a, T> {
        Padded { end: self.end, len: self.len, borrows: PhantomData }
    }
}

impl<T: Key + ?Sized> Text for Padded<'_, T> {
    type Key = T;

    const PADDED: bool = true;

    #[inline(always)]
    fn key(&self) -> &T {
        self.get()
    }

    #[inline(always)]
    fn words(&self) -> Words {
        // SAFETY: the `PADDING` bytes before the name's end may be read.
        last_words(unsafe { &*self.end.sub(SHORT).cast() }, self.len)
    }
}

/// A name whose words may have been read already, so that they are not read again.
#[derive(Clone, Copy)]
pub(crate) struct Loaded<N> {
    pub(crate) name: N,
    words: Option<Words>,
}

impl<N: Text> Loaded<N> {
    #[inline(always)]
    pub(crate) fn now(name: N) -> Self {
        Self { name, words: Some(name.words()) }
    }

    #[inline(always)]
    pub(crate) fn later(name: N) -> Self {
        Self { name, words: None }
    }
}

impl<N: Text> Text for Loaded<N> {
    type Key = N::Key;

    const PADDED: bool = N::PADDED;

    #[inline(always)]
    fn key(&self) -> &N::Key {
        self.name.key()
    }

    #[inline(always)]
    fn words(&self) -> Words {
        match self.words {
            Some(words) => words,
            None => self.name.words(),
        }
    }
}
