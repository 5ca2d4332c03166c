//! Counts the memory of C and C++ code, which does not go through Rust's allocator.
//!
//! A shared library calls `malloc` and `mmap` through pointers in its own data. [`watch`] replaces
//! those with counting functions, as heap profilers do. So a plug-in needs no special build, the
//! libraries under it are counted too, and nothing is added to a process that measures speed.
//!
//! A heap block counts with the size that `malloc` made usable. Address space is often reserved
//! far ahead of need, so an anonymous mapping counts with the pages of it that are in memory.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{ptr, slice};

use super::allocator;

/// The anonymous mappings made since [`watch`].
struct Mappings {
    ranges: Vec<Range<usize>>,
    /// Their share of the allocator's count.
    counted_bytes: usize,
}

static MAPPINGS: Mutex<Mappings> = Mutex::new(Mappings { ranges: Vec::new(), counted_bytes: 0 });

/// Whether a clock is running, which counting pages would disturb.
static IS_TIMED: AtomicBool = AtomicBool::new(false);

/// Makes every shared library that is loaded now count its memory, for the rest of this process.
/// `is_timed` says that single calls are timed meanwhile, so that counting must cause no pause.
pub(super) fn watch(is_timed: bool) {
    IS_TIMED.store(is_timed, Relaxed);
    // Room for as many as the kernel allows, so that the list's growth is not counted.
    MAPPINGS.lock().unwrap().ranges.reserve(1 << 16);
    // SAFETY: the callback keeps to the signature and uses no data of its own.
    unsafe { libc::dl_iterate_phdr(Some(redirect_library), ptr::null_mut()) };
}

/// Brings the count up to date with the pages that have been written in the mappings.
pub(super) fn count_mapped_pages() {
    let mappings = &mut *MAPPINGS.lock().unwrap();
    let bytes: usize = mappings.ranges.iter().map(resident_bytes).sum();
    let before = std::mem::replace(&mut mappings.counted_bytes, bytes);
    allocator::record_change(bytes.cast_signed() - before.cast_signed());
}

fn page_bytes() -> usize {
    // SAFETY: it only reads a setting.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn resident_bytes(range: &Range<usize>) -> usize {
    const PAGES: usize = 1024;
    let page = page_bytes();
    let mut flags = [0_u8; PAGES];
    let pages_from = |start: usize| {
        let pages = ((range.end - start) / page).min(PAGES);
        // SAFETY: it writes one byte for each page, and reads none of the range.
        let known = unsafe { libc::mincore(start as _, pages * page, flags.as_mut_ptr()) } == 0;
        if known { flags[..pages].iter().map(|&flag| usize::from(flag & 1)).sum() } else { 0 }
    };
    range.clone().step_by(PAGES * page).map(pages_from).sum::<usize>() * page
}

/// Replaces the pointers to the allocation functions in one loaded object's writable data.
unsafe extern "C" fn redirect_library(
    object: *mut libc::dl_phdr_info,
    _: usize,
    _: *mut c_void,
) -> c_int {
    macro_rules! addresses {
        ($($function:ident),*) => {
            [$((libc::$function as *const () as usize, $function as *const () as usize)),*]
        };
    }
    #[rustfmt::skip]
    let replacements = addresses![
        malloc, calloc, realloc, free, aligned_alloc, memalign, posix_memalign, mmap, munmap, mremap
    ];
    // SAFETY: the dynamic loader lends a description of an object, with that many headers.
    let (object, headers) = unsafe {
        (&*object, slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into()))
    };
    let addresses_of = |start, bytes| {
        let start = object.dlpi_addr as usize + start as usize;
        start..start + bytes as usize
    };
    let segments = headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
    // Rust's allocations are counted already, and the replacements call the real functions.
    let this_code = watch as *const () as usize;
    if segments.clone().any(|it| addresses_of(it.p_vaddr, it.p_memsz).contains(&this_code)) {
        return 0;
    }
    let (page, word) = (page_bytes(), size_of::<usize>());
    for segment in segments.filter(|segment| segment.p_flags & libc::PF_W != 0) {
        let data = addresses_of(segment.p_vaddr, segment.p_filesz);
        for address in (data.start.next_multiple_of(word)..data.end / word * word).step_by(word) {
            let slot = address as *mut usize;
            // SAFETY: the word is aligned and in a loaded segment, and no other thread runs the
            // library now. A word equal to a function's address is a pointer to it, and the
            // replacement has the same signature and effect. The loader may have protected the page.
            unsafe {
                let writable = libc::PROT_READ | libc::PROT_WRITE;
                if let Some(&(_, counting)) = replacements.iter().find(|(real, _)| *real == *slot)
                    && libc::mprotect((address / page * page) as _, page, writable) == 0
                {
                    *slot = counting;
                }
            }
        }
    }
    0
}

/// A peak comes just before a release. Counting pages is slow, so small releases go without.
fn before_release(bytes: usize) {
    if bytes > allocator::read().live_bytes / 16 && bytes >= page_bytes() && !IS_TIMED.load(Relaxed)
    {
        count_mapped_pages();
    }
}

/// # Safety
/// `block` is null or a live block of the C heap.
unsafe fn allocated(block: *mut c_void) -> *mut c_void {
    // SAFETY: the caller's promise.
    allocator::record(unsafe { libc::malloc_usable_size(block) }, 0);
    block
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    // SAFETY: the C caller's arguments go to the real function, whose result is null or live.
    unsafe { allocated(libc::malloc(size)) }
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: as in `malloc`.
    unsafe { allocated(libc::calloc(count, size)) }
}

unsafe extern "C" fn aligned_alloc(alignment: usize, size: usize) -> *mut c_void {
    // SAFETY: as in `malloc`.
    unsafe { allocated(libc::aligned_alloc(alignment, size)) }
}

unsafe extern "C" fn memalign(alignment: usize, size: usize) -> *mut c_void {
    // SAFETY: as in `malloc`.
    unsafe { allocated(libc::memalign(alignment, size)) }
}

unsafe extern "C" fn posix_memalign(
    block: *mut *mut c_void,
    alignment: usize,
    size: usize,
) -> c_int {
    // SAFETY: as in `malloc`; the block has been written if there is no error.
    unsafe {
        let error = libc::posix_memalign(block, alignment, size);
        if error == 0 {
            allocated(*block);
        }
        error
    }
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the C caller's block is null or live, and so is the result.
    unsafe {
        let before = libc::malloc_usable_size(block);
        let moved = libc::realloc(block, size);
        if !moved.is_null() || size == 0 {
            allocator::record(libc::malloc_usable_size(moved), before);
        }
        moved
    }
}

unsafe extern "C" fn free(block: *mut c_void) {
    // SAFETY: the C caller's block is null or live.
    unsafe {
        let bytes = libc::malloc_usable_size(block);
        before_release(bytes);
        allocator::record(0, bytes);
        libc::free(block);
    }
}

fn pages_at(start: *mut c_void, bytes: usize) -> Range<usize> {
    start.addr()..start.addr() + bytes.next_multiple_of(page_bytes())
}

impl Mappings {
    /// Takes `gone` out of the ranges, and says whether it touched any.
    fn remove(&mut self, gone: &Range<usize>) -> bool {
        let overlaps = |range: &Range<usize>| range.start < gone.end && gone.start < range.end;
        let mut touched = false;
        while let Some(index) = self.ranges.iter().position(overlaps) {
            let range = self.ranges.swap_remove(index);
            let rest = [range.start..gone.start, gone.end..range.end];
            self.ranges.extend(rest.into_iter().filter(|part| !part.is_empty()));
            touched = true;
        }
        touched
    }
}

unsafe extern "C" fn mmap(
    hint: *mut c_void,
    bytes: usize,
    protection: c_int,
    flags: c_int,
    file: c_int,
    offset: libc::off_t,
) -> *mut c_void {
    let mut mappings = MAPPINGS.lock().unwrap();
    // SAFETY: the C caller's arguments go to the real function.
    let start = unsafe { libc::mmap(hint, bytes, protection, flags, file, offset) };
    if start != libc::MAP_FAILED {
        if flags & libc::MAP_FIXED != 0 {
            mappings.remove(&pages_at(start, bytes));
        }
        if flags & libc::MAP_ANONYMOUS != 0 {
            mappings.ranges.push(pages_at(start, bytes));
        }
    }
    start
}

unsafe extern "C" fn munmap(start: *mut c_void, bytes: usize) -> c_int {
    before_release(bytes);
    let mut mappings = MAPPINGS.lock().unwrap();
    // SAFETY: as in `mmap`.
    let error = unsafe { libc::munmap(start, bytes) };
    if error == 0 {
        mappings.remove(&pages_at(start, bytes));
    }
    drop(mappings);
    before_release(bytes);
    error
}

/// The real function is variadic, which on Linux passes these arguments in the same registers.
unsafe extern "C" fn mremap(
    old: *mut c_void,
    old_bytes: usize,
    bytes: usize,
    flags: c_int,
    target: *mut c_void,
) -> *mut c_void {
    let mut mappings = MAPPINGS.lock().unwrap();
    // SAFETY: as in `mmap`.
    let start = unsafe { libc::mremap(old, old_bytes, bytes, flags, target) };
    if start != libc::MAP_FAILED && mappings.remove(&pages_at(old, old_bytes)) {
        mappings.remove(&pages_at(start, bytes));
        mappings.ranges.push(pages_at(start, bytes));
    }
    start
}
