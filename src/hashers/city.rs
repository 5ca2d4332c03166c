//! Google's CityHash, as Unreal uses it.

use std::num::Wrapping;

use internlab_strategies::KeyPolicy;

use super::Hasher;

/// CityHash64, version 1.1.
#[derive(Clone, Copy, Debug, Default)]
pub struct CityHash64;

impl KeyPolicy for CityHash64 {
    #[inline]
    fn hash(&self, name: &str) -> u64 {
        cityhasher::hash(name)
    }
}

impl Hasher for CityHash64 {
    const NAME: &'static str = "cityhash64";
    const DESCRIPTION: &'static str = "CityHash64 1.1; used by Unreal";
    const CRATE: Option<&'static str> = Some("cityhasher");

    /// Every step can be undone, so any three of four words have another that makes the hash
    /// zero. One such word in 256 is ASCII.
    fn collisions(count: usize) -> Option<Vec<String>> {
        let names = (0..u32::MAX).filter_map(|number| {
            let letter = |place: usize| b'a' + (number >> (4 * place) & 15) as u8;
            let (first, second, last) = (*b"cityhash", *b"collides", std::array::from_fn(letter));
            let third = third_word([first, second, last].map(u64::from_le_bytes)).to_le_bytes();
            third.is_ascii().then(|| [first, second, third, last].concat())
        });
        names.take(count).map(|bytes| String::from_utf8(bytes).ok()).collect()
    }
}

const K1: u64 = 0xb492_b66f_be98_f273;
const K2: u64 = 0x9ae1_6a3b_2f90_404f;
/// The multiplier for names of 32 bytes.
const MUL: u64 = K2 + 2 * 32;

/// The third word of the 32-byte name that has these other words and hashes to zero.
fn third_word(others: [u64; 3]) -> u64 {
    let rotate = |word: Wrapping<u64>, bits| Wrapping(word.0.rotate_right(bits));
    let [first, b, last] = others.map(Wrapping);
    let (a, c) = (first * Wrapping(K1), last * Wrapping(MUL));
    // The hash mixes two sums, `u` and `v`, and the third word is a term of `u` alone.
    let v = a + rotate(b + Wrapping(K2), 18) + c;
    let u = ((v ^ (v >> 47)) * Wrapping(const { inverse(MUL) })) ^ v;
    ((u - rotate(a + b, 43) - rotate(c, 30)) * Wrapping(const { inverse(K2) })).0
}

/// The inverse of an odd number modulo 2⁶⁴, by Euler's theorem.
const fn inverse(odd: u64) -> u64 {
    // 2⁶⁴ - 1 = (2³² - 1) × 641 × 6,700,417, and `wrapping_pow` takes 32 bits at a time.
    odd.wrapping_pow(u32::MAX).wrapping_pow(641).wrapping_pow(6_700_417)
}
