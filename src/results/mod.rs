//! What a run saves, and all that a report reads: `results.csv` and `run.json`.

pub mod catalog;
mod contestant;
pub mod engines;
mod folder;
mod row;
mod run_info;

pub use contestant::{AbilitiesInfo, ContestantInfo, Family, HasherInfo, Origin, Role};
pub use folder::{Run, RunWriter};
pub use row::{Failure, Row, Status};
pub use run_info::{Build, FORMAT_VERSION, Machine, PlanInfo, PlanKind, RunInfo, WorkloadInfo};
