//! How `run.json` describes those who took part, so that a report needs no registry.

use internlab_strategies::{Abilities, Resolve};
use serde::{Deserialize, Serialize};

use super::Failure;

/// Who wrote a contestant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// One of this project's own strategies.
    Ours,
    /// A published crate.
    Peer,
    /// An interner that we assembled from a published hash map.
    Assembled,
    /// A C or C++ table, entered as a plug-in.
    Plugin,
    /// Our model of a game engine's design.
    EngineModel,
    /// A check on the harness itself.
    Control,
    /// Registered by a program that depends on this crate.
    #[default]
    Custom,
}

impl Origin {
    /// Whether our strategies are compared with it, because its table is somebody else's work.
    pub fn is_rival(self) -> bool {
        matches!(self, Self::Peer | Self::Assembled | Self::Plugin)
    }
}

/// The kind of design, by which the costlier studies choose a few contestants to stand for the rest.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    /// One lock around everything.
    GlobalLock,
    /// A lock for each part of the table.
    Sharded,
    /// Hits take no lock.
    LockFree,
    /// A per-thread cache in front of a shared table.
    Cached,
    /// For one thread only.
    SingleThreaded,
    /// A model of a game engine's names.
    Engine,
    /// Controls, and designs that do not say.
    #[default]
    Other,
}

/// Why a contestant is measured. Only a `Contender` can be recommended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// It is ranked.
    #[default]
    Contender,
    /// It does nothing, and so shows the harness's own cost.
    Floor,
    /// It does nothing behind the plug-in interface, and so shows the cost of calling into C.
    Boundary,
    /// Another contestant entered again, which shows the noise.
    Duplicate,
    /// Another contestant with its AVX-512 back end turned off.
    Portable,
    /// Another type of key behind an adapter, which is there to be checked. Its time includes the
    /// adapter's.
    Adapter,
    /// A peer with the crate's default hasher and settings.
    AsShipped,
}

impl Role {
    /// Whether it does nothing, so that its time is that of the loop around the calls.
    pub fn is_floor(self) -> bool {
        matches!(self, Self::Floor | Self::Boundary)
    }
}

/// A saved copy of [`Abilities`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AbilitiesInfo {
    /// All instances share one table, which lives as long as the process.
    pub process_wide: bool,
    /// A name's memory is given back once its last symbol is dropped.
    pub frees_unused: bool,
    /// It frees names when the program tells it which symbols are still in use.
    #[serde(default)]
    pub collects: bool,
    /// Spellings that differ only in ASCII case get equal symbols.
    pub ignores_case: bool,
    /// It can look a name up without adding it.
    pub find: bool,
    /// It can count its names.
    pub len: bool,
    /// It resolves symbols while names are being added, and not only after `freeze`.
    pub live_resolve: bool,
    /// The longest name that it is sure to accept.
    pub max_name_bytes: Option<usize>,
}

impl From<Abilities> for AbilitiesInfo {
    fn from(abilities: Abilities) -> Self {
        Self {
            process_wide: abilities.process_wide,
            frees_unused: abilities.frees_unused,
            collects: abilities.collects,
            ignores_case: abilities.ignores_case,
            find: abilities.find,
            len: abilities.len,
            live_resolve: abilities.resolve == Resolve::Live,
            max_name_bytes: abilities.max_name_bytes,
        }
    }
}

impl Default for AbilitiesInfo {
    fn default() -> Self {
        Abilities::ORDINARY.into()
    }
}

/// One contestant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ContestantInfo {
    /// Its name in the `strategy` column.
    pub name: String,
    /// Its design, in one line.
    pub summary: String,
    /// Who wrote it.
    pub origin: Origin,
    /// The kind of design.
    pub family: Family,
    /// Why it is measured.
    pub role: Role,
    /// The contender of which this is another form.
    #[serde(rename = "twin_of")]
    pub based_on: Option<String>,
    /// Whether this is `DefaultInterner`.
    pub is_default: bool,
    /// Whether threads can share it.
    pub concurrent: bool,
    /// What it declares about itself.
    pub abilities: AbilitiesInfo,
    /// The size of its symbol.
    #[serde(rename = "handle_bytes")]
    pub symbol_bytes: usize,
    /// The crate that provides it, if known.
    pub crate_name: Option<String>,
    /// That crate's version, if known.
    pub crate_version: Option<String>,
    /// The lines of Rust that put it to use as it was measured; may be empty.
    pub adoption: String,
    /// A fault that it is known to have, even if no check meets it. It is then never recommended.
    #[serde(default)]
    pub known_fault: Option<String>,
    /// How it failed the conformance suite, if it did. It is then not timed.
    pub conformance_failure: Option<Failure>,
}

impl ContestantInfo {
    /// Whether it is the user's own: registered by their program, or a plug-in of no known library.
    pub fn is_brought(&self) -> bool {
        self.origin == Origin::Custom
            || (self.origin == Origin::Plugin && self.crate_name.is_none())
    }
}

/// One hash function.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HasherInfo {
    /// Its name in the `variant` column.
    pub name: String,
    /// Whether each table gets a random seed.
    pub seeded: bool,
    /// How many low bits of its result carry the hash: 32 or 64.
    pub bits: u32,
    /// The crate that provides it, if any.
    pub crate_name: Option<String>,
    /// That crate's version, if known.
    pub crate_version: Option<String>,
}
