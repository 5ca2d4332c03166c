//! The segments as a binary tree over the hash's bits, and a directory of short cuts into it.
//!
//! The tree is the truth. A directory starts empty and may be out of date, so it is never copied,
//! and whoever finds an entry wrong mends it.

use std::ptr;

use super::segment::{HOME_MASK, Page, SEGMENT_BITS, Segment};
use crate::buckets::Hash;
use crate::cpu::Bucket;
use crate::raw::{Chain, OnceBox};
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicPtr, AtomicUsize};

pub(super) struct Tree {
    directories: Chain<Directory>,
    /// An empty table has no segment yet.
    root: OnceBox<Segment>,
    /// The bytes of the segments and their pages.
    pub(super) bytes: AtomicUsize,
}

/// The mask comes first, so that a hit needs no addition to pass its address.
#[repr(C)]
struct Directory {
    mask: u32,
    /// One for each value of a hash's bits under `mask`, above those that choose a bucket.
    entries: Box<[Entry]>,
    /// The offset of the last entry in bytes, which is also the mask that wraps an offset.
    last: usize,
}

/// A segment on the way to some hashes' own, and its buckets, which spares a hit one load.
#[derive(Default)]
struct Entry {
    buckets: AtomicPtr<Bucket>,
    segment: AtomicPtr<Segment>,
}

const _: () = assert!(size_of::<Entry>().is_power_of_two());

impl Directory {
    fn new(bits: u32) -> Self {
        let entries: Box<[_]> = (0..1 << (bits - SEGMENT_BITS)).map(|_| Entry::default()).collect();
        Self { last: size_of_val(&entries[1..]), entries, mask: (1 << bits) - 1 }
    }

    #[inline(always)]
    fn entry(&self, hash: Hash) -> &Entry {
        let offset =
            ((u64::from(hash.bits()) * size_of::<Entry>() as u64) >> SEGMENT_BITS) as usize;
        // SAFETY: the entries and their size are powers of two, so the mask leaves an entry's offset.
        unsafe { &*self.entries.as_ptr().byte_add(offset & self.last) }
    }
}

impl Tree {
    pub(super) fn empty() -> Self {
        let directories = Chain::new(Directory::new(SEGMENT_BITS));
        Self { directories, root: OnceBox::empty(), bytes: AtomicUsize::new(0) }
    }

    /// A tree whose segments all have `bits` bits.
    pub(super) fn with_bits(bits: u32) -> Self {
        let mut tree = Self::empty();
        tree.root = OnceBox::holding(tree.grown(SEGMENT_BITS, 0, bits, Page::new(0, &tree.bytes)));
        tree.widen(bits);
        tree
    }

    /// Segments with halves are never searched, so they share the page of a descendant.
    fn grown(&self, bits: u32, prefix: u32, leaf_bits: u32, page: Page) -> Segment {
        let mut segment = Segment::new(page.clone(), bits, prefix);
        if bits < leaf_bits {
            segment.halves = OnceBox::holding([
                self.grown(bits + 1, prefix, leaf_bits, page),
                self.grown(bits + 1, prefix | 1 << bits, leaf_bits, Page::new(0, &self.bytes)),
            ]);
        }
        segment
    }

    /// Makes the directory fit segments with `bits` bits.
    pub(super) fn widen(&self, bits: u32) {
        self.directories
            .extend_until(|old| old.mask.count_ones() >= bits, |_| Directory::new(bits));
    }

    /// What is probably the home bucket of `hash`, and a mask that covers the symbols in it.
    #[inline(always)]
    pub(super) fn likely_home(&self, hash: Hash) -> Option<(&Bucket, &u32)> {
        let directory = self.directories.current();
        let buckets = ptr::NonNull::new(directory.entry(hash).buckets.load(Acquire))?;
        // SAFETY: the pointer is to a whole page, which has every home bucket and which its
        // segment keeps for as long as the tree lives.
        Some((unsafe { buckets.add(hash.home(HOME_MASK)).as_ref() }, &directory.mask))
    }

    /// The directory's segment for `hash`. It may be out of date.
    #[inline(always)]
    pub(super) fn cached_segment(&self, hash: Hash) -> Option<&Segment> {
        let entry = self.directories.current().entry(hash);
        // SAFETY: the pointer is null or to a segment, and those live as long as the tree.
        unsafe { entry.segment.load(Acquire).as_ref() }
    }

    /// The segment for `hash`, which may have been replaced by now.
    #[inline(always)]
    pub(super) fn segment(&self, hash: Hash) -> Option<&Segment> {
        let buckets = self.directories.current().entry(hash).buckets.load(Relaxed);
        let is_right = |segment: &&Segment| {
            segment.halves.get().is_none() && ptr::eq(buckets, segment.buckets().as_ptr())
        };
        self.cached_segment(hash).filter(is_right).or_else(|| self.descend(hash))
    }

    #[cold]
    fn descend(&self, hash: Hash) -> Option<&Segment> {
        let (directory, mut segment) = (self.directories.current(), self.root.get()?);
        while let Some(halves) = segment.halves.get() {
            segment = &halves[segment.half_for(hash)];
        }
        if segment.bits <= directory.mask.count_ones() {
            let entry = directory.entry(hash);
            entry.buckets.store(segment.buckets().as_ptr().cast_mut(), Release);
            entry.segment.store(ptr::from_ref(segment).cast_mut(), Release);
        }
        Some(segment)
    }

    #[cold]
    pub(super) fn plant(&self) {
        self.root.get_or_init(|| Segment::new(Page::new(0, &self.bytes), SEGMENT_BITS, 0));
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let directories = self.directories.iter().map(|directory| size_of_val(&*directory.entries));
        directories.sum::<usize>() + self.bytes.load(Relaxed)
    }
}
