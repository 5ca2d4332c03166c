//! `UnsyncInterner`, which interns through `&mut self`, fitted to a trait that takes `&self`.

use std::cell::RefCell;
use std::ops::Range;

use internlab_strategies::{InternError, Interner, Local, Symbol, UnsyncInterner};

/// It is borrowed for each call, as the single-threaded peers are.
#[derive(Default)]
pub(super) struct Unsync(RefCell<UnsyncInterner>);

impl Interner for Unsync {
    type Symbol = Symbol;

    #[inline(always)]
    fn try_intern(&self, name: &str) -> Result<Symbol, InternError> {
        self.0.borrow_mut().try_intern(name)
    }

    #[inline(always)]
    fn intern(&self, name: &str) -> Symbol {
        self.0.borrow_mut().intern(name)
    }

    #[inline(always)]
    fn find(&self, name: &str) -> Option<Symbol> {
        UnsyncInterner::find(&self.0.borrow(), name)
    }

    #[inline(always)]
    fn with_text<R>(&self, symbol: &Symbol, read: impl FnOnce(&str) -> R) -> R {
        read(&self.0.borrow()[*symbol])
    }

    fn len(&self) -> usize {
        self.0.borrow().len()
    }

    #[inline(always)]
    fn local(&self) -> impl Local<Symbol = Symbol> {
        Handle(self)
    }
}

struct Handle<'t>(&'t Unsync);

impl Local for Handle<'_> {
    type Symbol = Symbol;

    #[inline(always)]
    fn try_intern(&mut self, name: &str) -> Result<Symbol, InternError> {
        self.0.try_intern(name)
    }

    #[inline(always)]
    fn intern(&mut self, name: &str) -> Symbol {
        self.0.intern(name)
    }

    #[inline(always)]
    fn find(&mut self, name: &str) -> Option<Symbol> {
        self.0.find(name)
    }

    #[inline(always)]
    fn intern_range(&mut self, source: &str, range: Range<usize>) -> Symbol {
        self.0.0.borrow_mut().intern_range(source, range)
    }

    fn intern_column(&mut self, text: &str, offsets: &[u32], symbols: &mut Vec<Symbol>) {
        self.0.0.borrow_mut().intern_column(text, offsets, symbols);
    }

    fn intern_batch(&mut self, names: &[&str], symbols: &mut Vec<Symbol>) {
        self.0.0.borrow_mut().intern_batch(names, symbols);
    }
}
