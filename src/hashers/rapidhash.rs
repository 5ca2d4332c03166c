//! De Carli's rapidhash, the successor of wyhash.

use super::Hasher;

/// rapidhash in its fast form, which is the one meant for tables.
pub type Rapidhash = rapidhash::fast::RandomState;

impl Hasher for Rapidhash {
    const NAME: &'static str = "rapidhash";
    const DESCRIPTION: &'static str = "the successor of wyhash, in its form for tables";
    const CRATE: Option<&'static str> = Some("rapidhash");
    const SEEDED: bool = true;
}
