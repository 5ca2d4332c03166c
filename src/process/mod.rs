//! Child processes, and facts about the machine. Nothing here knows what a contestant is.

pub(crate) mod child;
pub(crate) mod cores;
pub(crate) mod host;
pub(crate) mod interrupt;
pub(crate) mod load;
pub(crate) mod os;
pub(crate) mod shared_file;
