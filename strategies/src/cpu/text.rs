//! Reading a short name into three words without a branch on its length.
//!
//! Lengths come in no order that a branch predictor could learn. So a name is read *backwards*
//! from its end, as a fixed number of bytes, and what lies before its start is masked off. Where
//! those bytes are not ours to read, the addresses of the loads follow the length instead.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::ops::{Index, Range};

use crate::Key;

/// The longest name that fits in [`Words`].
pub(crate) const SHORT: usize = 24;
/// A name of this length can be read too, but its words mean nothing.
pub(crate) const CUT: usize = SHORT + 1;
/// The bytes before its end that can be read around a [`Padded`] name.
pub(crate) const PADDING: usize = 32;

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

/// The words of `name`, reading nothing outside it. Its first and last bytes are loaded at each
/// width, and where loads overlap they have the same bytes.
#[inline(always)]
fn exact_words(name: &[u8]) -> Words {
    let (len, Layouts { zeros, middle, factors }) = (name.len(), LAYOUTS);
    assert!(len <= CUT);
    let Some(&first) = name.first() else { return [0; 3] };
    let load = |width: usize, start: usize| {
        let source =
            select_unpredictable(len >= width, name.as_ptr(), zeros.as_ptr().wrapping_add(8));
        let source = source.wrapping_add(start);
        // SAFETY: each load below lies in a name that is at least as long as it is wide. For a
        // shorter name, it starts less than 8 bytes before the middle of the zeros, or there.
        unsafe {
            match width {
                2 => u64::from(u16::from_le_bytes(source.cast::<[u8; 2]>().read())),
                4 => u64::from(u32::from_le_bytes(source.cast::<[u8; 4]>().read())),
                _ => u64::from_le_bytes(source.cast::<[u8; 8]>().read()),
            }
        }
    };
    let last = |width| load(width, len.wrapping_sub(width)) << (64 - 8 * width);
    let moved = |word: usize, bytes: u64| bytes.wrapping_mul(factors[word][len]);
    [
        moved(0, load(8, 0)),
        moved(1, load(8, middle[len])),
        moved(2, load(4, 0) | u64::from(first)) | last(2) | last(4) | last(8),
    ]
}

/// A name, with what is known about the memory around it.
pub trait Text: Copy {
    type Key: Key + ?Sized;

    /// Whether the [`PADDING`] bytes before its end are known to be in mapped memory.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only masked loads ask"))]
    const PADDED: bool = false;

    fn key(&self) -> &Self::Key;

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        crate::key::AsBytes::key_bytes(self.key())
    }

    /// # Panics
    /// If the name is longer than [`CUT`].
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
        // SAFETY: every constructor gives a whole key that lives for `'a`.
        unsafe {
            std::hint::assert_unchecked(!self.end.is_null());
            T::from_key_bytes(std::slice::from_raw_parts(self.end.sub(self.len), self.len))
        }
    }
}

impl<'a> Padded<'a, [u8]> {
    /// The last [`CUT`] bytes, at most, of each name between `offsets`, which count units of `unit`
    /// bytes. `None` if they are out of order or of bounds, or leave no padding.
    #[inline(always)]
    pub(crate) fn column(
        source: &'a [u8],
        offsets: &[u32],
        unit: usize,
    ) -> Option<impl Iterator<Item = Self>> {
        let ordered =
            offsets.array_windows().fold(true, |so_far, [start, end]| so_far & (start <= end));
        let (&first, ends) = offsets.split_first()?;
        let inside =
            first as usize >= PADDING / unit && *ends.last()? as usize <= source.len() / unit;
        let mut start = first as usize;
        (ordered && inside).then(|| {
            ends.iter().map(move |&end| {
                let len = end as usize - std::mem::replace(&mut start, end as usize);
                let end = source.as_ptr().wrapping_add(end as usize * unit);
                Self { end, len: CUT.min(len * unit), borrows: PhantomData }
            })
        })
    }

    /// The `len` bytes of `source` before `end`, which counts units of `unit` bytes and may be invalid.
    ///
    /// # Panics
    /// If `len` is more than the padding.
    #[inline(always)]
    pub(crate) fn before(source: &'a [u8], end: usize, unit: usize, len: usize) -> Option<Self> {
        assert!(len <= PADDING);
        // Both ends of the padding are tested at once, against a limit that a loop can hoist.
        let ends = (source.len() / unit).saturating_sub(PADDING / unit - 1);
        (end.wrapping_sub(PADDING / unit) < ends).then(|| Self {
            end: source.as_ptr().wrapping_add(end * unit),
            len,
            borrows: PhantomData,
        })
    }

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
        // SAFETY: the `PADDING` bytes before the name's end may be read, and a mask is a reference.
        // Unless it is read as volatile, the compiler may take the words through a vector register,
        // which adds a fifth to a hit.
        let word = |place: usize| unsafe {
            let bytes = self.end.sub(SHORT - 8 * place).cast::<[u8; 8]>().read();
            u64::from_le_bytes(bytes) & std::ptr::read_volatile(&MASKS[place][self.len])
        };
        [word(0), word(1), word(2)]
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
