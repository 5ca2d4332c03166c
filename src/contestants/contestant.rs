//! One thing that is measured.

use std::sync::Arc;

use anyhow::{Result, bail};
use internlab_strategies::Interner;
use serde::{Deserialize, Serialize};

use super::plugin::Plugin;
use crate::conformance::Erased;
use crate::measure::{Factory, LOOP_ONLY, Measurement, Prepared};
use crate::process::host;
use crate::results::{ContestantInfo, Family, Origin, PlanKind, Role};

/// An interner with its type erased, and what reports say about it. All the setters are optional.
#[derive(Clone)]
pub struct Contestant {
    pub(super) info: ContestantInfo,
    pub(crate) factory: Factory,
    pub(crate) erased: Erased,
    /// The same design with an observer.
    pub(crate) counting: Option<Factory>,
    pub(crate) parameters: Vec<Parameter>,
    /// The smallest plan that includes it. With none, it is timed only when the user names it.
    pub(crate) smallest_plan: Option<PlanKind>,
    pub(super) plugin: Option<Box<Plugin>>,
}

/// What a child process needs in order to find a contestant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ContestantId {
    pub name: String,
    pub plugin: Option<Box<Plugin>>,
}

/// A setting that `--sweep` can vary.
#[derive(Clone)]
pub(crate) struct Parameter {
    pub key: String,
    pub label: String,
    /// The contestant's tables at a value, or why that value will not do.
    pub factory: Arc<dyn Fn(usize) -> Result<Factory> + Send + Sync>,
}

impl Contestant {
    pub(super) fn new<I: Interner>(name: &str, factory: Factory, erased: Erased) -> Self {
        let info = ContestantInfo {
            name: name.to_owned(),
            concurrent: erased.is_concurrent(),
            abilities: factory.abilities.into(),
            symbol_bytes: size_of::<I::Symbol>(),
            ..ContestantInfo::default()
        };
        Self {
            info,
            factory,
            erased,
            counting: None,
            parameters: Vec::new(),
            smallest_plan: Some(PlanKind::Quick),
            plugin: None,
        }
    }

    /// Its name on the command line and in results.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// Its description, as `run.json` has it.
    pub fn info(&self) -> &ContestantInfo {
        &self.info
    }

    pub(crate) fn id(&self) -> ContestantId {
        ContestantId { name: self.info.name.clone(), plugin: self.plugin.clone() }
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

    /// Names a fault that it is known to have. It is then never recommended, and `check` shows its
    /// failures without failing.
    pub fn known_fault(&mut self, fault: &str) -> &mut Self {
        self.info.known_fault = Some(fault.to_owned());
        self
    }

    /// Gives the same design with an observer, so that its events are counted in a pass of their
    /// own. `I` must answer [`Interner::events`].
    pub fn counting<I>(&mut self) -> &mut Self
    where
        I: Interner<Symbol: Send> + Default + Sync + 'static,
    {
        self.counting = Some(Factory::concurrent::<LOOP_ONLY, I>(I::default));
        self
    }

    /// Declares a setting for `--sweep NAME:KEY=1,2,4`. `label` names its axis, and `make` makes an
    /// empty interner with a value of it, or says why that value will not do.
    ///
    /// # Panics
    /// If `I` is not the type that was entered.
    pub fn parameter<I: Interner + 'static>(
        &mut self,
        key: &str,
        label: &str,
        make: impl Fn(usize) -> Result<I> + Clone + Send + Sync + 'static,
    ) -> &mut Self {
        let remake =
            self.factory.remaker::<I>().expect("a parameter makes the type that was entered");
        let factory = Arc::new(move |value| {
            make(value)?;
            let make = make.clone();
            Ok(remake(Arc::new(move || make(value).expect("this value was accepted"))))
        });
        self.parameters.push(Parameter { key: key.to_owned(), label: label.to_owned(), factory });
        self
    }

    pub(crate) fn parameter_named(&self, key: &str) -> Result<&Parameter> {
        if let Some(found) = self.parameters.iter().find(|parameter| parameter.key == key) {
            return Ok(found);
        }
        let (name, keys) =
            (self.name(), Vec::from_iter(self.parameters.iter().map(|parameter| &*parameter.key)));
        if keys.is_empty() {
            bail!("`{name}` has no parameters; `internlab list` shows the contestants that do");
        }
        bail!("`{name}` has no parameter `{key}`; choose from {}", keys.join(", "))
    }

    /// Marks it as a variant of the contender called `of`, which is not ranked.
    pub(super) fn variant_of(&mut self, role: Role, of: &str) -> &mut Self {
        self.info.role = role;
        self.info.based_on = Some(of.to_owned());
        self
    }

    /// Leaves it out of a run without `--full`, unless it is named.
    pub(super) fn only_in_full(&mut self) -> &mut Self {
        self.smallest_plan = Some(PlanKind::Full);
        self
    }

    /// Why it cannot take this measurement, if it cannot.
    pub(crate) fn why_unsupported(
        &self,
        workload: &Prepared,
        threads: usize,
        measurement: &Measurement,
    ) -> Option<String> {
        let abilities = &self.info.abilities;
        if threads > 1 && !self.info.concurrent && *measurement != Measurement::Unshared {
            Some("threads cannot share it".to_owned())
        } else if !measurement.is_in(self.factory.loop_set, workload) {
            Some("this way of calling it is not timed on this workload".to_owned())
        } else if workload.has_finds && !abilities.find && !measurement.has_releases() {
            Some("the trace has finds, and it cannot look up without adding".to_owned())
        } else if workload.has_resolves && !abilities.live_resolve {
            Some(
                "the trace has resolves, and it gives text back only after interning has ended"
                    .to_owned(),
            )
        } else {
            let limit = abilities.max_name_bytes.filter(|&limit| workload.longest_name > limit)?;
            Some(format!("the workload has a name over its limit of {limit} bytes"))
        }
    }

    /// Whether a plan of this size includes it when the user names no contestant.
    pub(crate) fn is_in(&self, plan: PlanKind) -> bool {
        self.smallest_plan.is_some_and(|smallest| smallest <= plan)
    }
}
