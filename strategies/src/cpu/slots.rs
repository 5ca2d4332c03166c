//! Matching a bucket's slots in plain code.

use super::{Bucket, SLOTS};
use crate::sync::atomic::Ordering::Acquire;

/// A copy of a bucket. Each slot is read atomically, but not all at the same moment.
#[derive(Clone, Copy)]
pub(crate) struct Slots([u32; SLOTS]);

impl Slots {
    #[inline(always)]
    pub(crate) fn load(bucket: &Bucket) -> Self {
        Self(bucket.0.each_ref().map(|slot| slot.load(Acquire)))
    }

    /// One bit for each slot that equals `key` outside the bits of `mask`.
    #[inline(always)]
    pub(crate) fn matching(self, key: u32, mask: u32) -> u8 {
        self.0.iter().rev().fold(0, |bits, slot| bits << 1 | u8::from((slot ^ key) & !mask == 0))
    }

    /// As [`Cpu::pick`](super::Cpu::pick).
    #[inline(always)]
    pub(super) fn pick(self, key: u32, mask: u32) -> u32 {
        let least = self.0.iter().fold(u32::MAX, |least, slot| least.min(slot ^ key));
        if least <= mask { least } else { 0 }
    }
}
