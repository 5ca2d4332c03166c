//! The interner that one writes on a concurrent map: papaya from text to index, boxcar back.

use std::hash::{BuildHasher, RandomState};

use papaya::{HashMap, LocalGuard, ResizeMode};

use super::FastHasher;
use crate::{InternError, Interner, Local};

/// A papaya map, whose reads take no lock, beside a lock-free list that owns the text.
pub struct Papaya<S = FastHasher> {
    /// The keys point into `texts`, so this field comes first and is dropped first.
    indexes: HashMap<&'static str, u32, S>,
    /// The loser of a race to add a name leaves an entry here that no symbol refers to.
    texts: boxcar::Vec<Box<str>>,
}

/// [`Papaya`] with the crate's default hasher, SipHash.
pub type PapayaAsShipped = Papaya<RandomState>;

impl<S: Default> Default for Papaya<S> {
    fn default() -> Self {
        // papaya recommends blocking resizes for throughput.
        let map = HashMap::builder().hasher(S::default()).resize_mode(ResizeMode::Blocking);
        Self { indexes: map.build(), texts: boxcar::Vec::new() }
    }
}

impl<S: BuildHasher> Interner for Papaya<S> {
    type Symbol = u32;

    #[inline]
    fn try_intern(&self, name: &str) -> Result<u32, InternError> {
        self.local().try_intern(name)
    }

    #[inline]
    fn intern_batch(&self, names: &[&str], symbols: &mut Vec<u32>) {
        self.local().intern_batch(names, symbols);
    }

    #[inline]
    fn find(&self, name: &str) -> Option<u32> {
        self.local().find(name)
    }

    #[inline]
    fn with_text<R>(&self, symbol: &u32, read: impl FnOnce(&str) -> R) -> R {
        read(&self.texts[*symbol as usize])
    }

    fn len(&self) -> usize {
        self.indexes.len()
    }

    #[inline]
    fn local(&self) -> impl Local<Symbol = u32> {
        Pinned { table: self, guard: self.indexes.guard() }
    }
}

/// A handle that takes papaya's guard once, and not at each call.
struct Pinned<'a, S> {
    table: &'a Papaya<S>,
    guard: LocalGuard<'a>,
}

impl<S: BuildHasher> Pinned<'_, S> {
    fn insert(&self, name: &str) -> Result<u32, InternError> {
        let Papaya { indexes, texts } = self.table;
        let position = texts.push(name.into());
        let index = u32::try_from(position).map_err(|_| InternError::OutOfSymbols)?;
        // SAFETY: the box is never changed, moved or freed before the table is dropped, and the
        // reference goes nowhere but the map, which is dropped before it.
        let key = unsafe { &*std::ptr::from_ref::<str>(&texts[position]) };
        Ok(*indexes.get_or_insert(key, index, &self.guard))
    }
}

impl<S: BuildHasher> Local for Pinned<'_, S> {
    type Symbol = u32;

    #[inline]
    fn try_intern(&mut self, name: &str) -> Result<u32, InternError> {
        self.find(name).map_or_else(|| self.insert(name), Ok)
    }

    #[inline]
    fn find(&mut self, name: &str) -> Option<u32> {
        self.table.indexes.get(name, &self.guard).copied()
    }
}
