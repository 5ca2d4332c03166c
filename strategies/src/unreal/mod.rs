//! Unreal Engine 4.23's name system: the classic sharded probe table.
//!
//! | type | is |
//! | --- | --- |
//! | [`Name`] | an entry's id and a number, in the process-wide pool; case is ignored |
//! | [`PreservedName`] | the same with a second id, which keeps each name's own spelling |
//! | [`NamePool`], [`PreservingNamePool`] | the pools as ordinary values that implement [`Interner`](crate::Interner) |
//! | [`PoolOptions`], [`HashedSlot`] | variations on the design |
//!
//! ```
//! use internlab_strategies::unreal::Name;
//!
//! let first: Name = "Actor_7".parse()?;
//! let second: Name = "ACTOR_8".parse()?;
//! assert_eq!(first.number(), Some(7));
//! assert_eq!(first.comparison_id(), second.comparison_id()); // one entry serves both
//! assert_eq!(second.to_string(), "Actor_8"); // in the first spelling
//! # Ok::<(), internlab_strategies::InternError>(())
//! ```
//!
//! The module is written from public articles and Epic's documentation, not from the engine's
//! source. A figure that they leave in doubt is marked *unconfirmed*.

mod blocks;
mod case;
mod entries;
mod entry_count;
mod global;
mod hard_coded;
mod name;
mod options;
mod pool;
mod shards;
mod slot;
mod text;

pub use blocks::{ALLOCATOR_LOCK, EntryId};
pub use case::{CaseMode, FirstSpelling, Preserving};
pub use entries::PoolStats;
pub use global::{GlobalName, Name, PreservedName};
pub use hard_coded::HardCoded;
pub use name::{MAX_NUMBER, PoolName};
pub use options::{OptionsError, PoolOptions};
pub use pool::{NamePool, Pool, PreservingNamePool};
pub use slot::{CompactSlot, HashedSlot, Slot};
pub use text::MAX_LENGTH;
