//! How one table is measured on one workload. Everything here returns numbers, and knows no row,
//! study or registry.
//!
//! The parent turns a workload into a [`Prepared`] one and starts a child. The child divides the
//! operations among threads, and a [`Measurement`] drives the table through them. Only `loops`,
//! `worker`, `factory` and `check` are compiled for each contestant; the rest reaches it through
//! one virtual call per pass.

pub(crate) mod allocator;
mod call_times;
mod check;
mod factory;
mod latency;
mod lifetimes;
pub(crate) mod loops;
mod measurement;
mod memory;
pub(crate) mod names;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod native_memory;
/// Elsewhere, a plug-in has resident bytes only.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod native_memory {
    pub(super) fn watch(_: bool) {}
    pub(super) fn count_mapped_pages() {}
}
pub(crate) mod parts;
mod passes;
mod prepared;
mod reading;
mod setup;
pub(crate) mod threads;
mod worker;

pub(crate) use factory::{Factory, Make};
pub(crate) use lifetimes::InUse;
pub use loops::Call;
pub use measurement::Measurement;
pub(crate) use passes::{Pass, repeat_for};
pub use prepared::{Loaded, Prepared, Size, WorkloadFile};
pub use reading::Reading;
pub use setup::Series;
pub(crate) use threads::nanoseconds_each;
pub(crate) use worker::{COMMON_CALLS, EVERY_CALL, LOOP_ONLY, LoopSet};
