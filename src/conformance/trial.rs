//! One script in one child process, watched for a panic or a hang.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use serde::{Deserialize, Serialize};

use super::player::Player;
use super::rules::RULES;
use super::script::Script;
use crate::Registry;
use crate::measure::child::Errand;
use crate::results::{Failure, Status};

/// What a child process is asked to try.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub(super) contestant: String,
    /// An index into `RULES`.
    pub(super) rule: usize,
    pub(super) seed: u64,
    /// Played in place of the rule's own script.
    pub(super) script: Option<Script>,
    /// How long one call may take.
    pub(super) patience: Duration,
}

/// What went wrong in a trial.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fault {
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

impl Errand for Trial {
    const KIND: &'static str = "trial";
    type Reply = Option<Fault>;

    /// Takes over the panic hook and may leave threads stuck, so the process must exit afterwards.
    fn run(self, registry: &Registry) -> Result<Option<Fault>, Failure> {
        const TICK: Duration = Duration::from_millis(10);

        let Self { contestant, rule, seed, script, patience } = self;
        let subject = registry.contestant(&contestant).expect("the parent's registry").subject;
        let rule = &RULES[rule];
        let script = script.unwrap_or_else(|| rule.script(&subject, seed));
        let (sender, verdicts) = mpsc::channel();
        let panics = sender.clone();
        panic::set_hook(Box::new(move |panic| {
            let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
            let message = format!("it panicked{place}: {}", panic.payload_as_str().unwrap_or("?"));
            let _ = panics.send(Some(Fault::new(Status::Crashed, message)));
        }));
        thread::spawn(move || {
            sender.send(Player::new(&subject, rule.spoils_buffers).play(&script).err())
        });

        // Counted in ticks and not by the clock, so that a suspended process is not a hung one.
        let mut stalled = Duration::ZERO;
        while stalled < patience {
            if let Ok(verdict) = verdicts.recv_timeout(TICK) {
                return Ok(verdict);
            }
            stalled = if PROGRESSED.swap(false, Relaxed) { Duration::ZERO } else { stalled + TICK };
        }
        let message = format!("it hangs: a call had not returned after {patience:?}");
        Ok(Some(Fault::new(Status::TimedOut, message)))
    }
}
