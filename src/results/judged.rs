//! The experiments on which the ranking and the recommendation rest. The analysis lies below the
//! studies, so these few are declared here; each study lists them beside its own.

use super::metrics::*;
use super::{Dimension, Experiment, Pattern};

/// The size of a table.
pub const DISTINCT_NAMES: Dimension = Dimension::logarithmic("distinct names");

/// A workload through a handle's `intern_range` in each pattern, then the other operations.
pub const PASSES: &Experiment = &Experiment::new(
    "replay",
    "passes",
    "A workload through a handle's `intern_range` in each pattern, then the other operations.",
)
.variants(Pattern::VARIANTS)
.metrics(&[FIRST_PASS_NS, REPEAT_PASS_NS, FIND_MISS_NS, RESOLVE_NS, MAP_KEY_NS, DROP_NS]);

/// Memory after a workload, with each thread's handle still alive.
pub const FOOTPRINT: &Experiment = &Experiment::new(
    "memory",
    "footprint",
    "Memory after a workload, with each thread's handle still alive.",
)
.x(DISTINCT_NAMES)
.metrics(&[LIVE_BYTES, PEAK_BYTES, ALLOCATIONS_COUNT, RESIDENT_BYTES, TEXT_BYTES]);

/// The times of single calls over a first pass.
pub const CALLS: &Experiment =
    &Experiment::new("latency", "calls", "The times of single calls over a first pass.")
        .metrics(CALL_METRICS);

/// The longest call since the previous size, as new names are added.
pub const PAUSES: &Experiment = &Experiment::new(
    "latency",
    "pauses",
    "The longest call since the previous size, as new names are added.",
)
.x(DISTINCT_NAMES)
.metrics(&[MAX_NS]);

/// The slowest batch of 1,000 calls on the way to the largest size.
pub const FRAME: &Experiment = &Experiment::new(
    "latency",
    "frame",
    "The slowest batch of 1,000 calls on the way to the largest size.",
)
.x(DISTINCT_NAMES)
.metrics(&[WORST_BATCH_NS]);

/// A whole trace with releases: its time, its pauses, and the most memory held at any sample.
pub const RELEASES: &Experiment = &Experiment::new(
    "lifetimes",
    "releases",
    "A whole trace with releases: its time, its pauses, and the most memory held at any sample.",
)
.x(Dimension::logarithmic("most names in use at once"))
.metrics(&[
    OPERATION_NS,
    MAX_NS,
    WORST_BATCH_NS,
    LIVE_BYTES,
    PEAK_BYTES,
    ALLOCATIONS_COUNT,
    RESIDENT_BYTES,
    TEXT_BYTES,
]);

/// The same trace in stretches: each one's time and longest pause, and the memory at its end.
pub const TIMELINE: &Experiment = &Experiment::new(
    "lifetimes",
    "timeline",
    "The same trace in stretches: each one's time and longest pause, and the memory at its end.",
)
.x(Dimension::linear("operations so far"))
.metrics(&[OPERATION_NS, MAX_NS, LIVE_BYTES, RESIDENT_BYTES, TEXT_BYTES]);
