//! Bytes that one thread appends to while others read what is already there.

use std::mem::MaybeUninit;
use std::ops::Range;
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

    pub(crate) fn contains(&self, pointer: *mut u8) -> bool {
        pointer.addr().wrapping_sub(self.start().addr()) < 2 * self.0.len()
    }

    /// Takes the page faults for those of `addresses` that it has in one call, which costs less
    /// than taking them one by one. This changes no byte and no setting, and only Linux does it.
    pub(crate) fn populate(&self, _addresses: Range<usize>) {
        #[cfg(all(target_os = "linux", not(miri)))]
        // SAFETY: the advice is given for whole pages inside this allocation.
        unsafe {
            let (page, own) = (libc::sysconf(libc::_SC_PAGESIZE) as usize, self.start().addr());
            let start = _addresses.start.max(own).next_multiple_of(page);
            let len =
                _addresses.end.min(own + 2 * self.0.len()).saturating_sub(start) / page * page;
            libc::madvise(self.start().with_addr(start).cast(), len, libc::MADV_POPULATE_WRITE);
        }
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: `new` leaked this box.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}
