//! The text behind the symbols, shared by `mutex`, `sharded` and `lock-free`.
//!
//! ```text
//! directory[index / 64] ──► block: │ 64 spans, 4 bytes each │ the texts, end to end │
//! ```
//!
//! A name costs its text and 4 bytes, and resolving it takes no lock. Each writer fills a block of
//! its own, in a lane of its own, so adding a name writes nothing that other writers write.
//!
//! A name is first *staged*: its text is in place, but it does not resolve. The writer then offers
//! its symbol to the table's index. If that succeeds it commits the name; if another thread was
//! first, the number and the bytes go to the writer's next name. A reader who meets a staged
//! symbol in the index commits it on the writer's behalf, and so never waits.

mod block;
mod budget;
mod lane;
mod writer;

use crossbeam_utils::CachePadded;

use crate::Symbol;
use crate::error::Full;
use crate::raw::{Directory, Pool};
use crate::sync::atomic::AtomicUsize;
use crate::sync::atomic::Ordering::Relaxed;
pub(crate) use block::BLOCK_NAMES;
use block::{Block, BlockRef};
pub(crate) use budget::Budget;
use lane::Lane;
pub use writer::Writer;

/// As many blocks as leave every index a [`Symbol`].
const MAX_BLOCKS: usize = u32::MAX as usize / BLOCK_NAMES;

pub(crate) struct Store {
    blocks: Directory<Block>,
    /// The lanes own the memory that `blocks` points into.
    lanes: Pool<Lane>,
    /// Lanes that only ever fill whole blocks, and so leave the others' numbering alone.
    bulk_lanes: Pool<Lane>,
    budget: Option<Box<Budget>>,
    blocks_taken: CachePadded<AtomicUsize>,
}

impl Store {
    pub(crate) fn new(budget: Option<Budget>) -> Self {
        Self {
            blocks: Directory::new(),
            lanes: Pool::new(),
            bulk_lanes: Pool::new(),
            budget: budget.map(Box::new),
            blocks_taken: CachePadded::new(AtomicUsize::new(0)),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.lanes.tally() + self.bulk_lanes.tally()
    }

    /// A number above every index given out so far.
    pub(crate) fn index_bound(&self) -> usize {
        self.blocks_taken.load(Relaxed).min(MAX_BLOCKS) * BLOCK_NAMES
    }

    /// The text at `index` in the usual case, and `None` in any rare one, or if it does not have
    /// the length that is given. It calls nothing.
    #[inline(always)]
    pub(crate) fn peek(&self, index: usize, len: Option<usize>) -> Option<&str> {
        let block = self.blocks.peek(index / BLOCK_NAMES)?;
        // SAFETY: as in `block`.
        unsafe { BlockRef::new(block) }.peek(index % BLOCK_NAMES, len)
    }

    fn block(&self, symbol: Symbol) -> Option<BlockRef<'_>> {
        // SAFETY: the directory holds blocks opened by this store's lanes, which live as it does.
        self.blocks.get(symbol.index() / BLOCK_NAMES).map(|block| unsafe { BlockRef::new(block) })
    }

    /// The text of `symbol`, if it is one of this store's.
    #[inline(always)]
    pub(crate) fn get(&self, symbol: Symbol) -> Option<&str> {
        self.peek(symbol.index(), None).or_else(|| self.get_rare(symbol))
    }

    #[cold]
    fn get_rare(&self, symbol: Symbol) -> Option<&str> {
        self.block(symbol)?.get(symbol.index() % BLOCK_NAMES)
    }

    /// The text of a symbol found in the index, committing it if its writer has not yet.
    #[inline(always)]
    pub(crate) fn get_indexed(&self, symbol: Symbol) -> &str {
        self.peek(symbol.index(), None).unwrap_or_else(|| self.get_indexed_rare(symbol))
    }

    #[cold]
    fn get_indexed_rare(&self, symbol: Symbol) -> &str {
        let text = self.block(symbol).and_then(|block| block.confirm(symbol.index() % BLOCK_NAMES));
        text.expect("a symbol is staged before it is indexed")
    }

    /// Takes `count` blocks of numbers, and gives the number of the first block.
    pub(crate) fn take_blocks(&self, count: usize) -> Result<usize, Full> {
        let first = self.blocks_taken.fetch_add(count, Relaxed);
        if first + count <= MAX_BLOCKS { Ok(first) } else { Err(Full::Symbols) }
    }
}
