//! Who takes part. This is the one place that knows contestants by name and by type.

mod builtin;
mod byte_keys;
mod contestant;
mod hasher;
mod nothing;
mod peers;
pub(crate) mod plugin;
mod unsync;

use anyhow::{Result, bail};
use internlab_strategies::Interner;

pub use contestant::Contestant;
pub(crate) use contestant::ContestantId;
pub(crate) use hasher::HasherEntry;

use crate::conformance::{self, Breach, Erased};
use crate::hashers::Hasher;
use crate::measure::{COMMON_CALLS, Factory, LoopSet, Make};
use crate::results::{Failure, Family, Origin, Role};

/// The contestants and the hashers of a [`Registry`](crate::Registry).
///
/// Entering a contestant panics if its name is empty, has a comma or a colon, or is taken.
#[derive(Clone)]
pub struct Roster {
    contestants: Vec<Contestant>,
    hashers: Vec<HasherEntry>,
}

impl Roster {
    const EMPTY: Self = Self { contestants: Vec::new(), hashers: Vec::new() };

    pub(crate) fn builtin() -> Self {
        let mut roster = Self::EMPTY;
        builtin::register(&mut roster);
        roster
    }

    pub(crate) fn with_floor() -> Self {
        let mut roster = Self::EMPTY;
        nothing::register(&mut roster);
        roster
    }

    /// Enters an interner that threads can share.
    pub fn concurrent<I>(&mut self, name: &str) -> &mut Contestant
    where
        I: Interner<Symbol: Send> + Default + Sync + 'static,
    {
        self.concurrent_with(name, I::default)
    }

    /// Enters an interner that threads can share, of which `make` makes an empty one.
    pub fn concurrent_with<I>(
        &mut self,
        name: &str,
        make: impl Fn() -> I + Clone + Send + Sync + 'static,
    ) -> &mut Contestant
    where
        I: Interner<Symbol: Send> + Sync + 'static,
    {
        self.enter_concurrent::<COMMON_CALLS, I>(name, make)
    }

    /// Enters an interner for one thread.
    pub fn single_threaded<I: Interner + Default + 'static>(
        &mut self,
        name: &str,
    ) -> &mut Contestant {
        self.single_threaded_with(name, I::default)
    }

    /// Enters an interner for one thread, of which `make` makes an empty one.
    pub fn single_threaded_with<I: Interner + 'static>(
        &mut self,
        name: &str,
        make: impl Fn() -> I + Clone + Send + Sync + 'static,
    ) -> &mut Contestant {
        let factory = Factory::single_threaded::<COMMON_CALLS, I>(make.clone());
        self.enter(Contestant::new::<I>(name, factory, Erased::single_threaded(make)))
            .family(Family::SingleThreaded)
    }

    /// Enters a hash function.
    ///
    /// # Panics
    /// If its name is taken.
    pub fn hasher<H: Hasher>(&mut self) {
        assert!(self.hasher_named(H::NAME).is_none(), "two hashers are called {:?}", H::NAME);
        self.hashers.push(HasherEntry::new::<H>(builtin::tables_with::<H>));
    }

    fn enter_concurrent<const R: LoopSet, I>(
        &mut self,
        name: &str,
        make: impl Make<I> + Clone,
    ) -> &mut Contestant
    where
        I: Interner<Symbol: Send> + Sync + 'static,
    {
        let factory = Factory::concurrent::<R, I>(make.clone());
        self.enter(Contestant::new::<I>(name, factory, Erased::concurrent(make)))
    }

    fn enter(&mut self, contestant: Contestant) -> &mut Contestant {
        let name = contestant.name();
        assert!(
            !name.is_empty() && !name.contains([',', ':']),
            "the command line could not name {name:?}"
        );
        assert!(self.named(name).is_err(), "two contestants are called {name:?}");
        self.contestants.push_mut(contestant)
    }

    /// Every contestant, in the order entered.
    pub fn contestants(&self) -> &[Contestant] {
        &self.contestants
    }

    /// The contestant that a user called `name`.
    pub(crate) fn named(&self, name: &str) -> Result<&Contestant> {
        let name = name.trim();
        if let Some(found) = self.contestants.iter().find(|contestant| contestant.name() == name) {
            return Ok(found);
        }
        let known: Vec<_> = self.contestants.iter().map(Contestant::name).collect();
        bail!("unknown strategy `{name}`; choose from {}", known.join(", "))
    }

    /// The contestants called `names`, each once, in the order entered. The user has named the
    /// plug-ins too, so they join any others.
    pub(crate) fn select(&self, names: &[String]) -> Result<Vec<&Contestant>> {
        let named: Vec<_> =
            names.iter().map(|name| Ok(self.named(name)?.name())).collect::<Result<_>>()?;
        let is_chosen = |contestant: &&Contestant| {
            named.contains(&contestant.name())
                || (contestant.info.origin == Origin::Plugin && !named.is_empty())
        };
        Ok(self.contestants.iter().filter(is_chosen).collect())
    }

    /// Those that `is_wanted` picks, and the controls whose time is subtracted from theirs.
    pub(crate) fn with_controls(
        &self,
        is_wanted: impl Fn(&Contestant) -> bool,
    ) -> Vec<&Contestant> {
        let has_plugin =
            self.contestants.iter().any(|c| c.info.origin == Origin::Plugin && is_wanted(c));
        let is_needed = |role| role == Role::Floor || (role == Role::Boundary && has_plugin);
        self.contestants.iter().filter(|c| is_wanted(c) || is_needed(c.info.role)).collect()
    }

    /// The contestant that `id` means, ready to be measured in this process.
    pub(crate) fn find(&self, id: &ContestantId) -> Result<Contestant, Failure> {
        match &id.plugin {
            Some(plugin) => plugin.load(),
            None => Ok(self.named(&id.name).expect("the parent has the same registry").clone()),
        }
    }

    /// Every hasher, in the order entered.
    pub(crate) fn hashers(&self) -> &[HasherEntry] {
        &self.hashers
    }

    pub(crate) fn hasher_named(&self, name: &str) -> Option<&HasherEntry> {
        self.hashers.iter().find(|hasher| hasher.info.name == name)
    }
}

impl crate::hashers::Visitor for Roster {
    fn hasher<H: Hasher>(&mut self) {
        Self::hasher::<H>(self);
    }
}

/// Those of `contestants` that break a conformance rule, each with the first that it breaks.
/// Several are checked at once, so no clock may be running.
pub(crate) fn check<'c>(
    contestants: &[&'c Contestant],
    seed: u64,
) -> Result<Vec<(&'c Contestant, Breach)>> {
    use rayon::prelude::*;
    let verdict = |&contestant: &&'c Contestant| {
        let breach = conformance::first_breach(&contestant.id(), &contestant.erased, seed);
        breach.map(|breach| Some((contestant, breach?))).transpose()
    };
    contestants
        .par_iter()
        .with_max_len(1)
        .filter(|c| c.factory.checked)
        .filter_map(verdict)
        .collect()
}
