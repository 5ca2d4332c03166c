//! Adding names to a store.

use std::mem;

use super::{Lane, Store};
use crate::Symbol;
use crate::cpu::Cpu;
use crate::error::Full;
use crate::raw::Lease;

/// One thread's way to add names. It takes a lane only when it first needs one.
pub struct Writer<'a> {
    store: &'a Store,
    lane: Option<Lease<'a, Lane>>,
}

impl<'a> Writer<'a> {
    #[inline(always)]
    pub(crate) fn new(store: &'a Store) -> Self {
        Self { store, lane: None }
    }

    /// This writer's lane, with a block open.
    #[inline(always)]
    fn lane(&mut self) -> Result<&mut Lease<'a, Lane>, Full> {
        let store = self.store;
        let lane = self.lane.get_or_insert_with(|| store.lanes.lease());
        if lane.names_left() == 0 {
            Self::open(store, lane, store.take_blocks(1)?);
        }
        Ok(lane)
    }

    #[cold]
    fn open(store: &Store, lane: &mut Lane, number: usize) {
        store.blocks.set(number, lane.open(number));
    }

    /// Gives `name` a symbol, which stands only if the result is committed.
    #[inline(always)]
    pub(crate) fn stage(&mut self, cpu: Cpu, name: &str) -> Result<Staged<'_, 'a>, Full> {
        let store = self.store;
        let lane = self.lane()?;
        if let Some(budget) = &store.budget {
            budget.spend(name.len())?;
        }
        Ok(Staged { symbol: lane.stage(cpu, name), len: name.len(), store, lane })
    }

    /// Leaves the next number unused.
    #[cfg(feature = "serde")]
    pub(crate) fn skip(&mut self) -> Result<(), Full> {
        self.lane().map(|lane| lane.skip())
    }
}

#[cfg(feature = "rayon")]
impl<'a> Writer<'a> {
    /// A writer whose names take the numbers of a block from [`Store::take_blocks`].
    pub(crate) fn for_block(store: &'a Store, number: usize) -> Self {
        let mut lane = store.bulk_lanes.lease_first().1;
        Self::open(store, &mut lane, number);
        Self { store, lane: Some(lane) }
    }

    /// A writer whose numbers do not depend on the thread that it runs on.
    pub(crate) fn repeatable(store: &'a Store) -> Self {
        Self { store, lane: Some(store.lanes.lease_first().1) }
    }

    /// How many names this writer must add by itself before others may fill whole blocks: those
    /// left in its own, or all if the store has a limit, since a refusal would waste the blocks.
    pub(crate) fn names_before_blocks(&self) -> usize {
        let left = self.lane.as_ref().map_or(0, |lane| lane.names_left());
        if self.store.budget.is_some() { usize::MAX } else { left }
    }
}

/// A name with a symbol that may be offered to the index. Dropping this takes the name back.
pub(crate) struct Staged<'w, 'a> {
    pub(crate) symbol: Symbol,
    len: usize,
    store: &'a Store,
    lane: &'w mut Lease<'a, Lane>,
}

impl Staged<'_, '_> {
    /// Keeps the name, whose symbol the index has taken.
    #[inline(always)]
    pub(crate) fn commit(self) -> Symbol {
        let mut this = mem::ManuallyDrop::new(self);
        this.keep();
        this.symbol
    }

    #[inline(always)]
    fn keep(&mut self) {
        self.lane.commit();
        self.lane.count();
    }
}

impl Drop for Staged<'_, '_> {
    #[cold]
    fn drop(&mut self) {
        if !self.lane.withdraw() {
            self.keep();
        } else if let Some(budget) = &self.store.budget {
            budget.refund(self.len);
        }
    }
}
