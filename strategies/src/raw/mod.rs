//! Small safe types over raw memory, from which the tables are built. None waits for a lock.

mod chain;
mod directory;
mod pages;
mod pool;

pub(crate) use chain::{Chain, Link};
pub(crate) use directory::Directory;
pub(crate) use pages::{HUGE_PAGE, Pages, Ring};
pub(crate) use pool::{Lease, Pool};
