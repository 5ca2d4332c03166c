//! The public face of `mutex`, `sharded` and `lock-free`, written once over their [`Design`].

mod design;
mod handle;
mod lookup;
mod options;
#[cfg(feature = "rayon")]
mod parallel;
#[cfg(feature = "serde")]
mod serde;

use std::borrow::Cow;
use std::fmt;
use std::ops::Index;

use crate::store::Writer;
use crate::{
    Abilities, EventCounts, Exact, InternError, Interner, KeyPolicy, Local, Observer, Symbol,
    Unobserved,
};
pub(crate) use design::{Context, Design, Query};
pub(crate) use handle::Handle;
pub use options::Options;

/// An interner of our own: an index of design `D` over text in arenas. Use it through
/// [`MutexInterner`](crate::MutexInterner), [`ShardedInterner`](crate::ShardedInterner),
/// [`LockFreeInterner`](crate::LockFreeInterner) or [`DefaultInterner`](crate::DefaultInterner).
///
/// `K` hashes and compares names, and `O` is told of the work done.
pub struct Table<D, K = Exact, O = Unobserved> {
    index: D,
    pub(crate) context: Context<K, O>,
}

impl<D, K, O> Table<D, K, O> {
    /// The text of `symbol`, or `None` if this table has not given it out. It takes no lock.
    #[inline]
    pub fn resolve(&self, symbol: Symbol) -> Option<&str> {
        self.context.store.get(symbol)
    }

    /// Every symbol and its text, in order of index. Names added meanwhile may be left out.
    ///
    /// ```
    /// use internlab_strategies::{DefaultInterner, Interner};
    ///
    /// let names = DefaultInterner::with_names(&["x", "y"]);
    /// assert!(names.iter().map(|(_, text)| text).eq(["x", "y"]));
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (Symbol, &str)> {
        let symbols = (0..self.index_bound()).filter_map(Symbol::from_index);
        symbols.filter_map(|symbol| Some((symbol, self.resolve(symbol)?)))
    }

    /// The length of a side table that every [`Symbol::index`] so far fits in.
    pub fn index_bound(&self) -> usize {
        self.context.store.index_bound()
    }
}

impl<D: Design, K: KeyPolicy, O: Observer> Interner for Table<D, K, O> {
    type Symbol = Symbol;

    const ABILITIES: Abilities = Abilities { ignores_case: K::IGNORES_CASE, ..Abilities::ORDINARY };

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<Symbol, InternError> {
        Ok(self.intern_with(None, name)?)
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<Symbol> {
        self.look_up(name)
    }

    #[inline]
    fn with_text<R>(&self, symbol: &Symbol, read: impl FnOnce(&str) -> R) -> R {
        read(&self[*symbol])
    }

    fn len(&self) -> usize {
        self.context.store.len()
    }

    fn intern_batch(&self, names: &[&str], symbols: &mut Vec<Symbol>) {
        self.local().intern_batch(names, symbols);
    }

    #[inline]
    fn local(&self) -> impl Local<Symbol = Symbol> {
        Handle::new(self)
    }

    fn canonical(name: &str) -> Cow<'_, str> {
        K::canonical(name)
    }

    fn events(&self) -> Option<EventCounts> {
        self.context.observer.counts()
    }
}

impl<D, K, O> Table<D, K, O> {
    fn writer(&self) -> Writer<'_> {
        Writer::new(&self.context.store)
    }
}

/// The text of a symbol. Panics where [`Table::resolve`] gives `None`.
impl<D, K, O> Index<Symbol> for Table<D, K, O> {
    type Output = str;

    #[inline]
    #[track_caller]
    fn index(&self, symbol: Symbol) -> &str {
        self.resolve(symbol).expect("the symbol is not from this interner")
    }
}

impl<D, K, O> fmt::Debug for Table<D, K, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter().map(|(symbol, text)| (symbol.index(), text))).finish()
    }
}
