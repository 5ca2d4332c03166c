//! Memory from the global allocator, and advice to the kernel about it.
//!
//! Page faults are most of what a new name costs, so large allocations ask for huge pages. The
//! advice is given on Linux only, and nothing depends on its being taken.

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::ops::Range;
use std::ptr::NonNull;

use crate::sync::atomic::AtomicU64;

pub(crate) const HUGE_PAGE: usize = 2 << 20;
const PAGE: usize = 4096;
const CACHE_LINE: usize = 64;

#[derive(Clone, Copy)]
enum Advice {
    UseHugePages,
    /// Take all the faults in one call.
    Populate,
    /// Take the memory back; it then reads as zeros.
    Discard,
}

/// An uninitialised allocation that never moves.
pub(crate) struct Pages {
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: this only owns bytes; what is done through the pointer is its user's to justify.
unsafe impl Send for Pages {}
// SAFETY: as above.
unsafe impl Sync for Pages {}

impl Pages {
    /// `bytes` bytes aligned to `align`, or to a huge page if they are a whole number of them.
    pub(crate) fn new(bytes: usize, align: usize) -> Self {
        let bytes = bytes.max(1);
        let huge = bytes.is_multiple_of(HUGE_PAGE);
        let layout = Layout::from_size_align(bytes, if huge { HUGE_PAGE } else { align })
            .expect("a size that fits in memory");
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc(layout) });
        let pages = Self { start: start.unwrap_or_else(|| handle_alloc_error(layout)), layout };
        if huge {
            // SAFETY: this advice changes no byte.
            unsafe { pages.advise(Advice::UseHugePages, 0..usize::MAX) };
        }
        pages
    }

    #[inline(always)]
    pub(crate) fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    /// Takes the page faults for those of `bytes` that it has, in one call, which costs less.
    pub(crate) fn populate(&self, bytes: Range<usize>) {
        // SAFETY: this advice changes no byte.
        unsafe { self.advise(Advice::Populate, bytes) };
    }

    /// # Safety
    /// [`Advice::Discard`] may zero any of the bytes, which their other users must allow.
    #[cfg(all(target_os = "linux", not(loom)))]
    unsafe fn advise(&self, advice: Advice, bytes: Range<usize>) {
        let advice = match advice {
            Advice::UseHugePages => libc::MADV_HUGEPAGE,
            Advice::Populate => libc::MADV_POPULATE_WRITE,
            Advice::Discard => libc::MADV_DONTNEED,
        };
        // SAFETY: `sysconf` only reads a setting.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let skip = bytes.start + self.start().wrapping_add(bytes.start).align_offset(page);
        let whole = self.layout.size().min(bytes.end).saturating_sub(skip) / page * page;
        if whole > 0 {
            // SAFETY: the range is whole pages inside this allocation.
            unsafe { libc::madvise(self.start().add(skip).cast(), whole, advice) };
        }
    }

    #[cfg(not(all(target_os = "linux", not(loom))))]
    unsafe fn advise(&self, _: Advice, _: Range<usize>) {}
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: allocated in `new` with this layout.
        unsafe { dealloc(self.start(), self.layout) }
    }
}

/// A power-of-two number of groups of `N` atomic words, whose memory can be given back while
/// others may still read it.
pub(crate) struct Ring<const N: usize> {
    pages: Pages,
    /// The offset of the last group, in bytes. It is also the mask that wraps an offset.
    last: usize,
}

impl<const N: usize> Ring<N> {
    const GROUP: usize = size_of::<[AtomicU64; N]>().next_power_of_two();

    pub(crate) fn filled(groups: usize, word: u64) -> Self {
        assert!(groups.is_power_of_two());
        let bytes = groups.checked_mul(Self::GROUP).expect("a size that fits in memory");
        let pages = Pages::new(bytes, if bytes < PAGE { CACHE_LINE } else { PAGE });
        pages.populate(0..bytes);
        for offset in (0..groups).map(|group| group * Self::GROUP) {
            let group: [_; N] = std::array::from_fn(|_| AtomicU64::new(word));
            // SAFETY: the allocation is aligned, and has a whole group at this offset.
            unsafe { pages.start().add(offset).cast::<[AtomicU64; N]>().write(group) };
        }
        Self { pages, last: bytes - Self::GROUP }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.last / Self::GROUP + 1
    }

    /// Group `number`, counting round and round.
    #[inline(always)]
    pub(crate) fn at(&self, number: usize) -> &[AtomicU64; N] {
        self.at_offset(number.wrapping_mul(Self::GROUP))
    }

    /// The group that holds the byte at `offset`, counting round and round.
    #[inline(always)]
    pub(crate) fn at_offset(&self, offset: usize) -> &[AtomicU64; N] {
        // SAFETY: the mask leaves the offset of a group that `filled` wrote.
        unsafe { &*self.pages.start().add(offset & self.last).cast() }
    }

    /// Gives the memory back. From now on any word may read as zero, or as it was.
    ///
    /// This is how an outgrown table is freed although readers announce themselves to nobody.
    pub(crate) fn discard(&self) {
        // SAFETY: the words are only ever accessed atomically, and the kernel swaps each whole
        // page for zeros at once, which to a reader is another thread storing zeros.
        unsafe { self.pages.advise(Advice::Discard, 0..usize::MAX) };
        // Zeroing every word would give loom too many mixtures of old and new to try.
        #[cfg(loom)]
        for group in 0..self.len() {
            self.at(group)[0].store(0, std::sync::atomic::Ordering::Release);
        }
    }
}
