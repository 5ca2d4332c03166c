//! Kaitchuck's aHash.

use super::Hasher;

/// aHash. It uses AES instructions only in a build for a CPU that has them.
pub type AHash = ahash::RandomState;

impl Hasher for AHash {
    const NAME: &'static str = "ahash";
    const DESCRIPTION: &'static str =
        "aHash; without AES unless the build targets a CPU that has it";
    const CRATE: Option<&'static str> = Some("ahash");
    const SEEDED: bool = true;
}
