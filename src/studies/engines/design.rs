//! The variations on the two engines' tables, in a form that can be sent to a child.

use internlab_strategies::godot::{NameTable, RetainedNameTable};
use internlab_strategies::unreal::{
    CaseMode, CompactSlot, FirstSpelling, HashedSlot, Pool, PoolOptions, Preserving, Slot,
};
use internlab_strategies::{Counting, Observer, Unobserved};
use serde::{Deserialize, Serialize};

use crate::measure::{COMMON_CALLS, Factory, LOOP_ONLY};

/// An engine's table, with one thing changed at most.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Design {
    Godot {
        buckets: usize,
    },
    GodotRetained,
    Unreal,
    UnrealPreserving,
    UnrealHashedSlots,
    UnrealWholeNumbers,
    UnrealSharded {
        shards: usize,
        read_first: bool,
        count_on_hits: bool,
    },
    /// With an observer, and the engine's locking.
    UnrealShardedCounting {
        shards: usize,
    },
}

/// Where Unreal's pool keeps bits of the hash.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct HashBits {
    pub slot: bool,
    pub header: bool,
}

impl Design {
    pub(super) fn factory(self) -> Factory {
        let engine = PoolOptions::default();
        let plain = pool::<FirstSpelling, CompactSlot>;
        match self {
            Self::Godot { buckets } => {
                Factory::concurrent::<LOOP_ONLY, _>(move || NameTable::with_buckets(buckets))
            }
            Self::GodotRetained => Factory::concurrent::<LOOP_ONLY, _>(RetainedNameTable::default),
            Self::Unreal => plain(engine),
            Self::UnrealPreserving => pool::<Preserving, CompactSlot>(engine),
            Self::UnrealHashedSlots => pool::<FirstSpelling, HashedSlot>(engine),
            Self::UnrealWholeNumbers => plain(PoolOptions { split_numbers: false, ..engine }),
            Self::UnrealSharded { shards, read_first, count_on_hits } => {
                plain(PoolOptions { read_first, count_on_hits, ..sharded(shards) })
            }
            Self::UnrealShardedCounting { shards } => {
                Factory::concurrent::<LOOP_ONLY, _>(move || {
                    counting_pool::<Counting>(sharded(shards))
                })
            }
        }
    }
}

/// A pool with the same slots in all for any number of shards, so that more shards do not also mean
/// a lower load. They are enough that 10,000 names make no shard resize.
pub(super) fn sharded(shards: usize) -> PoolOptions {
    const TOTAL_SLOTS: usize = 1 << 15;
    PoolOptions {
        shards: Some(shards),
        initial_slots: TOTAL_SLOTS / shards,
        ..PoolOptions::default()
    }
}

const IN_RANGE: &str = "the study's options are in range";

fn pool<C: CaseMode, S: Slot + 'static>(options: PoolOptions) -> Factory {
    Factory::concurrent::<COMMON_CALLS, _>(move || {
        Pool::<C, Unobserved, S>::with_options(options).expect(IN_RANGE)
    })
}

pub(super) fn counting_pool<O: Observer + Default>(options: PoolOptions) -> Pool<FirstSpelling, O> {
    Pool::with_options(options).expect(IN_RANGE)
}
