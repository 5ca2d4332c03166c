//! symbol_table: 16 shards behind mutexes, with a box for each name.

use std::hash::BuildHasher;

use symbol_table::{DEFAULT_N_SHARDS, DeterministicHashBuilder, Symbol};

use crate::{Abilities, InternError, Interner};

/// symbol_table's `SymbolTable`. It ships with foldhash, under a fixed seed.
pub struct SymbolTable<S = DeterministicHashBuilder>(
    symbol_table::SymbolTable<DEFAULT_N_SHARDS, S>,
);

impl<S: BuildHasher + Default> Default for SymbolTable<S> {
    fn default() -> Self {
        Self(symbol_table::SymbolTable::default())
    }
}

impl<S: BuildHasher> Interner for SymbolTable<S> {
    type Symbol = Symbol;

    const ABILITIES: Abilities = Abilities { find: false, len: false, ..Abilities::ORDINARY };

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<Symbol, InternError> {
        Ok(self.0.intern(name))
    }

    fn find(&self, _: &str) -> Option<Symbol> {
        None
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &Symbol, read: impl FnOnce(&str) -> R) -> R {
        read(self.0.resolve(*symbol))
    }

    fn len(&self) -> usize {
        0
    }
}
