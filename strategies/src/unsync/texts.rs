//! The one-thread table's names, in one buffer of text and one of offsets.
//!
//! ```text
//! ends[index], ends[index + 1] ──► │ padding │ the texts, end to end │
//! ```

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use crate::cpu::{Access, Cpu, PADDING, Padded, SHORT, Text, prefetch};
use crate::error::Full;
use crate::{Key, Symbol};

/// The most units of text that offsets can reach.
const MAX_UNITS: usize = 1 << 31;

pub(super) struct Texts<T: ?Sized> {
    /// Padding and then whole keys, in units that align any key. The rest is uninitialised.
    text: Vec<MaybeUninit<u16>>,
    /// Where the padding ends and then where each name does, in bytes.
    ends: Vec<u32>,
    key: PhantomData<T>,
}

impl<T: Key + ?Sized> Texts<T> {
    pub(super) fn with_capacity(names: usize) -> Self {
        let mut ends = Vec::with_capacity(names + 1);
        ends.push(PADDING as u32);
        Self { text: vec![MaybeUninit::new(0); PADDING / 2], ends, key: PhantomData }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        // SAFETY: the padding's end is never removed.
        unsafe { self.ends.len().unchecked_sub(1) }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        2 * self.text.capacity() + 4 * self.ends.capacity()
    }

    pub(super) fn clear(&mut self) {
        self.ends.truncate(1);
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Option<Padded<'_, T>> {
        // SAFETY: a name has two offsets, which `push` set around a whole key after the padding.
        (index < self.len()).then(|| unsafe {
            let [start, end] =
                [index, index + 1].map(|place| *self.ends.get_unchecked(place) as usize);
            Padded::ending_at(self.text.as_ptr().cast::<u8>().add(end), end - start)
        })
    }

    #[inline(always)]
    pub(super) fn prefetch_span(&self, index: usize) {
        if let Some(end) = self.ends.get(index) {
            prefetch(end, Access::Read);
        }
    }

    #[inline(always)]
    fn used_bytes(&self) -> usize {
        self.ends[self.len()] as usize
    }

    /// Makes room to [`push`](Self::push) a name of `len` bytes.
    pub(super) fn reserve(&mut self, len: usize) -> Result<(), Full> {
        let units = self.used_bytes().saturating_add(len + SHORT).div_ceil(2);
        if units > MAX_UNITS {
            return Err(Full::Bytes);
        }
        if units > self.text.len() {
            let units = units.max(self.text.len().saturating_mul(2)).min(MAX_UNITS);
            self.text.reserve_exact(units - self.text.len());
            // SAFETY: there is room, and the units need no value.
            unsafe { self.text.set_len(units) };
        }
        self.ends.reserve(1);
        Ok(())
    }

    /// Adds `name` under the next symbol, if there is room for it.
    #[inline(always)]
    pub(super) fn push(&mut self, cpu: Cpu, name: impl Text<Key = T>) -> Option<Symbol> {
        let (start, symbol) = (self.used_bytes(), Symbol::from_index(self.len())?);
        let end = start + name.bytes().len();
        if self.ends.len() == self.ends.capacity() || end + SHORT > 2 * self.text.len() {
            return None;
        }
        self.ends.push(end as u32);
        // SAFETY: the buffer reaches far enough, and `&mut self` keeps `name` out of it.
        unsafe { cpu.copy(name, self.text.as_mut_ptr().cast::<u8>().add(start)) };
        Some(symbol)
    }
}
