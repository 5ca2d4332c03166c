//! An allocator that counts, but only during a memory pass.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize, Ordering::Relaxed};

/// The system allocator, with the counters that the memory study reads.
///
/// Outside that study it adds one load of a flag that never changes. A program that does not
/// install it gets resident bytes only.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: internlab::CountingAllocator = internlab::CountingAllocator;
/// # fn main() {}
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CountingAllocator;

/// On a cache line of its own, so that no contestant's writes make it slow to read.
#[repr(align(128))]
struct Switch(AtomicBool);

static COUNTING: Switch = Switch(AtomicBool::new(false));
/// Signed, because a block from before the count may be freed during it.
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static BLOCKS: AtomicIsize = AtomicIsize::new(0);
static PEAK_BLOCKS: AtomicIsize = AtomicIsize::new(0);

/// What has been allocated since [`start`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allocated {
    pub live_bytes: usize,
    pub peak_bytes: usize,
    pub allocations: usize,
    /// The most blocks that were live at once.
    pub peak_blocks: usize,
}

/// Whether this program's global allocator is [`CountingAllocator`].
pub(crate) fn is_installed() -> bool {
    start();
    drop(std::hint::black_box(Box::new(0_u8)));
    set_counting(false);
    read().allocations > 0
}

/// Stops or resumes the count, around work that is the harness's own.
pub(crate) fn set_counting(counting: bool) {
    COUNTING.0.store(counting, Relaxed);
}

/// Counts from zero.
pub(crate) fn start() {
    for counter in [&LIVE, &PEAK, &BLOCKS, &PEAK_BLOCKS] {
        counter.store(0, Relaxed);
    }
    ALLOCATIONS.store(0, Relaxed);
    set_counting(true);
}

pub(crate) fn read() -> Allocated {
    let load = |counter: &AtomicIsize| usize::try_from(counter.load(Relaxed)).unwrap_or(0);
    let allocations = ALLOCATIONS.load(Relaxed);
    Allocated {
        live_bytes: load(&LIVE),
        peak_bytes: load(&PEAK),
        allocations,
        peak_blocks: load(&PEAK_BLOCKS),
    }
}

/// Counts bytes that were gained or lost, and no block.
pub(super) fn record_change(change: isize) {
    PEAK.fetch_max(LIVE.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
}

#[inline]
pub(super) fn record(allocated: usize, freed: usize) {
    #[cold]
    fn count(allocated: usize, freed: usize) {
        record_change(allocated.cast_signed() - freed.cast_signed());
        ALLOCATIONS.fetch_add(usize::from(allocated > 0), Relaxed);
        let blocks = isize::from(allocated > 0) - isize::from(freed > 0);
        PEAK_BLOCKS.fetch_max(BLOCKS.fetch_add(blocks, Relaxed) + blocks, Relaxed);
    }

    if COUNTING.0.load(Relaxed) {
        count(allocated, freed);
    }
}

// SAFETY: every call goes to `System` unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(layout.size(), 0);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(layout.size(), 0);
        // SAFETY: as in `alloc`.
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(size, layout.size());
        // SAFETY: as in `alloc`; the block came from `System`.
        unsafe { System.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(0, layout.size());
        // SAFETY: as in `realloc`.
        unsafe { System.dealloc(block, layout) }
    }
}
