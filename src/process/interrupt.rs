//! Turns Ctrl-C into an error, so that a run can end its child and keep its rows.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The error of whatever was waiting when the user asked to stop.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

impl Interrupted {
    /// As shells report it.
    pub const EXIT_STATUS: u8 = 130;

    /// Fails if the user has asked to stop.
    pub fn check() -> Result<(), Self> {
        if INTERRUPTED.load(Relaxed) { Err(Self) } else { Ok(()) }
    }
}

/// From now on Ctrl-C makes [`Interrupted::check`] fail. Another, a while later, exits at once.
pub(crate) fn catch() {
    let mut first = None;
    let handler = move || {
        INTERRUPTED.store(true, Relaxed);
        // Wrappers such as `timeout` deliver one interrupt twice.
        if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_secs(1) {
            std::process::exit(Interrupted::EXIT_STATUS.into());
        }
    };
    // This fails only if there is a handler already: ours, or that of a program that embeds us.
    let _ = keeping_hang_ups_ignored(|| ctrlc::set_handler(handler));
}

/// `nohup` ignores the hang-up signal, and ctrlc would take it over all the same.
#[cfg(unix)]
fn keeping_hang_ups_ignored<R>(install: impl FnOnce() -> R) -> R {
    // SAFETY: the structure is plain data, and with no new action the call only fills it in.
    let was_ignored = unsafe {
        let mut action = std::mem::zeroed::<libc::sigaction>();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    };
    let outcome = install();
    if was_ignored {
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    }
    outcome
}

#[cfg(not(unix))]
fn keeping_hang_ups_ignored<R>(install: impl FnOnce() -> R) -> R {
    install()
}
