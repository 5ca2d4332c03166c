//! Peters's foldhash.

use super::Hasher;

/// foldhash in its fast form, which is the one meant for tables.
pub type Foldhash = foldhash::fast::RandomState;

impl Hasher for Foldhash {
    const NAME: &'static str = "foldhash";
    const DESCRIPTION: &'static str = "folded multiplications; hashbrown's default";
    const CRATE: Option<&'static str> = Some("foldhash");
    const SEEDED: bool = true;
}
