//! An interner that we wrote on two published crates: papaya from text to index, and boxcar back.
//!
//! papaya is a concurrent map, not an interner. This is what a program would build on it.

use std::hash::{BuildHasher, RandomState};

use papaya::{Guard, HashMap, LocalGuard, ResizeMode};

use super::FastHasher;
use crate::{InternError, Interner, Local};

/// A papaya map, whose reads take no lock, beside a lock-free list that owns the text. It resizes
/// incrementally, as papaya does by default, unless `BLOCKING`.
pub struct Papaya<S = FastHasher, const BLOCKING: bool = false> {
    /// The keys point into `texts`, so this field comes first and is dropped first.
    indexes: HashMap<&'static str, u32, S>,
    /// The loser of a race to add a name leaves an entry here that no symbol refers to.
    texts: boxcar::Vec<Box<str>>,
}

/// [`Papaya`] with blocking resizes, which trade long pauses for throughput.
pub type PapayaBlocking = Papaya<FastHasher, true>;

/// [`Papaya`] with all of the crate's defaults, SipHash among them.
pub type PapayaAsShipped = Papaya<RandomState>;

impl<S: Default, const BLOCKING: bool> Default for Papaya<S, BLOCKING> {
    fn default() -> Self {
        let mode = if BLOCKING { ResizeMode::Blocking } else { ResizeMode::default() };
        let map = HashMap::builder().hasher(S::default()).resize_mode(mode);
        Self { indexes: map.build(), texts: boxcar::Vec::new() }
    }
}

impl<S: BuildHasher, const BLOCKING: bool> Interner for Papaya<S, BLOCKING> {
    type Symbol = u32;

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<u32, InternError> {
        self.local().try_intern(name)
    }

    #[inline(always)]
    fn intern_batch(&self, names: &[&str], symbols: &mut Vec<u32>) {
        self.local().intern_batch(names, symbols);
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<u32> {
        self.local().find(name)
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &u32, read: impl FnOnce(&str) -> R) -> R {
        read(&self.texts[*symbol as usize])
    }

    fn len(&self) -> usize {
        self.indexes.len()
    }

    #[inline(always)]
    fn local(&self) -> impl Local<Symbol = u32> {
        Pinned { table: self, guard: self.indexes.guard() }
    }
}

/// A handle that takes papaya's guard once, and not at each call.
struct Pinned<'a, S, const BLOCKING: bool> {
    table: &'a Papaya<S, BLOCKING>,
    guard: LocalGuard<'a>,
}

/// papaya frees an outgrown table only once every guard has been refreshed or dropped.
const INSERTS_PER_REFRESH: u32 = 256;

impl<S: BuildHasher, const BLOCKING: bool> Pinned<'_, S, BLOCKING> {
    fn insert(&mut self, name: &str) -> Result<u32, InternError> {
        let Papaya { indexes, texts } = self.table;
        let position = texts.push(name.into());
        let index = u32::try_from(position).map_err(|_| InternError::OutOfSymbols)?;
        if index.is_multiple_of(INSERTS_PER_REFRESH) {
            self.guard.refresh();
        }
        // SAFETY: the box is never changed, moved or freed before the table is dropped, and the
        // reference goes nowhere but the map, which is dropped before it.
        let key = unsafe { &*std::ptr::from_ref::<str>(&texts[position]) };
        Ok(*indexes.get_or_insert(key, index, &self.guard))
    }
}

impl<S: BuildHasher, const BLOCKING: bool> Local for Pinned<'_, S, BLOCKING> {
    type Symbol = u32;

    #[inline(always)]
    fn try_intern(&mut self, name: &str) -> Result<u32, InternError> {
        self.find(name).map_or_else(|| self.insert(name), Ok)
    }

    #[inline(always)]
    fn find(&mut self, name: &str) -> Option<u32> {
        self.table.indexes.get(name, &self.guard).copied()
    }
}
