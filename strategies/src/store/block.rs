//! The header that says where the texts of 64 consecutive symbols lie.

use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::sync::Witness;
use crate::sync::atomic::AtomicU32;
use crate::sync::atomic::Ordering::{AcqRel, Acquire, Release};

pub(crate) const BLOCK_NAMES: usize = if cfg!(loom) { 2 } else { 64 };

/// The longest text that lies in its block. The block holds a pointer to a longer one.
pub(super) const MAX_INLINE: usize = 4000;

/// Where a text lies: 12 bits of length, 18 of offset from the block's start, and two flags.
#[derive(Clone, Copy)]
pub(super) struct Span(u32);

impl Span {
    const LEN_BITS: u32 = 12;
    /// What lies at the offset is a pointer to the text.
    const BOXED: u32 = 1 << 30;
    /// The text may yet be overwritten, and must not be read.
    const STAGED: u32 = 1 << 31;
    /// No name has this number.
    const GAP: u32 = Self::STAGED;

    #[inline(always)]
    pub(super) fn inline(offset: usize, len: usize) -> Self {
        const {
            assert!(size_of::<Block>() + BLOCK_NAMES * MAX_INLINE < 1 << 18 && MAX_INLINE < 1 << 12)
        };
        Self((offset << Self::LEN_BITS | len) as u32)
    }

    pub(super) fn boxed(offset: usize) -> Self {
        Self(Self::inline(offset, 0).0 | Self::BOXED)
    }
}

/// The bytes that a committed span describes are valid UTF-8 and are never written again.
pub(super) struct Block {
    spans: [AtomicU32; BLOCK_NAMES],
    witnesses: [Witness; BLOCK_NAMES],
}

impl Block {
    pub(super) fn empty() -> Self {
        Self {
            spans: std::array::from_fn(|_| AtomicU32::new(Span::GAP)),
            witnesses: std::array::from_fn(|_| Witness::default()),
        }
    }
}

/// A borrowed block. A `&Block` would not do, as it could not reach the texts after the header.
#[derive(Clone, Copy)]
pub(super) struct BlockRef<'a>(NonNull<Block>, PhantomData<&'a Block>);

impl<'a> BlockRef<'a> {
    /// # Safety
    /// `block` must be initialised, and it and its texts must outlive `'a`.
    #[inline(always)]
    pub(super) unsafe fn new(block: NonNull<Block>) -> Self {
        Self(block, PhantomData)
    }

    #[inline(always)]
    fn header(self) -> &'a Block {
        // SAFETY: `new` asks for this.
        unsafe { self.0.as_ref() }
    }

    /// # Safety
    /// `span` must be the committed span at `place`, read with `Acquire`.
    #[inline(always)]
    unsafe fn text(self, place: usize, span: u32) -> &'a str {
        self.header().witnesses[place].read();
        let len = span as usize % (1 << Span::LEN_BITS);
        // SAFETY: a committed span describes text, or a pointer to it, that lives for `'a`.
        unsafe {
            let start = self.0.cast::<u8>().add((span & !Span::BOXED) as usize >> Span::LEN_BITS);
            if span & Span::BOXED != 0 {
                return &*start.cast::<*const str>().read_unaligned();
            }
            str::from_utf8_unchecked(std::slice::from_raw_parts(start.as_ptr(), len))
        }
    }

    /// The text at `place`, if it is committed and lies in the block.
    #[inline(always)]
    pub(super) fn peek(self, place: usize) -> Option<&'a str> {
        let span = self.header().spans[place].load(Acquire);
        // SAFETY: a span with neither flag is committed.
        (span < Span::BOXED).then(|| unsafe { self.text(place, span) })
    }

    /// The text at `place`, if it is committed.
    pub(super) fn get(self, place: usize) -> Option<&'a str> {
        let span = self.header().spans[place].load(Acquire);
        // SAFETY: a span that is not staged is committed.
        (span & Span::STAGED == 0).then(|| unsafe { self.text(place, span) })
    }

    /// The text at `place`, which is committed if it was only staged.
    pub(super) fn confirm(self, place: usize) -> Option<&'a str> {
        let cell = &self.header().spans[place];
        let span = cell.load(Acquire);
        if span > Span::GAP {
            // Failure means that the writer has committed or withdrawn it meanwhile.
            let _ = cell.compare_exchange(span, span & !Span::STAGED, AcqRel, Acquire);
        }
        self.get(place)
    }

    /// # Safety
    /// `place` must be a gap, and `span` must describe text as [`Block`] requires, except that it
    /// may be written again after [`withdraw`](Self::withdraw) has returned true.
    #[inline(always)]
    pub(super) unsafe fn stage(self, place: usize, span: Span) {
        self.header().witnesses[place].write();
        self.header().spans[place].store(span.0 | Span::STAGED, Release);
    }

    /// # Safety
    /// `span` must be what was last staged at `place`, and not withdrawn.
    #[inline(always)]
    pub(super) unsafe fn commit(self, place: usize, span: Span) {
        self.header().spans[place].store(span.0, Release);
    }

    /// Makes `place` a gap again, unless a reader has confirmed it.
    pub(super) fn withdraw(self, place: usize, span: Span) -> bool {
        let staged = span.0 | Span::STAGED;
        self.header().spans[place].compare_exchange(staged, Span::GAP, AcqRel, Acquire).is_ok()
    }
}
