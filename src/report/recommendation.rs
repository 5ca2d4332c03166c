//! The fastest contender that meets a user's constraints, and why the faster ones do not.

use std::fmt;

use super::Constraints;
use super::cells::Cells;
use super::ranking::{Entry, Ranking};
use crate::analysis::stats::Estimate;
use crate::chart::text::{count, duration, list, number, times};
use crate::printable::printable;
use crate::results::{ContestantInfo, Origin, Role, Status};

#[derive(Default)]
pub struct Recommendation {
    /// `Use x`, or that nothing can be recommended.
    pub verdict: String,
    /// What was required, the winner's figures, its ties and its margin.
    pub grounds: Vec<String>,
    /// Each faster contestant, and what rules it out.
    pub ruled_out: Vec<(String, String)>,
    pub cautions: Vec<String>,
    pub adoption: String,
}

impl Recommendation {
    pub fn of(run: &Cells, ranking: &Ranking, constraints: &Constraints) -> Self {
        let mut recommendation =
            Self { cautions: doubts(run, ranking, constraints), ..Self::default() };
        recommendation.grounds.extend(requirements(constraints));
        let mut eligible = Vec::new();
        for (entry, time) in ranking.contenders() {
            let objections = objections(entry, ranking, constraints);
            if objections.is_empty() {
                eligible.push((entry, time));
            } else if eligible.is_empty() {
                recommendation.ruled_out.push((entry.who.name.clone(), objections.join("; ")));
            }
        }
        let winner = eligible.first().map(|(entry, _)| entry.who);
        let to_beat = winner.and_then(|who| run.passes().threads(1).strategy(&who.name).value());
        let faster_alone = ranking.apart.iter().filter(|entry| {
            entry
                .contending_time()
                .is_some_and(|time| to_beat.is_none_or(|to_beat| time.value < to_beat))
        });
        let unshareable = "single-threaded; --for-threads 1 admits it";
        recommendation
            .ruled_out
            .extend(faster_alone.map(|entry| (entry.who.name.clone(), unshareable.to_owned())));
        match winner {
            Some(who) => {
                recommendation.verdict = format!(
                    "Use {}{}",
                    who.name,
                    if who.is_default { " (DefaultInterner)" } else { "" }
                );
                recommendation.grounds.extend(margins(&eligible, ranking));
                recommendation.cautions.extend(limits(run, who));
                recommendation.adoption = adoption(who);
                // They may have been faster where they finished.
                let unranked =
                    ranking.entries.iter().filter(|entry| entry.who.role == Role::Contender);
                recommendation.ruled_out.extend(
                    unranked.filter_map(|entry| {
                        Some((entry.who.name.clone(), entry.time.clone().err()?))
                    }),
                );
            }
            None if ranking.contenders().next().is_none() => {
                recommendation.verdict = "No recommendation".to_owned();
                recommendation.grounds.push(
                    "No concurrent contestant finished the replay study, on which one rests."
                        .to_owned(),
                );
            }
            None => recommendation.verdict = "No contestant meets the constraints".to_owned(),
        }
        recommendation
    }
}

fn requirements(constraints: &Constraints) -> Option<String> {
    let required = [
        constraints.for_threads.map(|threads| count(threads.get(), "thread")),
        constraints.max_bytes_per_name.map(|most| format!("at most {} bytes a name", number(most))),
        constraints.max_pause_ns.map(|most| format!("no pause over {}", duration(most))),
        constraints.must_free.then(|| "frees unused names".to_owned()),
        constraints.must_ignore_case.then(|| "ignores case".to_owned()),
    ];
    let required: Vec<_> = required.into_iter().flatten().collect();
    (!required.is_empty()).then(|| format!("Required: {}.", required.join("; ")))
}

/// Every constraint that `entry` breaks. One that was not measured counts as broken.
fn objections(entry: &Entry, ranking: &Ranking, constraints: &Constraints) -> Vec<String> {
    let abilities = entry.who.abilities;
    let bytes = constraints.max_bytes_per_name.and_then(|most| match entry.most_bytes_per_name {
        Some(bytes) => (bytes > most)
            .then(|| format!("up to {} {} bytes a name", number(bytes), ranking.bytes_kind)),
        None => Some("the memory study has no figure for it".to_owned()),
    });
    let pause = constraints.max_pause_ns.and_then(|most| match entry.longest_pause_ns {
        Some(pause) => (pause > most).then(|| format!("a pause of {}", duration(pause))),
        None => Some("the latency study has no figure for it".to_owned()),
    });

    let lacks = [
        (constraints.must_free && !abilities.frees_unused, "never frees a name"),
        (constraints.must_ignore_case && !abilities.ignores_case, "does not ignore case"),
        (
            abilities.ignores_case && !constraints.must_ignore_case,
            "ignores case, which was not asked for",
        ),
        (entry.job_differs && !abilities.ignores_case, "did a different job on these names"),
    ];
    let lacks = lacks.into_iter().filter(|(applies, _)| *applies).map(|(_, what)| what.to_owned());
    bytes.into_iter().chain(pause).chain(lacks).collect()
}

/// The figures of the first of `eligible`, who ties with it, and how far it leads the rest.
fn margins(eligible: &[(&Entry, Estimate)], ranking: &Ranking) -> Vec<String> {
    let [(winner, best), others @ ..] = eligible else { return Vec::new() };
    let figures = [
        Some(format!("{} an operation on {}", duration(best.value), ranking.threads())),
        winner
            .bytes_per_name
            .map(|bytes| format!("{} {} bytes a name", number(bytes.value), ranking.bytes_kind)),
        winner.longest_pause_ns.map(|pause| format!("longest pause {}", duration(pause))),
    ];
    let mut sentences = vec![figures.into_iter().flatten().collect::<Vec<_>>().join("; ") + "."];
    let (tied, behind): (Vec<_>, Vec<_>) = others.iter().partition(|(_, time)| time.ties(*best));
    if !tied.is_empty() {
        sentences
            .push(format!("Tied with {}.", list(tied.iter().map(|(entry, _)| &entry.who.name))));
    }
    let lead = |(entry, time): &(&Entry, Estimate), which: &str| {
        format!("{} as fast as {}, {which}.", times(time.value / best.value), entry.who.name)
    };
    sentences.extend(behind.first().map(|next| lead(next, "the next that qualifies")));
    let is_peer = |entry: &Entry| entry.who.origin == Origin::Peer;
    if !is_peer(winner) && !tied.iter().chain(behind.first()).any(|(entry, _)| is_peer(entry)) {
        let peer = behind.iter().find(|(entry, _)| is_peer(entry));
        sentences.extend(peer.map(|peer| lead(peer, "the best published crate that does")));
    }
    if others.is_empty() {
        sentences.push("No other contestant qualifies.".to_owned());
    }
    sentences
}

/// Reasons to trust the ranking less.
fn doubts(run: &Cells, ranking: &Ranking, constraints: &Constraints) -> Vec<String> {
    let (info, judged) = (run.info, ranking.cells.thread_counts());
    let mut doubts = Vec::new();
    if !info.build.optimized {
        doubts
            .push("Provisional: an unoptimised build was timed. Build with --release.".to_owned());
    }
    if info.interrupted {
        doubts.push("Provisional: the run was interrupted.".to_owned());
    } else if info.is_provisional() && info.build.optimized {
        doubts.push("Provisional: a quick run. Run without --quick before deciding.".to_owned());
    }
    if let Some(asked) =
        constraints.for_threads.filter(|asked| !judged.is_empty() && !judged.contains(&asked.get()))
    {
        doubts.push(format!(
            "Nothing was timed on {}, so this rests on {}. Run with --threads {asked}.",
            count(asked.get(), "thread"),
            ranking.threads()
        ));
    }
    let paused_on = Ranking::pauses(run, &ranking.cells).thread_counts().pop();
    if let (Some(_), Some(paused_on), Some(&most)) =
        (constraints.max_pause_ns, paused_on, judged.last())
        && paused_on < most
    {
        doubts.push(format!(
            "Pauses were measured on {} only, without the waits of {most}. Run with --threads {most}.",
            count(paused_on, "thread")
        ));
    }
    if judged.iter().any(|threads| info.is_oversubscribed(*threads)) {
        doubts.push(format!(
            "Some timings are oversubscribed: the machine has {}.",
            count(info.machine.cores, "core")
        ));
    }
    doubts
}

/// What an adopter of `who` would not expect of an interner.
fn limits(run: &Cells, who: &ContestantInfo) -> Option<String> {
    let abilities = who.abilities;
    let failed = run.filter(|cell| {
        cell.strategy == who.name && matches!(cell.status, Status::Crashed | Status::TimedOut)
    });
    let limits = [
        abilities.process_wide.then(|| "is one table for the whole process".to_owned()),
        (!abilities.find).then(|| "has no look-up without insert".to_owned()),
        (!abilities.live_resolve).then(|| "resolves symbols only once frozen".to_owned()),
        abilities
            .max_name_bytes
            .filter(|most| *most < 1 << 16)
            .map(|most| format!("may refuse names over {}", count(most, "byte"))),
        failed
            .failure()
            .map(|cell| format!("{} in the {} experiment", cell.status.as_str(), cell.experiment)),
    ];
    let limits: Vec<_> = limits.into_iter().flatten().collect();
    (!limits.is_empty()).then(|| format!("It {}.", list(limits)))
}

fn adoption(who: &ContestantInfo) -> String {
    who.adoption.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// The recommendation as the terminal shows it.
impl fmt::Display for Recommendation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Recommendation: {}", printable(&self.verdict))?;
        for sentence in self.grounds.iter().chain(&self.cautions) {
            writeln!(out, "  {}", printable(sentence))?;
        }
        for (name, why) in &self.ruled_out {
            writeln!(out, "  Ruled out {}: {}.", printable(name), printable(why))?;
        }
        if !self.adoption.is_empty() {
            writeln!(out, "\n  To adopt it:")?;
        }
        self.adoption.lines().try_for_each(|line| writeln!(out, "    {line}"))
    }
}
