//! The contents of `run.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ContestantInfo, HasherInfo, Pattern};
use crate::workload::Profile;

/// The version of `run.json` and `results.csv` that this program writes, and the newest it reads.
pub const FORMAT_VERSION: u32 = 2;

/// Everything about a run but its rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RunInfo {
    /// [`FORMAT_VERSION`] when the run was saved.
    pub format_version: u32,
    /// When it began, in RFC 3339 form.
    pub started: String,
    /// How long the checking and measuring took.
    pub seconds: f64,
    /// Whether it stopped before the end of its plan.
    pub interrupted: bool,
    /// Whether other work disturbed too many rounds, even when they were measured again.
    #[serde(default)]
    pub busy: bool,
    /// How many rounds were discarded as disturbed, and measured again.
    #[serde(default)]
    pub repeated_rounds: u32,
    /// Whether the system let threads be pinned to cores. Oversubscribed threads never are.
    pub pinned: bool,
    /// The seed of the synthetic names and of the order of the rounds.
    pub seed: u64,
    /// What was asked for.
    pub plan: PlanInfo,
    /// Where it ran.
    pub machine: Machine,
    /// What ran.
    pub build: Build,
    /// The workloads that were replayed, in order, and then the synthetic traces with releases.
    pub workloads: Vec<WorkloadInfo>,
    /// The contestants, in the registry's order.
    pub contestants: Vec<ContestantInfo>,
    /// The hash functions, in the registry's order.
    pub hashers: Vec<HasherInfo>,
}

impl RunInfo {
    /// Whether the user asked for `who` by name, or brought it.
    pub(crate) fn is_users(&self, who: &ContestantInfo) -> bool {
        self.plan.named_contestants.contains(&who.name) || who.is_brought()
    }

    /// The contestant called `name`.
    pub fn contestant(&self, name: &str) -> Option<&ContestantInfo> {
        self.contestants.iter().find(|contestant| contestant.name == name)
    }

    /// The workload labelled `label`.
    pub fn workload(&self, label: &str) -> Option<&WorkloadInfo> {
        self.workloads.iter().find(|workload| workload.label == label)
    }

    /// Whether `threads` is more than the cores that the run could use.
    pub fn is_oversubscribed(&self, threads: usize) -> bool {
        threads > self.machine.cores
    }

    /// Whether the ranking rests on too little to be relied on.
    pub fn is_provisional(&self) -> bool {
        self.plan.kind == PlanKind::Quick || self.interrupted || self.busy || !self.build.optimized
    }
}

/// How much a run measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlanKind {
    /// `--quick`.
    Quick,
    /// Neither flag.
    #[default]
    Default,
    /// `--full`.
    Full,
}

impl PlanKind {
    /// The one of three values that suits this plan.
    pub fn pick<T>(self, quick: T, default: T, full: T) -> T {
        match self {
            Self::Quick => quick,
            Self::Default => default,
            Self::Full => full,
        }
    }
}

/// What a run set out to measure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlanInfo {
    /// Its size.
    pub kind: PlanKind,
    /// The usual number of rounds in the `replay` study.
    pub rounds: u32,
    /// The thread counts of the `replay` study, ascending. A trace that recorded threads is
    /// replayed on one thread and on its own.
    pub threads: Vec<usize>,
    /// The studies.
    pub studies: Vec<String>,
    /// The call patterns of the `passes` experiment.
    #[serde(default)]
    pub patterns: Vec<Pattern>,
    /// The contestants that the user named; empty if the plan chose them.
    #[serde(default)]
    pub named_contestants: Vec<String>,
    /// What `--sweep` asked for, at most one per contestant.
    #[serde(default)]
    pub sweeps: Vec<SweepInfo>,
}

/// One contestant at several values of one of its parameters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SweepInfo {
    /// The contestant's name.
    pub strategy: String,
    /// The parameter's key.
    pub parameter: String,
    /// The parameter's label, for the axis.
    pub label: String,
    /// The values, ascending.
    pub values: Vec<usize>,
}

/// The computer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    /// The processor's model name.
    pub cpu: String,
    /// The logical cores that the run could use.
    pub cores: usize,
    /// Its memory.
    pub memory_bytes: Option<u64>,
    /// The operating system and its version.
    pub os: String,
    /// The instruction set.
    pub arch: String,
    /// The vector extensions found, of those that a contestant might choose at run time.
    pub cpu_features: Vec<String>,
    /// Who gets transparent huge pages on Linux: `always`, `madvise` or `never`.
    pub huge_pages: Option<String>,
}

/// The program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// internlab's version.
    pub version: String,
    /// The output of `rustc --version`.
    pub compiler: String,
    /// The target triple.
    pub target: String,
    /// The optimisation level and any `RUSTFLAGS`.
    pub flags: String,
    /// False for a debug build, whose timings mean little.
    pub optimized: bool,
    /// The global allocator.
    pub allocator: String,
    /// The version of each crate that supplies a contestant or a hasher.
    pub crates: BTreeMap<String, String>,
}

/// One workload, as it was measured.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkloadInfo {
    /// Its name in the `workload` column.
    pub label: String,
    /// Equal for equal names, threads and operations.
    pub digest: String,
    /// The operations of the whole input, where the plan took only its beginning.
    pub cut_from: Option<usize>,
    /// What its names are like.
    pub profile: Profile,
}

impl From<Profile> for WorkloadInfo {
    fn from(profile: Profile) -> Self {
        Self {
            label: profile.label.clone(),
            digest: profile.digest.clone(),
            cut_from: None,
            profile,
        }
    }
}
