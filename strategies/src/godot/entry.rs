//! One name in a table: 48 bytes, as in the engine.
//!
//! ```text
//! │ count: 4 │ static count: 4 │ literal: 8 │ string: 8 │ bucket: 4 │ hash: 4 │ two links: 16 │
//! ```
//!
//! An entry has either a pointer to a literal or a UTF-32 string. Beside a string, the engine's
//! pointer to the literal is null. We keep a pointer to the table in that word, because our tables
//! are values and the engine's is static.
//!
//! Invariants: a reference count that has reached zero never rises; an entry made from a literal
//! has a static reference in the process-wide table, so it is never freed and needs no table.

use std::cell::Cell;
use std::ptr::NonNull;

use super::CowString;
use super::chains::Chains;
use super::key::Key;
use crate::sync::Arc;
use crate::sync::atomic::AtomicU32;
use crate::sync::atomic::Ordering::Relaxed;
use crate::{Event, Observer};

pub(super) type Link<O> = Option<NonNull<Entry<O>>>;

pub(super) enum Text<O> {
    /// One word wide, like the engine's pointer to a C string.
    Literal(&'static &'static str),
    String {
        string: CowString,
        table: Arc<Chains<O>>,
    },
}

/// The cells are used only under the table's lock.
pub(super) struct Entry<O> {
    pub(super) count: AtomicU32,
    /// How many of the references last as long as the table.
    pub(super) static_count: Cell<u32>,
    pub(super) text: Text<O>,
    pub(super) bucket: u32,
    pub(super) hash: u32,
    pub(super) previous: Cell<Link<O>>,
    pub(super) next: Cell<Link<O>>,
}

#[cfg(all(not(loom), target_pointer_width = "64"))]
const _: () = assert!(size_of::<Entry<crate::Unobserved>>() == 48);

impl<O: Observer> Entry<O> {
    #[inline]
    pub(super) fn table(&self) -> Option<&Arc<Chains<O>>> {
        match &self.text {
            Text::Literal(_) => None,
            Text::String { table, .. } => Some(table),
        }
    }

    #[inline]
    pub(super) fn has_text(&self, key: &(impl Key + ?Sized)) -> bool {
        match &self.text {
            Text::Literal(literal) => key.equals_utf8(literal),
            Text::String { string, .. } => key.equals_utf32(string),
        }
    }

    /// Adds to the reference count unless it is zero.
    #[inline]
    pub(super) fn try_add_reference(&self) -> bool {
        let mut count = self.count.load(Relaxed);
        while count != 0 {
            let more = count.checked_add(1).expect("a name has fewer than 2^32 references");
            let Err(seen) = self.count.compare_exchange(count, more, Relaxed, Relaxed) else {
                return true;
            };
            if let Some(table) = self.table() {
                table.observer.record(Event::CasRetry, 1);
            }
            count = seen;
        }
        false
    }

    /// Gives a live entry a reference that lasts as long as the table, unless it has one.
    pub(super) fn make_static(&self) {
        if self.static_count.get() == 0 && self.try_add_reference() {
            self.static_count.set(1);
        }
    }
}
