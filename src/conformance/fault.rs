//! How a script tells its watcher what went wrong, and that it is still going.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::results::Status;

/// What went wrong in a trial.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Fault {
    pub(super) status: Status,
    pub(super) message: String,
    /// Names that may be enough to show the fault again.
    pub(super) suspects: Vec<String>,
}

impl Fault {
    pub(super) fn new(status: Status, message: String) -> Self {
        Self { status, message, suspects: Vec::new() }
    }

    pub(super) fn wrong(message: String, suspects: &[&str]) -> Self {
        let suspects = suspects.iter().map(|&name| name.to_owned()).collect();
        Self { status: Status::Wrong, message, suspects }
    }
}

static PROGRESSED: AtomicBool = AtomicBool::new(false);

/// Tells the watcher that a call has returned.
pub(super) fn heartbeat() {
    // Seldom writes, so that racing threads do not queue for this cache line.
    if !PROGRESSED.load(Relaxed) {
        PROGRESSED.store(true, Relaxed);
    }
}

/// Whether there has been a [`heartbeat`] since this was last asked.
pub(super) fn has_progressed() -> bool {
    PROGRESSED.swap(false, Relaxed)
}
