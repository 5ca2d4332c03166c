//! One writer's memory for text, and the block of symbols that it is filling.
//!
//! A block's texts must lie within 64 KiB of one base address. When the next one does not fit in
//! the chunk, the block moves to a new chunk. Its old copy stays for the readers who have it.

use std::ptr;

use super::spans::{BLOCK_NAMES, LONG, MAX_DIRECT, Pointer, Spans, Trailer};
use crate::cpu::{Cpu, LONG as LONG_NAME, PADDING, SHORT, Text};
use crate::raw::Chunk;

const MIN_CHUNK: usize = 2 << 10;
/// After a block of this many bytes, pages are mapped ahead of the text, a step at a time.
const POPULATE_FROM: usize = 32 * BLOCK_NAMES;
const POPULATE_STEP: usize = 64 << 10;
/// A long text may lie in its block up to this offset, which leaves room for a block of short ones.
const LONG_TEXTS_END: usize = u16::MAX as usize - BLOCK_NAMES * MAX_DIRECT;

pub(super) struct Arena {
    /// The open block's spans, its first index, and one bit for each of its unused symbols.
    spans: *const Spans,
    first: usize,
    unused: u64,
    /// The open block's text, the bytes of it that are in use, and those until the chunk's end.
    base: *mut u8,
    used: usize,
    room: usize,
    /// The bytes that the block before it used.
    last_used: usize,
    /// The address up to which the chunk that holds `base` has been populated.
    populated: usize,
    chunks: Vec<Chunk>,
    pub(super) chunk_bytes: usize,
}

// SAFETY: `base` points into `chunks`, and `spans` at atomics in the store that owns the arena.
unsafe impl Send for Arena {}
// SAFETY: nothing is changed through a shared reference.
unsafe impl Sync for Arena {}

impl Default for Arena {
    fn default() -> Self {
        Self {
            spans: ptr::null(),
            first: 0,
            unused: 0,
            base: ptr::null_mut(),
            used: 0,
            room: 0,
            last_used: 0,
            populated: 0,
            chunks: Vec::new(),
            chunk_bytes: 0,
        }
    }
}

/// A name that is in place, but whose symbol and bytes go to the next name unless it is kept.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) index: u32,
    pub(super) code: u8,
    end: u16,
}

impl Arena {
    /// How many more names the open block takes.
    #[cfg(feature = "rayon")]
    pub(super) fn names_left(&self) -> usize {
        self.unused.count_ones() as usize
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.unused == 0
    }

    /// Starts filling the gaps of the block whose first index is `first`.
    ///
    /// # Safety
    /// `spans` must be that block's, in the store that owns this arena, and no other arena may be
    /// filling the block.
    pub(super) unsafe fn open(&mut self, spans: &Spans, first: usize) {
        (self.spans, self.first, self.unused) = (spans, first, spans.gaps(first));
        self.base = self.base.wrapping_add(self.used);
        (self.room, self.last_used) = (self.room - self.used, self.used);
        self.used = if spans.base(first).is_null() { 0 } else { spans.used_bytes(first) };
        // Starting in a new chunk is cheaper than moving there.
        if self.base.is_null() || self.used.max(self.last_used + self.last_used / 8) > self.room {
            self.add_chunk(0);
        }
        self.populate();
        // SAFETY: the block's bytes are at its base, and there is room for them.
        unsafe { self.move_block(spans.base(first)) };
    }

    /// Has the pages ready for a block like the last, since faults are half the cost of a long name.
    fn populate(&mut self) {
        let wanted = self.base.addr() + self.last_used;
        if self.last_used >= POPULATE_FROM
            && self.chunk_bytes >= 4 * POPULATE_STEP
            && wanted > self.populated
        {
            let start =
                std::mem::replace(&mut self.populated, wanted.next_multiple_of(POPULATE_STEP));
            if let Some(chunk) = self.chunks.iter().rfind(|chunk| chunk.contains(self.base)) {
                // The chunk's last bytes, too few for a block, may never be used.
                let end = self.base.addr() + self.room.saturating_sub(self.last_used);
                chunk.populate(start..self.populated.min(end));
            }
        }
    }

    /// Makes `index`, a gap in its block, the only symbol that the next name can get.
    ///
    /// # Safety
    /// As for [`open`](Self::open).
    pub(super) unsafe fn seek(&mut self, spans: &Spans, index: usize) {
        let first = index - index % BLOCK_NAMES;
        if self.spans.is_null() || self.first != first {
            // SAFETY: the caller's promise.
            unsafe { self.open(spans, first) };
        }
        self.unused = 1 << (index % BLOCK_NAMES);
    }

    /// Copies the open block's bytes to `base`, and points readers there.
    ///
    /// # Safety
    /// A block must be open, with its `used` bytes at `from` and room for them at `base`.
    unsafe fn move_block(&mut self, from: *const u8) {
        // SAFETY: the caller's promise. `base` follows a chunk's padding or other blocks' bytes.
        unsafe {
            self.base.copy_from_nonoverlapping(from, self.used);
            (*self.spans).set_base(self.first, self.base);
        }
    }

    /// Points `base` at a new chunk, with room for the open block and `more` bytes.
    fn add_chunk(&mut self, more: usize) {
        // Each chunk wastes part of a block, and the last is part empty. This size balances the two.
        let balanced = (6 * self.chunk_bytes as u64 * self.last_used as u64).isqrt() as usize;
        self.room = balanced.max(2 * (self.used + more).max(self.last_used)).max(MIN_CHUNK);
        let start = self.allocate(PADDING + self.room);
        self.populated = start.addr();
        // SAFETY: the chunk is new, and longer than the padding.
        self.base = unsafe {
            start.write_bytes(0, PADDING);
            start.add(PADDING)
        };
    }

    fn allocate(&mut self, bytes: usize) -> *mut u8 {
        self.chunks.push(Chunk::new(bytes));
        self.chunk_bytes += bytes;
        self.chunks[self.chunks.len() - 1].start()
    }

    /// Whether [`place`](Self::place) takes any name of up to [`LONG_NAME`] bytes.
    #[inline(always)]
    pub(super) fn has_room(&self) -> bool {
        !self.is_full() && self.used + LONG_NAME <= self.room
    }

    /// Puts `name` in place under the open block's next symbol.
    ///
    /// # Safety
    /// There must be room for it, and a name that was placed before must have been kept or taken
    /// back, with no reader able to commit it.
    #[inline(always)]
    pub(super) unsafe fn place(&mut self, cpu: Cpu, name: impl Text) -> Placed {
        let len = name.bytes().len();
        // SAFETY: the bytes after `used` are in the chunk, and no committed span describes them.
        unsafe {
            let (target, placed) = (self.base.add(self.used), self.describe(len as u8, len));
            cpu.copy(name, target);
            placed
        }
    }

    /// As [`place`](Self::place), for a name of any length, in a new chunk if need be.
    ///
    /// # Safety
    /// As there, but the block need only not be full.
    pub(super) unsafe fn place_in_any_case(&mut self, cpu: Cpu, name: &[u8]) -> Placed {
        // SAFETY: the caller's promise, and room is reserved.
        unsafe {
            if name.len() > MAX_DIRECT {
                let bytes = self.place_long(name);
                return self.describe(LONG, bytes);
            }
            self.reserve(name.len() + SHORT);
            self.place(cpu, name)
        }
    }

    /// Gives the block's next `bytes` bytes to its next symbol.
    ///
    /// # Safety
    /// As for [`place_in_any_case`](Self::place_in_any_case).
    #[inline(always)]
    unsafe fn describe(&mut self, code: u8, bytes: usize) -> Placed {
        // No offset passes 16 bits, because of `LONG_TEXTS_END`.
        let (index, end) =
            (self.first + self.unused.trailing_zeros() as usize, (self.used + bytes) as u16);
        // SAFETY: this arena is the block's one writer, and the symbol is unused.
        unsafe { (*self.spans).set_end(index, end) };
        Placed { index: index as u32, code, end }
    }

    /// The address of the next `bytes` bytes of the open block, which moves if they do not fit.
    ///
    /// # Safety
    /// A block must be open.
    unsafe fn reserve(&mut self, bytes: usize) -> *mut u8 {
        if self.used + bytes > self.room {
            let old = self.base;
            self.add_chunk(bytes);
            // SAFETY: the caller has a block open, whose bytes were at the old base.
            unsafe { self.move_block(old) };
        }
        self.base.wrapping_add(self.used)
    }

    /// Places a name that has the code [`LONG`], and gives the bytes that it takes in the block.
    ///
    /// # Safety
    /// As for [`place_in_any_case`](Self::place_in_any_case).
    unsafe fn place_long(&mut self, name: &[u8]) -> usize {
        let fits = self.used + name.len() + size_of::<Trailer>() <= LONG_TEXTS_END;
        let (bytes, trailer) =
            if fits { (name.len(), name.len() as Trailer) } else { (size_of::<Pointer>(), 0) };
        // SAFETY: as in `place`. A text outside the block gets an allocation of its length.
        unsafe {
            let start = self.reserve(bytes + size_of::<Trailer>());
            let text = if fits { start } else { self.allocate(name.len()) };
            text.copy_from_nonoverlapping(name.as_ptr(), name.len());
            if !fits {
                start
                    .cast::<Pointer>()
                    .write_unaligned(ptr::slice_from_raw_parts(text, name.len()));
            }
            start.add(bytes).cast::<Trailer>().write_unaligned(trailer);
        }
        bytes + size_of::<Trailer>()
    }

    /// Commits the name for good.
    ///
    /// # Safety
    /// `name` must be what was last placed, and not taken back.
    #[inline(always)]
    pub(super) unsafe fn keep(&mut self, name: Placed) {
        self.unused &= self.unused - 1;
        self.used = name.end.into();
        // SAFETY: the name is in place, and the arena has passed its bytes.
        unsafe { (*self.spans).commit(name.index as usize, name.code) };
    }

    /// Frees the allocation of a name of `len` bytes that is not kept, if it had its own.
    ///
    /// # Safety
    /// `name` must be what was last placed, and no reader may be able to commit it.
    pub(super) unsafe fn take_back(&mut self, name: Placed, len: usize) {
        if usize::from(name.end) - self.used < len {
            self.chunks.pop();
            self.chunk_bytes -= len;
        }
    }
}
