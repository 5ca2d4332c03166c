//! Reference-counted entries in fixed, chained buckets behind one mutex.
//!
//! ```text
//! heads[hash & mask] ──► Entry ◄──► Entry ◄──► Entry      newest first
//!                          ▲
//!             NameRef ─────┘
//! ```
//!
//! Invariants:
//! - The lock covers hashing, every link and every search, hits included.
//! - The drop that takes a reference count to zero unlinks and frees the entry under the lock, so
//!   an entry met in a search is still allocated.
//! - A look-up that meets an entry whose count is zero inserts a new one at the head, so only the
//!   first match in a chain can be alive.
//! - An entry keeps the chains alive, so a name may outlive its [`Table`](super::Table).
//!
//! Origin: Godot 4.2's `StringName`.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::DerefMut;
use std::ptr::NonNull;

use super::CowString;
use super::entry::{Entry, Link, Text};
use super::key::Key;
use crate::sync::atomic::AtomicU32;
use crate::sync::atomic::Ordering::AcqRel;
use crate::sync::{Arc, Mutex, lock_observed};
use crate::{Event, Observer, Unobserved};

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
                entry.has_text(key)
            }
        })?;
        entry.try_add_reference().then(|| NameRef(Some(pointer)))
    }

    /// Adds an entry at the head of its chain, with a static reference too if `is_static`.
    fn link(&mut self, hash: u32, text: Text<O>, is_static: bool) -> NameRef<O> {
        let bucket = self.index(hash);
        let head = &mut self.heads[bucket];
        let entry = Entry {
            count: AtomicU32::new(1 + u32::from(is_static)),
            static_count: Cell::new(is_static.into()),
            text,
            bucket: bucket as u32,
            hash,
            previous: Cell::new(None),
            next: Cell::new(*head),
        };
        let pointer = Some(NonNull::from(Box::leak(Box::new(entry))));
        if let Some(next) = std::mem::replace(head, pointer) {
            // SAFETY: a linked entry is allocated.
            unsafe { next.as_ref() }.previous.set(pointer);
        }
        self.len += 1;
        NameRef(pointer)
    }

    /// Unlinks and frees an entry. Returns its reference to the table, which must outlast the lock.
    ///
    /// # Safety
    /// The entry is in these buckets, and the caller took its count to zero.
    unsafe fn free(&mut self, pointer: NonNull<Entry<O>>) -> Option<Arc<Chains<O>>> {
        // SAFETY: it came from `link`'s box; no name holds it, and we exclude every search.
        let Entry { bucket, previous, next, text, .. } =
            *unsafe { Box::from_raw(pointer.as_ptr()) };
        match previous.get() {
            // SAFETY: a linked entry is allocated.
            Some(previous) => unsafe { previous.as_ref() }.next.set(next.get()),
            None => self.heads[bucket as usize] = next.get(),
        }
        if let Some(next) = next.get() {
            // SAFETY: a linked entry is allocated.
            unsafe { next.as_ref() }.previous.set(previous.get());
        }
        self.len -= 1;
        match text {
            Text::Literal(_) => None,
            Text::String { table, .. } => Some(table),
        }
    }
}

/// The state that a table and its entries share.
pub(super) struct Chains<O> {
    buckets: Mutex<Buckets<O>>,
    pub(super) observer: O,
}

impl<O: Observer> Chains<O> {
    /// Empty chains. `buckets` is a power of two.
    pub(super) fn new(buckets: usize, observer: O) -> Arc<Self> {
        let heads = vec![None; buckets].into();
        Arc::new(Self { buckets: Mutex::new(Buckets { heads, len: 0 }), observer })
    }

    #[inline]
    fn lock(&self) -> impl DerefMut<Target = Buckets<O>> {
        lock_observed(&self.buckets, 0, &self.observer)
    }

    /// The name for `key`. With `retain`, a new entry lasts as long as the table.
    #[inline]
    pub(super) fn intern(this: &Arc<Self>, key: &(impl Key + ?Sized), retain: bool) -> NameRef<O> {
        if key.is_blank() {
            return NameRef::default();
        }
        let mut buckets = this.lock();
        let hash = key.djb2();
        buckets.find(hash, key, &this.observer).unwrap_or_else(|| {
            let text = Text::String { string: key.to_stored(), table: this.clone() };
            buckets.link(hash, text, retain)
        })
    }

    /// The name for `literal`, which is never freed. A new entry only points at the text.
    pub(super) fn intern_literal(&'static self, literal: &'static &'static str) -> NameRef<O> {
        if literal.is_empty() {
            return NameRef::default();
        }
        let mut buckets = self.lock();
        let hash = literal.djb2();
        let found = buckets.find(hash, *literal, &self.observer);
        if let Some(entry) = found.as_ref().and_then(NameRef::entry) {
            entry.make_static();
        }
        found.unwrap_or_else(|| buckets.link(hash, Text::Literal(literal), true))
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

    /// Gives up every static reference.
    pub(super) fn release_static_references(&self) {
        let mut buckets = self.buckets.lock();
        for index in 0..buckets.heads.len() {
            let mut link = buckets.heads[index];
            while let Some(pointer) = link {
                // SAFETY: a linked entry is allocated.
                let entry = unsafe { pointer.as_ref() };
                link = entry.next.get();
                let released = entry.static_count.take();
                if released > 0 && entry.count.fetch_sub(released, AcqRel) == released {
                    // SAFETY: the entry is linked here, and we took its count to zero.
                    drop(unsafe { buckets.free(pointer) });
                }
            }
        }
    }
}

/// A reference-counted pointer to an entry of one [`Table`](super::Table), or null for the empty name.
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
        // SAFETY: our reference keeps the entry allocated.
        self.0.map(|pointer| unsafe { pointer.as_ref() })
    }

    /// The text. It shares the entry's buffer, or is a new string if the entry has only a literal.
    #[inline]
    pub fn text(&self) -> CowString {
        match self.entry().map(|entry| &entry.text) {
            None => CowString::new(),
            Some(Text::Literal(literal)) => CowString::from(**literal),
            Some(Text::String { string, .. }) => string.clone(),
        }
    }

    #[inline]
    pub(super) fn with_utf8<R>(&self, read: impl FnOnce(&str) -> R) -> R {
        match self.entry().map(|entry| &entry.text) {
            None => read(""),
            Some(Text::Literal(literal)) => read(literal),
            Some(Text::String { string, .. }) => string.with_utf8(read),
        }
    }

    #[inline]
    pub(super) fn has_text(&self, key: &(impl Key + ?Sized)) -> bool {
        self.entry().map_or_else(|| key.is_blank(), |entry| entry.has_text(key))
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
        // SAFETY: only we may free the entry, so it is still allocated.
        let table = unsafe { pointer.as_ref() }.table().expect("a literal's entry is never freed");
        // SAFETY: the entry's reference to the table lasts to the last line.
        let chains = unsafe { &*Arc::as_ptr(table) };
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
        Self(self.0.filter(|_| self.entry().is_some_and(Entry::try_add_reference)))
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
        self.with_utf8(|text| text.fmt(f))
    }
}
