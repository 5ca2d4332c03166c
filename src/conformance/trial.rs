//! One script in one child process, watched for a panic or a hang.

use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use serde::{Deserialize, Serialize};

use super::Erased;
use super::fault::{Fault, has_progressed};
use super::player::Player;
use super::rules::RULES;
use super::script::Script;
use crate::process::os;
use crate::results::Status;

/// What a child process is asked to try.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trial {
    /// An index into `RULES`.
    pub(super) rule: usize,
    pub(super) seed: u64,
    /// Played in place of the rule's own script.
    pub(super) script: Option<Script>,
    /// How long one call may take.
    pub(super) patience: Duration,
}

impl Trial {
    pub const KIND: &'static str = "trial";

    /// Takes over the panic hook and may leave threads stuck, so the process must exit afterwards.
    pub fn run(self, strategy: Erased) -> Option<Fault> {
        const TICK: Duration = Duration::from_millis(10);

        let Self { rule, seed, script, patience } = self;
        let rule = &RULES[rule];
        let script = script.unwrap_or_else(|| rule.script(&strategy, seed));
        let (sender, verdicts) = mpsc::channel();
        let panics = sender.clone();
        panic::set_hook(Box::new(move |panic| {
            let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
            let message = format!("it panicked{place}: {}", panic.payload_as_str().unwrap_or("?"));
            let _ = panics.send(Some(Fault::new(Status::Crashed, message)));
        }));
        thread::spawn(move || {
            sender.send(Player::new(&strategy, rule.spoils_buffers).play(&script).err())
        });

        // Counted in ticks and not by the clock, so that a suspended process is not a hung one.
        let mut stalled = Duration::ZERO;
        while stalled < patience {
            if let Ok(verdict) = verdicts.recv_timeout(TICK) {
                return verdict;
            }
            stalled = if has_progressed() { Duration::ZERO } else { stalled + TICK };
            if stalled >= patience && is_starved(patience / 4) {
                stalled = Duration::ZERO;
            }
        }
        let message = format!("it hangs: a call had not returned after {patience:?}");
        Some(Fault::new(Status::TimedOut, message))
    }
}

/// Whether other programs keep one of our threads from its core for nearly all of the next `window`.
/// The rest may be waiting for that one, which is no hang.
fn is_starved(window: Duration) -> bool {
    let before = os::runnable_threads();
    thread::sleep(window);
    let has_barely_run = |(thread, now): (_, Duration)| {
        before.get(&thread).is_some_and(|&then| now.saturating_sub(then) < window / 50)
    };
    os::runnable_threads().into_iter().any(has_barely_run) || has_progressed()
}
