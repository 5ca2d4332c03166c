//! Matching a bucket's slots with SSE2, which every x86-64 processor has.

use std::arch::asm;
use std::arch::x86_64::*;

use super::Bucket;

/// A copy of a bucket. Each slot is read atomically, but not all at the same moment.
#[derive(Clone, Copy)]
pub(crate) struct Slots([__m128i; 2]);

impl Slots {
    #[inline(always)]
    pub(crate) fn load(bucket: &Bucket) -> Self {
        let (low, high);
        // SAFETY: the bucket is 32 aligned bytes. An aligned vector load never tears a 4-byte
        // slot, and every x86 load acquires. Without `readonly`, the block also keeps the compiler
        // from moving other accesses across it. So this is eight `Acquire` loads.
        unsafe {
            asm!(
                "movdqa {low}, [{bucket}]",
                "movdqa {high}, [{bucket} + 16]",
                bucket = in(reg) bucket,
                low = out(xmm_reg) low,
                high = out(xmm_reg) high,
                options(nostack, preserves_flags),
            );
        }
        Self([low, high])
    }

    /// For each half, `slot ^ key`, and all ones where that has no bit outside `mask`.
    #[inline(always)]
    fn compare(self, key: u32, mask: u32) -> [(__m128i, __m128i); 2] {
        // SAFETY: every x86-64 has SSE2.
        self.0.map(|slots| unsafe {
            let rest = _mm_xor_si128(slots, _mm_set1_epi32(key as i32));
            let outside = _mm_andnot_si128(_mm_set1_epi32(mask as i32), rest);
            (rest, _mm_cmpeq_epi32(outside, _mm_setzero_si128()))
        })
    }

    /// One bit for each slot that equals `key` outside the bits of `mask`.
    #[inline(always)]
    pub(crate) fn matching(self, key: u32, mask: u32) -> u8 {
        let [(_, low), (_, high)] = self.compare(key, mask);
        // SAFETY: every x86-64 has SSE2.
        unsafe {
            let halves = _mm_packs_epi32(low, high);
            _mm_movemask_epi8(_mm_packs_epi16(halves, halves)) as u8
        }
    }

    /// As [`Cpu::pick`](super::Cpu::pick).
    #[inline(always)]
    pub(super) fn pick(self, key: u32, mask: u32) -> u32 {
        let [low, high] = self.compare(key, mask);
        // SAFETY: every x86-64 has SSE2.
        unsafe {
            let four = _mm_or_si128(_mm_and_si128(low.0, low.1), _mm_and_si128(high.0, high.1));
            let two = _mm_or_si128(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
            _mm_cvtsi128_si32(_mm_or_si128(two, _mm_shuffle_epi32::<0b01>(two))) as u32
        }
    }
}
