//! What distinguishes one of this crate's strategies from another: its index from names to symbols.

use super::{Settings, Table};
use crate::cpu::{Access, Cpu};
use crate::error::Full;
use crate::store::{Staged, Writer};
use crate::symbol::Candidate;
use crate::{Event, LockFree, Observer, OneLock, Shards, Symbol};

/// How a [`Table`] finds the symbol of a name: [`OneLock`], [`Shards`] or [`LockFree`], or any of
/// them [`WithCache`].
pub trait Design {
    #[doc(hidden)]
    type Index: Index;
    #[doc(hidden)]
    const CACHED: bool = false;
}

/// A [`Design`] whose handles have no cache.
pub trait Uncached: Design + Index {}

impl Uncached for OneLock {}
impl Uncached for Shards {}
impl Uncached for LockFree {}

impl<D: Uncached> Design for D {
    type Index = D;
}

/// The design `D`, with a cache of short, recent names in each handle.
pub struct WithCache<D>(D);

impl<D: Uncached> Design for WithCache<D> {
    type Index = D;

    const CACHED: bool = true;
}

/// The table `I`, with a cache of short, recent names in each of its handles.
pub type Cached<I> = <I as Cacheable>::Cached;

/// A table that can be [`Cached`].
pub trait Cacheable {
    /// The same table [`WithCache`].
    type Cached;
}

impl<D: Uncached, K, O, T: ?Sized> Cacheable for Table<D, K, O, T> {
    type Cached = Table<WithCache<D>, K, O, T>;
}

/// An index from names to symbols. [`Table`] supplies everything else.
pub trait Index: Sized {
    /// Whether a look-up of a name that is present takes a lock.
    const HITS_LOCK: bool = false;

    fn new(settings: &Settings) -> Self;

    fn memory_bytes(&self) -> usize;

    /// The likeliest symbol for a name with this hash, found with no lock, loop or call. The table
    /// verifies it, and asks `find` or `intern` if it is wrong.
    #[inline(always)]
    fn candidate(&self, _cpu: Cpu, _hash: u64) -> Option<Candidate> {
        None
    }

    /// Starts loading what `candidate` will read.
    #[inline(always)]
    fn prefetch(&self, _hash: u64, _access: Access) {}

    /// The name's symbol, if it has one.
    fn find(&self, query: impl Query) -> Option<Symbol>;

    /// The name's symbol, which `writer` stages if it has none.
    fn intern(&self, query: impl Query, writer: &mut Writer<'_>) -> Result<Symbol, Full>;
}

/// A name that is being looked up, and what an index needs from its table meanwhile.
pub trait Query: Copy {
    fn hash(self) -> u64;

    fn cpu(self) -> Cpu;

    /// The same query, in one type for all ways of calling, so that rare cases are compiled once.
    fn general(&self) -> impl Query;

    /// The same query, with its own back end as a constant that the compiler can see.
    fn on(self, cpu: Cpu) -> Self;

    /// Whether `symbol`, found in the index, is this name's.
    fn is(self, symbol: Symbol) -> bool;

    /// Gives the name a symbol, which stands only if it is committed.
    fn stage<'w, 'a>(self, writer: &'w mut Writer<'a>) -> Result<Staged<'w, 'a>, Full>;

    /// As [`stage`](Self::stage), if that takes no call.
    fn stage_inline<'w, 'a>(self, writer: &'w mut Writer<'a>) -> Option<Staged<'w, 'a>>;

    /// The hash of another name that is in the index.
    fn rehash(self, symbol: Symbol) -> u64;

    /// Starts loading what `rehash` will read.
    fn prefetch_text(self, symbol: Symbol);

    fn observer(&self) -> &impl Observer;

    #[inline(always)]
    fn record(self, event: Event) {
        self.observer().record(event, 1);
    }
}
