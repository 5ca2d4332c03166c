//! Matching a bucket's slots with SSE2, which every x86-64 processor has.

use std::arch::asm;
use std::arch::x86_64::*;

use super::{Bucket, SLOTS, SlotSet};
use crate::sync::atomic::Ordering::Acquire;

/// A copy of a bucket. Each slot is read atomically, but not all at the same moment.
#[derive(Clone, Copy)]
pub(crate) struct Slots([__m128i; 4]);

impl Slots {
    #[inline(always)]
    pub(crate) fn load(bucket: &Bucket) -> Self {
        let (a, b, c, d);
        // SAFETY: the bucket is 64 aligned bytes. An aligned vector load never tears a 4-byte
        // slot, and every x86 load acquires. Without `readonly`, the block also keeps the compiler
        // from moving other accesses across it. So this is sixteen `Acquire` loads.
        unsafe {
            asm!(
                "movdqa {a}, [{bucket}]",
                "movdqa {b}, [{bucket} + 16]",
                "movdqa {c}, [{bucket} + 32]",
                "movdqa {d}, [{bucket} + 48]",
                bucket = in(reg) bucket,
                a = out(xmm_reg) a,
                b = out(xmm_reg) b,
                c = out(xmm_reg) c,
                d = out(xmm_reg) d,
                options(nostack, preserves_flags),
            );
        }
        Self([a, b, c, d])
    }

    /// The slots that equal `key` outside the bits of `mask`.
    #[inline(always)]
    pub(crate) fn matching(self, key: u32, mask: u32) -> SlotSet {
        // SAFETY: every x86-64 has SSE2.
        unsafe {
            let (key, mask) = (_mm_set1_epi32((key | mask) as i32), _mm_set1_epi32(mask as i32));
            let same = |part: usize| _mm_cmpeq_epi32(_mm_or_si128(self.0[part], mask), key);
            let (low, high) =
                (_mm_packs_epi32(same(0), same(1)), _mm_packs_epi32(same(2), same(3)));
            _mm_movemask_epi8(_mm_packs_epi16(low, high)) as SlotSet
        }
    }

    /// As [`Cpu::pick`](super::Cpu::pick).
    #[inline(always)]
    pub(super) fn pick(bucket: &Bucket, key: u32, mask: u32) -> u32 {
        let matching = Self::load(bucket).matching(key, mask) | 1 << (SLOTS - 1);
        bucket.0[matching.trailing_zeros() as usize].load(Acquire) ^ key
    }
}
