//! The settings of a pool that do not change its types. The defaults are the engine's.

use super::blocks::MAX_BLOCKS;

const MAX_SHARDS: usize = 1 << 16;
const MAX_INITIAL_SLOTS: usize = 1 << 24;

/// Variations on Unreal's pool.
///
/// ```
/// use internlab_strategies::unreal::{NamePool, PoolOptions};
///
/// let options = PoolOptions { shards: Some(256), read_first: true, ..PoolOptions::default() };
/// let pool = NamePool::with_options(options)?;
/// # Ok::<(), internlab_strategies::unreal::OptionsError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PoolOptions {
    /// A power of two up to 65,536. `None` is [the case mode's](super::CaseMode::SHARDS).
    pub shards: Option<usize>,
    /// Each shard's slots at first, a power of two. The default, 256, is unconfirmed.
    pub initial_slots: usize,
    /// A shard doubles above this load, from 1 to 99. The default, 90, is unconfirmed.
    pub max_load_percent: u8,
    /// The pool is full after this many blocks. The default, 8,192, is the most that ids allow.
    pub max_blocks: usize,
    /// Slots hold 3 bits of the hash, which spare most reads of the wrong entry.
    pub slot_hash_bits: bool,
    /// Headers hold 5 bits of the hash, which spare most comparisons with the wrong text. A pool
    /// that preserves case never has them.
    pub header_hash_bits: bool,
    /// A trailing `_123` is kept in the name, not in the entry.
    pub split_numbers: bool,
    /// Adding searches a comparison shard under its read lock first. Off by default: the engine
    /// takes the write lock even for a hit.
    pub read_first: bool,
    /// A hit in a comparison shard adds 0 to the pool's atomic count of entries, as in the engine.
    /// Every thread then writes to one cache line, however many shards there are.
    pub count_on_hits: bool,
}

impl Default for PoolOptions {
    fn default() -> Self {
        Self {
            shards: None,
            initial_slots: 256,
            max_load_percent: 90,
            max_blocks: MAX_BLOCKS,
            slot_hash_bits: true,
            header_hash_bits: true,
            split_numbers: true,
            read_first: false,
            count_on_hits: true,
        }
    }
}

/// Which of the [`PoolOptions`] is out of range, and its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// [`PoolOptions::shards`].
    #[error("`shards` is {0}, but must be a power of two up to {MAX_SHARDS}")]
    Shards(usize),
    /// [`PoolOptions::initial_slots`].
    #[error("`initial_slots` is {0}, but must be a power of two up to {MAX_INITIAL_SLOTS}")]
    InitialSlots(usize),
    /// [`PoolOptions::max_load_percent`].
    #[error("`max_load_percent` is {0}, but must be from 1 to 99")]
    MaxLoadPercent(u8),
    /// [`PoolOptions::max_blocks`].
    #[error("`max_blocks` is {0}, but must be from 1 to {MAX_BLOCKS}")]
    MaxBlocks(usize),
}

impl PoolOptions {
    pub(super) fn check(&self) -> Result<(), OptionsError> {
        let fits = |value: usize, most| value.is_power_of_two() && value <= most;
        if let Some(shards) = self.shards.filter(|&shards| !fits(shards, MAX_SHARDS)) {
            Err(OptionsError::Shards(shards))
        } else if !fits(self.initial_slots, MAX_INITIAL_SLOTS) {
            Err(OptionsError::InitialSlots(self.initial_slots))
        } else if !(1..100).contains(&self.max_load_percent) {
            Err(OptionsError::MaxLoadPercent(self.max_load_percent))
        } else if !(1..=MAX_BLOCKS).contains(&self.max_blocks) {
            Err(OptionsError::MaxBlocks(self.max_blocks))
        } else {
            Ok(())
        }
    }
}
