//! Interners that are broken on purpose, to show what the conformance suite catches.
//!
//! ```text
//! cargo run --release --example faulty -- check
//! ```

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::process::ExitCode;
use std::sync::{Mutex, RwLock};

use internlab::Registry;
use internlab::hashers::{Fx, Xxh3};
use internlab::strategies::{Abilities, InternError, Interner, KeyPolicy, Local};

fn main() -> ExitCode {
    let mut registry = Registry::default();
    registry.concurrent::<Faulty<{ Flaw::None as u8 }>>("flawless");
    registry.concurrent::<Faulty<{ Flaw::TrustsTheHash as u8 }>>("trusts-the-hash");
    registry.concurrent::<Faulty<{ Flaw::TrustsAShortHash as u8 }>>("trusts-a-short-hash");
    registry.concurrent::<Faulty<{ Flaw::Races as u8 }>>("races");
    registry.concurrent::<Faulty<{ Flaw::PublishesEarly as u8 }>>("publishes-early");
    registry.concurrent::<Faulty<{ Flaw::Truncates as u8 }>>("truncates");
    registry.concurrent::<Faulty<{ Flaw::StopsAtNul as u8 }>>("stops-at-nul");
    registry.concurrent::<Faulty<{ Flaw::ForgetsInGrowth as u8 }>>("forgets-in-growth");
    registry.concurrent::<Faulty<{ Flaw::SharesItsCache as u8 }>>("shares-its-cache");
    registry.concurrent::<Faulty<{ Flaw::TrustsTheAddress as u8 }>>("trusts-the-address");
    registry.concurrent::<Faulty<{ Flaw::ReadsPastTheRange as u8 }>>("reads-past-the-range");
    registry.concurrent::<Faulty<{ Flaw::FreesASurvivor as u8 }>>("frees-a-survivor");
    registry.concurrent::<Faulty<{ Flaw::RemembersTheFreed as u8 }>>("remembers-the-freed");
    registry.concurrent::<Faulty<{ Flaw::Panics as u8 }>>("panics");
    registry.concurrent::<Faulty<{ Flaw::Aborts as u8 }>>("aborts");
    registry.concurrent::<Faulty<{ Flaw::Hangs as u8 }>>("hangs");
    registry
        .concurrent::<Faulty<{ Flaw::StopsAtNul as u8 }>>("owns-up")
        .known_fault("it stops at NUL");
    registry.concurrent::<Faulty<{ Flaw::FailsOnItsWorkload as u8 }>>("fails-on-its-workload");
    internlab::cli::main(&registry)
}

/// The one mistake of a table that is otherwise right.
#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    TrustsTheHash,
    TrustsAShortHash,
    Races,
    PublishesEarly,
    Truncates,
    StopsAtNul,
    ForgetsInGrowth,
    SharesItsCache,
    TrustsTheAddress,
    ReadsPastTheRange,
    FreesASurvivor,
    RemembersTheFreed,
    Panics,
    Aborts,
    Hangs,
    /// Passes every rule, but crashes on the name `crash` and hangs on `hang`.
    FailsOnItsWorkload,
}

/// A table with the flaw numbered `FLAW`.
#[derive(Default)]
struct Faulty<const FLAW: u8> {
    symbols: Mutex<HashMap<String, usize>>,
    texts: RwLock<Vec<String>>,
    freed: HashSet<usize>,
    by_address: Mutex<HashMap<(usize, usize), usize>>,
}

thread_local! {
    static CACHE: RefCell<HashMap<String, usize>> = RefCell::default();
}

impl<const FLAW: u8> Drop for Faulty<FLAW> {
    fn drop(&mut self) {
        CACHE.take();
    }
}

impl<const FLAW: u8> Faulty<FLAW> {
    fn has(flaw: Flaw) -> bool {
        FLAW == flaw as u8
    }

    /// What the table takes for the identity of `name`.
    fn key(name: &str) -> Cow<'_, str> {
        if Self::has(Flaw::TrustsTheHash) {
            Fx::default().hash(name).to_string().into()
        } else if Self::has(Flaw::TrustsAShortHash) {
            // Salted, so that no crafted collision applies.
            format!("{} {}", Xxh3.hash(&format!("+{name}")) >> 38, name.len()).into()
        } else if Self::has(Flaw::StopsAtNul) {
            name.split('\0').next().unwrap_or_default().into()
        } else {
            name.into()
        }
    }

    fn insert(&self, name: &str) -> usize {
        let key = Self::key(name);
        let mut symbols = self.symbols.lock().unwrap();
        if let Some(&symbol) = symbols.get(&*key) {
            return symbol;
        }
        if Self::has(Flaw::Races) {
            drop(symbols);
            symbols = self.symbols.lock().unwrap();
        }
        if Self::has(Flaw::ForgetsInGrowth) && symbols.len() == 1024 {
            symbols.retain(|_, &mut symbol| symbol != 0);
        }
        let kept =
            if Self::has(Flaw::Truncates) { name.floor_char_boundary(255) } else { name.len() };
        let symbol = self.texts.read().unwrap().len();
        symbols.insert(key.into_owned(), symbol);
        if Self::has(Flaw::PublishesEarly) {
            self.texts.write().unwrap().push(String::new());
            drop(symbols);
            self.texts.write().unwrap()[symbol] = name.to_owned();
        } else {
            self.texts.write().unwrap().push(name[..kept].to_owned());
        }
        symbol
    }
}

impl<const FLAW: u8> Interner for Faulty<FLAW> {
    type Symbol = usize;

    const ABILITIES: Abilities = Abilities { collects: true, ..Abilities::ORDINARY };

    fn try_intern(&self, name: &str) -> Result<usize, InternError> {
        if Self::has(Flaw::Panics) {
            std::hint::black_box(&name[..name.len().min(1)]);
        }
        let meets = |trigger| Self::has(Flaw::FailsOnItsWorkload) && name == trigger;
        if (Self::has(Flaw::Aborts) && name.len() > 1000) || meets("crash") {
            std::process::abort();
        }
        while (Self::has(Flaw::Hangs) && name.is_empty()) || meets("hang") {
            std::thread::park();
        }
        Ok(if Self::has(Flaw::SharesItsCache) {
            let symbol = self.insert(name);
            CACHE.with_borrow_mut(|cache| *cache.entry(name.to_owned()).or_insert(symbol))
        } else if Self::has(Flaw::TrustsTheAddress) {
            let address = (name.as_ptr().addr(), name.len());
            *self.by_address.lock().unwrap().entry(address).or_insert_with(|| self.insert(name))
        } else {
            self.insert(name)
        })
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.symbols.lock().unwrap().get(&*Self::key(name)).copied()
    }

    fn with_text<R>(&self, &symbol: &usize, read: impl FnOnce(&str) -> R) -> R {
        read(self.texts.read().unwrap().get(symbol).map_or("", String::as_str))
    }

    fn len(&self) -> usize {
        self.texts.read().unwrap().len() - self.freed.len()
    }

    fn local(&self) -> impl Local<Symbol = usize> {
        Handle(self)
    }

    fn collect_garbage<'a>(&mut self, live: impl Iterator<Item = &'a usize>) {
        let (live, texts): (HashSet<_>, _) = (live.collect(), self.texts.get_mut().unwrap());
        for symbol in (0..texts.len()).filter(|symbol| !live.contains(symbol)) {
            self.freed.insert(symbol);
            let next = (symbol + 1).min(texts.len() - 1);
            texts[if Self::has(Flaw::FreesASurvivor) { next } else { symbol }].clear();
        }
        if !Self::has(Flaw::RemembersTheFreed) {
            self.symbols.get_mut().unwrap().retain(|_, symbol| live.contains(symbol));
        }
    }
}

struct Handle<'t, const FLAW: u8>(&'t Faulty<FLAW>);

impl<const FLAW: u8> Local for Handle<'_, FLAW> {
    type Symbol = usize;

    fn try_intern(&mut self, name: &str) -> Result<usize, InternError> {
        self.0.try_intern(name)
    }

    fn find(&mut self, name: &str) -> Option<usize> {
        self.0.find(name)
    }

    fn intern_range(&mut self, source: &str, range: Range<usize>) -> usize {
        let extra = usize::from(Faulty::<FLAW>::has(Flaw::ReadsPastTheRange));
        self.intern(&source[range.start..source.ceil_char_boundary(range.end + extra)])
    }
}
