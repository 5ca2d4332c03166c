//! The shared allocation behind a [`CowString`](super::CowString).
//!
//! ```text
//! Buffer ──► │ count: 8 │ len: 8 │ len characters, 4 bytes each │ spare │
//!                                └─ next_power_of_two(4 (len + 1)) ─────┘
//! ```
//!
//! Invariants: the pointer is null exactly when there are no characters; the allocation's size
//! follows from `len`, so no capacity is stored; only a sole owner writes.
//!
//! Origin: Godot's `CowData`. The extra character is where the engine keeps a terminating NUL.

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::slice;

use crate::sync::atomic::AtomicUsize;
use crate::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

#[repr(C, align(16))]
struct Header {
    count: AtomicUsize,
    len: usize,
}

#[cfg(not(loom))]
const _: () = assert!(size_of::<Header>() == 16);

/// A reference-counted, copy-on-write array of characters.
#[derive(Default)]
pub(super) struct Buffer(Option<NonNull<Header>>);

// SAFETY: the count is atomic, and the rest is written only by a sole owner, through `&mut`.
unsafe impl Send for Buffer {}
// SAFETY: as for `Send`.
unsafe impl Sync for Buffer {}

#[inline]
fn layout(len: usize) -> Layout {
    len.checked_add(1)
        .and_then(|chars| chars.checked_mul(size_of::<char>()))
        .and_then(usize::checked_next_power_of_two)
        .and_then(|bytes| Layout::from_size_align(size_of::<Header>() + bytes, 16).ok())
        .expect("a string fits in the address space")
}

impl Buffer {
    pub(super) const EMPTY: Self = Self(None);

    /// A buffer of the first `len` of `chars`. Panics if there are fewer.
    #[inline]
    pub(super) fn collect(len: usize, chars: impl Iterator<Item = char>) -> Self {
        if len == 0 {
            return Self::EMPTY;
        }
        let layout = layout(len);
        // SAFETY: the layout includes the header, so its size is not zero.
        let header = NonNull::new(unsafe { alloc::alloc(layout) }.cast::<Header>())
            .unwrap_or_else(|| alloc::handle_alloc_error(layout));
        // SAFETY: the allocation starts with aligned room for a header.
        unsafe { header.write(Header { count: AtomicUsize::new(1), len }) };
        let buffer = Self(Some(header));
        let mut written = 0;
        for (index, c) in (0..len).zip(chars) {
            // SAFETY: the layout has room for `len` characters.
            unsafe { buffer.first_char().add(index).write(c) };
            written += 1;
        }
        assert_eq!(written, len, "every character must be initialised");
        buffer
    }

    #[inline]
    fn header(&self) -> Option<&Header> {
        // SAFETY: our reference keeps the allocation alive.
        self.0.map(|header| unsafe { header.as_ref() })
    }

    #[inline]
    fn first_char(&self) -> NonNull<char> {
        // SAFETY: the characters follow the header in the same allocation.
        self.0.map_or(NonNull::dangling(), |header| unsafe { header.add(1) }.cast())
    }

    #[inline]
    pub(super) fn chars(&self) -> &[char] {
        let len = self.header().map_or(0, |header| header.len);
        // SAFETY: `len` characters are initialised, and nobody writes while we share them.
        unsafe { slice::from_raw_parts(self.first_char().as_ptr(), len) }
    }

    /// The characters, copied first if the buffer is shared.
    #[inline]
    pub(super) fn chars_mut(&mut self) -> &mut [char] {
        let len = self.chars().len();
        if self.is_shared() {
            *self = Self::collect(len, self.chars().iter().copied());
        }
        // SAFETY: `len` characters are initialised, and we are their sole owner.
        unsafe { slice::from_raw_parts_mut(self.first_char().as_ptr(), len) }
    }

    /// Appends in place where a sole owner has room, and otherwise moves to a new buffer.
    #[inline]
    pub(super) fn push(&mut self, c: char) {
        let len = self.chars().len();
        match self.0 {
            // The layout changes only where `len + 1` characters fill it exactly.
            Some(header) if !(len + 1).is_power_of_two() && !self.is_shared() => {
                // SAFETY: we are the sole owner, and this allocation is the one for `len + 1`.
                unsafe {
                    self.first_char().add(len).write(c);
                    (*header.as_ptr()).len += 1;
                }
            }
            _ => *self = Self::collect(len + 1, self.chars().iter().copied().chain([c])),
        }
    }

    #[inline]
    pub(super) fn is_shared(&self) -> bool {
        // Acquire: a former owner's reads come before the writes that a `false` allows.
        self.header().is_some_and(|header| header.count.load(Acquire) > 1)
    }

    pub(super) fn allocated_bytes(&self) -> usize {
        self.header().map_or(0, |header| layout(header.len).size())
    }
}

impl Clone for Buffer {
    #[inline]
    fn clone(&self) -> Self {
        // Only forgotten clones get this far, and a count that wrapped would free too early.
        if self.header().is_some_and(|header| header.count.fetch_add(1, Relaxed) > usize::MAX / 2) {
            std::process::abort();
        }
        Self(self.0)
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        if let (Some(pointer), Some(header)) = (self.0, self.header())
            && header.count.fetch_sub(1, AcqRel) == 1
        {
            let layout = layout(header.len);
            // SAFETY: we were the last owner, and the layout follows from the length.
            unsafe { alloc::dealloc(pointer.as_ptr().cast(), layout) };
        }
    }
}
