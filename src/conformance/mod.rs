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

use rayon::prelude::*;
use rules::{RULES, Rule};
use script::Script;
pub(crate) use subject::Subject;
use trial::Fault;
pub(crate) use trial::Trial;

use crate::measure::child;
use crate::printable::printable;
use crate::registry::Contestant;
use crate::results::{Failure, Status};

/// How long a call may take before it counts as a hang.
const PATIENCE: Duration = Duration::from_secs(2);
/// The same while shrinking, which may have to sit through dozens of hangs.
const SHRINKING_PATIENCE: Duration = Duration::from_millis(100);
/// A trial watches itself for hangs. This ends one that crawls.
const TRIAL_LIMIT: Duration = Duration::from_secs(300);

/// A broken rule, with a small input that breaks it.
#[derive(Debug)]
pub struct Breach {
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

/// Those of `contestants` that break a rule, each with the first that it breaks. `seed` picks the
/// random calls. Several are checked at once, so no clock may be running.
///
/// The program must call [`serve_if_child`](crate::cli::serve_if_child) first thing in `main`.
///
/// # Errors
/// If a child process cannot be started, or the user interrupts.
pub fn check<'c>(
    contestants: &[&'c Contestant],
    seed: u64,
) -> anyhow::Result<Vec<(&'c Contestant, Breach)>> {
    let verdict = |&contestant| first_breach(contestant, seed).map(|b| Some((contestant, b?)));
    contestants.par_iter().with_max_len(1).map(verdict).filter_map(Result::transpose).collect()
}

fn first_breach(contestant: &Contestant, seed: u64) -> anyhow::Result<Option<Breach>> {
    for (index, rule) in RULES.iter().enumerate() {
        let attempt = |script: Option<&Script>, patience| {
            let (contestant, script) = (contestant.name().to_owned(), script.cloned());
            let trial = Trial { contestant, rule: index, seed, script, patience };
            let reply = child::call(&trial, TRIAL_LIMIT)?;
            anyhow::Ok(reply.unwrap_or_else(|died| Some(Fault::new(died.status, died.note))))
        };
        let Some(fault) = attempt(None, PATIENCE)? else { continue };
        let whole = rule.script(&contestant.subject, seed);
        let hangs = fault.status == Status::TimedOut;
        let patience = if hangs { SHRINKING_PATIENCE } else { PATIENCE };
        let (input, small_fault) =
            shrink::shrink(whole.clone(), fault.clone(), |script| attempt(Some(script), patience))?;
        // With so little patience, a busy machine can pass for a hang.
        let confirmed = if hangs { attempt(Some(&input), PATIENCE)? } else { Some(small_fault) };
        return Ok(Some(match confirmed {
            Some(fault) => Breach { rule, fault, input },
            None => Breach { rule, fault, input: whole },
        }));
    }
    Ok(None)
}
