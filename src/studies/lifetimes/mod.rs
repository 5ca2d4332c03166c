//! The `lifetimes` study: traces in which names are released as well as interned.

use super::Study;
pub use crate::results::judged::RELEASES;
use crate::results::metrics::*;
use crate::results::{Dimension, Experiment};

const NAME: &str = "lifetimes";

pub(super) const STUDY: Study = Study {
    name: NAME,
    about: "time, pauses and bytes when names die: reference counting, collecting and growing",
    experiments: &[RELEASES, TIMELINE],
    jobs: |_, _| Ok(()),
};

/// The same trace in stretches: time and the longest pause since the previous sample, and memory at each.
pub const TIMELINE: &Experiment = &Experiment::new(NAME, "timeline", "The same trace in stretches: time and the longest pause since the previous sample, and memory at each.").x(Dimension::linear("operations so far")).metrics(&[OPERATION_NS, MAX_NS, LIVE_BYTES, PEAK_BYTES, ALLOCATIONS_COUNT, RESIDENT_BYTES, TEXT_BYTES]);
