//! One entry in the race.

use internlab_strategies::Interner;

use crate::conformance::Subject;
use crate::measure::{Factory, host};
use crate::results::{ContestantInfo, Family, Origin, Role};

/// An interner with its type erased, and what reports say about it. All the setters are optional.
#[derive(Clone)]
pub struct Contestant {
    pub(super) info: ContestantInfo,
    pub(crate) table: Factory,
    pub(crate) counting: Option<Factory>,
    pub(crate) subject: Subject,
}

impl Contestant {
    pub(super) fn new<I: Interner>(
        name: &str,
        concurrent: bool,
        table: Factory,
        subject: Subject,
    ) -> Self {
        let info = ContestantInfo {
            name: name.to_owned(),
            concurrent,
            abilities: I::ABILITIES.into(),
            symbol_bytes: size_of::<I::Symbol>(),
            ..ContestantInfo::default()
        };
        Self { info, table, counting: None, subject }
    }

    /// Its name on the command line and in results.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// Its description, as `run.json` has it.
    pub fn info(&self) -> &ContestantInfo {
        &self.info
    }

    /// Describes its design in one line.
    pub fn summary(&mut self, summary: &str) -> &mut Self {
        summary.clone_into(&mut self.info.summary);
        self
    }

    /// Says what kind of design it is.
    pub fn family(&mut self, family: Family) -> &mut Self {
        self.info.family = family;
        self
    }

    /// Says who wrote it, and in which crate.
    pub fn origin(&mut self, origin: Origin, crate_name: &str) -> &mut Self {
        self.info.origin = origin;
        self.info.crate_name = Some(crate_name.to_owned());
        self.info.crate_version = host::crate_version(crate_name);
        self
    }

    /// Gives the lines of Rust that a recommendation of it shows.
    pub fn adoption(&mut self, lines: &str) -> &mut Self {
        lines.clone_into(&mut self.info.adoption);
        self
    }

    /// Marks it as another form of the contender called `of`.
    pub fn twin(&mut self, role: Role, of: &str) -> &mut Self {
        self.info.role = role;
        self.info.based_on = Some(of.to_owned());
        self
    }

    /// Gives the same design with an observer, so that its events are counted in a pass of their
    /// own. `I` must answer [`Interner::events`].
    pub fn counting<I>(&mut self) -> &mut Self
    where
        I: Interner<Symbol: Send> + Default + Sync + 'static,
    {
        self.counting = Some(Factory::for_passes(I::default));
        self
    }
}
