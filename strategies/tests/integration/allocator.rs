//! This test binary's allocator, which counts what each thread asks for.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::time::Duration;

/// One thread's use of the allocator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub allocations: usize,
    /// Bytes allocated, less bytes freed.
    pub kept_bytes: isize,
}

thread_local! {
    static METER: Cell<Option<&'static Meter>> = const { Cell::new(None) };
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, kept_bytes: 0 }) };
}

/// What `work` allocates on this thread.
pub fn usage_of(work: impl FnOnce()) -> Usage {
    USAGE.take();
    work();
    USAGE.take()
}

/// Several threads' use of an allocator that dawdles over every large request.
pub struct Meter {
    delay: Duration,
    live: AtomicIsize,
    peak: AtomicIsize,
}

impl Meter {
    pub const fn new(delay: Duration) -> Self {
        Self { delay, live: AtomicIsize::new(0), peak: AtomicIsize::new(0) }
    }

    /// Adds what `work` allocates on this thread.
    pub fn watch(&'static self, work: impl FnOnce()) {
        METER.set(Some(self));
        work();
        METER.set(None);
    }

    pub fn peak_bytes(&self) -> usize {
        self.peak.load(Relaxed) as usize
    }

    fn add(&self, bytes: isize) {
        self.peak.fetch_max(self.live.fetch_add(bytes, Relaxed) + bytes, Relaxed);
        if bytes >= 16_384 {
            std::thread::sleep(self.delay);
        }
    }
}

fn count(allocations: usize, bytes: isize) {
    if let Some(meter) = METER.get() {
        meter.add(bytes);
    }
    USAGE.with(|usage| {
        usage.update(|so_far| Usage {
            allocations: so_far.allocations + allocations,
            kept_bytes: so_far.kept_bytes + bytes,
        });
    });
}

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: every call is passed on to the system's allocator, and counting does not allocate.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as isize);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as isize);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, -(layout.size() as isize));
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}
