//! The public face of `mutex`, `sharded` and `lock-free`, written once over their [`Design`].

mod design;
mod load;
mod local;
mod options;
#[cfg(feature = "rayon")]
mod parallel;
mod search;
mod traits;

use std::marker::PhantomData;

use crate::error::Full;
use crate::key_policy::Keys;
use crate::lookup::Lookup;
use crate::store::{Store, Writer};
use crate::{EventCounts, Exact, InternError, Iter, Key, KeyPolicy, Observer, Symbol, Unobserved};
pub use design::{Cacheable, Cached, Design, Uncached, WithCache};
pub(crate) use design::{Index, Query};
pub use local::LocalInterner;
pub(crate) use options::Settings;
pub use options::{FromOptions, Options};

/// An interner that threads share. Use it through [`DefaultInterner`](crate::DefaultInterner) or
/// another of the aliases.
///
/// `D` is the design of its hash index, `K` hashes and compares names, `O` is told of the work done,
/// and `T` is the type of a name.
pub struct Table<D: Design, K = Exact, O = Unobserved, T: ?Sized = str> {
    index: D::Index,
    store: Store,
    keys: Keys<K>,
    observer: O,
    settings: Settings,
    key: PhantomData<T>,
}

impl<D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized> Table<D, K, O, T> {
    /// The symbol for `name`, which is added if it is new.
    ///
    /// # Panics
    /// If a new name would pass one of the table's limits.
    #[inline(always)]
    pub fn intern(&self, name: &T) -> Symbol {
        self.try_intern(name).unwrap_or_else(|error| error.panic())
    }

    /// As [`intern`](Self::intern).
    ///
    /// # Errors
    /// If a new name would pass one of the table's limits. Nothing is changed.
    #[inline(always)]
    pub fn try_intern(&self, name: &T) -> Result<Symbol, InternError> {
        let interned = self.cpu().specialize(
            self,
            name,
            #[inline(always)]
            |cpu, table, name| match table.first_try(cpu, name) {
                (Some(symbol), _) => Ok(symbol),
                (None, hash) => table.search_or_add_alone(name.name, hash),
            },
        );
        Ok(interned?)
    }

    #[inline(never)]
    fn search_or_add_alone(&self, name: &T, hash: u64) -> Result<Symbol, Full> {
        self.search_or_add_apart(&mut Writer::new(&self.store), name, hash)
    }

    /// As [`intern`](Self::intern), and says whether this call added the name.
    #[inline]
    pub fn insert(&self, name: &T) -> (Symbol, bool) {
        self.local().insert(name)
    }

    /// The symbol for `name`, if it has one. Never inserts.
    #[inline(always)]
    pub fn find(&self, name: &T) -> Option<Symbol> {
        Lookup::find(self, name)
    }

    /// A handle for one thread. Keep it: its cache makes later calls faster.
    #[inline]
    pub fn local(&self) -> LocalInterner<'_, Self> {
        LocalInterner::new(self)
    }

    /// Interns `names` and appends their symbols to `symbols`, in order.
    ///
    /// # Panics
    /// Where [`intern`](Self::intern) would.
    pub fn intern_batch(&self, names: &[impl AsRef<T>], symbols: &mut Vec<Symbol>) {
        self.local().intern_batch(names, symbols);
    }

    /// As [`intern_batch`](Self::intern_batch).
    ///
    /// # Errors
    /// If a new name would pass one of the table's limits. The names before it are interned, and
    /// their symbols appended.
    pub fn try_intern_batch(
        &self,
        names: &[impl AsRef<T>],
        symbols: &mut Vec<Symbol>,
    ) -> Result<(), InternError> {
        self.local().try_intern_batch(names, symbols)
    }

    /// What the table's [`Observer`] has counted, if it counts.
    pub fn events(&self) -> Option<EventCounts> {
        self.observer.counts()
    }
}

impl<D: Design, K, O, T: Key + ?Sized> Table<D, K, O, T> {
    /// The text of `symbol`, or `None` if this table has not given it out. It takes no lock.
    #[inline]
    pub fn resolve(&self, symbol: Symbol) -> Option<&T> {
        Some(Self::typed(self.store.get(symbol)?).get())
    }

    /// Every symbol and its text, in order of index. Names added meanwhile may be left out.
    ///
    /// ```
    /// use internlab_strategies::DefaultInterner;
    ///
    /// let names = DefaultInterner::with_names(&["x", "y"]);
    /// assert!(names.iter().map(|(_, text)| text).eq(["x", "y"]));
    /// ```
    pub fn iter(&self) -> Iter<'_, Self> {
        Iter::new(self, self.index_bound())
    }

    /// The number of names. It may leave out those that other threads are still adding.
    pub fn len(&self) -> usize {
        self.store.len()
    }

    /// Whether there are no names.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The length of a side table that every [`Symbol::index`] so far fits in.
    pub fn index_bound(&self) -> usize {
        self.store.index_bound()
    }

    /// The bytes that the table has allocated, to within a few percent. Its handles' caches are
    /// not counted.
    pub fn memory_bytes(&self) -> usize {
        self.index.memory_bytes() + self.store.memory_bytes()
    }
}
