//! Matching a bucket's slots with NEON, on AArch64.

use std::arch::aarch64::*;
use std::arch::asm;

use super::{Bucket, SlotSet};
use crate::sync::atomic::Ordering::Acquire;
use crate::sync::atomic::fence;

/// The bit of each slot in a set, for half a bucket.
const BITS: [u16; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

/// A copy of a bucket. Each slot is read atomically, but not all at the same moment.
#[derive(Clone, Copy)]
pub(crate) struct Slots([uint32x4_t; 4]);

impl Slots {
    #[inline(always)]
    fn load_relaxed(bucket: &Bucket) -> Self {
        let (a, b, c, d);
        // SAFETY: the bucket is 64 aligned bytes, and `ld1` reads each aligned element atomically.
        // So this is sixteen `Relaxed` loads.
        unsafe {
            asm!(
                "ld1 {{v16.4s, v17.4s, v18.4s, v19.4s}}, [{bucket}]",
                bucket = in(reg) bucket,
                out("v16") a, out("v17") b, out("v18") c, out("v19") d,
                options(nostack, preserves_flags),
            );
        }
        Self([a, b, c, d])
    }

    #[inline(always)]
    pub(crate) fn load(bucket: &Bucket) -> Self {
        let slots = Self::load_relaxed(bucket);
        fence(Acquire);
        slots
    }

    /// The slots that equal `key` outside the bits of `mask`.
    #[inline(always)]
    pub(crate) fn matching(self, key: u32, mask: u32) -> SlotSet {
        // SAFETY: this module is built only with NEON, and `BITS` fills a register.
        unsafe {
            let (key, mask) = (vdupq_n_u32(key), vdupq_n_u32(!mask));
            let differ = |part: usize| vmovn_u32(vtstq_u32(veorq_u32(self.0[part], key), mask));
            let half = |part| {
                let differ = vcombine_u16(differ(part), differ(part + 1));
                vaddvq_u16(vbicq_u16(vld1q_u16(BITS.as_ptr()), differ))
            };
            half(0) | half(2) << 8
        }
    }

    /// As [`Cpu::pick`](super::Cpu::pick). It needs no fence, since the store checks any candidate.
    #[inline(always)]
    pub(super) fn pick(bucket: &Bucket, key: u32, _mask: u32) -> u32 {
        let slots = Self::load_relaxed(bucket);
        // SAFETY: this module is built only with NEON.
        unsafe {
            let rest = |part: usize| veorq_u32(slots.0[part], vdupq_n_u32(key));
            vminvq_u32(vminq_u32(vminq_u32(rest(0), rest(1)), vminq_u32(rest(2), rest(3))))
        }
    }
}
