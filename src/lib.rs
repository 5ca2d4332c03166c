//! A benchmark and research harness for string interning.
//!
//! Data flows one way: a [`workload`] is [measured](measure) as the [`studies`] direct, into
//! [`results`], from which alone the [`report`] is drawn. To enter an interner or a study of your
//! own, add it to a [`Registry`] and hand that to [`cli::main`].

pub mod analysis;
mod atomic_file;
pub mod bench;
pub mod chart;
pub mod cli;
mod conformance;
pub mod contestants;
pub mod hashers;
pub mod measure;
mod printable;
mod process;
mod registry;
pub mod report;
pub mod results;
mod run;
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
#[doc = include_str!("../docs/research.md")]
struct Research;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/freeing.md")]
struct Freeing;
