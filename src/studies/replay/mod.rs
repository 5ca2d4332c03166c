//! The `replay` study: every contestant on every workload.

pub(super) mod figures;
mod jobs;

use super::{Study, Tasks};
pub use crate::results::judged::PASSES;
use crate::results::metrics::*;
use crate::results::{Experiment, Variant, Variants};
pub(super) use jobs::{add_case, add_handles, add_passes};

const NAME: &str = "replay";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "time to intern, find, resolve and drop, for every contestant on every workload",
    experiments: &[PASSES, WAYS_OF_CALLING, HANDLE],
    jobs: jobs::add_jobs,
    tasks: Tasks::NONE,
    figures: figures::SECTION,
};

/// `intern(&self)` with no handle, in the `loop` pattern.
pub const PLAIN: &Variant = &Variant::new("plain", "plain");
/// A handle's `intern_batch`.
pub const BATCH: &Variant = &Variant::new("batch", "batch");
/// A handle's `intern_column`.
pub const COLUMN: &Variant = &Variant::new("column", "column");
/// A handle's `intern(&str)`, in the `lexer` pattern.
pub const STR_LEXER: &Variant = &Variant::new("str-lexer", "&str, lexer");
/// A handle's `intern(&str)`, in the `dependent` pattern.
pub const STR_DEPENDENT: &Variant = &Variant::new("str-dependent", "&str, dependent");
/// A handle's `intern(&str)`, in the `loop` pattern.
pub const STR_LOOP: &Variant = &Variant::new("str-loop", "&str, loop");

pub const WAYS_OF_CALLING: &Experiment = &Experiment::new(
    NAME,
    "ways-of-calling",
    "The same passes through the calls other than `intern_range`.",
)
.variants(Variants::of("call", &[STR_LEXER, STR_DEPENDENT, STR_LOOP, PLAIN, BATCH, COLUMN]))
.metrics(PASS_METRICS);

pub const HANDLE: &Experiment =
    &Experiment::new(NAME, "handle", "Making a handle, using it once and dropping it.")
        .metrics(&[HANDLE_NS]);
