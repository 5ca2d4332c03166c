//! The interner that many programs start with: a set of shared strings behind a lock.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use internlab::strategies::{InternError, Interner};

#[derive(Default)]
pub struct InHouse(Mutex<HashSet<Arc<str>>>);

impl Interner for InHouse {
    type Symbol = Arc<str>;

    fn try_intern(&self, name: &str) -> Result<Arc<str>, InternError> {
        let mut names = self.0.lock().unwrap();
        Ok(names.get(name).cloned().unwrap_or_else(|| {
            let symbol = Arc::<str>::from(name);
            names.insert(Arc::clone(&symbol));
            symbol
        }))
    }

    fn find(&self, name: &str) -> Option<Arc<str>> {
        self.0.lock().unwrap().get(name).cloned()
    }

    fn with_text<R>(&self, symbol: &Arc<str>, read: impl FnOnce(&str) -> R) -> R {
        read(symbol)
    }

    fn len(&self) -> usize {
        self.0.lock().unwrap().len()
    }
}
