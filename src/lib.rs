//! A benchmark and research harness for string interning.
//!
//! Data flows one way: a [`workload`] goes through [`conformance`] and [`measure`], as the
//! [`studies`] direct, into [`results`], from which alone the [`report`] is drawn. To enter an
//! interner of your own, add it to a [`Registry`] and hand that to [`cli::main`].

mod analysis;
mod chart;
pub mod cli;
pub mod conformance;
mod draft;
pub mod hashers;
pub mod measure;
mod printable;
pub mod registry;
pub mod report;
pub mod results;
mod scorecard;
pub mod studies;
pub mod workload;

pub use internlab_strategies as strategies;
pub use measure::allocator::CountingAllocator;
pub use registry::Registry;

#[cfg(doctest)]
#[doc = include_str!("../docs/adding-a-strategy.md")]
struct AddingAStrategy;

#[cfg(doctest)]
#[doc = include_str!("../docs/engines.md")]
struct EnginesPage;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
