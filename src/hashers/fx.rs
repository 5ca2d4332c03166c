//! The Rust compiler's hash.

use super::Hasher;

/// Fx, in the form that rustc-hash 2 gives it.
pub type Fx = rustc_hash::FxBuildHasher;

impl Hasher for Fx {
    const NAME: &'static str = "fx";
    const DESCRIPTION: &'static str =
        "one wide multiplication per 16 bytes; used by the Rust compiler";
    const CRATE: Option<&'static str> = Some("rustc-hash");

    /// The last word equals the mix of the first two, which zeroes one factor of the final
    /// product. The third word is the other factor, and so no longer matters.
    fn collisions(count: usize) -> Option<Vec<String>> {
        Some((0..count).map(|number| format!("collidesO7DTxvYi{number:08}Ck8hrc9e")).collect())
    }
}
