//! The limits that a user has set on a table.

use crate::error::Full;
use crate::sync::atomic::AtomicUsize;
use crate::sync::atomic::Ordering::Relaxed;

/// What is left to spend. All writers share it, so a table has one only if it has a limit.
pub(crate) struct Budget {
    names: AtomicUsize,
    bytes: AtomicUsize,
}

impl Budget {
    pub(crate) fn new(names: usize, bytes: usize) -> Self {
        Self { names: AtomicUsize::new(names), bytes: AtomicUsize::new(bytes) }
    }

    /// Pays for one name of `len` bytes, or pays nothing.
    pub(super) fn spend(&self, len: usize) -> Result<(), Full> {
        let take = |left: &AtomicUsize, cost| {
            left.try_update(Relaxed, Relaxed, |left| left.checked_sub(cost))
        };
        take(&self.bytes, len).map_err(|_| Full::Bytes)?;
        if take(&self.names, 1).is_err() {
            self.bytes.fetch_add(len, Relaxed);
            return Err(Full::Symbols);
        }
        Ok(())
    }

    pub(super) fn refund(&self, len: usize) {
        self.names.fetch_add(1, Relaxed);
        self.bytes.fetch_add(len, Relaxed);
    }
}
