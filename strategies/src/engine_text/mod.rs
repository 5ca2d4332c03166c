//! Text handling that the two engine models share.

pub(crate) mod chunks;
pub(crate) mod scratch;
#[cfg(feature = "serde")]
mod serde;
