//! The entries of a pool: a 16-bit header, then the text, with no terminator.
//!
//! ```text
//! first spelling:  │ length: 10 │ hash: 5 │ wide: 1 │ text             in steps of 2 bytes
//! preserving:      │ comparison id: 32 │ the header, with no hash │ text     in steps of 4
//! ```
//!
//! Invariants: nothing is freed; only `respell` changes an entry, and never its size; reading is
//! bounds-checked, so another pool's id gives wrong text or none.
//!
//! Origin: Unreal's `FNameEntry`. The number of hash bits is unconfirmed.

use std::marker::PhantomData;

use super::blocks::Blocks;
use super::text::Text;
use super::{CaseMode, EntryId};
use crate::{InternError, Observer};

/// How many bits of the hash a header holds, where case is not preserved. Unconfirmed.
pub(super) const HEADER_HASH_BITS: u32 = 5;

/// One comparison of headers checks the kind, the length and a few bits of the hash.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Header(u16);

const _: () = assert!(size_of::<Header>() == 2);
const _: () = assert!(super::MAX_LENGTH == (u16::MAX >> Header::LENGTH_SHIFT) as usize);

impl Header {
    const LENGTH_SHIFT: u32 = 1 + HEADER_HASH_BITS;

    #[inline]
    pub(super) fn new(text: Text<'_>, hash_bits: u16) -> Self {
        Self((text.len() as u16) << Self::LENGTH_SHIFT | hash_bits << 1 | u16::from(text.wide))
    }

    #[inline]
    fn is_wide(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    fn text_bytes(self) -> usize {
        usize::from(self.0 >> Self::LENGTH_SHIFT) << u8::from(self.is_wide())
    }
}

/// An entry, read in place.
pub(super) struct Entry<'a> {
    pub(super) comparison: EntryId,
    pub(super) header: Header,
    pub(super) text: Text<'a>,
}

/// What a pool holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolStats {
    /// Entries of one byte per character, the hard-coded names among them.
    pub narrow_entries: usize,
    /// Entries in UTF-16.
    pub wide_entries: usize,
    /// The bytes that entries take in the blocks, padding included.
    pub entry_bytes: usize,
    /// The bytes of every shard's slots, used or free.
    pub slot_bytes: usize,
}

pub(super) struct Entries<C> {
    /// The tally counts narrow and wide entries.
    blocks: Blocks<[usize; 2]>,
    case: PhantomData<C>,
}

impl<C: CaseMode> Entries<C> {
    const STRIDE: usize = if C::PRESERVES { 4 } else { 2 };
    const HEADER_AT: usize = if C::PRESERVES { size_of::<EntryId>() } else { 0 };
    const TEXT_AT: usize = Self::HEADER_AT + size_of::<Header>();

    pub(super) fn new(max_blocks: usize) -> Self {
        Self { blocks: Blocks::new(max_blocks, Self::STRIDE), case: PhantomData }
    }

    /// Adds an entry. Without a `comparison` id it is a name's first spelling, and its own.
    pub(super) fn create(
        &self,
        header: Header,
        text: Text<'_>,
        comparison: Option<EntryId>,
        observer: &impl Observer,
    ) -> Result<EntryId, InternError> {
        self.blocks.append(Self::TEXT_AT + text.bytes.len(), observer, |id, bytes, counts| {
            let comparison = comparison.unwrap_or(id).0.to_le_bytes();
            bytes[..Self::HEADER_AT].copy_from_slice(&comparison[..Self::HEADER_AT]);
            bytes[Self::HEADER_AT..Self::TEXT_AT].copy_from_slice(&header.0.to_le_bytes());
            bytes[Self::TEXT_AT..].copy_from_slice(text.bytes);
            counts[usize::from(text.wide)] += 1;
        })
    }

    #[inline]
    pub(super) fn get(&self, id: EntryId) -> Option<Entry<'_>> {
        let (front, rest) = self.blocks.bytes_from(id)?.split_at_checked(Self::TEXT_AT)?;
        let header = Header(u16::from_le_bytes(*front.last_chunk()?));
        // Without preservation there is no room for an id before the header: each entry is its own.
        Some(Entry {
            comparison: front.first_chunk().map_or(id, |&id| EntryId(u32::from_le_bytes(id))),
            header,
            text: Text { bytes: rest.get(..header.text_bytes())?, wide: header.is_wide() },
        })
    }

    /// An entry whose id came from this pool's slots.
    #[inline]
    pub(super) fn own(&self, id: EntryId) -> Entry<'_> {
        self.get(id).expect("a slot holds the id of an entry")
    }

    /// Overwrites the entry `id`, whose text differs from `text` in ASCII case at most.
    pub(super) fn respell(&mut self, id: EntryId, text: Text<'_>) {
        let bytes = self.blocks.bytes_from_mut(id).expect("a slot holds the id of an entry");
        bytes[Self::TEXT_AT..][..text.bytes.len()].copy_from_slice(text.bytes);
    }

    pub(super) fn stats(&self, slot_bytes: usize) -> PoolStats {
        let [narrow_entries, wide_entries] = self.blocks.tally();
        PoolStats {
            narrow_entries,
            wide_entries,
            entry_bytes: self.blocks.used_bytes(),
            slot_bytes,
        }
    }
}
