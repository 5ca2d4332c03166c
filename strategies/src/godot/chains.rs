//! Counted entries in fixed, chained buckets behind one mutex.
//!
//! ```text
//! heads[hash & mask] ──► Entry ◄──► Entry ◄──► Entry      newest first
//!                          ▲  count, hash, text, previous, next, table: 40 bytes
//!             NameRef ─────┘
//! ```
//!
//! Invariants:
//! - The lock covers hashing, every link and every walk, hits included.
//! - A count that has reached zero never rises. The drop that took it there unlinks and frees the
//!   entry under the lock, so an entry met in a walk is still allocated.
//! - A look-up that meets a dying entry inserts a fresh one at the head, so only the first match
//!   in a chain can be alive.
//! - An entry keeps its table alive, so a name may outlive the table's handle.
//!
//! Origin: Godot 4.2's `StringName`, whose one table is static and needs no pointer to it.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::DerefMut;
use std::ptr::NonNull;

use super::CowString;
use super::key::Key;
use crate::sync::atomic::AtomicU32;
use crate::sync::atomic::Ordering::{AcqRel, Relaxed};
use crate::sync::{Arc, Mutex, lock_observed};
use crate::{Event, Observer, Unobserved};

type Link<O> = Option<NonNull<Entry<O>>>;

struct Entry<O> {
    count: AtomicU32,
    hash: u32,
    text: CowString,
    previous: Cell<Link<O>>,
    next: Cell<Link<O>>,
    table: Arc<Chains<O>>,
}

#[cfg(all(not(loom), target_pointer_width = "64"))]
const _: () = assert!(size_of::<Entry<Unobserved>>() == 40 && size_of::<NameRef>() == 8);

impl<O: Observer> Entry<O> {
    /// Adds to the count unless it is zero.
    #[inline]
    fn try_share(&self) -> bool {
        let mut count = self.count.load(Relaxed);
        while count != 0 {
            let more = count.checked_add(1).expect("a name has fewer than 2^32 references");
            let Err(seen) = self.count.compare_exchange(count, more, Relaxed, Relaxed) else {
                return true;
            };
            self.table.observer.record(Event::CasRetry, 1);
            count = seen;
        }
        false
    }
}

/// What the lock guards.
struct Buckets<O> {
    heads: Box<[Link<O>]>,
    len: usize,
}

// SAFETY: links are followed only under the lock, and entries share nothing else but the observer.
unsafe impl<O: Send + Sync> Send for Buckets<O> {}

impl<O: Observer> Buckets<O> {
    #[inline]
    fn index(&self, hash: u32) -> usize {
        hash as usize & (self.heads.len() - 1)
    }

    /// The entries of a chain, each with the pointer that a name for it would hold.
    #[inline]
    fn chain(&self, index: usize) -> impl Iterator<Item = (NonNull<Entry<O>>, &Entry<O>)> {
        let mut link = self.heads[index];
        std::iter::from_fn(move || {
            let pointer = link?;
            // SAFETY: a linked entry is allocated, and stays linked while `self` is borrowed.
            let entry = unsafe { pointer.as_ref() };
            link = entry.next.get();
            Some((pointer, entry))
        })
    }

    #[inline]
    fn find(&self, hash: u32, key: &(impl Key + ?Sized), observer: &O) -> Option<NameRef<O>> {
        let (pointer, entry) = self.chain(self.index(hash)).find(|(_, entry)| {
            observer.record(Event::Probe, 1);
            observer.record(Event::EntryRead, 1);
            entry.hash == hash && {
                observer.record(Event::TextComparison, 1);
                key.equals(&entry.text)
            }
        })?;
        entry.try_share().then(|| NameRef(Some(pointer)))
    }

    fn link(&mut self, entry: Entry<O>) -> NameRef<O> {
        let head = &mut self.heads[self.index(entry.hash)];
        entry.next.set(*head);
        let pointer = Some(NonNull::from(Box::leak(Box::new(entry))));
        if let Some(next) = std::mem::replace(head, pointer) {
            // SAFETY: a linked entry is allocated.
            unsafe { next.as_ref() }.previous.set(pointer);
        }
        self.len += 1;
        NameRef(pointer)
    }

    /// Unlinks and frees an entry. Returns its hold on the table, which must outlast the lock.
    ///
    /// # Safety
    /// The entry is in these buckets, and the caller took its count to zero.
    unsafe fn free(&mut self, pointer: NonNull<Entry<O>>) -> Arc<Chains<O>> {
        // SAFETY: it came from `link`'s box; no name holds it, and we exclude every walk.
        let Entry { hash, previous, next, table, .. } = *unsafe { Box::from_raw(pointer.as_ptr()) };
        match previous.get() {
            // SAFETY: a linked entry is allocated.
            Some(previous) => unsafe { previous.as_ref() }.next.set(next.get()),
            None => self.heads[self.index(hash)] = next.get(),
        }
        if let Some(next) = next.get() {
            // SAFETY: a linked entry is allocated.
            unsafe { next.as_ref() }.previous.set(previous.get());
        }
        self.len -= 1;
        table
    }
}

/// The state that a table's handle and its entries share.
pub(super) struct Chains<O> {
    buckets: Mutex<Buckets<O>>,
    pub(super) observer: O,
}

impl<O: Observer> Chains<O> {
    /// Empty chains. `buckets` is a power of two.
    pub(super) fn new(buckets: usize, observer: O) -> Arc<Self> {
        // SAFETY: all zeros is `None` for an `Option<NonNull<_>>`. Untouched pages cost nothing.
        let heads = unsafe { Box::new_zeroed_slice(buckets).assume_init() };
        Arc::new(Self { buckets: Mutex::new(Buckets { heads, len: 0 }), observer })
    }

    #[inline]
    fn lock(&self) -> impl DerefMut<Target = Buckets<O>> {
        lock_observed(&self.buckets, 0, &self.observer)
    }

    /// The name for `key`. With `retain`, the table keeps a share of a new entry for itself.
    #[inline]
    pub(super) fn intern(this: &Arc<Self>, key: &(impl Key + ?Sized), retain: bool) -> NameRef<O> {
        if key.is_blank() {
            return NameRef::default();
        }
        let mut buckets = this.lock();
        let hash = key.djb2();
        buckets.find(hash, key, &this.observer).unwrap_or_else(|| {
            buckets.link(Entry {
                count: AtomicU32::new(1 + u32::from(retain)),
                hash,
                text: key.to_stored(),
                previous: Cell::new(None),
                next: Cell::new(None),
                table: this.clone(),
            })
        })
    }

    #[inline]
    pub(super) fn search(&self, key: &(impl Key + ?Sized)) -> Option<NameRef<O>> {
        if key.is_blank() {
            return Some(NameRef::default());
        }
        let buckets = self.lock();
        buckets.find(key.djb2(), key, &self.observer)
    }

    pub(super) fn len(&self) -> usize {
        self.buckets.lock().len
    }

    pub(super) fn chain_lengths(&self) -> Vec<usize> {
        let buckets = self.buckets.lock();
        (0..buckets.heads.len()).map(|index| buckets.chain(index).count()).collect()
    }

    /// Gives up the table's own share of every entry.
    ///
    /// # Safety
    /// Every entry was interned with `retain`, this is called once, and the caller holds the table.
    pub(super) unsafe fn release_retained(&self) {
        let mut buckets = self.buckets.lock();
        for index in 0..buckets.heads.len() {
            let mut link = buckets.heads[index];
            while let Some(pointer) = link {
                // SAFETY: a linked entry is allocated.
                let entry = unsafe { pointer.as_ref() };
                link = entry.next.get();
                if entry.count.fetch_sub(1, AcqRel) == 1 {
                    // SAFETY: the entry is linked here, and we took its count to zero.
                    drop(unsafe { buckets.free(pointer) });
                }
            }
        }
    }
}

/// A counted pointer to an entry of one [`Table`](super::Table), or null for the empty name.
///
/// Equality compares pointers, so it means equal text only within one table.
/// [`StringName`](super::StringName) is this type for the process-wide table.
pub struct NameRef<O: Observer = Unobserved>(Link<O>);

// SAFETY: a name reads only its entry's atomic count and unchanging fields outside the lock. Any
// thread may use the observer or drop it.
unsafe impl<O: Observer + Send + Sync> Send for NameRef<O> {}
// SAFETY: as for `Send`.
unsafe impl<O: Observer + Send + Sync> Sync for NameRef<O> {}

impl<O: Observer> NameRef<O> {
    #[inline]
    fn entry(&self) -> Option<&Entry<O>> {
        // SAFETY: our share of the count keeps the entry allocated.
        self.0.map(|pointer| unsafe { pointer.as_ref() })
    }

    /// The entry's own string. Cloning it shares the buffer.
    #[inline]
    pub fn text(&self) -> &CowString {
        static EMPTY: CowString = CowString::new();
        self.entry().map_or(&EMPTY, |entry| &entry.text)
    }

    /// The cached [`djb2`](super::djb2) hash, or 0 for the empty name.
    #[inline]
    pub fn hash32(&self) -> u32 {
        self.entry().map_or(0, |entry| entry.hash)
    }

    /// Whether this is the empty name.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// # Safety
    /// The caller took the entry's count to zero.
    #[inline(never)]
    unsafe fn free_last(pointer: NonNull<Entry<O>>) {
        // SAFETY: only we may free the entry, and its hold on the table lasts to the last line.
        let chains = unsafe { &*Arc::as_ptr(&pointer.as_ref().table) };
        let mut buckets = chains.lock();
        // SAFETY: an entry is linked in its own table until it is freed.
        let table = unsafe { buckets.free(pointer) };
        drop(buckets);
        drop(table);
    }
}

impl<O: Observer> Default for NameRef<O> {
    #[inline]
    fn default() -> Self {
        Self(None)
    }
}

impl<O: Observer> Clone for NameRef<O> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.filter(|_| self.entry().is_some_and(Entry::try_share)))
    }
}

impl<O: Observer> Drop for NameRef<O> {
    #[inline]
    fn drop(&mut self) {
        if let (Some(pointer), Some(entry)) = (self.0, self.entry())
            && entry.count.fetch_sub(1, AcqRel) == 1
        {
            // SAFETY: we took the count to zero.
            unsafe { Self::free_last(pointer) };
        }
    }
}

impl<O: Observer> PartialEq for NameRef<O> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<O: Observer> Eq for NameRef<O> {}

impl<O: Observer> Hash for NameRef<O> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.hash32());
    }
}

impl<O: Observer> fmt::Debug for NameRef<O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}
