//! The vector path: masked loads and AES rounds.
//!
//! A masked load reads exactly the bytes of a name, whatever its length, with no branch. The rest
//! of the register is filled with 0xFF, which UTF-8 never contains, so the register alone
//! identifies the name. Each 16 bytes pass through two keyed AES rounds before they meet any
//! others, so that a difference in one place cannot be cancelled in another without the keys.

mod inline;

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Cpu, Path, Seed, Slots};

/// Names up to this long fit in one 256-bit register.
pub(super) const SHORT: usize = 32;
/// Longer names go this many registers at a time, so that half of them take the loop only once.
/// The loads overlap rather than mask: masked and 512-bit loads that miss the cache are slower.
const STRIDE: usize = 4;

/// Proof that this processor has the instructions used here: only `detect` makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("vaes")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub(super) fn run<A, B, C, R>(self, a: A, b: B, c: C, body: impl Fn(Cpu, A, B, C) -> R) -> R {
        #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,vaes,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn vectorised<A, B, C, R>(a: A, b: B, c: C, body: impl Fn(Cpu, A, B, C) -> R) -> R {
            body(Cpu(Path::Avx512(Avx512(()))), a, b, c)
        }
        // SAFETY: `self` proves the features.
        unsafe { vectorised(a, b, c, body) }
    }

    /// Lowers the ASCII capitals in `text`, if `FOLD`.
    #[inline(always)]
    fn lower<const FOLD: bool>(self, text: __m256i) -> __m256i {
        if !FOLD {
            return text;
        }
        // SAFETY: `self` proves the features.
        unsafe {
            let from_a = _mm256_sub_epi8(text, _mm256_set1_epi8(b'A' as i8));
            let capitals = _mm256_cmplt_epu8_mask(from_a, _mm256_set1_epi8(26));
            _mm256_mask_add_epi8(text, capitals, text, _mm256_set1_epi8(0x20))
        }
    }

    /// The 32 bytes from `start`, or else the last 32, of a name that has that many.
    #[inline(always)]
    fn load_long<const FOLD: bool>(self, bytes: &[u8], start: usize) -> __m256i {
        let last = bytes.len().checked_sub(SHORT).expect("a long name");
        // SAFETY: `self` proves the features, and the 32 bytes end no later than `bytes` does.
        self.lower::<FOLD>(unsafe {
            _mm256_loadu_si256(bytes.as_ptr().add(start.min(last)).cast())
        })
    }

    #[inline(always)]
    pub(super) fn hash<const FOLD: bool>(self, seed: &Seed, name: &[u8]) -> u64 {
        if name.len() <= SHORT {
            // SAFETY: just checked.
            return unsafe { self.hash_short::<FOLD>(seed, name) };
        }
        // SAFETY: `self` proves the features. The keys are plain integers of the vectors' size.
        unsafe {
            let [k0, k1, states @ ..] = transmute::<[[u64; 4]; 6], [__m256i; 6]>(seed.0);
            let (mut states, mut start): ([_; STRIDE], _) = (states, 0);
            while start < name.len() {
                for state in &mut states {
                    let keyed = _mm256_xor_si256(*state, self.load_long::<FOLD>(name, start));
                    *state = _mm256_aesenc_epi128(_mm256_aesenc_epi128(keyed, k0), k1);
                    start += SHORT;
                }
            }
            // Loads overlap, so the length is needed to tell some names apart.
            let length = _mm256_zextsi128_si256(_mm_cvtsi64_si128(name.len() as i64));
            let [a, b, c, d] = states;
            let all = _mm256_xor_si256(_mm256_xor_si256(a, b), _mm256_xor_si256(c, d));
            let [low, high] = transmute::<__m256i, [__m128i; 2]>(_mm256_xor_si256(all, length));
            let joined = _mm_aesenc_si128(low, high);
            _mm_cvtsi128_si64(_mm_aesenc_si128(joined, _mm256_castsi256_si128(k0))) as u64
        }
    }

    #[inline(always)]
    pub(super) fn equal<const FOLD: bool>(self, name: &[u8], other: &[u8]) -> bool {
        if name.len() != other.len() {
            return false;
        }
        if name.len() <= SHORT {
            // SAFETY: just checked.
            return unsafe { self.equal_short::<FOLD>(name, other) };
        }
        // Taking the name's length for both lets their loads share offsets.
        let other = &other[..name.len()];
        // SAFETY: `self` proves the features.
        unsafe {
            let (mut difference, mut start) = (_mm256_setzero_si256(), 0);
            while start < name.len() {
                for _ in 0..STRIDE {
                    let a = self.load_long::<FOLD>(name, start);
                    let b = self.load_long::<FOLD>(other, start);
                    difference = _mm256_or_si256(difference, _mm256_xor_si256(a, b));
                    start += SHORT;
                }
            }
            _mm256_test_epi32_mask(difference, difference) == 0
        }
    }

    /// # Safety
    /// As [`Cpu::copy`].
    #[inline(always)]
    pub(super) unsafe fn copy(self, name: &[u8], target: *mut u8) {
        // SAFETY: `self` proves the features, and either way `name.len()` bytes are copied.
        unsafe {
            if name.len() <= SHORT {
                let mask = _bzhi_u32(!0, name.len() as u32);
                let text = _mm256_maskz_loadu_epi8(mask, name.as_ptr().cast());
                _mm256_mask_storeu_epi8(target.cast(), mask, text);
            } else {
                super::portable::copy(name, target);
            }
        }
    }

    #[inline(always)]
    fn gather(self, [a, b, c, d]: Slots) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64) }
    }

    #[inline(always)]
    pub(super) fn matches(self, slots: Slots, key: u32, free: u32) -> u8 {
        // SAFETY: `self` proves the features.
        unsafe {
            let rest = _mm256_xor_si256(self.gather(slots), _mm256_set1_epi32(key as i32));
            _mm256_cmple_epu32_mask(rest, _mm256_set1_epi32(free as i32))
        }
    }

    #[inline(always)]
    pub(super) fn select(self, slots: Slots, chosen: u8, filler: u32) -> [u32; 8] {
        // SAFETY: `self` proves the features. The result is plain integers of the vector's size.
        unsafe {
            let selected = _mm256_mask_compress_epi32(
                _mm256_set1_epi32(filler as i32),
                chosen,
                self.gather(slots),
            );
            transmute::<__m256i, [u32; 8]>(selected)
        }
    }

    #[inline(always)]
    pub(super) fn line_bytes(self) -> usize {
        28
    }
}
