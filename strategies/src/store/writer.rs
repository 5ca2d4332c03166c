//! Adding names to a store.

use std::hint::cold_path;
use std::mem::ManuallyDrop;

use super::arena::{Arena, Placed};
use super::{BLOCK_NAMES, Block, MAX_BLOCKS, Store};
use crate::Symbol;
use crate::cpu::{Cpu, Text};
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

#[inline(always)]
fn staged_word(name: Placed) -> u64 {
    u64::from(name.index + 1) << 32 | u64::from(name.code)
}

impl Status {
    /// The length code of `symbol`, if this arena has staged it.
    pub(super) fn confirm(&self, symbol: Symbol) -> Option<u8> {
        let confirm = |word| (word >> 32 == u64::from(symbol.bits())).then_some(word | CONFIRMED);
        self.staged.try_update(AcqRel, Acquire, confirm).ok().map(|word| word as u8)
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
    pub(crate) fn stage(&mut self, cpu: Cpu, name: impl Text) -> Result<Staged<'_, 'a>, Full> {
        let placed = match self.place_inline(cpu, name) {
            Some(placed) => placed,
            None => self.place_in_any_case(cpu, name.bytes())?,
        };
        Ok(self.announce(placed, name.bytes().len()))
    }

    /// As [`stage`](Self::stage), if that takes no call.
    #[inline(always)]
    pub(crate) fn stage_inline(&mut self, cpu: Cpu, name: impl Text) -> Option<Staged<'_, 'a>> {
        let placed = self.place_inline(cpu, name)?;
        Some(self.announce(placed, name.bytes().len()))
    }

    #[inline(always)]
    fn announce(&mut self, placed: Placed, len: usize) -> Staged<'_, 'a> {
        self.arena().status().staged.store(staged_word(placed), Release);
        Staged { writer: self, placed, len }
    }

    #[inline(always)]
    fn place_inline(&mut self, cpu: Cpu, name: impl Text) -> Option<Placed> {
        if !cpu.copies_inline(name) || self.store.budget.is_some() {
            return None;
        }
        let arena = match &mut self.arena {
            Some(arena) => arena,
            none => {
                cold_path();
                none.insert(self.store.get().arenas.lease_again()?)
            }
        };
        if !arena.has_room() {
            return None;
        }
        // SAFETY: there is room for any name that is copied inline, and the last `Staged` kept its
        // name or took it back.
        Some(unsafe { arena.place(cpu, name) })
    }

    #[inline(never)]
    fn place_in_any_case(&mut self, cpu: Cpu, name: &[u8]) -> Result<Placed, Full> {
        let store = self.store.get();
        // Paying first means that a writer who is refused allocates nothing.
        if let Some(budget) = &store.budget {
            budget.spend(name.len())?;
        }
        let arena = self.arena.get_or_insert_with(|| store.arenas.lease());
        if arena.is_full() {
            open(store, arena, store.take_block()?);
        }
        // SAFETY: the block is not full, and the last `Staged` kept its name or took it back.
        let placed = unsafe { arena.place_in_any_case(cpu, name) };
        arena.status().bytes.store(arena.chunk_bytes, Relaxed);
        Ok(placed)
    }

    /// The arena in which a name has been placed.
    #[inline(always)]
    fn arena(&mut self) -> &mut Lease<'a, Arena, Status> {
        // SAFETY: this is called only once a name has been placed, and the arena is never taken away.
        unsafe { self.arena.as_mut().unwrap_unchecked() }
    }

    #[inline(always)]
    fn keep(&mut self, placed: Placed) {
        self.added = self.added.wrapping_add(1);
        let arena = self.arena();
        let names = &arena.status().names;
        // SAFETY: a `Staged` borrows the writer, so its name was the last to be placed.
        unsafe { arena.keep(placed) };
        names.store(names.load(Relaxed) + 1, Relaxed);
    }

    /// Takes a staged name of `len` bytes back, unless a reader has confirmed it.
    #[cold]
    #[inline(never)]
    fn take_back(&mut self, placed: Placed, len: usize) {
        let arena = self.arena();
        if arena.status().staged.compare_exchange(staged_word(placed), 0, AcqRel, Acquire).is_err()
        {
            return self.keep(placed);
        }
        // SAFETY: its name was the last to be placed, and no reader can confirm it now.
        unsafe { arena.take_back(placed, len) };
        arena.status().bytes.store(arena.chunk_bytes, Relaxed);
        if let Some(budget) = &self.store.budget {
            budget.refund(len);
        }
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
        let arena = self.arena.get_or_insert_with(|| store.arenas.lease());
        // SAFETY: there is no other writer, and the index is a gap.
        unsafe { arena.seek(store.spans_of(index), index) };
        arena.status().bytes.store(arena.chunk_bytes, Relaxed);
        Ok(())
    }
}

#[cold]
fn open(store: &Store, arena: &mut Lease<'_, Arena, Status>, Block(first): Block) {
    // SAFETY: `take_block` gives each block out once.
    unsafe { arena.open(store.spans_of(first), first) };
    arena.status().bytes.store(arena.chunk_bytes, Relaxed);
}

#[cfg(feature = "rayon")]
impl<'a> Writer<'a> {
    /// A writer whose symbols do not depend on the thread that it runs on.
    pub(crate) fn repeatable(store: &'a Store) -> Self {
        Self { arena: Some(store.arenas.lease_first()), ..Self::new(store) }
    }

    /// Has the next names fill `block`. A writer that does this must add names in no other way.
    pub(crate) fn fill(&mut self, block: Block) {
        let store = self.store.get();
        open(
            store,
            self.arena
                .get_or_insert_with(|| store.fillers.get_or_init(crate::raw::Pool::new).lease()),
            block,
        );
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
    writer: &'w mut Writer<'a>,
    placed: Placed,
    len: usize,
}

impl Staged<'_, '_> {
    #[inline(always)]
    pub(crate) fn symbol(&self) -> Symbol {
        // SAFETY: `take_block` and `seek` give out only indexes that fit a symbol.
        unsafe { Symbol::from_bits(self.placed.index + 1).unwrap_unchecked() }
    }

    /// Keeps the name, whose symbol the index has taken.
    #[inline(always)]
    pub(crate) fn commit(self) -> Symbol {
        let mut this = ManuallyDrop::new(self);
        let placed = this.placed;
        this.writer.keep(placed);
        this.symbol()
    }
}

impl Drop for Staged<'_, '_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.writer.take_back(self.placed, self.len);
    }
}
