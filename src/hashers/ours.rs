//! The hash of our own tables.

use super::Hasher;

/// The default key policy.
pub type Ours = internlab_strategies::Exact;

impl Hasher for Ours {
    const NAME: &'static str = "internlab";
    const DESCRIPTION: &'static str = "the default hash of internlab's own interners";
    const CRATE: Option<&'static str> = Some("internlab-strategies");
    const SEEDED: bool = true;
}
