//! A benchmark and research harness for string interning.

pub mod cli;

pub mod conformance;

pub mod hashers;

mod printable;

pub mod report;

pub mod measure;

pub mod registry;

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
