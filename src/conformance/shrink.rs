//! Cuts a failing script down to one that a person can read.

use std::iter::{self, successors};
use std::ops::Range;
use std::time::{Duration, Instant};

use super::fault::Fault;
use super::script::{Call, Script, Step, Through, Which};

/// Shrinking stops once it has used up both, so that a busy machine still gets a small script.
const TIME_ALLOWED: Duration = Duration::from_secs(10);
const ATTEMPTS_ALLOWED: usize = 200;
/// Lists are cut into halves, quarters and so on, this many times. A fault that needs thousands of
/// names gains nothing from a trial for each.
const FINEST_CUT: usize = 4;
/// For the same reason, only this many names are shortened.
const NAMES_SHORTENED: usize = 4;

/// The smallest script found for which `attempt` gives a fault of the same status as `fault`.
pub(super) fn shrink(
    mut script: Script,
    mut fault: Fault,
    mut attempt: impl FnMut(&Script) -> anyhow::Result<Option<Fault>>,
) -> anyhow::Result<(Script, Fault)> {
    let (deadline, mut attempts) = (Instant::now() + TIME_ALLOWED, 0);
    let mut may_go_on = || {
        attempts += 1;
        attempts <= ATTEMPTS_ALLOWED || Instant::now() < deadline
    };
    loop {
        let mut smaller = None;
        for candidate in simpler(&script, &fault).take_while(|_| may_go_on()) {
            if let Some(again) = attempt(&candidate)?.filter(|again| again.status == fault.status) {
                smaller = Some((candidate, again));
                break;
            }
        }
        match smaller {
            Some(found) => (script, fault) = found,
            None => return Ok((script, fault)),
        }
    }
}

/// Scripts that are simpler than `script`, the boldest cuts first.
fn simpler(script: &Script, fault: &Fault) -> impl Iterator<Item = Script> {
    let steps = &script.0;
    let fewer_steps = cuts(steps.len()).map(|cut| Script(without(steps, cut)));
    let simpler_steps = steps.iter().enumerate().flat_map(move |(index, step)| {
        simpler_steps(step).map(move |step| {
            let mut script = script.clone();
            script.0[index] = step;
            script
        })
    });
    let shorter_names = steps
        .iter()
        .flat_map(names)
        .take(NAMES_SHORTENED)
        .flat_map(move |name| shorter(name).map(move |shorter| rename(script, name, shorter)));
    iter::once(only_suspects(script, &fault.suspects))
        .chain(fewer_steps)
        .chain(simpler_steps)
        .chain(shorter_names)
        .filter(move |candidate| candidate != script)
}

/// Half of `whole`, a quarter, and so on down to 1.
fn halvings(whole: usize) -> impl Iterator<Item = usize> {
    successors(Some(whole.div_ceil(2)), |size| Some(size / 2)).take_while(|&size| size > 0)
}

/// Ranges to remove from a list of `len`, large before small and late before early.
fn cuts(len: usize) -> impl Iterator<Item = Range<usize>> {
    let of_size = move |size| (0..len).step_by(size).rev().map(move |at| at..len.min(at + size));
    halvings(len).take(FINEST_CUT).flat_map(of_size)
}

fn without<T: Clone>(items: &[T], cut: Range<usize>) -> Vec<T> {
    [&items[..cut.start], &items[cut.end..]].concat()
}

fn names(step: &Step) -> &[String] {
    match step {
        Step::Call { names, .. } => names,
        _ => &[],
    }
}

fn only_suspects(script: &Script, suspects: &[String]) -> Script {
    let mut script = script.clone();
    if suspects.is_empty() {
        return script;
    }
    for step in &mut script.0 {
        match step {
            Step::Call { names, .. } => names.retain(|name| suspects.contains(name)),
            Step::Crowd { .. } => {
                let (table, through, call) = (Which::First, Through::Handle, Call::Intern);
                *step = Step::Call { table, through, call, names: suspects.to_vec() };
            }
            _ => {}
        }
    }
    script.0.retain(|step| !matches!(step, Step::Call { names, .. } if names.is_empty()));
    script
}

fn simpler_steps(step: &Step) -> Box<dyn Iterator<Item = Step> + '_> {
    match *step {
        Step::Call { table, through, call, ref names } => {
            let fewer = cuts(names.len()).map(|cut| without(names, cut));
            let plain = if call == Call::Find { call } else { Call::Intern };
            let plainer = [(Through::Table, call), (through, plain)]
                .map(|(through, call)| Step::Call { table, through, call, names: names.clone() });
            Box::new(
                fewer.map(move |names| Step::Call { table, through, call, names }).chain(plainer),
            )
        }
        Step::Race { threads, names } => Box::new(
            [Step::Race { threads: 2, names }, Step::Race { threads, names: names.div_ceil(10) }]
                .into_iter(),
        ),
        Step::Crowd { names } => {
            Box::new(halvings(names).take(4).map(move |less| Step::Crowd { names: names - less }))
        }
        Step::Recheck(_) | Step::Drop(_) => Box::new(iter::empty()),
    }
}

/// `name` with less at its end or its start.
fn shorter(name: &str) -> impl Iterator<Item = &str> {
    halvings(name.len()).flat_map(|less| {
        [
            &name[..name.floor_char_boundary(name.len() - less)],
            &name[name.ceil_char_boundary(less)..],
        ]
    })
}

fn rename(script: &Script, old: &str, new: &str) -> Script {
    let mut script = script.clone();
    for step in &mut script.0 {
        if let Step::Call { names, .. } = step {
            names.iter_mut().filter(|name| *name == old).for_each(|name| new.clone_into(name));
        }
    }
    script
}
