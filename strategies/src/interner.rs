//! The trait that every strategy and every peer implements.

use std::borrow::Cow;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use crate::{Abilities, EventCounts, InternError};

/// A table that gives equal names equal symbols, and different names different ones.
///
/// A strategy needs `try_intern`, `find`, `with_text` and `len`. `Sync` is not required, so
/// single-threaded tables fit too.
pub trait Interner {
    /// What stands for a name: an index, a pointer, or a reference-counted pointer.
    type Symbol: Clone + Eq + Hash;

    /// How this strategy differs from an ordinary table.
    const ABILITIES: Abilities = Abilities::ORDINARY;

    /// The symbol for `name`, which is added if it is new.
    ///
    /// # Errors
    /// If a new name would pass one of the table's limits. Nothing is changed.
    fn try_intern(&self, name: &str) -> Result<Self::Symbol, InternError>;

    /// The symbol for `name`, if it has one. Never inserts.
    fn find(&self, name: &str) -> Option<Self::Symbol>;

    /// Hands the text of `symbol` to `read`. It takes a closure because some tables do not store UTF-8.
    ///
    /// # Panics
    /// May panic if `symbol` came from another table.
    fn with_text<R>(&self, symbol: &Self::Symbol, read: impl FnOnce(&str) -> R) -> R;

    /// The number of distinct names. It may leave out those that other threads are still adding.
    fn len(&self) -> usize;

    /// Whether there are no names.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The symbol for `name`, which is added if it is new.
    ///
    /// # Panics
    /// Where [`try_intern`](Self::try_intern) gives an error.
    #[inline(always)]
    fn intern(&self, name: &str) -> Self::Symbol {
        self.try_intern(name).unwrap_or_else(|error| error.panic())
    }

    /// Interns `names` and appends their symbols to `symbols`, in order.
    ///
    /// # Panics
    /// Where [`try_intern`](Self::try_intern) gives an error.
    #[inline]
    fn intern_batch(&self, names: &[&str], symbols: &mut Vec<Self::Symbol>) {
        symbols.extend(names.iter().map(|name| self.intern(name)));
    }

    /// A handle for one thread, which may keep a cache or other state between calls.
    #[inline]
    fn local(&self) -> impl Local<Symbol = Self::Symbol> {
        Direct(self)
    }

    /// The form by which this strategy tells names apart. Two names get equal symbols exactly
    /// when their canonical forms are equal, and a symbol's text has its name's canonical form.
    #[inline]
    fn canonical(name: &str) -> Cow<'_, str> {
        Cow::Borrowed(name)
    }

    /// Ends interning, for a strategy that [resolves only when frozen](crate::Resolve::WhenFrozen).
    fn freeze(&mut self) {}

    /// Frees every name whose symbol is not in `live`, in a strategy that
    /// [collects](Abilities::collects). The others do nothing.
    fn collect_garbage<'a>(&mut self, live: impl Iterator<Item = &'a Self::Symbol>)
    where
        Self::Symbol: 'a,
    {
        let _ = live;
    }

    /// What the table's [`Observer`](crate::Observer) has counted, if it counts.
    fn events(&self) -> Option<EventCounts> {
        None
    }
}

/// Implements [`Interner`] for a pointer to one. Freezing and collecting need the table itself.
macro_rules! through_pointer {
    ($pointer:ty) => {
        impl<I: Interner + ?Sized> Interner for $pointer {
            type Symbol = I::Symbol;

            const ABILITIES: Abilities = Abilities { collects: false, ..I::ABILITIES };

            #[inline(always)]
            fn try_intern(&self, name: &str) -> Result<I::Symbol, InternError> {
                I::try_intern(self, name)
            }

            #[inline(always)]
            fn intern(&self, name: &str) -> I::Symbol {
                I::intern(self, name)
            }

            #[inline(always)]
            fn find(&self, name: &str) -> Option<I::Symbol> {
                I::find(self, name)
            }

            #[inline]
            fn with_text<R>(&self, symbol: &I::Symbol, read: impl FnOnce(&str) -> R) -> R {
                I::with_text(self, symbol, read)
            }

            fn len(&self) -> usize {
                I::len(self)
            }

            fn intern_batch(&self, names: &[&str], symbols: &mut Vec<I::Symbol>) {
                I::intern_batch(self, names, symbols);
            }

            #[inline]
            fn local(&self) -> impl Local<Symbol = I::Symbol> {
                I::local(self)
            }

            fn canonical(name: &str) -> Cow<'_, str> {
                I::canonical(name)
            }

            fn events(&self) -> Option<EventCounts> {
                I::events(self)
            }
        }
    };
}

through_pointer!(&I);
through_pointer!(Arc<I>);

/// One thread's handle on an [`Interner`]. It gives the same symbols as the table itself.
pub trait Local {
    /// The table's symbol.
    type Symbol;

    /// As [`Interner::try_intern`].
    ///
    /// # Errors
    /// If a new name would pass one of the table's limits. Nothing is changed.
    fn try_intern(&mut self, name: &str) -> Result<Self::Symbol, InternError>;

    /// As [`Interner::find`].
    fn find(&mut self, name: &str) -> Option<Self::Symbol>;

    /// As [`Interner::intern`].
    #[inline(always)]
    fn intern(&mut self, name: &str) -> Self::Symbol {
        self.try_intern(name).unwrap_or_else(|error| error.panic())
    }

    /// Interns `&source[range]`. It may read the rest of `source`, which can make it faster than
    /// [`intern`](Self::intern).
    ///
    /// # Panics
    /// Where slicing or `intern` would.
    #[inline(always)]
    fn intern_range(&mut self, source: &str, range: Range<usize>) -> Self::Symbol {
        self.intern(&source[range])
    }

    /// Interns a column in Arrow's layout, and appends its symbols to `symbols`. Name `i` is
    /// `text[offsets[i]..offsets[i + 1]]`.
    ///
    /// # Panics
    /// Where slicing or `intern` would.
    #[inline]
    fn intern_column(&mut self, text: &str, offsets: &[u32], symbols: &mut Vec<Self::Symbol>) {
        let ranges = offsets.array_windows().map(|&[start, end]| start as usize..end as usize);
        symbols.extend(ranges.map(|range| self.intern_range(text, range)));
    }

    /// As [`Interner::intern_batch`].
    #[inline]
    fn intern_batch(&mut self, names: &[&str], symbols: &mut Vec<Self::Symbol>) {
        symbols.extend(names.iter().map(|name| self.intern(name)));
    }
}

/// The handle of a strategy that keeps nothing for each thread.
struct Direct<'a, I: ?Sized>(&'a I);

impl<I: Interner + ?Sized> Local for Direct<'_, I> {
    type Symbol = I::Symbol;

    #[inline(always)]
    fn try_intern(&mut self, name: &str) -> Result<I::Symbol, InternError> {
        self.0.try_intern(name)
    }

    #[inline(always)]
    fn find(&mut self, name: &str) -> Option<I::Symbol> {
        self.0.find(name)
    }

    #[inline(always)]
    fn intern(&mut self, name: &str) -> I::Symbol {
        self.0.intern(name)
    }

    #[inline]
    fn intern_batch(&mut self, names: &[&str], symbols: &mut Vec<I::Symbol>) {
        self.0.intern_batch(names, symbols);
    }
}
