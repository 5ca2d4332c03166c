//! Who takes part. This is the one place that knows contestants by name and by type.
//!
//! A program that registers its own interner gets the whole command line:
//!
//! ```no_run
//! use internlab::{CountingAllocator, Registry};
//! # type MyInterner = internlab::strategies::MutexInterner;
//!
//! #[global_allocator]
//! static ALLOCATOR: CountingAllocator = CountingAllocator;
//!
//! fn main() -> std::process::ExitCode {
//!     let mut registry = Registry::builtin();
//!     registry.concurrent::<MyInterner>("mine").summary("what we use today");
//!     internlab::cli::main(&registry)
//! }
//! ```
//!
//! Each measurement starts the same program again, so it must build the same registry each time.

mod builtin;
mod contestant;
mod hasher;
mod peers;

use anyhow::{Result, anyhow};
use internlab_strategies::Interner;

pub use contestant::Contestant;
pub use hasher::HasherEntry;

use crate::conformance::Subject;
use crate::hashers::Hasher;
use crate::measure::Factory;
use crate::results::Family;

/// The contestants and the hashers of a run.
#[derive(Default)]
pub struct Registry {
    contestants: Vec<Contestant>,
    hashers: Vec<HasherEntry>,
}

impl Registry {
    /// Our strategies, the engine models, the peers, the controls and the hashers.
    pub fn builtin() -> Self {
        let mut registry = Self::default();
        builtin::register(&mut registry);
        registry
    }

    /// Enters an interner that threads can share.
    ///
    /// # Panics
    /// If `name` is empty, has a comma, or is taken.
    pub fn concurrent<I>(&mut self, name: &str) -> &mut Contestant
    where
        I: Interner<Symbol: Send> + Default + Sync + 'static,
    {
        let table = Factory::concurrent(I::default);
        self.enter(Contestant::new::<I>(name, true, table, Subject::concurrent::<I>()))
    }

    /// Enters an interner for one thread.
    ///
    /// # Panics
    /// If `name` is empty, has a comma, or is taken.
    pub fn single_threaded<I: Interner + Default + 'static>(
        &mut self,
        name: &str,
    ) -> &mut Contestant {
        let table = Factory::single_threaded(I::default);
        let contestant = Contestant::new::<I>(name, false, table, Subject::single_threaded::<I>());
        self.enter(contestant).family(Family::SingleThreaded)
    }

    /// Enters a hash function.
    ///
    /// # Panics
    /// If its name is taken.
    pub fn hasher<H: Hasher>(&mut self) {
        assert!(self.hasher_named(H::NAME).is_none(), "two hashers are called {:?}", H::NAME);
        self.hashers.push(HasherEntry::new::<H>(builtin::tables_with::<H>()));
    }

    fn enter(&mut self, contestant: Contestant) -> &mut Contestant {
        let name = contestant.name();
        assert!(!name.is_empty() && !name.contains(','), "--strategies could not name {name:?}");
        assert!(self.contestant(name).is_none(), "two contestants are called {name:?}");
        self.contestants.push_mut(contestant)
    }

    /// Every contestant, in the order entered.
    pub fn contestants(&self) -> &[Contestant] {
        &self.contestants
    }

    /// The contestant called `name`.
    pub fn contestant(&self, name: &str) -> Option<&Contestant> {
        self.contestants.iter().find(|contestant| contestant.name() == name)
    }

    /// The contestants called `names`, each once, in the order entered.
    ///
    /// # Errors
    /// If a name is unknown.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Contestant>> {
        let names: Vec<_> = names.iter().map(|name| name.trim()).collect();
        if let Some(unknown) = names.iter().find(|name| self.contestant(name).is_none()) {
            let known: Vec<_> = self.contestants.iter().map(Contestant::name).collect();
            return Err(anyhow!("unknown strategy `{unknown}`; choose from {}", known.join(", ")));
        }
        Ok(self
            .contestants
            .iter()
            .filter(|contestant| names.contains(&contestant.name()))
            .collect())
    }

    /// Every hasher, in the order entered.
    pub fn hashers(&self) -> &[HasherEntry] {
        &self.hashers
    }

    pub(crate) fn hasher_named(&self, name: &str) -> Option<&HasherEntry> {
        self.hashers.iter().find(|hasher| hasher.info().name == name)
    }

    pub(crate) fn table_with_hasher(&self, strategy: &str, hasher: &str) -> Option<&Factory> {
        let tables = &self.hasher_named(hasher)?.tables;
        tables.iter().find(|(name, _)| *name == strategy).map(|(_, table)| table)
    }
}

impl crate::hashers::Visitor for Registry {
    fn hasher<H: Hasher>(&mut self) {
        Self::hasher::<H>(self);
    }
}
