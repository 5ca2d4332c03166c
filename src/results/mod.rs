//! What a run saves, and all that a report reads: `results.csv` and `run.json`.

mod contestant;
mod folder;
pub mod judged;
pub mod metrics;
mod migrate;
mod pattern;
mod row;
mod run_info;
mod schema;

pub use contestant::{AbilitiesInfo, ContestantInfo, Family, HasherInfo, Origin, Role};
pub use folder::{Run, RunWriter};
pub use pattern::Pattern;
pub use row::{Failure, Row, Status};
pub use run_info::{
    Build, FORMAT_VERSION, Machine, PlanInfo, PlanKind, RunInfo, SweepInfo, WorkloadInfo,
};
pub use schema::{Better, Dimension, Experiment, Metric, Unit, Variant, Variants};
