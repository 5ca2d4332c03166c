//! What distinguishes one of our strategies from another: its index from names to symbols.

use crate::cpu::Cpu;
use crate::error::Full;
use crate::store::{Store, Writer};
use crate::symbol::Guess;
use crate::{Event, KeyPolicy, Observer, Symbol};

/// An index from names to symbols. [`Table`](crate::Table) supplies everything else.
pub trait Design: Sized {
    /// Whether a look-up of a name that is present takes a lock.
    const HITS_LOCK: bool;

    /// An index that takes `names` names before it grows.
    fn with_capacity(names: usize) -> Self;

    /// The likeliest symbol for a name with this hash, found with no lock, loop or call. The table
    /// checks it, and asks `find` or `intern` if it is wrong.
    #[inline(always)]
    fn guess(&self, _cpu: Cpu, _hash: u64) -> Guess {
        Guess::NONE
    }

    /// Starts loading what `guess` will read.
    #[inline(always)]
    fn prefetch(&self, _hash: u64) {}

    /// The name's symbol, if it has one.
    fn find<K: KeyPolicy, O: Observer>(&self, query: Query<'_, K, O>) -> Option<Symbol>;

    /// The name's symbol, which `writer` stages if it has none.
    fn intern<K: KeyPolicy, O: Observer>(
        &self,
        query: Query<'_, K, O>,
        writer: &mut Writer<'_>,
    ) -> Result<Symbol, Full>;
}

/// The parts of a table that every design needs.
pub struct Context<K, O> {
    pub(crate) cpu: Cpu,
    pub(crate) store: Store,
    pub(crate) keys: K,
    pub(crate) observer: O,
}

impl<K: KeyPolicy, O: Observer> Context<K, O> {
    /// Whether `stored` is the text of `name`.
    #[inline(always)]
    pub(crate) fn compare(&self, cpu: Cpu, name: &str, stored: &str) -> bool {
        self.observer.record(Event::EntryRead, 1);
        self.observer.record(Event::TextComparison, usize::from(name.len() == stored.len()));
        self.keys.equal(cpu, name, stored)
    }

    /// The hash of a name that is in the index.
    #[inline]
    pub(crate) fn rehash(&self, symbol: Symbol) -> u64 {
        let text = self.store.get_indexed(symbol);
        self.observer.record(Event::ByteRehashed, text.len());
        self.cpu.run_inline(
            &self.keys,
            text,
            #[inline(always)]
            |cpu, keys, text, ()| keys.table_hash(cpu, text),
        )
    }
}

/// A name that is being looked up.
pub struct Query<'a, K, O> {
    pub(crate) context: &'a Context<K, O>,
    /// The context's path, as a constant that the compiler can see.
    pub(crate) cpu: Cpu,
    pub(crate) name: &'a str,
    pub(crate) hash: u64,
}

impl<K, O> Clone for Query<'_, K, O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, O> Copy for Query<'_, K, O> {}

impl<K: KeyPolicy, O: Observer> Query<'_, K, O> {
    /// Whether `symbol`, found in the index, is this name's.
    #[inline(always)]
    pub(crate) fn is(self, symbol: Symbol) -> bool {
        self.context.compare(self.cpu, self.name, self.context.store.get_indexed(symbol))
    }

    #[inline(always)]
    pub(crate) fn record(self, event: Event) {
        self.context.observer.record(event, 1);
    }
}
