//! How one contestant is measured on one workload, in a process of its own.
//!
//! The parent turns a workload into a [`Prepared`] one and starts a child. The child deals the
//! operations out to threads, and a probe drives the contestant through them. Only `worker`,
//! `table` and `check` are compiled for each contestant; the rest reaches it through one virtual
//! call a pass.

pub(crate) mod allocator;
mod check;
pub(crate) mod child;
pub(crate) mod controls;
mod crew;
pub(crate) mod host;
mod latency;
mod memory;
mod os;
mod passes;
mod prepared;
mod probe;
mod script;
mod table;
mod worker;

pub(crate) use crew::{can_pin, nanoseconds_each, on_pinned_threads};
pub(crate) use prepared::WorkloadFile;
pub use prepared::{Prepared, Size};
pub(crate) use probe::{Entrant, Measurement, Probe, Series};
pub(crate) use table::Factory;
pub(crate) use worker::Calling;
