//! Looking a share of names up without adding any. An absent name gets a placeholder for its
//! symbol, which the cache then gives for its repeats.

use hashbrown::HashTable;
use rayon::prelude::*;

use super::Name;
use crate::cpu::{Cpu, Text};
use crate::error::Full;
use crate::key_policy::Keys;
use crate::lookup::{Backend, Frontend, Lookup};
use crate::table::{Design, Table};
use crate::{Key, KeyPolicy, Observer, Symbol};

/// A helper starts afresh after this many placeholders, which bounds its memory.
const MAX_PLACEHOLDERS: usize = 1 << 16;

/// Placeholders count down from the highest symbol.
#[inline]
fn placeholder(number: usize) -> Symbol {
    Symbol::from_bits(!(number as u32)).expect("a small number")
}

struct Finder<'a, I> {
    table: &'a I,
    /// The symbols that earlier rounds' placeholders stand for, since the cache still has those.
    settled: Vec<Symbol>,
    /// The hash behind each of this round's placeholders.
    hashes: Vec<u64>,
}

impl<I: Lookup> Backend for Finder<'_, I> {
    type Table = I;

    const CACHED: bool = true;

    #[inline(always)]
    fn table(&self) -> &I {
        self.table
    }

    #[inline(always)]
    fn search_or_add(
        &mut self,
        cpu: Cpu,
        name: impl Text<Key = I::Key>,
        hash: u64,
    ) -> Result<Symbol, Full> {
        if let Some(symbol) = self.table.search(cpu, name.key(), hash) {
            return Ok(symbol);
        }
        self.hashes.push(hash);
        Ok(placeholder(self.added() - 1))
    }

    fn added(&self) -> usize {
        self.settled.len() + self.hashes.len()
    }
}

pub(super) struct Helper<'a, I, T: ?Sized> {
    frontend: Frontend<Finder<'a, I>>,
    /// The share's symbols and placeholders.
    symbols: Vec<Symbol>,
    /// Its distinct absent names in order of first sight, and an index of their places.
    pub(super) absent: Vec<Name<'a, T>>,
    index: HashTable<u32>,
    /// The place in `absent` of each of this round's placeholders.
    places: Vec<u32>,
}

impl<'a, D: Design, K: KeyPolicy<T>, O: Observer, T: Key + ?Sized>
    Helper<'a, Table<D, K, O, T>, T>
{
    pub(super) fn new(table: &'a Table<D, K, O, T>) -> Self {
        Self {
            frontend: Frontend::new(Finder { table, settled: Vec::new(), hashes: Vec::new() }),
            symbols: Vec::new(),
            absent: Vec::new(),
            index: HashTable::new(),
            places: Vec::new(),
        }
    }

    pub(super) fn look_up(&mut self, names: &'a [impl AsRef<T>]) -> Result<(), Full> {
        if self.frontend.backend.settled.len() > MAX_PLACEHOLDERS {
            self.frontend.backend.settled.clear();
            self.frontend.drop_cache();
        }
        self.symbols.clear();
        self.frontend.intern_batch(names, &mut self.symbols)?;
        let finder = &self.frontend.backend;
        if finder.table.index_bound() > placeholder(finder.added()).index() {
            return Err(Full::Symbols);
        }
        let Self { symbols, absent, index, places, .. } = self;
        absent.clear();
        index.clear();
        places.clear();
        // Placeholders were given out in order, so each is first met where its name is.
        let mut rest = names.iter().zip(&*symbols);
        for (number, &hash) in (finder.settled.len()..).zip(&finder.hashes) {
            let wanted = placeholder(number);
            let name = rest.find(|&(_, &symbol)| symbol == wanted).expect("given out").0.as_ref();
            let same = |&place: &u32| {
                let Name(other, other_hash) = absent[place as usize];
                other_hash == hash && equal(&finder.table.keys, name, other)
            };
            let entry = index.entry(hash, same, |&place| absent[place as usize].1);
            let place = *entry.or_insert(absent.len() as u32).get();
            if place as usize == absent.len() {
                absent.push(Name(name, hash));
            }
            places.push(place);
        }
        Ok(())
    }

    /// The share's symbols, given those of its `absent` names.
    pub(super) fn finish(
        &mut self,
        absent: &[Symbol],
    ) -> impl IndexedParallelIterator<Item = Symbol> {
        let Finder { settled, hashes, .. } = &mut self.frontend.backend;
        hashes.clear();
        settled.extend(self.places.iter().map(|&place| absent[place as usize]));
        let settled = &settled[..];
        self.symbols
            .par_iter()
            .map(move |symbol| *settled.get(!symbol.bits() as usize).unwrap_or(symbol))
    }
}

/// Out of line, since hashes are seldom equal.
#[inline(never)]
fn equal<T: Key + ?Sized, K: KeyPolicy<T>>(keys: &Keys<K>, name: &T, other: &T) -> bool {
    keys.equal(keys.cpu, name, other)
}
