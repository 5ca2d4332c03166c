//! Where the texts of 1,024 consecutive symbols lie, in three bytes each.

use std::hint::{cold_path, select_unpredictable};
use std::ptr;

use crate::cpu::{Access, Padded, prefetch};
use crate::sync::Witness;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicPtr, AtomicU8, AtomicU16};

/// The symbols that a writer takes at a time. Their texts lie together.
pub(crate) const BLOCK_NAMES: usize = if cfg!(loom) { 2 } else { 64 };
const BLOCKS: usize = if cfg!(loom) { 1 } else { 16 };
pub(super) const SPANS: usize = BLOCKS * BLOCK_NAMES;

/// A length code up to this is the length itself.
pub(super) const MAX_DIRECT: usize = 253;
/// The code of a longer text. It is followed by its length in a [`Trailer`]. Or, if it is too long
/// for its block, a [`Pointer`] to it is followed by a trailer of zero.
pub(super) const LONG: u8 = 254;
/// The code of a symbol that has no name.
const GAP: u8 = 255;

pub(super) type Trailer = u16;
pub(super) type Pointer = *const [u8];

/// Every method takes a symbol's index, and ignores the bits that chose this value.
///
/// Once a code is not [`GAP`], the block's base and the symbol's end offset give the end of a text
/// or trailer. It, and the padding before its end, are never written again.
#[repr(C, align(64))]
pub(super) struct Spans {
    codes: [AtomicU8; SPANS],
    ends: [AtomicU16; SPANS],
    bases: [AtomicPtr<u8>; BLOCKS],
    witnesses: [Witness; SPANS],
}

impl Spans {
    pub(super) fn empty() -> Self {
        Self {
            codes: std::array::from_fn(|_| AtomicU8::new(GAP)),
            ends: std::array::from_fn(|_| AtomicU16::new(0)),
            bases: std::array::from_fn(|_| AtomicPtr::new(ptr::null_mut())),
            witnesses: std::array::from_fn(|_| Witness::default()),
        }
    }

    #[inline(always)]
    fn code(&self, index: usize) -> u8 {
        self.codes[index % SPANS].load(Acquire)
    }

    #[inline(always)]
    pub(super) fn base(&self, index: usize) -> *const u8 {
        self.bases[index % SPANS / BLOCK_NAMES].load(Acquire)
    }

    #[inline(always)]
    fn offset(&self, index: usize) -> usize {
        self.ends[index % SPANS].load(Relaxed).into()
    }

    /// Where the text or trailer at `index` ends, once its code has been read and is not a gap.
    #[inline(always)]
    fn end(&self, index: usize) -> *const u8 {
        self.witnesses[index % SPANS].read();
        self.base(index).wrapping_add(self.offset(index))
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Option<Padded<'_, [u8]>> {
        let code = self.code(index);
        // SAFETY: the type's invariant. A long text is its own padding.
        unsafe {
            if usize::from(code) <= MAX_DIRECT {
                return Some(Padded::ending_at(self.end(index), code.into()));
            }
            cold_path();
            let end = (code == LONG).then(|| self.end(index))?.cast::<Trailer>().sub(1);
            if let len @ 1.. = end.read_unaligned() {
                return Some(Padded::ending_at(end.cast(), len.into()));
            }
            let text = end.cast::<Pointer>().sub(1).read_unaligned();
            Some(Padded::ending_at(text.cast::<u8>().add(text.len()), text.len()))
        }
    }

    /// The text at `index` if it has `len` bytes, unless it lies outside its block.
    #[inline(always)]
    pub(super) fn get_with_len(&self, index: usize, len: usize) -> Option<Padded<'_, [u8]>> {
        if self.code(index) != len.min(LONG.into()) as u8 {
            return None;
        }
        let (end, is_long) = (self.end(index), len > MAX_DIRECT);
        // SAFETY: the type's invariant. The trailer is read even if it is only padding or text,
        // since a branch on whether a long name has one could not be predicted.
        unsafe {
            let trailer = end.cast::<Trailer>().sub(1);
            let stored_len = select_unpredictable(is_long, trailer.read_unaligned().into(), len);
            let end = select_unpredictable(is_long, trailer.cast(), end);
            (stored_len == len).then(|| Padded::ending_at(end, len))
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_span(&self, index: usize) {
        prefetch(&self.ends[index % SPANS], Access::Read);
        prefetch(&self.bases[index % SPANS / BLOCK_NAMES], Access::Read);
    }

    #[inline(always)]
    pub(super) fn prefetch_text(&self, index: usize) {
        prefetch(&self.codes[index % SPANS], Access::Read);
        prefetch(self.base(index).wrapping_add(self.offset(index)).wrapping_sub(1), Access::Read);
    }

    /// One bit for each gap in the block that starts at `first`.
    pub(super) fn gaps(&self, first: usize) -> u64 {
        if self.base(first).is_null() {
            return u64::MAX >> (64 - BLOCK_NAMES);
        }
        let is_gap = |place| u64::from(self.code(first + place) == GAP);
        (0..BLOCK_NAMES).fold(0, |gaps, place| gaps | is_gap(place) << place)
    }

    /// The bytes that the names use in the block that starts at `first`.
    pub(super) fn used_bytes(&self, first: usize) -> usize {
        let names = (first..first + BLOCK_NAMES).filter(|&index| self.code(index) != GAP);
        names.map(|index| self.offset(index)).max().unwrap_or(0)
    }

    /// # Safety
    /// The caller must be the block's one writer. `base` must follow padding, hold a copy of the
    /// block's bytes, and live as long as this.
    pub(super) unsafe fn set_base(&self, first: usize, base: *mut u8) {
        self.bases[first % SPANS / BLOCK_NAMES].store(base, Release);
    }

    /// # Safety
    /// The caller must be the block's one writer, and `index` a gap that nobody can now commit.
    #[inline(always)]
    pub(super) unsafe fn set_end(&self, index: usize, end: u16) {
        self.witnesses[index % SPANS].write();
        self.ends[index % SPANS].store(end, Relaxed);
    }

    /// # Safety
    /// The text that `code` describes must be in place for good, as the type's invariant says.
    #[inline(always)]
    pub(super) unsafe fn commit(&self, index: usize, code: u8) {
        self.codes[index % SPANS].store(code, Release);
    }
}
