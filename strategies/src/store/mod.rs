//! The text behind the symbols, shared by `mutex`, `sharded` and `lock-free`.
//!
//! ```text
//! directory[index / 1024] ──► │ 1,024 lengths │ 1,024 end offsets │ 16 base addresses │
//! base[index / 64]        ──► │ the texts of one block of 64 symbols, end to end │
//! ```
//!
//! A name costs its text and three bytes, and resolving it takes no lock. Each writer fills a
//! block of its own, in an arena of its own, so adding a name writes nothing that others write.
//!
//! A name is first *staged*: its text is in place, but it does not resolve. The writer then offers
//! its symbol to the table's index. If that succeeds it commits the name; if another thread was
//! first, the symbol and the bytes go to the writer's next name. A reader who meets a staged
//! symbol in the index commits it on the writer's behalf, and so never waits.

mod arena;
mod budget;
mod spans;
mod writer;

use crossbeam_utils::CachePadded;

use crate::Symbol;
use crate::cpu::Padded;
use crate::error::Full;
use crate::raw::{Directory, OnceBox, Pool};
use crate::sync::atomic::AtomicUsize;
use crate::sync::atomic::Ordering::Relaxed;
use arena::Arena;
pub(crate) use budget::Budget;
pub(crate) use spans::BLOCK_NAMES;
use spans::{SPANS, Spans};
use writer::Status;
pub use writer::{Staged, Writer};

/// As many blocks as leave every index a [`Symbol`].
const MAX_BLOCKS: usize = u32::MAX as usize / BLOCK_NAMES;

pub(crate) struct Store {
    spans: Directory<Spans>,
    /// The arenas own the text.
    arenas: Pool<Arena, Status>,
    /// Arenas that only ever fill whole blocks, and so leave the numbering of the others alone.
    fillers: OnceBox<Pool<Arena, Status>>,
    budget: Option<Box<Budget>>,
    /// The blocks that the store was loaded with, and those of them that have gaps to fill.
    loaded_blocks: usize,
    reusable_blocks: Box<[u32]>,
    blocks_taken: CachePadded<AtomicUsize>,
}

/// A block that one writer may fill, by the index of its first symbol.
pub(crate) struct Block(usize);

impl Store {
    pub(crate) fn new(budget: Option<Budget>) -> Self {
        Self {
            spans: Directory::new(),
            arenas: Pool::new(),
            fillers: OnceBox::empty(),
            budget: budget.map(Box::new),
            loaded_blocks: 0,
            reusable_blocks: Box::default(),
            blocks_taken: CachePadded::new(AtomicUsize::new(0)),
        }
    }

    fn pools(&self) -> impl Iterator<Item = &Pool<Arena, Status>> {
        std::iter::once(&self.arenas).chain(self.fillers.get())
    }

    fn statuses(&self) -> impl Iterator<Item = &Status> {
        self.pools().flat_map(Pool::statuses)
    }

    pub(crate) fn len(&self) -> usize {
        self.statuses().map(|status| status.names.load(Relaxed)).sum()
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let text: usize = self.statuses().map(|status| status.bytes.load(Relaxed)).sum();
        let pools: usize = self.pools().map(Pool::memory_bytes).sum();
        let spans =
            (0..self.index_bound().div_ceil(SPANS)).filter_map(|number| self.spans.get(number));
        let spans: usize = spans.map(size_of_val).sum();
        text + pools + spans + self.spans.memory_bytes() + size_of_val(&*self.reusable_blocks)
    }

    /// A number above every index given out so far.
    #[inline]
    pub(crate) fn index_bound(&self) -> usize {
        let new = self.blocks_taken.load(Relaxed).saturating_sub(self.reusable_blocks.len());
        (self.loaded_blocks + new).min(MAX_BLOCKS) * BLOCK_NAMES
    }

    /// The text at `index` if it may have `len` bytes, or `None` in any rare case.
    #[inline(always)]
    pub(crate) fn peek(&self, index: usize, len: usize) -> Option<Padded<'_, [u8]>> {
        self.spans.peek(index / SPANS)?.get_with_len(index, len)
    }

    /// Starts loading what [`prefetch_text`](Self::prefetch_text) will read.
    #[inline(always)]
    pub(crate) fn prefetch_span(&self, index: usize) {
        if let Some(spans) = self.spans.peek(index / SPANS) {
            spans.prefetch_span(index);
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch_text(&self, index: usize) {
        if let Some(spans) = self.spans.peek(index / SPANS) {
            spans.prefetch_text(index);
        }
    }

    /// The text of `symbol`, if it is one of this store's.
    #[inline(always)]
    pub(crate) fn get(&self, symbol: Symbol) -> Option<Padded<'_, [u8]>> {
        self.spans.get(symbol.index() / SPANS)?.get(symbol.index())
    }

    /// The text of a symbol found in the index, committing it if its writer has not yet.
    #[inline(always)]
    pub(crate) fn get_indexed(&self, symbol: Symbol) -> Padded<'_, [u8]> {
        self.get(symbol).unwrap_or_else(|| self.commit_for_writer(symbol))
    }

    #[cold]
    fn commit_for_writer(&self, symbol: Symbol) -> Padded<'_, [u8]> {
        if let Some(code) = self.statuses().find_map(|status| status.confirm(symbol)) {
            // SAFETY: the writer can no longer take a confirmed name back.
            unsafe { self.spans_of(symbol.index()).commit(symbol.index(), code) };
        }
        self.get(symbol).expect("the key policy gave one name two hashes")
    }

    fn spans_of(&self, index: usize) -> &Spans {
        self.spans.get_or_init(index / SPANS, Spans::empty)
    }

    /// The lowest block that has unused symbols and no writer.
    pub(crate) fn take_block(&self) -> Result<Block, Full> {
        let turn = self.blocks_taken.fetch_add(1, Relaxed);
        let number = match self.reusable_blocks.get(turn) {
            Some(&number) => number as usize,
            None => self.loaded_blocks + (turn - self.reusable_blocks.len()),
        };
        if number < MAX_BLOCKS { Ok(Block(number * BLOCK_NAMES)) } else { Err(Full::Symbols) }
    }

    /// How many names `block` takes.
    pub(crate) fn room_in(&self, block: &Block) -> usize {
        let spans = self.spans.get(block.0 / SPANS);
        spans.map_or(BLOCK_NAMES, |spans| spans.gaps(block.0).count_ones() as usize)
    }

    /// Ends a load by [`Writer::seek`] of symbols below `bound`. New names will fill its gaps.
    pub(crate) fn finish_load(&mut self, bound: usize) {
        self.loaded_blocks = bound.div_ceil(BLOCK_NAMES);
        let has_room = |&number: &u32| self.room_in(&Block(number as usize * BLOCK_NAMES)) > 0;
        self.reusable_blocks = (0..self.loaded_blocks as u32).filter(has_room).collect();
    }
}
