#![doc = include_str!("../README.md")]

mod abilities;
mod cached;
mod cpu;
mod declare;
#[cfg(feature = "engines")]
mod engine_text;
mod error;
mod global;
#[cfg(feature = "engines")]
pub mod godot;
mod interner;
mod keys;
mod lock_free;
#[cfg(all(test, loom))]
mod loom_tests;
mod mutex;
mod observer;
#[cfg(feature = "peers")]
pub mod peers;
mod raw;
#[cfg(feature = "recorder")]
pub mod recorder;
mod sharded;
mod store;
mod symbol;
mod sync;
mod table;
#[cfg(feature = "engines")]
pub mod unreal;

pub use abilities::{Abilities, Resolve};
pub use cached::Cached;
pub use cpu::Cpu;
pub use error::InternError;
pub use global::GlobalSymbol;
pub use interner::{Interner, Local};
pub use keys::{Exact, IgnoreAsciiCase, KeyPolicy, Portable, Seeded};
pub use lock_free::LockFreeInterner;
pub use mutex::MutexInterner;
pub use observer::{Counting, Event, EventCounts, Observer, Unobserved};
pub use sharded::ShardedInterner;
pub use symbol::Symbol;
pub use table::{Options, Table};

/// The strategy that we recommend: [`LockFreeInterner`], with a cache in each handle.
pub type DefaultInterner = Cached<LockFreeInterner>;

/// [`DefaultInterner`], but spellings that differ only in ASCII case are one name. The first
/// spelling is kept, and a hit allocates nothing.
///
/// ```
/// use internlab_strategies::{CaseInsensitiveInterner, Interner};
///
/// let names = CaseInsensitiveInterner::default();
/// let header = names.intern("Content-Type");
/// assert_eq!(names.intern("content-type"), header);
/// assert_eq!(&names[header], "Content-Type");
/// ```
pub type CaseInsensitiveInterner = Cached<LockFreeInterner<IgnoreAsciiCase>>;
