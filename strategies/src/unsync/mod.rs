//! The interner for one thread.

mod flat;
mod texts;

use std::borrow::Borrow;
use std::ops::{self, Range};

use crate::collection::collection_traits;
use crate::key_policy::Keys;
use crate::lookup::{Backend, Frontend, Lookup, interning_methods};
use crate::table::Settings;
use crate::{
    BuildError, Design, Exact, InternError, Iter, Key, KeyPolicy, Local, Observer, Symbol, Table,
};
use flat::Flat;

/// The interner for one thread: `&mut self`, no atomic instructions, and indexes that are exactly
/// `0..len()`. It holds up to 4 GiB of text. For limits, or to remove some names, use
/// [`DefaultInterner`](crate::DefaultInterner), which also serves one thread.
///
/// ```
/// use internlab_strategies::{DefaultInterner, UnsyncInterner};
///
/// let mut names = UnsyncInterner::default();
/// let player = names.intern("Player");
/// assert_eq!((player.index(), &names[player]), (0, "Player"));
///
/// let shared = DefaultInterner::from(names); // for threads, with the same symbols
/// assert_eq!(shared.find("Player"), Some(player));
/// ```
pub type UnsyncInterner = UnsyncTable<str>;

/// [`UnsyncInterner`] for names of type `T`, which `K` hashes and compares.
pub struct UnsyncTable<T: ?Sized, K = Exact> {
    frontend: Frontend<Flat<T, K>>,
}

impl<T: Key + ?Sized, K: KeyPolicy<T> + Default> UnsyncTable<T, K> {
    /// An empty table.
    pub fn new() -> Self {
        Self::with_capacity(0)
    }

    /// An empty table that takes `names` names before its hash index grows.
    pub fn with_capacity(names: usize) -> Self {
        Self::empty(Keys::new(K::default()), names)
    }

    /// A table that starts with `names`, as [`Options::names`](crate::Options::names) describes.
    ///
    /// # Panics
    /// If two of them are the same name.
    pub fn with_names(names: &[&str]) -> Self {
        Self::starting_with(names.iter().map(|name| T::from_text(name)))
            .unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn starting_with(
        names: impl Iterator<Item = impl Borrow<T>>,
    ) -> Result<Self, BuildError> {
        let mut table = Self::with_capacity(names.size_hint().0);
        for (index, name) in names.enumerate() {
            BuildError::check(name.borrow(), index, table.frontend.intern(name.borrow()))?;
        }
        Ok(table)
    }
}

impl<T: Key + ?Sized, K: KeyPolicy<T>> UnsyncTable<T, K> {
    /// An empty table that hashes and compares names with `keys`.
    pub fn with_keys(keys: K) -> Self {
        Self::empty(Keys::new(keys), 0)
    }

    interning_methods!(T);
}

impl<T: Key + ?Sized, K> UnsyncTable<T, K> {
    pub(crate) fn empty(keys: Keys<K>, capacity: usize) -> Self {
        Self { frontend: Frontend::new(Flat::new(keys, capacity)) }
    }

    /// The text of `symbol`, or `None` if this table has not given it out.
    #[inline]
    pub fn resolve(&self, symbol: Symbol) -> Option<&T> {
        Some(self.frontend.backend.texts.get(symbol.index())?.get())
    }

    /// Every symbol and its text, in order of index.
    pub fn iter(&self) -> Iter<'_, Self> {
        Iter::new(self, self.len())
    }

    /// The number of names, which is above every symbol's index.
    #[inline]
    pub fn len(&self) -> usize {
        self.frontend.backend.texts.len()
    }

    /// Whether there are no names.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes that the table has allocated.
    pub fn memory_bytes(&self) -> usize {
        self.frontend.backend.memory_bytes() + self.frontend.cache_bytes()
    }

    /// Removes every name, and keeps the memory for new ones.
    pub fn clear(&mut self) {
        self.frontend.backend.clear();
        self.frontend.drop_cache();
    }
}

impl<T: Key + ?Sized, K: KeyPolicy<T> + Default> Default for UnsyncTable<T, K> {
    fn default() -> Self {
        Self::new()
    }
}

/// A table with the same names and symbols.
impl<T: Key + ?Sized, K: KeyPolicy<T> + Clone> Clone for UnsyncTable<T, K> {
    fn clone(&self) -> Self {
        let mut copy = Self::empty(self.frontend.backend.keys.clone(), self.len());
        self.iter().for_each(|(_, name)| _ = copy.intern(name));
        copy
    }
}

impl<T: Key + ?Sized, K: KeyPolicy<T>, N: AsRef<T>> Extend<N> for UnsyncTable<T, K> {
    fn extend<I: IntoIterator<Item = N>>(&mut self, names: I) {
        names.into_iter().for_each(|name| _ = self.intern(name.as_ref()));
    }
}

impl<K: KeyPolicy> Local for UnsyncTable<str, K> {
    interning_methods!(impl Local);
}

/// The same names and symbols, in a table that threads can share.
impl<D: Design, K: KeyPolicy<T> + Clone, O: Observer + Default, T: Key + ?Sized>
    From<UnsyncTable<T, K>> for Table<D, K, O, T>
{
    fn from(names: UnsyncTable<T, K>) -> Self {
        let mut shared =
            Self::empty(names.frontend.backend.keys.clone(), Settings::default(), names.len());
        shared.load_copies(names.iter());
        shared
    }
}

collection_traits!([T: Key + ?Sized, K] UnsyncTable<T, K>);
