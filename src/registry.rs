//! Everything that a program offers on its command line.

use std::ops::{Deref, DerefMut};

use crate::contestants::{Roster, plugin};
use crate::results::Experiment;
use crate::studies::{self, Study};
use crate::{conformance, process};

/// The contestants, the hashers and the studies. A program that registers its own gets the whole
/// command line:
///
/// ```no_run
/// use internlab::{CountingAllocator, Registry};
/// # type MyInterner = internlab::strategies::MutexInterner;
///
/// #[global_allocator]
/// static ALLOCATOR: CountingAllocator = CountingAllocator;
///
/// fn main() -> std::process::ExitCode {
///     let mut registry = Registry::builtin();
///     registry.concurrent::<MyInterner>("mine").summary("what we use today");
///     internlab::cli::main(&registry)
/// }
/// ```
///
/// Each measurement starts the same program again, so it must build the same registry each time.
#[derive(Clone)]
pub struct Registry {
    roster: Roster,
    studies: Vec<Study>,
}

impl Default for Registry {
    /// The built-in studies, and no contestant but the control that does nothing.
    fn default() -> Self {
        Self { roster: Roster::with_floor(), studies: studies::BUILTIN.into() }
    }
}

impl Registry {
    /// Our strategies, the engine models, the peers, the controls, the hashers and the studies.
    pub fn builtin() -> Self {
        Self { roster: Roster::builtin(), studies: studies::BUILTIN.into() }
    }

    /// Adds a study, which runs after the others.
    ///
    /// # Panics
    /// If its name is taken, or one of its experiments names another study.
    pub fn study(&mut self, study: Study) {
        let name = study.name;
        assert!(
            self.studies.iter().all(|other| other.name != name),
            "two studies are called {name:?}"
        );
        if let Some(stray) = study.experiments.iter().find(|experiment| experiment.study != name) {
            panic!("the study {name:?} lists {:?}, an experiment of {:?}", stray.key, stray.study);
        }
        self.studies.push(study);
    }

    /// Every study, in the order that they run.
    pub fn studies(&self) -> &[Study] {
        &self.studies
    }

    /// The experiments of every study.
    pub fn experiments(&self) -> impl Iterator<Item = &'static Experiment> + Clone {
        self.studies.iter().flat_map(|study| study.experiments).copied()
    }

    /// If this process was started to make one measurement or check, makes it and exits.
    pub(crate) fn serve_if_child(&self) {
        process::child::serve(studies::Round::KIND, |round: studies::Round| {
            round.run(&self.roster, |name| {
                Some(self.studies.iter().find(|study| study.name == name)?.tasks)
            })
        });
        plugin::serve_if_child();
        conformance::serve_if_child(|id| Ok(self.roster.find(&id)?.erased));
    }
}

impl Deref for Registry {
    type Target = Roster;

    fn deref(&self) -> &Roster {
        &self.roster
    }
}

impl DerefMut for Registry {
    fn deref_mut(&mut self) -> &mut Roster {
        &mut self.roster
    }
}
