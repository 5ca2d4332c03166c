//! Buckets that are aligned within an ordinary allocation.

use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

use crate::cpu::{Bucket, SLOTS};
use crate::sync::atomic::AtomicU32;

/// An `Arc<[Bucket]>`. Asking the allocator for the alignment would leave small fragments, which
/// make the heap of a program that calls `retain` grow.
#[derive(Clone)]
pub(crate) struct SharedBuckets {
    buckets: NonNull<[Bucket]>,
    _slots: Arc<[AtomicU32]>,
}

// SAFETY: this is an `Arc` of atomics, and a pointer into it.
unsafe impl Send for SharedBuckets {}
// SAFETY: as above.
unsafe impl Sync for SharedBuckets {}

impl SharedBuckets {
    /// With a constant value, the fill can be a `memset`.
    pub(crate) fn filled<const VALUE: u32>(len: usize) -> Self {
        let slots: Arc<[_]> = (0..(len + 1) * SLOTS - 1).map(|_| AtomicU32::new(VALUE)).collect();
        // SAFETY: a bucket is an array of slots, with no padding.
        let (_, buckets, _) = unsafe { slots.align_to::<Bucket>() };
        Self { buckets: NonNull::from(&buckets[..len]), _slots: slots }
    }
}

impl Deref for SharedBuckets {
    type Target = [Bucket];

    #[inline(always)]
    fn deref(&self) -> &[Bucket] {
        // SAFETY: the buckets lie in the slots, which this keeps alive.
        unsafe { self.buckets.as_ref() }
    }
}
