//! The header that says where the texts of 64 consecutive symbols lie.

use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::sync::Witness;
use crate::sync::atomic::AtomicU32;
use crate::sync::atomic::Ordering::{AcqRel, Acquire, Release};

pub(crate) const BLOCK_NAMES: usize = if cfg!(loom) { 2 } else { 64 };

/// The longest text that lies in its block. The block holds a pointer to a longer one.
pub(super) const MAX_INLINE: usize = 4000;

/// Where a text lies: 18 bits of offset from the block's start, two flags, and 12 bits of length.
#[derive(Clone, Copy)]
pub(super) struct Span(u32);

impl Span {
    /// What lies at the offset is a pointer to the text.
    const BOXED: u32 = 1 << 12;
    /// The text may yet be overwritten, and must not be read.
    const STAGED: u32 = 1 << 13;
    const OFFSET_SHIFT: u32 = 14;
    /// No name has this number. Every other span has an offset.
    const GAP: u32 = Self::STAGED;

    #[inline(always)]
    pub(super) fn inline(offset: usize, len: usize) -> Self {
        const { assert!(size_of::<Block>() + BLOCK_NAMES * MAX_INLINE < 1 << 18) };
        const { assert!(MAX_INLINE < Self::BOXED as usize) };
        Self((offset << Self::OFFSET_SHIFT | len) as u32)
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
    unsafe fn start(self, place: usize, span: u32) -> *const u8 {
        self.header().witnesses[place].read();
        // SAFETY: a span's offset is inside its block's chunk.
        unsafe { self.0.cast::<u8>().add(span as usize >> Span::OFFSET_SHIFT).as_ptr() }
    }

    /// The text at `place`, if it is committed, lies in the block, and has the length `len` if
    /// one is given. The flags lie above the length, so one comparison settles all three.
    #[inline(always)]
    pub(super) fn peek(self, place: usize, len: Option<usize>) -> Option<&'a str> {
        let span = self.header().spans[place].load(Acquire);
        let flags_and_len = span as usize % (1 << Span::OFFSET_SHIFT);
        let len = len.unwrap_or(flags_and_len);
        // SAFETY: a span with neither flag is committed, and describes text that lives for `'a`.
        (len <= MAX_INLINE && len == flags_and_len).then(|| unsafe {
            str::from_utf8_unchecked(std::slice::from_raw_parts(self.start(place, span), len))
        })
    }

    /// The text at `place`, if it is committed.
    pub(super) fn get(self, place: usize) -> Option<&'a str> {
        let span = self.header().spans[place].load(Acquire);
        if span & (Span::STAGED | Span::BOXED) != Span::BOXED {
            return self.peek(place, None);
        }
        // SAFETY: the span is committed, and describes a pointer to text that lives for `'a`.
        Some(unsafe { &*self.start(place, span).cast::<*const str>().read_unaligned() })
    }

    /// The text at `place`, which is committed if it was only staged.
    pub(super) fn confirm(self, place: usize) -> Option<&'a str> {
        let cell = &self.header().spans[place];
        let span = cell.load(Acquire);
        if span != Span::GAP && span & Span::STAGED != 0 {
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
