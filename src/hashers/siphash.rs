//! Aumasson and Bernstein's SipHash.

use internlab_strategies::KeyPolicy;
use siphasher::sip::SipHasher13;

use super::Hasher;

/// SipHash-1-3 under a random key, called in one shot.
#[derive(Clone, Copy, Debug)]
pub struct SipHash13(SipHasher13);

impl Default for SipHash13 {
    fn default() -> Self {
        Self(SipHasher13::new_with_keys(rand::random(), rand::random()))
    }
}

impl KeyPolicy for SipHash13 {
    #[inline]
    fn hash(&self, name: &str) -> u64 {
        self.0.hash(name.as_bytes())
    }
}

impl Hasher for SipHash13 {
    const NAME: &'static str = "siphash13";
    const DESCRIPTION: &'static str = "SipHash-1-3; the Rust standard library's default";
    const CRATE: Option<&'static str> = Some("siphasher");
    const SEEDED: bool = true;
}
