//! `cached-*`: a cache for each thread, in front of any of our tables.
//!
//! ```text
//! line: │ a name of up to 28 bytes, padded │ its symbol │        32 bytes, direct-mapped
//! ```
//!
//! The name is in the line, so a hit reads one line and nothing that is shared. A symbol never
//! changes, so a line never goes stale. The cache belongs to the handle that
//! [`local`](Interner::local) returns, not to the thread: it cannot answer for another table, and
//! is freed with the handle. A line holds the exact spelling asked for, whatever the key policy.
//!
//! A miss costs a mispredicted branch, so the cache sizes itself and stands aside when it misses
//! too often: see [`tuner`].

mod handle;
mod tuner;

use std::borrow::Cow;
use std::ops::{Deref, Index};

use crate::table::{Design, Handle};
use crate::{
    Abilities, EventCounts, InternError, Interner, KeyPolicy, Local, Observer, Options, Symbol,
    Table,
};
pub(crate) use handle::CachedHandle;

/// A table whose [`local`](Interner::local) handles each keep a cache of short, recent names.
///
/// Everything else goes straight to the [`Table`], which this dereferences to.
#[derive(Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Cached<T>(T);

impl<D: Design, K: KeyPolicy + Default, O: Observer + Default> Cached<Table<D, K, O>> {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty table that takes `names` names before its index grows.
    ///
    /// ```
    /// use internlab_strategies::{DefaultInterner, Interner};
    ///
    /// let names = DefaultInterner::with_capacity(100_000);
    /// assert!(names.is_empty());
    /// ```
    pub fn with_capacity(names: usize) -> Self {
        Options::default().capacity(names).into()
    }

    /// A table that starts with `names`, as [`Options::names`] describes.
    pub fn with_names(names: &[&str]) -> Self {
        Options::default().names(names).into()
    }
}

impl<D: Design, K: KeyPolicy, O: Observer + Default> From<Options<'_, K>>
    for Cached<Table<D, K, O>>
{
    fn from(options: Options<'_, K>) -> Self {
        Self(options.into())
    }
}

impl<T> Deref for Cached<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Index<Symbol>> Index<Symbol> for Cached<T> {
    type Output = T::Output;

    #[inline]
    #[track_caller]
    fn index(&self, symbol: Symbol) -> &T::Output {
        &self.0[symbol]
    }
}

impl<D: Design, K: KeyPolicy, O: Observer> Interner for Cached<Table<D, K, O>> {
    type Symbol = Symbol;

    const ABILITIES: Abilities = Table::<D, K, O>::ABILITIES;

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<Symbol, InternError> {
        self.0.try_intern(name)
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<Symbol> {
        self.0.find(name)
    }

    #[inline]
    fn with_text<R>(&self, symbol: &Symbol, read: impl FnOnce(&str) -> R) -> R {
        self.0.with_text(symbol, read)
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn intern_batch(&self, names: &[&str], symbols: &mut Vec<Symbol>) {
        self.local().intern_batch(names, symbols);
    }

    #[inline]
    fn local(&self) -> impl Local<Symbol = Symbol> {
        CachedHandle::new(Handle::new(&self.0))
    }

    fn canonical(name: &str) -> Cow<'_, str> {
        K::canonical(name)
    }

    fn events(&self) -> Option<EventCounts> {
        self.0.events()
    }
}
