//! string-interner: text end to end in one buffer, found through a table of 4-byte symbols.

use std::hash::BuildHasher;

use string_interner::backend::{Backend, BufferBackend};
use string_interner::{DefaultBackend, DefaultHashBuilder, DefaultSymbol};

use super::{Exclusive, ExclusiveTable};
use crate::InternError;

type Table<B, S> = string_interner::StringInterner<B, S>;

/// string-interner's single-threaded table, on its default back end. It ships with foldhash.
pub type StringInterner<S = DefaultHashBuilder> = Exclusive<Table<DefaultBackend, S>>;

/// [`StringInterner`] on its leanest back end, where a symbol is the offset of a length and the text.
pub type StringInternerBuffer = Exclusive<Table<BufferBackend, DefaultHashBuilder>>;

impl<B: Backend<Symbol = DefaultSymbol>, S: BuildHasher + Default> ExclusiveTable for Table<B, S> {
    type Symbol = DefaultSymbol;

    fn empty() -> Self {
        Self::new()
    }

    #[inline(always)]
    fn add(&mut self, name: &str) -> Result<DefaultSymbol, InternError> {
        Ok(self.get_or_intern(name))
    }

    #[inline(always)]
    fn search(&self, name: &str) -> Option<DefaultSymbol> {
        self.get(name)
    }

    #[inline(always)]
    fn text(&self, symbol: &DefaultSymbol) -> &str {
        self.resolve(*symbol).expect("the symbol is from another table")
    }

    fn count(&self) -> usize {
        self.len()
    }
}
