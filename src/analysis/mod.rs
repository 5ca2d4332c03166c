//! What follows from a run's rows, as data. It knows no colour, sentence or terminal.
//!
//! Rows are gathered into [`Cells`], which a study's figures select, group and [score](Scores).
//! The ranking, the recommendation and the comparison of two runs are built on the same cells.

mod cell;
mod cells;
pub(crate) mod compare;
mod criteria;
pub(crate) mod evidence;
pub(crate) mod memory;
pub(crate) mod ranking;
pub(crate) mod recommendation;
mod scores;
mod stats;

pub use cell::{By, Cell};
pub use cells::Cells;
pub use criteria::Criteria;
pub use scores::{Contest, Gap, Score, Scores};
pub use stats::Estimate;
