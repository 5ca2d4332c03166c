//! A table as an [`Interner`], and as a collection.

use std::borrow::Cow;

use super::{Design, Table};
use crate::collection::collection_traits;
use crate::{
    Abilities, EventCounts, InternError, Interner, Key, KeyPolicy, Local, Observer, Symbol,
};

impl<D: Design, K: KeyPolicy, O: Observer> Interner for Table<D, K, O> {
    type Symbol = Symbol;

    const ABILITIES: Abilities =
        Abilities { ignores_case: K::IGNORES_CASE, collects: true, ..Abilities::ORDINARY };

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<Symbol, InternError> {
        self.try_intern(name)
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<Symbol> {
        self.find(name)
    }

    #[inline]
    fn with_text<R>(&self, symbol: &Symbol, read: impl FnOnce(&str) -> R) -> R {
        read(&self[*symbol])
    }

    fn len(&self) -> usize {
        self.len()
    }

    fn intern_batch(&self, names: &[&str], symbols: &mut Vec<Symbol>) {
        self.intern_batch(names, symbols);
    }

    #[inline]
    fn local(&self) -> impl Local<Symbol = Symbol> {
        self.local()
    }

    fn canonical(name: &str) -> Cow<'_, str> {
        K::canonical(name)
    }

    fn collect_garbage<'a>(&mut self, live: impl Iterator<Item = &'a Symbol>) {
        let mut marked = vec![false; self.index_bound()];
        live.for_each(|symbol| marked[symbol.index()] = true);
        self.retain(|symbol, _| marked[symbol.index()]);
    }

    fn events(&self) -> Option<EventCounts> {
        self.events()
    }
}

collection_traits!([D: Design, K, O, T: Key + ?Sized] Table<D, K, O, T>);

impl<D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized, N: AsRef<T>> Extend<N>
    for Table<D, K, O, T>
{
    fn extend<I: IntoIterator<Item = N>>(&mut self, names: I) {
        let mut local = self.local();
        names.into_iter().for_each(|name| _ = local.intern(name.as_ref()));
    }
}
