//! Adding names to a store.

use std::mem::ManuallyDrop;

use super::arena::{Arena, Placed};
use super::{BLOCK_NAMES, Block, MAX_BLOCKS, Store};
use crate::Symbol;
use crate::cpu::Cpu;
use crate::error::Full;
use crate::raw::{Lease, Ref};
use crate::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicU64, AtomicUsize};

/// What other threads can see of an arena.
#[derive(Default)]
pub(super) struct Status {
    pub(super) names: AtomicUsize,
    pub(super) bytes: AtomicUsize,
    /// The last name to be staged: its symbol, [`CONFIRMED`] and its length code.
    staged: AtomicU64,
}

/// A reader has found the staged name in the index, so it can no longer be taken back.
const CONFIRMED: u64 = 1 << 8;

impl Status {
    /// The length code of `symbol`, if this arena has staged it.
    pub(super) fn confirm(&self, symbol: Symbol) -> Option<u8> {
        let confirm = |word| (word >> 32 == u64::from(symbol.bits())).then_some(word | CONFIRMED);
        self.staged.fetch_update(AcqRel, Acquire, confirm).ok().map(|word| word as u8)
    }
}

/// One thread's way to add names. It takes an arena only when it first needs one.
pub struct Writer<'a> {
    store: Ref<'a, Store>,
    arena: Option<Lease<'a, Arena, Status>>,
    /// How many names it has added, wrapping round.
    pub(crate) added: usize,
}

impl<'a> Writer<'a> {
    #[inline(always)]
    pub(crate) fn new(store: &'a Store) -> Self {
        Self { store: Ref::new(store), arena: None, added: 0 }
    }

    /// Gives `name` a symbol, which stands only if the result is committed.
    #[inline(always)]
    pub(crate) fn stage(&mut self, cpu: Cpu, name: &[u8]) -> Result<Staged<'_, 'a>, Full> {
        let store = self.store.get();
        // Paying first means that a writer who is refused allocates nothing.
        if let Some(budget) = &store.budget {
            budget.spend(name.len())?;
        }
        let arena = self.arena.get_or_insert_with(|| store.arenas[0].lease());
        if arena.is_full() {
            open(store, arena, store.take_block()?);
        }
        // SAFETY: the block has room, and the last `Staged` kept its name or took it back.
        let placed = unsafe { arena.place(cpu, name) };
        let symbol = Symbol::from_index(placed.index).expect("`take_block` checked the number");
        let word = u64::from(symbol.bits()) << 32 | u64::from(placed.code);
        arena.status().staged.store(word, Release);
        Ok(Staged { symbol, word, placed, len: name.len(), store, arena, added: &mut self.added })
    }

    /// Makes `index` the next name's. [`Store::finish_load`] must follow the last such name.
    ///
    /// # Safety
    /// This must be the only writer that the store has had. Each name must follow a call to this,
    /// with an index above the last.
    pub(crate) unsafe fn seek(&mut self, index: usize) -> Result<(), Full> {
        let store = self.store.get();
        if index / BLOCK_NAMES >= MAX_BLOCKS {
            return Err(Full::Symbols);
        }
        let arena = self.arena.get_or_insert_with(|| store.arenas[0].lease());
        // SAFETY: there is no other writer, and the index is a gap.
        unsafe { arena.seek(store.spans_of(index), index) };
        Ok(())
    }
}

#[cold]
fn open(store: &Store, arena: &mut Arena, Block(first): Block) {
    // SAFETY: `take_block` gives each block out once.
    unsafe { arena.open(store.spans_of(first), first) };
}

#[cfg(feature = "rayon")]
impl<'a> Writer<'a> {
    /// A writer whose symbols do not depend on the thread that it runs on.
    pub(crate) fn repeatable(store: &'a Store) -> Self {
        Self { arena: Some(store.arenas[0].lease_first()), ..Self::new(store) }
    }

    /// Has the next names fill `block`. A writer that does this must add names in no other way.
    pub(crate) fn fill(&mut self, block: Block) {
        let store = self.store.get();
        open(store, self.arena.get_or_insert_with(|| store.arenas[1].lease()), block);
    }

    /// How many names this writer must add by itself before others may fill whole blocks: those
    /// left in its own, or all if the store has a limit, since a refusal would waste the blocks.
    pub(crate) fn names_before_blocks(&self) -> usize {
        let left = self.arena.as_ref().map_or(0, |arena| arena.names_left());
        if self.store.budget.is_some() { usize::MAX } else { left }
    }
}

/// A name with a symbol that may be offered to the index. Dropping this takes the name back.
pub struct Staged<'w, 'a> {
    pub(crate) symbol: Symbol,
    word: u64,
    placed: Placed,
    len: usize,
    store: &'a Store,
    arena: &'w mut Lease<'a, Arena, Status>,
    added: &'w mut usize,
}

impl Staged<'_, '_> {
    /// Keeps the name, whose symbol the index has taken.
    #[inline(always)]
    pub(crate) fn commit(self) -> Symbol {
        let mut this = ManuallyDrop::new(self);
        this.keep();
        this.symbol
    }

    #[inline(always)]
    fn keep(&mut self) {
        // SAFETY: this borrows the arena, so its name was the last to be placed.
        unsafe { self.arena.keep(self.placed) };
        let status = self.arena.status();
        status.names.store(status.names.load(Relaxed) + 1, Relaxed);
        status.bytes.store(self.arena.chunk_bytes, Relaxed);
        *self.added = self.added.wrapping_add(1);
    }
}

impl Drop for Staged<'_, '_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.arena.status().staged.compare_exchange(self.word, 0, AcqRel, Acquire).is_err() {
            return self.keep();
        }
        // SAFETY: its name was the last to be placed, and no reader can confirm it now.
        unsafe { self.arena.take_back(self.placed, self.len) };
        if let Some(budget) = &self.store.budget {
            budget.refund(self.len);
        }
    }
}
