//! Bytes that one thread appends to while others read what is already there.

use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// An uninitialised allocation that never moves, aligned for any key type.
pub(crate) struct Chunk(NonNull<[MaybeUninit<u16>]>);

// SAFETY: this only owns bytes; what is done through the pointer is its user's to justify.
unsafe impl Send for Chunk {}

impl Chunk {
    pub(crate) fn new(bytes: usize) -> Self {
        Self(NonNull::from(Box::leak(Box::new_uninit_slice(bytes.div_ceil(2)))))
    }

    pub(crate) fn start(&self) -> *mut u8 {
        self.0.as_ptr().cast()
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: `new` leaked this box.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}
