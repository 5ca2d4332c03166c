//! The suite that every contestant must pass before it is timed.
//!
//! Each rule is a script of calls, whose answers are compared with a plain map, as far as the
//! strategy's declared [`Abilities`](internlab_strategies::Abilities) go. Each script runs in a
//! process of its own, so that a process-wide table starts empty and a crash or a hang is only
//! another verdict. A script that fails is shrunk, by more such processes, before it is reported.

mod erased;
mod fault;
mod oracle;
mod player;
mod race;
mod rules;
mod script;
mod shrink;
mod trial;

use std::fmt;
use std::time::Duration;

pub(crate) use erased::Erased;
use fault::Fault;
use rules::{RULES, Rule};
use script::Script;
use serde::{Serialize, de::DeserializeOwned};
use trial::Trial;

use crate::printable::printable;
use crate::process::child;
use crate::results::{Failure, Status};

/// How long a call may take before it counts as a hang.
const CALL_LIMIT: Duration = Duration::from_secs(2);
/// The same while shrinking, which may have to sit through dozens of hangs.
const SHRINKING_CALL_LIMIT: Duration = Duration::from_millis(100);
/// A trial watches itself for hangs. This ends one that crawls.
const TRIAL_LIMIT: Duration = Duration::from_secs(300);

/// A broken rule, with a small input that breaks it.
#[derive(Debug)]
pub(crate) struct Breach {
    rule: &'static Rule,
    fault: Fault,
    input: Script,
}

impl Breach {
    /// Whether the contestant was wrong, crashed or hung.
    pub fn status(&self) -> Status {
        self.fault.status
    }

    /// The rule, the fault and the input as the note of a result row.
    pub fn to_failure(&self) -> Failure {
        let input = self.input.lines().join("; ");
        let (rule, fault) = (self.rule.name, &self.fault.message);
        Failure::new(self.status(), format!("broke the rule `{rule}`: {fault}. Input: {input}"))
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "  rule:  {}: {}", self.rule.name, self.rule.statement)?;
        writeln!(f, "  fault: {}", printable(&self.fault.message))?;
        write!(f, "  input: {}", self.input.lines().join("\n         "))
    }
}

/// If this process was started for a trial, makes it and exits. `find` gives the strategy that an
/// `id` of [`first_breach`] stands for.
pub(crate) fn serve_if_child<Id: DeserializeOwned>(
    find: impl FnOnce(Id) -> Result<Erased, Failure>,
) {
    child::serve(Trial::KIND, |(id, trial): (Id, Trial)| Ok(trial.run(find(id)?)));
}

/// The first rule that `strategy` breaks, if any. `seed` picks the random calls.
///
/// # Errors
/// If a child process cannot be started, or the user interrupts.
pub(crate) fn first_breach(
    id: &impl Serialize,
    strategy: &Erased,
    seed: u64,
) -> anyhow::Result<Option<Breach>> {
    for (index, rule) in RULES.iter().enumerate() {
        let attempt = |script: Option<&Script>, time_limit| {
            let trial = Trial { rule: index, seed, script: script.cloned(), time_limit };
            let reply = child::call(Trial::KIND, &(id, trial), TRIAL_LIMIT)?;
            anyhow::Ok(reply.unwrap_or_else(|died| Some(Fault::new(died.status, died.note))))
        };
        let Some(fault) = attempt(None, CALL_LIMIT)? else { continue };
        let whole = rule.script(strategy, seed);
        let hangs = fault.status == Status::TimedOut;
        let time_limit = if hangs { SHRINKING_CALL_LIMIT } else { CALL_LIMIT };
        let (input, small_fault) = shrink::shrink(whole.clone(), fault.clone(), |script| {
            attempt(Some(script), time_limit)
        })?;
        // With so short a limit, a busy machine can pass for a hang.
        let confirmed = if hangs { attempt(Some(&input), CALL_LIMIT)? } else { Some(small_fault) };
        return Ok(Some(match confirmed {
            Some(fault) => Breach { rule, fault, input },
            None => Breach { rule, fault, input: whole },
        }));
    }
    Ok(None)
}
