//! Small safe types over raw memory, from which the tables are built. None waits for a lock.

mod aligned;
mod chain;
mod chunk;
mod directory;
mod doubling;
mod once_box;
mod pool;
mod reference;

pub(crate) use aligned::SharedBuckets;
pub(crate) use chain::Chain;
pub(crate) use chunk::Chunk;
pub(crate) use directory::Directory;
pub(crate) use doubling::Doubling;
pub(crate) use once_box::OnceBox;
pub(crate) use pool::{Lease, Pool};
pub(crate) use reference::Ref;
