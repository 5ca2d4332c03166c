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
    pub(super) time_limit: Duration,
}

impl Trial {
    pub const KIND: &'static str = "trial";

    /// Takes over the panic hook and may leave threads stuck, so the process must exit afterwards.
    pub fn run(self, strategy: Erased) -> Option<Fault> {
        const TICK: Duration = Duration::from_millis(10);

        let Self { rule, seed, script, time_limit } = self;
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
            sender.send(Player::new(&strategy, rule.overwrites_buffers).play(&script).err())
        });

        // Counted in ticks and not by the clock, so that a suspended process is not a hung one.
        let process = std::process::id();
        let processor_time = || os::processor_time(process).unwrap_or_default();
        let (mut stalled, mut used_before_stall) = (Duration::ZERO, processor_time());
        loop {
            // Asked before the last look for an answer, which may come meanwhile.
            let is_overdue = stalled >= time_limit
                && !os::is_working_within(process, used_before_stall + time_limit);
            if let Ok(verdict) = verdicts.recv_timeout(TICK) {
                return verdict;
            } else if has_progressed() {
                (stalled, used_before_stall) = (Duration::ZERO, processor_time());
            } else if is_overdue {
                break;
            } else {
                stalled += TICK;
            }
        }
        let message = format!("it hangs: a call had not returned after {time_limit:?}");
        Some(Fault::new(Status::TimedOut, message))
    }
}
