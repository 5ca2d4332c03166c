//! A contestant with its types erased, so that the rules are compiled once and not for each.

use std::any::Any;
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use internlab_strategies::{Abilities, InternError, Interner, Local};

/// What the conformance suite needs of a strategy.
#[derive(Clone)]
pub(crate) struct Erased {
    pub abilities: Abilities,
    pub(super) canonical: fn(&str) -> Cow<'_, str>,
    pub(super) new_table: Arc<dyn Fn() -> Box<dyn AnyTable> + Send + Sync>,
    pub(super) new_shared_table: Option<Arc<dyn Fn() -> Box<dyn AnySharedTable> + Send + Sync>>,
}

impl Erased {
    /// A strategy that threads can share.
    pub fn concurrent<I: Interner<Symbol: Send> + Sync + 'static>(
        make: impl Fn() -> I + Clone + Send + Sync + 'static,
    ) -> Self {
        let alone = Self::single_threaded(make.clone());
        Self { new_shared_table: Some(Arc::new(move || Box::new(make()))), ..alone }
    }

    /// A strategy for one thread.
    pub fn single_threaded<I: Interner + 'static>(
        make: impl Fn() -> I + Send + Sync + 'static,
    ) -> Self {
        Self {
            abilities: I::ABILITIES,
            canonical: I::canonical,
            new_table: Arc::new(move || Box::new(make())),
            new_shared_table: None,
        }
    }

    pub fn is_concurrent(&self) -> bool {
        self.new_shared_table.is_some()
    }

    /// Whether it frees names, by reference counting or by collecting.
    pub(super) fn frees(&self) -> bool {
        self.abilities.frees_unused || self.abilities.collects
    }

    /// The longest name that it must accept.
    pub(super) fn longest_name(&self) -> usize {
        self.abilities.max_name_bytes.unwrap_or(usize::MAX)
    }
}

/// Any table's symbol.
pub(super) trait AnySymbol: Any {
    fn equals(&self, other: &dyn AnySymbol) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

pub(super) type Symbol = Box<dyn AnySymbol>;

impl<S: Eq + Hash + 'static> AnySymbol for Wrapped<S> {
    fn equals(&self, other: &dyn AnySymbol) -> bool {
        self.0 == *unerase(other)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.0.hash(&mut hasher);
    }
}

impl PartialEq for dyn AnySymbol {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

impl Eq for dyn AnySymbol {}

impl Hash for dyn AnySymbol {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.feed(hasher);
    }
}

struct Wrapped<S>(S);

/// Keeps a clone and drops the original, which tests a reference-counted symbol's count as well.
fn erase<S: Clone + Eq + Hash + 'static>(symbol: S) -> Symbol {
    Box::new(Wrapped(symbol.clone()))
}

fn unerase<S: 'static>(symbol: &dyn AnySymbol) -> &S {
    &(symbol as &dyn Any).downcast_ref::<Wrapped<S>>().expect("one strategy at a time").0
}

/// Any [`Interner`].
pub(super) trait AnyTable {
    /// Calls the table's own methods.
    fn direct(&self) -> Box<dyn Caller + '_>;
    /// Calls the methods of a new `local()` handle.
    fn handle(&self) -> Box<dyn Caller + '_>;
    fn read_text(&self, symbol: &dyn AnySymbol, read: &mut dyn FnMut(&str));
    fn count(&self) -> usize;
    fn end_interning(&mut self);
    fn collect(&mut self, live: &mut dyn Iterator<Item = &dyn AnySymbol>);
}

impl<I: Interner + 'static> AnyTable for I {
    fn direct(&self) -> Box<dyn Caller + '_> {
        Box::new(Direct(self))
    }

    fn handle(&self) -> Box<dyn Caller + '_> {
        Box::new(self.local())
    }

    fn read_text(&self, symbol: &dyn AnySymbol, read: &mut dyn FnMut(&str)) {
        self.with_text(unerase(symbol), read);
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn end_interning(&mut self) {
        self.freeze();
    }

    fn collect(&mut self, live: &mut dyn Iterator<Item = &dyn AnySymbol>) {
        self.collect_garbage(live.map(unerase));
    }
}

/// Any [`Interner`] that threads can share.
pub(super) trait AnySharedTable: AnyTable + Sync {
    /// The same symbol, known to be fit for another thread.
    fn sendable(&self, symbol: Symbol) -> Box<dyn AnySymbol + Send>;
}

impl<I: Interner<Symbol: Send> + Sync + 'static> AnySharedTable for I {
    fn sendable(&self, symbol: Symbol) -> Box<dyn AnySymbol + Send> {
        (symbol as Box<dyn Any>).downcast::<Wrapped<I::Symbol>>().expect("one strategy at a time")
    }
}

/// The methods that a table and its handles have in common.
pub(super) trait Caller {
    fn add(&mut self, name: &str) -> Symbol;
    fn try_add(&mut self, name: &str) -> Result<Symbol, InternError>;
    /// Two calls of `intern_batch` on one vector, because the second must append.
    fn add_batch(&mut self, names: &[&str]) -> Vec<Symbol>;
    fn add_range(&mut self, source: &str, range: Range<usize>) -> Symbol;
    /// Two calls of `intern_column`, so that the second appends and starts inside the text.
    fn add_column(&mut self, text: &str, offsets: &[u32]) -> Vec<Symbol>;
    fn search(&mut self, name: &str) -> Option<Symbol>;
}

impl<L: Local<Symbol: Clone + Eq + Hash + 'static>> Caller for L {
    fn add(&mut self, name: &str) -> Symbol {
        erase(self.intern(name))
    }

    fn try_add(&mut self, name: &str) -> Result<Symbol, InternError> {
        self.try_intern(name).map(erase)
    }

    fn add_batch(&mut self, names: &[&str]) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        for part in <[_; 2]>::from(names.split_at(names.len() / 3)) {
            self.intern_batch(part, &mut symbols);
        }
        symbols.into_iter().map(erase).collect()
    }

    fn add_range(&mut self, source: &str, range: Range<usize>) -> Symbol {
        erase(self.intern_range(source, range))
    }

    fn add_column(&mut self, text: &str, offsets: &[u32]) -> Vec<Symbol> {
        let (mut symbols, middle) = (Vec::new(), offsets.len() / 3);
        for part in [&offsets[..=middle], &offsets[middle..]] {
            self.intern_column(text, part, &mut symbols);
        }
        symbols.into_iter().map(erase).collect()
    }

    fn search(&mut self, name: &str) -> Option<Symbol> {
        self.find(name).map(erase)
    }
}

/// A table in the shape of a handle, whatever its own `local` does.
struct Direct<'a, I>(&'a I);

impl<I: Interner> Local for Direct<'_, I> {
    type Symbol = I::Symbol;

    fn try_intern(&mut self, name: &str) -> Result<I::Symbol, InternError> {
        self.0.try_intern(name)
    }

    fn find(&mut self, name: &str) -> Option<I::Symbol> {
        self.0.find(name)
    }

    fn intern(&mut self, name: &str) -> I::Symbol {
        self.0.intern(name)
    }

    fn intern_batch(&mut self, names: &[&str], symbols: &mut Vec<I::Symbol>) {
        self.0.intern_batch(names, symbols);
    }
}
