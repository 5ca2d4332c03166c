//! What the shared and the one-thread tables have as collections: indexing and iteration.

use std::ops::Range;

use crate::Symbol;

/// The symbols and texts of the table `I`, in order of index.
pub struct Iter<'a, I> {
    pub(crate) table: &'a I,
    pub(crate) indexes: Indexes,
}

/// The symbols and owned texts of the table `I`, in order of index.
pub struct IntoIter<I> {
    pub(crate) table: I,
    pub(crate) indexes: Indexes,
}

/// The indexes that an iterator has yet to visit.
#[derive(Clone)]
pub(crate) struct Indexes(pub(crate) Range<usize>);

impl Indexes {
    #[inline]
    pub(crate) fn next<R>(&mut self, resolve: impl Fn(Symbol) -> Option<R>) -> Option<(Symbol, R)> {
        let mut symbols = self.0.by_ref().filter_map(Symbol::from_index);
        symbols.find_map(|symbol| Some((symbol, resolve(symbol)?)))
    }
}

impl<'a, I> Iter<'a, I> {
    pub(crate) fn new(table: &'a I, bound: usize) -> Self {
        Self { table, indexes: Indexes(0..bound) }
    }
}

impl<I> Clone for Iter<'_, I> {
    fn clone(&self) -> Self {
        Self { table: self.table, indexes: self.indexes.clone() }
    }
}

/// Implements the standard traits for a table with keys `T`, from its `resolve` and `iter`.
macro_rules! collection_traits {
    ([$($generics:tt)*] $table:ty) => {
        /// The text of a symbol. Panics where `resolve` gives `None`.
        impl<$($generics)*> std::ops::Index<Symbol> for $table {
            type Output = T;

            #[inline]
            #[track_caller]
            fn index(&self, symbol: Symbol) -> &T {
                self.resolve(symbol).expect("the symbol is not from this interner")
            }
        }

        impl<$($generics)*> std::fmt::Debug for $table {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let entries = self.iter().map(|(symbol, text)| (symbol.index(), text));
                f.debug_map().entries(entries).finish()
            }
        }

        impl<'a, $($generics)*> Iterator for $crate::Iter<'a, $table> {
            type Item = (Symbol, &'a T);

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                self.indexes.next(|symbol| self.table.resolve(symbol))
            }
        }

        impl<$($generics)*> Iterator for $crate::IntoIter<$table> {
            type Item = (Symbol, T::Owned);

            fn next(&mut self) -> Option<Self::Item> {
                self.indexes.next(|symbol| self.table.resolve(symbol).map(T::to_owned))
            }
        }

        impl<'a, $($generics)*> IntoIterator for &'a $table {
            type Item = (Symbol, &'a T);
            type IntoIter = $crate::Iter<'a, $table>;

            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        impl<$($generics)*> IntoIterator for $table {
            type Item = (Symbol, T::Owned);
            type IntoIter = $crate::IntoIter<Self>;

            fn into_iter(self) -> Self::IntoIter {
                $crate::IntoIter { indexes: self.iter().indexes, table: self }
            }
        }

        impl<N: AsRef<T>, $($generics)*> FromIterator<N> for $table
        where
            Self: Default + Extend<N>,
        {
            fn from_iter<I: IntoIterator<Item = N>>(names: I) -> Self {
                let mut table = Self::default();
                table.extend(names);
                table
            }
        }
    };
}

pub(crate) use collection_traits;
