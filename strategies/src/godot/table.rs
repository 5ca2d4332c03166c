//! Godot's name table as an ordinary value.
//!
//! Layout: a pointer to 65,536 chain heads (512 KiB) that never grow, and one mutex (`chains.rs`).
//! Invariant: a [`Retained`] table holds one reference to every entry until it is dropped.
//! Origin: Godot 4.2 frees a name with its last reference; articles often say that it never does.

use std::marker::PhantomData;

use super::chains::Chains;
use super::key::Key;
use super::{CowString, NameRef};
use crate::sync::Arc;
use crate::{Abilities, EventCounts, InternError, Interner, Observer, Unobserved};

/// The engine's number of buckets. The low 16 bits of the hash choose one.
pub const BUCKETS: usize = 1 << 16;

/// What becomes of an entry when its last name is dropped: [`Freed`] or [`Retained`].
pub trait Retention {
    /// Whether the table keeps the entry.
    const RETAINS: bool;
}

/// The engine's way: the last drop takes the lock, unlinks the entry and frees it.
#[derive(Debug)]
pub enum Freed {}

/// A variation: an entry lives as long as the table.
#[derive(Debug)]
pub enum Retained {}

impl Retention for Freed {
    const RETAINS: bool = false;
}

impl Retention for Retained {
    const RETAINS: bool = true;
}

/// Godot's table, the contestant `godot`.
///
/// ```
/// use internlab_strategies::{Interner, godot::NameTable};
///
/// let table = NameTable::default();
/// let fire = table.intern("fire");
/// assert_eq!(table.find("fire").as_ref(), Some(&fire));
/// drop(fire);
/// assert_eq!(table.find("fire"), None);
/// ```
pub type NameTable = Table<Freed>;

/// A table that never frees a name, the contestant `godot-retained`.
///
/// ```
/// use internlab_strategies::{Interner, godot::RetainedNameTable};
///
/// let table = RetainedNameTable::default();
/// drop(table.intern("fire"));
/// assert!(table.find("fire").is_some());
/// ```
pub type RetainedNameTable = Table<Retained>;

/// Chained buckets behind one mutex, with every parameter exposed. See [`NameTable`].
pub struct Table<R: Retention, O: Observer = Unobserved> {
    chains: Arc<Chains<O>>,
    retention: PhantomData<fn() -> R>,
}

impl<R: Retention, O: Observer + Default> Table<R, O> {
    /// A variation: `buckets`, rounded up to a power of two, in place of [`BUCKETS`].
    pub fn with_buckets(buckets: usize) -> Self {
        let buckets = buckets.checked_next_power_of_two().expect("the buckets fit in memory");
        Self { chains: Chains::new(buckets, O::default()), retention: PhantomData }
    }
}

impl<R: Retention, O: Observer + Default> Default for Table<R, O> {
    fn default() -> Self {
        Self::with_buckets(BUCKETS)
    }
}

impl<R: Retention, O: Observer> Table<R, O> {
    /// Interns a string that is already UTF-32. A new entry shares its buffer.
    #[inline]
    pub fn intern_string(&self, text: &CowString) -> NameRef<O> {
        self.intern_key(text)
    }

    /// The number of entries in each bucket.
    pub fn chain_lengths(&self) -> Vec<usize> {
        self.chains.chain_lengths()
    }

    pub(super) fn intern_literal(&'static self, literal: &'static &'static str) -> NameRef<O> {
        self.chains.intern_literal(literal)
    }

    #[inline]
    pub(super) fn intern_key(&self, key: &(impl Key + ?Sized)) -> NameRef<O> {
        Chains::intern(&self.chains, key, R::RETAINS)
    }
}

impl<R: Retention, O: Observer> Drop for Table<R, O> {
    fn drop(&mut self) {
        if R::RETAINS {
            self.chains.release_static_references();
        }
    }
}

impl<R: Retention, O: Observer> Interner for Table<R, O> {
    type Symbol = NameRef<O>;

    const ABILITIES: Abilities =
        Abilities { frees_unused: !R::RETAINS, implicit_names: true, ..Abilities::ORDINARY };

    #[inline]
    fn try_intern(&self, name: &str) -> Result<NameRef<O>, InternError> {
        Ok(self.intern_key(name))
    }

    #[inline]
    fn find(&self, name: &str) -> Option<NameRef<O>> {
        self.chains.search(name)
    }

    #[inline]
    fn with_text<T>(&self, symbol: &NameRef<O>, read: impl FnOnce(&str) -> T) -> T {
        symbol.with_utf8(read)
    }

    /// The number of entries. The empty name has none.
    fn len(&self) -> usize {
        self.chains.len()
    }

    fn events(&self) -> Option<EventCounts> {
        self.chains.observer.counts()
    }
}

#[cfg(all(test, loom))]
mod loom_tests {
    use loom::thread;

    use super::*;

    #[test]
    fn the_last_drop_races_a_new_intern() {
        loom::model(|| {
            let table = NameTable::with_buckets(1);
            let neighbour = table.intern("ice");
            let old = table.intern("fire");
            let dropper = thread::spawn(move || drop(old));
            let new = table.intern("fire");
            assert_eq!(new.text(), "fire");
            assert_eq!(table.intern("fire"), new);
            dropper.join().unwrap();
            assert_eq!(table.find("fire").as_ref(), Some(&new));
            assert_eq!(table.chain_lengths(), [2]);
            drop((new, neighbour));
            assert_eq!(table.chain_lengths(), [0]);
        });
    }

    #[test]
    fn the_last_drop_races_a_search() {
        loom::model(|| {
            let table = NameTable::with_buckets(1);
            let old = table.intern("fire");
            let dropper = thread::spawn(move || drop(old));
            assert!(table.find("fire").is_none_or(|found| found.text() == "fire"));
            dropper.join().unwrap();
            assert_eq!(table.len(), 0);
        });
    }

    /// loom fails the test if the `Arc` of the chains leaks.
    #[test]
    fn the_last_drop_races_the_drop_of_a_retained_table() {
        loom::model(|| {
            let table = RetainedNameTable::with_buckets(1);
            let name = table.intern("fire");
            let reader = thread::spawn(move || assert_eq!(name.text(), "fire"));
            drop(table);
            reader.join().unwrap();
        });
    }
}
