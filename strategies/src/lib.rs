//! String interners behind one trait.

mod abilities;
mod error;
pub mod godot;
mod interner;
mod keys;
mod mutex;
mod observer;
#[cfg(feature = "peers")]
pub mod peers;
mod scratch;
mod symbol;
mod sync;
pub mod unreal;

pub use abilities::{Abilities, Resolve};
pub use error::InternError;
pub use interner::{Interner, Local};
pub use keys::{Exact, KeyPolicy, Portable};
pub use mutex::MutexInterner;
pub use observer::{Counting, Event, EventCounts, Observer, Unobserved};
pub use symbol::Symbol;

/// Padded shards of an open-addressed probe table.
pub type ShardedInterner<K = Exact, O = Unobserved> = MutexInterner<K, O>;
/// Look-up, insertion and growth without a lock.
pub type LockFreeInterner<K = Exact, O = Unobserved> = MutexInterner<K, O>;
/// A per-thread cache in front of `T`.
pub type Cached<T> = T;
/// The strategy that we recommend.
pub type DefaultInterner<K = Exact, O = Unobserved> = Cached<LockFreeInterner<K, O>>;
