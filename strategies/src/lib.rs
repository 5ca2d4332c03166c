#![doc = include_str!("../README.md")]

mod abilities;
mod buckets;
mod collection;
mod cpu;
mod declare;
#[cfg(feature = "engines")]
mod engine_text;
mod error;
mod global;
#[cfg(feature = "engines")]
pub mod godot;
mod interner;
mod key;
mod key_policy;
mod lock_free;
mod lookup;
#[cfg(all(test, loom))]
mod loom_tests;
mod mutex;
mod observer;
#[cfg(feature = "peers")]
pub mod peers;
mod raw;
#[cfg(feature = "recorder")]
pub mod recorder;
#[cfg(feature = "serde")]
mod serde;
mod sharded;
mod store;
mod symbol;
mod sync;
mod table;
#[cfg(feature = "engines")]
pub mod unreal;
mod unsync;

use std::ffi::OsStr;
use std::path::Path;

pub use abilities::{Abilities, Resolve};
pub use collection::{IntoIter, Iter};
pub use cpu::Cpu;
pub use error::{BuildError, InternError};
pub use global::GlobalSymbol;
pub use interner::{Interner, Local};
pub use key::Key;
pub use key_policy::{Exact, IgnoreAsciiCase, KeyPolicy, Portable, Seeded};
pub use lock_free::{LockFree, LockFreeInterner};
pub use mutex::{MutexInterner, OneLock};
pub use observer::{Counting, Event, EventCounts, Observer, Unobserved};
pub use sharded::{ShardedInterner, Shards};
pub use symbol::Symbol;
pub use table::{
    Cacheable, Cached, Design, FromOptions, LocalInterner, Options, Table, Uncached, WithCache,
};
pub use unsync::{UnsyncInterner, UnsyncTable};

/// The strategy that we recommend: [`LockFreeInterner`], with a cache in each handle.
///
/// Its methods are those of [`Table`], and its handle is [`LocalInterner`].
pub type DefaultInterner = Table<WithCache<LockFree>>;

/// [`DefaultInterner`] for names that are any bytes.
///
/// ```
/// use internlab_strategies::BytesInterner;
///
/// let names = BytesInterner::default();
/// let magic = names.intern(b"\xFF\xD8\0");
/// assert_eq!(&names[magic], b"\xFF\xD8\0");
/// ```
pub type BytesInterner = Table<WithCache<LockFree>, Exact, Unobserved, [u8]>;

/// [`DefaultInterner`] for the operating system's strings.
pub type OsStrInterner = Table<WithCache<LockFree>, Exact, Unobserved, OsStr>;

/// [`DefaultInterner`] for paths, which are compared as they are spelled.
pub type PathInterner = Table<WithCache<LockFree>, Exact, Unobserved, Path>;

/// [`DefaultInterner`] for UTF-16, in which surrogates need not be paired.
pub type Utf16Interner = Table<WithCache<LockFree>, Exact, Unobserved, [u16]>;

/// [`DefaultInterner`], but spellings that differ only in ASCII case are one name. The first
/// spelling is kept, and a hit allocates nothing.
///
/// ```
/// use internlab_strategies::CaseInsensitiveInterner;
///
/// let names = CaseInsensitiveInterner::default();
/// let header = names.intern("Content-Type");
/// assert_eq!(names.intern("content-type"), header);
/// assert_eq!(&names[header], "Content-Type");
/// ```
pub type CaseInsensitiveInterner = Table<WithCache<LockFree>, IgnoreAsciiCase>;
