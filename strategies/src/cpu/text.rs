//! A name, and whether the memory before it may be read.

use std::marker::PhantomData;
use std::ops::{Index, Range};

use super::words::{CUT, SHORT, Words, exact_words, masked_words};
use crate::Key;

/// The bytes before its end that can be read around a [`Padded`] name.
pub(crate) const PADDING: usize = 32;

/// A name, with what is known about the memory around it.
pub trait Text: Copy {
    type Key: Key + ?Sized;

    /// Whether the [`PADDING`] bytes before its end are known to be in mapped memory.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "only masked loads ask"))]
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
        // SAFETY: the `PADDING` bytes before the name's end may be read.
        masked_words(unsafe { &*self.end.sub(SHORT).cast() }, self.len)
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
