//! A thread's handle on a table, which keeps its cache and its arena from one name to the next.

use std::fmt;
use std::ops::{self, Range};
use std::sync::Arc;

use super::{Design, Index, Table};
use crate::cpu::{Cpu, Text};
use crate::error::Full;
use crate::lookup::{Backend, Frontend, Lookup, interning_methods};
use crate::raw::Ref;
use crate::store::Writer;
use crate::{DefaultInterner, Event, InternError, Key, KeyPolicy, Local, Observer, Symbol};

/// One thread's handle on the table `I`. It gives the table's symbols, faster.
///
/// [`Table::local`] makes one that borrows its table. One that is made from an `Arc` owns a share
/// of it, and can be stored anywhere or sent to another thread.
///
/// Where the [`Interner`](crate::Interner) trait is imported, `arc.local()` calls the trait's method,
/// which returns an `impl Local`. `(*arc).local()` gives this one.
///
/// ```
/// use std::sync::Arc;
/// use internlab_strategies::{DefaultInterner, LocalInterner};
///
/// struct Lexer {
///     names: LocalInterner<'static>,
/// }
///
/// let shared = Arc::new(DefaultInterner::default());
/// let mut lexer = Lexer { names: LocalInterner::from(Arc::clone(&shared)) };
/// let work = move || lexer.names.intern_range("let player = 1", 4..10);
/// let player = std::thread::spawn(work).join().unwrap();
/// assert_eq!(&shared[player], "player");
/// ```
pub struct LocalInterner<'a, I = DefaultInterner> {
    pub(super) frontend: Frontend<Adder<'a, I>>,
    /// Declared last, so that it is dropped after what borrows from it.
    _owner: Option<Arc<I>>,
}

/// A table, and one thread's writer to it.
pub(super) struct Adder<'a, I> {
    table: Ref<'a, I>,
    pub(super) writer: Writer<'a>,
}

impl<D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized> Backend
    for Adder<'_, Table<D, K, O, T>>
{
    type Table = Table<D, K, O, T>;

    const CACHED: bool = D::CACHED;
    const HITS_LOCK: bool = D::Index::HITS_LOCK;

    #[inline(always)]
    fn table(&self) -> &Self::Table {
        &self.table
    }

    #[inline(always)]
    fn search_or_add(
        &mut self,
        cpu: Cpu,
        name: impl Text<Key = T>,
        hash: u64,
    ) -> Result<Symbol, Full> {
        self.table.search_or_add(&mut self.writer, cpu, name, hash)
    }

    #[inline(always)]
    fn added(&self) -> usize {
        self.writer.added
    }

    #[inline(always)]
    fn record_cache_hits(&self, hits: usize) {
        self.table.observer.record(Event::CacheHit, hits);
    }
}

impl<'a, D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized>
    LocalInterner<'a, Table<D, K, O, T>>
{
    #[inline]
    pub(super) fn new(table: &'a Table<D, K, O, T>) -> Self {
        let adder = Adder { table: Ref::new(table), writer: Writer::new(&table.store) };
        Self { frontend: Frontend::new(adder), _owner: None }
    }

    interning_methods!(T);

    /// The text of `symbol`, or `None` if the table has not given it out.
    #[inline]
    pub fn resolve(&self, symbol: Symbol) -> Option<&T> {
        self.table().resolve(symbol)
    }
}

impl<I> LocalInterner<'_, I> {
    /// The table that this is a handle on.
    #[inline]
    pub fn table(&self) -> &I {
        &self.frontend.backend.table
    }
}

impl<'a, D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized> From<Arc<Table<D, K, O, T>>>
    for LocalInterner<'a, Table<D, K, O, T>>
where
    Table<D, K, O, T>: 'a,
{
    fn from(table: Arc<Table<D, K, O, T>>) -> Self {
        // SAFETY: the handle keeps the `Arc` until its other fields are dropped, and lends the
        // table only for as long as it is borrowed itself.
        let frontend = Self::new(unsafe { &*Arc::as_ptr(&table) }).frontend;
        Self { frontend, _owner: Some(table) }
    }
}

/// Another handle on the same table, with a cache of its own.
impl<D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized> Clone
    for LocalInterner<'_, Table<D, K, O, T>>
{
    fn clone(&self) -> Self {
        Self { _owner: self._owner.clone(), ..Self::new(self.frontend.backend.table.get()) }
    }
}

impl<D: Design, K: KeyPolicy, O: Observer> Local for LocalInterner<'_, Table<D, K, O>> {
    interning_methods!(impl Local);
}

/// The text of a symbol. Panics where [`LocalInterner::resolve`] gives `None`.
impl<I: ops::Index<Symbol>> ops::Index<Symbol> for LocalInterner<'_, I> {
    type Output = I::Output;

    #[inline]
    #[track_caller]
    fn index(&self, symbol: Symbol) -> &I::Output {
        &self.table()[symbol]
    }
}

impl<I: fmt::Debug> fmt::Debug for LocalInterner<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LocalInterner").field(self.table()).finish()
    }
}
