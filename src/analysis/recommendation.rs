//! The fastest contestant that meets a user's criteria, by how much it leads, and why the faster
//! ones do not qualify.

use serde::Serialize;

use super::criteria::Criteria;
use super::evidence::{Evidence, Pause};
use super::ranking::{Basis, Entry, Ranking};
use super::scores::Gap;
use super::stats::Estimate;
use super::{By, Cells};
use crate::results::judged::PASSES;
use crate::results::metrics::REPEAT_PASS_NS;
use crate::results::{Origin, Pattern, PlanKind, Role, Status};

#[derive(Default, Serialize)]
pub struct Recommendation<'a> {
    pub winner: Option<&'a str>,
    /// The others that qualify and have the winner's place in the ranking.
    pub tied_with: Vec<&'a str>,
    /// Its lead over the fastest that qualifies and has a lower place.
    pub runner_up: Option<Lead<'a>>,
    /// Its lead over the fastest rival that qualifies: over all patterns, and then in each.
    pub margins: Vec<Margin<'a>>,
    pub worth: Option<Worth<'a>>,
    /// Those that are faster than the winner, or may be.
    pub ruled_out: Vec<RuledOut<'a>>,
    /// Reasons to trust it less.
    pub doubts: Vec<Doubt<'a>>,
}

/// How many times as fast as another contestant one is.
#[derive(Serialize)]
pub struct Lead<'a> {
    pub over: &'a str,
    pub ratio: Estimate,
}

/// If the winner is one of this project's strategies, its other strategies are no rivals.
#[derive(Serialize)]
pub struct Margin<'a> {
    pub pattern: Option<Pattern>,
    #[serde(flatten)]
    pub lead: Lead<'a>,
    /// The same lead, of the winner's variant that is held to the path that every processor has.
    pub portable_ratio: Option<Estimate>,
}

/// What one pass over the judged workloads costs, from an empty table, as a mean over the patterns.
#[derive(Serialize)]
pub struct Worth<'a> {
    pub operations: usize,
    pub threads: usize,
    pub winner_ns: f64,
    /// The fastest rival and the slowest that qualifies, where they cost more than the winner.
    pub others: Vec<Cost<'a>>,
}

#[derive(Serialize)]
pub struct Cost<'a> {
    pub name: &'a str,
    pub extra_ns: f64,
}

#[derive(Serialize)]
pub struct RuledOut<'a> {
    pub name: &'a str,
    pub objections: Vec<Objection<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "objection", rename_all = "kebab-case")]
pub enum Objection<'a> {
    TooLarge { bytes_per_name: f64 },
    MemoryUnknown,
    PauseTooLong(Pause<'a>),
    OverFrameBudget(Pause<'a>),
    PausesUnknown { names_reached: usize },
    KeepsNames,
    HeedsCase,
    IgnoresCase,
    MergedSpellings,
    KnownFault { fault: &'a str },
    Unranked(Gap<'a>),
}

#[derive(Serialize)]
#[serde(tag = "doubt", rename_all = "kebab-case")]
pub enum Doubt<'a> {
    Busy,
    Unoptimised,
    Interrupted,
    Quick,
    /// The control that does nothing was not timed, so times include the work around the calls.
    RawTimes,
    ThreadsNotMeasured {
        asked: usize,
    },
    Oversubscribed {
        cores: usize,
    },
    /// The user's table will be larger than any whose pauses were measured.
    PausesOnlyUpTo {
        names: usize,
    },
    /// The winner crashed or timed out outside the ranking.
    WinnerFailed {
        status: Status,
        experiment: &'a str,
    },
}

impl<'a> Recommendation<'a> {
    pub fn of(evidence: &Evidence<'a>, ranking: &Ranking<'a>, criteria: &Criteria) -> Self {
        let mut advice = Self { doubts: doubts(evidence, ranking, criteria), ..Self::default() };
        let mut eligible = Vec::new();
        for (entry, _) in ranking.placed() {
            let objections = objections(evidence, entry, criteria);
            if objections.is_empty() {
                eligible.push(entry);
            } else if eligible.first().is_none_or(|winner| winner.place == entry.place) {
                advice.ruled_out.push(RuledOut { name: entry.name, objections });
            }
        }
        // They may have been faster where they finished.
        for entry in ranking.entries.iter().filter(|entry| entry.who.role == Role::Contender) {
            let objections = entry.unranked.map(|gap| vec![Objection::Unranked(gap)]);
            advice
                .ruled_out
                .extend(objections.map(|objections| RuledOut { name: entry.name, objections }));
        }
        let is_ours = |entry: &Entry| entry.who.origin == Origin::Ours;
        // Between two of our own strategies noise must not decide, so a tie goes to the default.
        let ties_with_ours = |it: &&Entry| is_ours(eligible[0]) && it.place == eligible[0].place;
        if let Some(default) =
            eligible.iter().position(|it| it.who.is_default && ties_with_ours(it))
        {
            eligible[..=default].rotate_right(1);
        }
        let Some((winner, others)) = eligible.split_first() else { return advice };

        let (tied, behind): (Vec<&Entry>, _) =
            others.iter().partition(|it| it.place == winner.place);
        let rivals: Vec<_> =
            others.iter().copied().filter(|other| !(is_ours(winner) && is_ours(other))).collect();
        let portable = ranking.entries.iter().find(|entry| {
            entry.who.role == Role::Portable && entry.who.based_on.as_deref() == Some(winner.name)
        });
        let each_pattern = ranking.patterns.iter().filter(|_| ranking.patterns.len() > 1);
        let patterns = [None].into_iter().chain(each_pattern.copied().map(Some));
        let record = evidence.record(winner.who);

        advice.winner = Some(winner.name);
        advice.tied_with = tied.iter().map(|entry| entry.name).collect();
        advice.runner_up = behind.first().and_then(|next| lead(winner, next, None));
        advice.margins = patterns.filter_map(|it| margin(winner, portable, &rivals, it)).collect();
        advice.worth = worth(winner, [rivals.first().copied(), others.last().copied()]);
        advice.doubts.extend(record.mishap.as_ref().map(|cell| Doubt::WinnerFailed {
            status: cell.status,
            experiment: cell.experiment.key,
        }));
        if limits_pauses(criteria)
            && criteria.max_names.is_some_and(|names| names.get() > record.names_reached())
        {
            advice.doubts.push(Doubt::PausesOnlyUpTo { names: record.names_reached() });
        }
        advice
    }
}

fn limits_pauses(criteria: &Criteria) -> bool {
    criteria.max_pause_ns.or(criteria.frame_budget_ns).is_some()
}

/// Every criterion that `entry` fails. One that was not measured counts as failed.
pub fn objections<'a>(
    evidence: &Evidence,
    entry: &Entry<'a>,
    criteria: &Criteria,
) -> Vec<Objection<'a>> {
    let bytes = criteria.max_bytes_per_name.and_then(|most| match entry.most_bytes_per_name {
        Some(bytes) => (bytes > most).then_some(Objection::TooLarge { bytes_per_name: bytes }),
        None => Some(Objection::MemoryUnknown),
    });
    let over = |pause: Option<Pause<'a>>, most: Option<f64>| {
        pause.filter(|pause| most.is_some_and(|most| pause.ns > most))
    };
    let pause = over(entry.longest_pause, criteria.max_pause_ns).map(Objection::PauseTooLong);
    let batch = over(entry.worst_batch, criteria.frame_budget_ns).map(Objection::OverFrameBudget);
    let names_reached = evidence.record(entry.who).names_reached();
    let pauses_unknown = entry.longest_pause.is_none() || !entry.pauses_complete;
    let ignores_case = entry.who.abilities.ignores_case;
    [
        bytes,
        pause,
        batch,
        (limits_pauses(criteria) && pauses_unknown)
            .then_some(Objection::PausesUnknown { names_reached }),
        (criteria.must_free && !entry.frees_names).then_some(Objection::KeepsNames),
        (criteria.must_ignore_case && !ignores_case).then_some(Objection::HeedsCase),
        (ignores_case && !criteria.must_ignore_case).then_some(Objection::IgnoresCase),
        (entry.merged_spellings && !ignores_case).then_some(Objection::MergedSpellings),
        entry.who.known_fault.as_deref().map(|fault| Objection::KnownFault { fault }),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn lead<'a>(own: &Entry<'a>, other: &Entry<'a>, pattern: Option<Pattern>) -> Option<Lead<'a>> {
    let [own_times, other_times] = [own, other].map(|entry| {
        entry.times.filter(|cell| pattern.is_none_or(|it| it.variant().key == cell.variant))
    });
    let ratio = own.time_ns.and(other_times.ratio_to(&own_times))?;
    Some(Lead { over: other.name, ratio })
}

fn margin<'a>(
    winner: &Entry<'a>,
    portable: Option<&Entry<'a>>,
    rivals: &[&Entry<'a>],
    pattern: Option<Pattern>,
) -> Option<Margin<'a>> {
    let time = |entry: &Entry| {
        let time = pattern.map_or(entry.time_ns, |it| entry.time_ns_by_pattern.get(&it).copied());
        time.map_or(f64::INFINITY, |time| time.value)
    };
    let rival = rivals.iter().min_by(|one, other| time(one).total_cmp(&time(other)))?;
    let portable_ratio = portable.and_then(|portable| Some(lead(portable, rival, pattern)?.ratio));
    Some(Margin { pattern, lead: lead(winner, rival, pattern)?, portable_ratio })
}

fn worth<'a>(winner: &Entry<'a>, others: [Option<&Entry<'a>>; 2]) -> Option<Worth<'a>> {
    let threads = *winner.times.thread_counts().first()?;
    let first_passes = |entry: &Entry<'a>| {
        let cells = entry.times.threads(threads).filter(|cell| cell.metric != REPEAT_PASS_NS);
        cells.arithmetic().groups(By::Workload)
    };
    let operations = |cells: &Cells| {
        let cell = cells.first()?;
        let profile = &cells.info.workload(cell.workload)?.profile;
        // A pass leaves the releases out.
        Some(profile.operations.saturating_sub(if cell.is(PASSES) { profile.releases } else { 0 }))
    };
    let cost = |entry: &Entry<'a>| -> Option<f64> {
        let of_workload = |cells: &Cells| Some(cells.value()? * operations(cells)? as f64);
        first_passes(entry).iter().map(of_workload).sum()
    };
    let winner_ns = cost(winner)?;
    let extra =
        |entry: &Entry<'a>| Some(Cost { name: entry.name, extra_ns: cost(entry)? - winner_ns });
    let mut others: Vec<_> = others.into_iter().flatten().filter_map(extra).collect();
    others.retain(|other| other.extra_ns > 0.0);
    others.dedup_by_key(|other| other.name);
    let operations = first_passes(winner).iter().map(operations).sum::<Option<_>>()?;
    Some(Worth { operations, threads, winner_ns, others })
}

fn doubts<'a>(evidence: &Evidence, ranking: &Ranking, criteria: &Criteria) -> Vec<Doubt<'a>> {
    let (info, judged) = (evidence.info, &ranking.threads);
    let asked = criteria.for_threads.map(usize::from);
    let is_timed = !judged.is_empty();
    [
        info.busy.then_some(Doubt::Busy),
        (!info.build.optimized).then_some(Doubt::Unoptimised),
        info.interrupted.then_some(Doubt::Interrupted),
        (info.plan.kind == PlanKind::Quick).then_some(Doubt::Quick),
        (is_timed && ranking.basis == Basis::Passes && !ranking.added_time)
            .then_some(Doubt::RawTimes),
        asked
            .filter(|asked| is_timed && !judged.contains(asked))
            .map(|asked| Doubt::ThreadsNotMeasured { asked }),
        judged
            .iter()
            .any(|threads| info.is_oversubscribed(*threads))
            .then_some(Doubt::Oversubscribed { cores: info.machine.cores }),
    ]
    .into_iter()
    .flatten()
    .collect()
}
