//! One place in a shard's probe table.
//!
//! ```text
//! CompactSlot:                        │ hash: 3 │ entry id: 29 │
//! HashedSlot:   │ low 32 bits of hash │ hash: 3 │ entry id: 29 │
//! ```
//!
//! Invariant: zero means free. Only `None` has id 0, and one of its hash bits is forced on.
//! Origin: the compact slot is Unreal's; the other is a variation to measure it against.

use super::EntryId;
use super::blocks::ID_BITS;

pub(super) const ID_MASK: u32 = (1 << ID_BITS) - 1;

/// What a shard keeps for each name: [`CompactSlot`] or [`HashedSlot`].
pub trait Slot: sealed::Bits {}

/// The engine's 4-byte slot. Growing a shard reads every entry and hashes its text again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CompactSlot(u32);

/// A variation: an 8-byte slot that also keeps the hash, so that growth reads no entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HashedSlot(u64);

const _: () = assert!(size_of::<CompactSlot>() == 4 && size_of::<HashedSlot>() == 8);

impl Slot for CompactSlot {}
impl Slot for HashedSlot {}

mod sealed {
    use super::*;

    pub trait Bits: Copy + Default + Eq + Send + Sync {
        /// A slot with hash bits and no id yet. `top_bits` are already in their place.
        fn tag(low_hash: u32, top_bits: u32) -> Self;
        fn with_id(self, id: EntryId) -> Self;
        fn id(self) -> EntryId;
        fn low_hash(self) -> Option<u32>;

        #[inline]
        fn is_free(self) -> bool {
            self == Self::default()
        }

        #[inline]
        fn has_tag(self, tag: Self) -> bool {
            self.with_id(EntryId::NONE) == tag
        }
    }

    impl Bits for CompactSlot {
        #[inline]
        fn tag(_: u32, top_bits: u32) -> Self {
            Self(top_bits)
        }

        #[inline]
        fn with_id(self, id: EntryId) -> Self {
            Self(self.0 & !ID_MASK | id.0)
        }

        #[inline]
        fn id(self) -> EntryId {
            EntryId(self.0 & ID_MASK)
        }

        #[inline]
        fn low_hash(self) -> Option<u32> {
            None
        }
    }

    impl Bits for HashedSlot {
        #[inline]
        fn tag(low_hash: u32, top_bits: u32) -> Self {
            Self(u64::from(low_hash) << 32 | u64::from(top_bits))
        }

        #[inline]
        fn with_id(self, id: EntryId) -> Self {
            Self(self.0 & !u64::from(ID_MASK) | u64::from(id.0))
        }

        #[inline]
        fn id(self) -> EntryId {
            EntryId(self.0 as u32 & ID_MASK)
        }

        #[inline]
        fn low_hash(self) -> Option<u32> {
            Some((self.0 >> 32) as u32)
        }
    }
}
