//! One writer's arena: the chunks that it owns, and the block that it is filling.

use std::ops::Range;
use std::ptr::{self, NonNull};

use super::block::{BLOCK_NAMES, Block, BlockRef, MAX_INLINE, Span};
use crate::Symbol;
use crate::cpu::Cpu;
use crate::raw::{HUGE_PAGE, Pages};

const FIRST_CHUNK: usize = 16 << 10;
/// A huge page is resident as a whole, so a lane asks for them once it is this many times larger.
const HUGE_FROM: usize = 16 * HUGE_PAGE;
/// Between these sizes a lane populates its chunk ahead of the text, this many bytes at a time.
const POPULATE: Range<usize> = HUGE_PAGE..HUGE_FROM;
const POPULATE_STEP: usize = 64 << 10;
const POINTER: usize = size_of::<*const str>();
/// Kept free at a chunk's end, so that every name of the open block can at least be boxed.
const RESERVE: usize = BLOCK_NAMES * POINTER;

pub(super) struct Lane {
    block: NonNull<Block>,
    /// The next name's index, and the end of the open block's. They are equal if none is open.
    next: usize,
    end: usize,
    /// The next name's offset from `block`.
    offset: usize,
    /// The offset from `block` at which the chunk ends.
    room: usize,
    /// The bytes of all chunks together, and those of the last that have been populated.
    chunk_bytes: usize,
    populated: usize,
    chunks: Vec<Pages>,
    boxes: Vec<Pages>,
    staged: Option<Draft>,
}

/// A name that is in place, but whose number and bytes the lane has not yet passed.
struct Draft {
    span: Span,
    bytes_in_block: usize,
    /// Whether the last of `boxes` is this name's own.
    boxed: bool,
}

// SAFETY: `block` points into `chunks`, which the lane owns.
unsafe impl Send for Lane {}

impl Default for Lane {
    fn default() -> Self {
        Self {
            block: NonNull::dangling(),
            next: 0,
            end: 0,
            offset: 0,
            room: 0,
            chunk_bytes: 0,
            populated: 0,
            chunks: Vec::new(),
            boxes: Vec::new(),
            staged: None,
        }
    }
}

impl Lane {
    /// How many more names the open block takes.
    #[inline(always)]
    pub(super) fn names_left(&self) -> usize {
        self.end - self.next
    }

    /// Starts block `number`, whose pointer stays valid for as long as the lane.
    pub(super) fn open(&mut self, number: usize) -> NonNull<Block> {
        assert!(self.staged.is_none() && number < super::MAX_BLOCKS);
        let used = self.offset.next_multiple_of(align_of::<Block>());
        // A block cannot leave its chunk, so it starts only where twice the last one would fit.
        let wanted = size_of::<Block>() + 2 * used + 2 * RESERVE;
        let start = if used + wanted <= self.room {
            self.room -= used;
            self.block.as_ptr().wrapping_byte_add(used)
        } else {
            self.add_chunk(wanted).cast()
        };
        self.populate(start.addr() + used);
        // SAFETY: `start` is aligned, and the chunk has `wanted` unused bytes from there.
        unsafe { start.write(Block::empty()) };
        self.block = NonNull::new(start).expect("inside a chunk");
        self.offset = size_of::<Block>();
        (self.next, self.end) = (number * BLOCK_NAMES, (number + 1) * BLOCK_NAMES);
        self.block
    }

    /// Has the last chunk ready up to `address`, if that is worth the memory.
    fn populate(&mut self, address: usize) {
        let Some(chunk) = self.chunks.last().filter(|_| POPULATE.contains(&self.chunk_bytes))
        else {
            return;
        };
        let wanted = address.next_multiple_of(POPULATE_STEP) - chunk.start().addr();
        if wanted > self.populated {
            chunk.populate(std::mem::replace(&mut self.populated, wanted)..wanted);
        }
    }

    fn add_chunk(&mut self, wanted: usize) -> *mut u8 {
        let bytes = match self.chunk_bytes {
            HUGE_FROM.. => HUGE_PAGE,
            so_far => so_far.clamp(FIRST_CHUNK, HUGE_PAGE / 2),
        };
        let bytes = bytes.max(wanted);
        let start = self.chunks.push_mut(Pages::new(bytes, align_of::<Block>())).start();
        self.chunk_bytes += bytes;
        (self.room, self.populated) = (bytes, 0);
        start
    }

    #[inline(always)]
    fn block(&self) -> BlockRef<'_> {
        // SAFETY: every caller has a name staged or a number left, so `open` has set `block`.
        unsafe { BlockRef::new(self.block) }
    }

    /// Puts `name` in place as the open block's next name.
    #[inline(always)]
    pub(super) fn stage(&mut self, cpu: Cpu, name: &str) -> Symbol {
        assert!(self.staged.is_none() && self.next < self.end);
        let target = self.block.as_ptr().cast::<u8>().wrapping_add(self.offset);
        let draft = if name.len() <= MAX_INLINE && self.offset + name.len() + RESERVE <= self.room {
            // SAFETY: the bytes were just found to be in the chunk, and no span describes them.
            unsafe { cpu.copy(name, target) };
            Draft {
                span: Span::inline(self.offset, name.len()),
                bytes_in_block: name.len(),
                boxed: false,
            }
        } else {
            let text = self.copy_out(name);
            // SAFETY: `RESERVE` keeps room for a pointer for each of the block's names.
            unsafe { target.cast::<*const str>().write_unaligned(text) };
            Draft { span: Span::boxed(self.offset), bytes_in_block: POINTER, boxed: true }
        };
        // SAFETY: the lane has not passed this place, and reuses the bytes only once withdrawn.
        unsafe { self.block().stage(self.next % BLOCK_NAMES, draft.span) };
        self.staged = Some(draft);
        Symbol::from_bits(self.next as u32 + 1).expect("`open` checked the block's number")
    }

    /// Gives `name` an allocation of its own.
    #[cold]
    fn copy_out(&mut self, name: &str) -> *const str {
        let start = self.boxes.push_mut(Pages::new(name.len(), 1)).start();
        // SAFETY: the allocation is new, and as long as the name.
        unsafe { Cpu::PORTABLE.copy(name, start) };
        ptr::slice_from_raw_parts(start, name.len()) as *const str
    }

    /// Keeps the staged name for good.
    #[inline(always)]
    pub(super) fn commit(&mut self) {
        if let Some(draft) = self.staged.take() {
            // SAFETY: the draft is what `stage` put at this place.
            unsafe { self.block().commit(self.next % BLOCK_NAMES, draft.span) };
            self.next += 1;
            self.offset += draft.bytes_in_block;
        }
    }

    /// Takes the staged name back, or says false if a reader has made that impossible.
    pub(super) fn withdraw(&mut self) -> bool {
        let Some(Draft { span, boxed, .. }) = self.staged else { return true };
        let withdrawn = self.block().withdraw(self.next % BLOCK_NAMES, span);
        if withdrawn {
            self.staged = None;
            self.boxes.truncate(self.boxes.len() - usize::from(boxed));
        }
        withdrawn
    }

    /// Leaves the open block's next number unused.
    #[cfg(feature = "serde")]
    pub(super) fn skip(&mut self) {
        assert!(self.staged.is_none() && self.next < self.end);
        self.next += 1;
    }
}
