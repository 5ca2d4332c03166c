//! Collet's XXH3.

use internlab_strategies::KeyPolicy;
use xxhash_rust::xxh3::xxh3_64;

use super::Hasher;

/// 64-bit XXH3 with its default secret and no seed, called in one shot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Xxh3;

impl KeyPolicy for Xxh3 {
    #[inline]
    fn hash(&self, name: &str) -> u64 {
        xxh3_64(name.as_bytes())
    }
}

impl Hasher for Xxh3 {
    const NAME: &'static str = "xxh3";
    const DESCRIPTION: &'static str = "XXH3, 64 bits, with its default secret";
    const CRATE: Option<&'static str> = Some("xxhash-rust");

    /// Past 240 bytes, a word whose high half equals the secret's is only added to its lane.
    /// Two such words share a lane here, and their first three bytes keep a constant sum.
    fn collisions(count: usize) -> Option<Vec<String>> {
        let name = |number: usize| {
            let digits = |number: usize| [0, 6, 12].map(|bit| b'0' + (number >> bit & 63) as u8);
            let mut bytes = vec![b'_'; 256];
            bytes[16..19].copy_from_slice(&digits(number));
            // Four bytes of the secret each time, with what makes them UTF-8 around them.
            bytes[19..25].copy_from_slice(b"\xf1\x83\x90\x97\xdb\x80");
            bytes[80..83].copy_from_slice(&digits(!number));
            bytes[83..88].copy_from_slice(b"\xe1\xb7\xb3\x67\x1f");
            String::from_utf8(bytes).expect("each sequence is complete")
        };
        Some((0..count).map(name).collect())
    }
}
