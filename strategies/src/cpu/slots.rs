//! Matching a bucket's slots in plain code.

use super::{Bucket, SLOTS, SlotSet};
use crate::sync::atomic::Ordering::Acquire;

/// A copy of a bucket. Each slot is read atomically, but not all at the same moment.
#[derive(Clone, Copy)]
pub(crate) struct Slots([u32; SLOTS]);

impl Slots {
    #[inline(always)]
    pub(crate) fn load(bucket: &Bucket) -> Self {
        Self(bucket.0.each_ref().map(|slot| slot.load(Acquire)))
    }

    /// The slots that equal `key` outside the bits of `mask`.
    #[inline(always)]
    pub(crate) fn matching(self, key: u32, mask: u32) -> SlotSet {
        let matches = |slot: &u32| SlotSet::from((slot ^ key) & !mask == 0);
        self.0.iter().rev().fold(0, |set, slot| set << 1 | matches(slot))
    }

    /// As [`Cpu::pick`](super::Cpu::pick).
    #[inline(always)]
    pub(super) fn pick(bucket: &Bucket, key: u32, _mask: u32) -> u32 {
        Self::load(bucket).0.iter().fold(u32::MAX, |least, slot| least.min(slot ^ key))
    }
}
