//! What a run saves, and all that a report reads: `results.csv` and `run.json`.

mod row;

pub use row::{Row, Status};
