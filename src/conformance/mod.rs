//! The suite that every contestant must pass before it is timed.
//!
//! Each rule is a script of calls, whose answers are held against a plain map as far as the
//! strategy's declared [`Abilities`](internlab_strategies::Abilities) go. Each script runs in a
//! process of its own, so that a process-wide table starts empty and a crash or a hang is only
//! another verdict. A script that fails is shrunk, by more such processes, before it is reported.

mod oracle;
mod player;
mod race;
mod rules;
mod script;
mod shrink;
mod subject;
mod trial;

use std::fmt;
use std::time::Duration;

use rules::{RULES, Rule};
use script::Script;
pub use subject::Subject;
use trial::Fault;
pub(crate) use trial::Trial;

use crate::results::Status;

/// How long a call may take before it counts as a hang.
const PATIENCE: Duration = Duration::from_secs(2);
/// The same while shrinking, which may have to sit through dozens of hangs.
const SHRINKING_PATIENCE: Duration = Duration::from_millis(100);

/// A broken rule, with a small input that breaks it.
#[derive(Debug)]
pub struct Failure {
    rule: &'static Rule,
    fault: Fault,
    input: Script,
}

impl Failure {
    /// Whether the contestant was wrong, crashed or hung.
    pub fn status(&self) -> Status {
        self.fault.status
    }

    /// The rule, the fault and the input on one line.
    pub fn summary(&self) -> String {
        let input = self.input.lines().join("; ");
        format!("broke the rule `{}`: {}. Input: {input}", self.rule.name, self.fault.message)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "  rule:  {}: {}", self.rule.name, self.rule.statement)?;
        writeln!(f, "  fault: {}", self.fault.message)?;
        write!(f, "  input: {}", self.input.lines().join("\n         "))
    }
}

/// The first rule that `contestant` breaks, if any. `seed` picks the random calls.
///
/// # Errors
/// If a child process cannot be started, or the user interrupts.
pub fn check(subject: &Subject, seed: u64) -> anyhow::Result<Option<Failure>> {
    for (index, rule) in RULES.iter().enumerate() {
        let attempt = |script: Option<&Script>, patience| {
            run_in_child(subject, Trial { rule: index, seed, script: script.cloned(), patience })
        };
        let Some(fault) = attempt(None, PATIENCE)? else { continue };
        let whole = rule.script(subject, seed);
        let hangs = fault.status == Status::TimedOut;
        let patience = if hangs { SHRINKING_PATIENCE } else { PATIENCE };
        let (input, small_fault) =
            shrink::shrink(whole.clone(), fault.clone(), |script| attempt(Some(script), patience))?;
        // With so little patience, a busy machine can pass for a hang.
        let confirmed = if hangs { attempt(Some(&input), PATIENCE)? } else { Some(small_fault) };
        return Ok(Some(match confirmed {
            Some(fault) => Failure { rule, fault, input },
            None => Failure { rule, fault, input: whole },
        }));
    }
    Ok(None)
}

fn run_in_child(subject: &Subject, trial: Trial) -> anyhow::Result<Option<Fault>> {
    Ok(trial.run(*subject))
}
