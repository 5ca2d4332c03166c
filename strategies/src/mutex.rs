//! One table behind one lock.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::{
    Event, EventCounts, Exact, InternError, Interner, KeyPolicy, Observer, Symbol, Unobserved,
};

type Names = (HashMap<Arc<str>, Symbol>, Vec<Arc<str>>);

/// One table behind one lock.
#[derive(Default)]
pub struct MutexInterner<K = Exact, O = Unobserved> {
    names: Mutex<Names>,
    _keys: K,
    observer: O,
}

impl<K: KeyPolicy, O: Observer> Interner for MutexInterner<K, O> {
    type Symbol = Symbol;

    fn try_intern(&self, name: &str) -> Result<Symbol, InternError> {
        let (map, texts) = &mut *self.names.lock();
        self.observer.record_lock(0, false);
        self.observer.record(Event::Probe, 1);
        if let Some(&symbol) = map.get(name) {
            return Ok(symbol);
        }
        let id = u32::try_from(texts.len() + 1).ok().and_then(NonZeroU32::new);
        let symbol = Symbol(id.ok_or(InternError::OutOfSymbols)?);
        let text = Arc::<str>::from(name);
        texts.push(text.clone());
        map.insert(text, symbol);
        Ok(symbol)
    }

    fn find(&self, name: &str) -> Option<Symbol> {
        self.names.lock().0.get(name).copied()
    }

    fn with_text<R>(&self, symbol: &Symbol, read: impl FnOnce(&str) -> R) -> R {
        let text = self.names.lock().1[symbol.index()].clone();
        read(&text)
    }

    fn len(&self) -> usize {
        self.names.lock().1.len()
    }

    fn events(&self) -> Option<EventCounts> {
        self.observer.counts()
    }
}
