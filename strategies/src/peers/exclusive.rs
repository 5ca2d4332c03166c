//! Tables that intern through `&mut self`, fitted to a trait that takes `&self`.

use std::cell::RefCell;
use std::hash::Hash;

use crate::{Abilities, InternError, Interner};

/// A single-threaded table in its crate's own terms. The methods are those of [`Interner`].
pub trait ExclusiveTable {
    /// The crate's symbol.
    type Symbol: Clone + Eq + Hash;

    /// How the table differs from an ordinary one.
    const ABILITIES: Abilities = Abilities::ORDINARY;

    /// An empty table.
    fn empty() -> Self;

    /// The symbol for `name`, which is added if it is new.
    ///
    /// # Errors
    /// If the crate reports a limit.
    fn add(&mut self, name: &str) -> Result<Self::Symbol, InternError>;

    /// The symbol for `name`, if it has one.
    fn search(&self, name: &str) -> Option<Self::Symbol>;

    /// The text of `symbol`.
    fn text(&self, symbol: &Self::Symbol) -> &str;

    /// The number of distinct names.
    fn count(&self) -> usize;
}

/// An [`ExclusiveTable`] as an [`Interner`] that is not `Sync`.
///
/// A handle does not keep the borrow, because its thread may resolve through the table meanwhile.
/// Nothing waits for the borrow flag, so it costs no more than the noise in any call pattern.
pub struct Exclusive<T>(RefCell<T>);

impl<T: ExclusiveTable> Default for Exclusive<T> {
    fn default() -> Self {
        Self(RefCell::new(T::empty()))
    }
}

impl<T: ExclusiveTable> Interner for Exclusive<T> {
    type Symbol = T::Symbol;

    const ABILITIES: Abilities = T::ABILITIES;

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<T::Symbol, InternError> {
        self.0.borrow_mut().add(name)
    }

    #[inline(always)]
    fn intern_batch(&self, names: &[&str], symbols: &mut Vec<T::Symbol>) {
        let table = &mut *self.0.borrow_mut();
        symbols.extend(names.iter().map(|name| table.add(name).expect("the table has room")));
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<T::Symbol> {
        self.0.borrow().search(name)
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &T::Symbol, read: impl FnOnce(&str) -> R) -> R {
        read(self.0.borrow().text(symbol))
    }

    fn len(&self) -> usize {
        self.0.borrow().count()
    }
}
