//! The methods that our tables have beyond the trait. Without these, `Deref` would let such calls
//! through unrecorded.

use super::Recorder;
use super::trace::Op;
use crate::{Design, KeyPolicy, Observer, Symbol, Table};

impl<D: Design, K: KeyPolicy, O: Observer> Recorder<Table<D, K, O>> {
    /// As [`Table::insert`].
    pub fn insert(&self, name: &str) -> (Symbol, bool) {
        let inserted = self.inner().insert(name);
        self.record(Op::Intern, name);
        inserted
    }

    /// As [`Table::resolve`].
    pub fn resolve(&self, symbol: Symbol) -> Option<&str> {
        self.inner().resolve(symbol).inspect(|text| self.record(Op::Resolve, text))
    }

    /// As [`Table::par_intern`], but on this thread alone.
    ///
    /// # Errors
    /// If a new name would pass one of the table's limits.
    #[cfg(feature = "rayon")]
    pub fn par_intern(&self, names: &[impl AsRef<str>]) -> Result<Vec<Symbol>, crate::InternError> {
        names.iter().map(|name| self.try_intern(name.as_ref())).collect()
    }
}
