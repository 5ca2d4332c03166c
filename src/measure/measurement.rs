//! The measurements that can be made of any table.

use serde::{Deserialize, Serialize};

use super::setup::Setup;
use super::{
    COMMON_CALLS, Call, EVERY_CALL, Factory, LoopSet, Prepared, Reading, Series, WorkloadFile,
    latency, lifetimes, memory, native_memory, parts, passes, threads,
};
use crate::results::metrics::*;
use crate::results::{Failure, Metric, Pattern};

/// What is done with a table, and what is read off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Measurement {
    /// A first pass and a repeat pass.
    Passes(Call),
    /// Both passes, then finding, resolving, map keys and dropping.
    AllOperations(Pattern),
    /// Both passes, each thread on a table of its own.
    Unshared,
    /// A first pass alone.
    FirstPass,
    /// Making and dropping handles.
    Handles,
    /// Event counts over a first pass.
    Events,
    /// Memory after a first pass.
    Footprint(Call),
    /// Memory after each number of names.
    Growth {
        /// The numbers of names.
        series: Series,
        /// Whether the symbols are kept, or dropped at once.
        keep: bool,
    },
    /// The distribution of call times over a first pass.
    Calls,
    /// The same with no call between the clock readings, which shows the cost of the clock.
    Timer,
    /// The longest call up to each number of names, and the worst batch of all.
    Pauses(Series),
    /// The time of a trace with releases: in all, and up to each of several samples.
    LifetimeSpeed,
    /// The longest call and the memory of a trace with releases, in the same way.
    LifetimePausesAndMemory,
}

impl Measurement {
    /// Measures one of `factory`'s tables. For child processes only.
    pub(crate) fn run(
        &self,
        factory: &Factory,
        file: &WorkloadFile,
        threads: usize,
    ) -> Result<Vec<Reading>, Failure> {
        let workload = &file.load();
        let parts =
            &if self.has_releases() { Vec::new() } else { parts::divide(workload, threads) };
        let setup = &Setup { factory, parts, file };
        // Before the warm-up, in which a plug-in's allocator may reserve its pools.
        match self {
            _ if !factory.is_native => {}
            Self::Footprint(_) | Self::Growth { .. } => native_memory::watch(false),
            Self::LifetimePausesAndMemory => native_memory::watch(true),
            _ => {}
        }
        factory.warm_up();
        threads::lead(threads, || match self {
            Self::Passes(call) => passes::both(setup, *call),
            Self::AllOperations(pattern) => passes::all_operations(setup, *pattern),
            Self::Unshared => passes::unshared(setup),
            Self::FirstPass => passes::first(setup),
            Self::Handles => passes::handles(setup),
            Self::Events => passes::events(setup),
            Self::Footprint(call) => memory::footprint(setup, *call),
            Self::Growth { series, keep } => Ok(memory::growth(setup, series, *keep)),
            Self::Calls => latency::calls(setup),
            Self::Timer => Ok(latency::timer(setup.operations())),
            Self::Pauses(series) => latency::pauses(setup, series),
            Self::LifetimeSpeed => lifetimes::speed(factory, workload),
            Self::LifetimePausesAndMemory => lifetimes::pauses_and_memory(factory, workload),
        })
    }

    /// Whether it replays releases.
    pub(crate) fn has_releases(&self) -> bool {
        matches!(self, Self::LifetimeSpeed | Self::LifetimePausesAndMemory)
    }

    /// Whether there is a loop for it on `workload`, among those of `loop_set`.
    pub(crate) fn is_in(&self, loop_set: LoopSet, workload: &Prepared) -> bool {
        let only_interns = !workload.has_finds && !workload.has_resolves;
        match self {
            Self::Passes(call) | Self::Footprint(call) => match call {
                Call::Range(_) => true,
                Call::Plain | Call::Batch => only_interns && loop_set >= COMMON_CALLS,
                Call::Str(_) | Call::Column => only_interns && loop_set >= EVERY_CALL,
            },
            _ => true,
        }
    }

    /// The metrics that it gives once.
    pub(crate) fn totals(&self) -> &'static [&'static Metric] {
        match self {
            Self::Passes(_) | Self::Unshared => PASS_METRICS,
            Self::AllOperations(_) => {
                &[FIRST_PASS_NS, REPEAT_PASS_NS, FIND_MISS_NS, RESOLVE_NS, MAP_KEY_NS, DROP_NS]
            }
            Self::FirstPass => &[FIRST_PASS_NS],
            Self::Handles => &[HANDLE_NS],
            Self::Events => EVENT_METRICS,
            Self::Footprint(_) => MEMORY_METRICS,
            Self::Growth { .. } => &[],
            Self::Calls | Self::Timer => CALL_METRICS,
            Self::Pauses(_) => &[WORST_BATCH_NS],
            Self::LifetimeSpeed => &[OPERATION_NS, WORST_BATCH_NS],
            Self::LifetimePausesAndMemory => {
                &[MAX_NS, LIVE_BYTES, PEAK_BYTES, ALLOCATIONS_COUNT, RESIDENT_BYTES]
            }
        }
    }

    /// The metrics that it gives at several values of `x`.
    pub(crate) fn series(&self) -> &'static [&'static Metric] {
        match self {
            Self::Growth { .. } => MEMORY_METRICS,
            Self::Pauses(_) => &[MAX_NS],
            Self::LifetimeSpeed => &[OPERATION_NS],
            Self::LifetimePausesAndMemory => lifetimes::SAMPLED,
            _ => &[],
        }
    }

    /// Whether it gives up on its larger sizes in time to report the smaller ones.
    pub(crate) fn stops_by_itself(&self) -> bool {
        matches!(self, Self::Growth { .. } | Self::Pauses(_))
    }
}
