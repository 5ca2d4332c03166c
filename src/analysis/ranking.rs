//! The ranking: each contestant's speed, memory and longest pause, for one set of criteria.

use std::collections::BTreeMap;

use serde::Serialize;

use super::criteria::Criteria;
use super::evidence::{Evidence, Pause};
use super::scores::{Gap, Score, Scores, places};
use super::stats::Estimate;
use super::{By, Cells};
use crate::results::metrics::RESIDENT_BYTES;
use crate::results::{ContestantInfo, Pattern, Role};

/// The timings that a ranking rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The first and the repeat pass, in each pattern.
    Passes,
    /// Whole traces in which names are released.
    Releases,
}

/// One contestant's line.
#[derive(Serialize)]
pub struct Entry<'a> {
    pub name: &'a str,
    #[serde(skip)]
    pub who: &'a ContestantInfo,
    /// None for controls, variants of another contestant, and those without a time.
    pub place: Option<usize>,
    /// Whether another has the same place.
    pub tied: bool,
    /// Nanoseconds per operation.
    pub time_ns: Option<Estimate>,
    /// Why it has no time.
    pub unranked: Option<Gap<'a>>,
    pub time_ns_by_pattern: BTreeMap<Pattern, Estimate>,
    pub bytes_per_name: Option<Estimate>,
    /// On the workload where it is greatest.
    pub most_bytes_per_name: Option<f64>,
    /// The most that it held at once while names were released.
    pub held_bytes: Option<Estimate>,
    pub longest_pause: Option<Pause<'a>>,
    /// Whether its pauses were measured in tables as large as the others', or as the user asked for.
    pub pauses_complete: bool,
    pub worst_batch: Option<Pause<'a>>,
    pub frees_names: bool,
    pub merged_spellings: bool,
    /// The cells behind its time.
    #[serde(skip)]
    pub times: Cells<'a>,
}

#[derive(Serialize)]
pub struct Ranking<'a> {
    pub basis: Basis,
    /// Whether the time of the control that does nothing has been taken out of every time.
    pub added_time: bool,
    pub workloads: Vec<&'a str>,
    pub threads: Vec<usize>,
    pub patterns: Vec<Pattern>,
    /// Whether bytes are resident bytes, and not allocated ones.
    pub resident_bytes: bool,
    /// The concurrent contestants, or all if one thread was asked for. Fastest first.
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Ranking<'a> {
    pub fn of(evidence: &Evidence<'a>, criteria: &Criteria) -> Self {
        let asked = criteria.for_threads.map(usize::from);
        let is_admitted = |who: &ContestantInfo| who.concurrent || asked == Some(1);
        let (basis, times) = timings(evidence, criteria);
        let times = asked.map_or_else(|| times.clone(), |threads| times.threads_near(threads));
        let times = times.contestants(is_admitted);

        let footprints = beside(&evidence.footprints, &times);
        let bytes = Scores::of(&footprints, By::Contestant);
        let held = Scores::of(&beside(&evidence.held, &times), By::Contestant);
        let max_names = criteria.max_names.map_or(usize::MAX, usize::from);
        let entry = |who: &'a ContestantInfo, times: Cells<'a>, time: Result<Estimate, Gap<'a>>| {
            let record = evidence.record(who);
            let time = match &who.conformance_failure {
                Some(failure) => Err(Gap::Nonconforming { status: failure.status }),
                None if record.is_wrong => Err(Gap::WrongAnswer),
                None => time,
            };
            let in_pattern = |cells: Cells| {
                Some((Pattern::from_key(cells.first()?.variant)?, time.ok().and(cells.estimate())?))
            };
            let own_bytes = bytes.valued().find(|(score, _)| score.key == who.name);
            Entry {
                name: &who.name,
                who,
                place: None,
                tied: false,
                time_ns: time.ok(),
                unranked: time.err(),
                time_ns_by_pattern: times
                    .groups(By::Variant)
                    .into_iter()
                    .filter_map(in_pattern)
                    .collect(),
                bytes_per_name: own_bytes.map(|(_, mean)| mean),
                most_bytes_per_name: own_bytes.and_then(|(own, _)| Some(own.cells.greatest()?.1)),
                held_bytes: held.get(&who.name).filter(|_| basis == Basis::Releases),
                longest_pause: record.longest_pause(max_names),
                pauses_complete: record.names_reached() >= max_names.min(evidence.grown_to),
                worst_batch: record.worst_batch(max_names),
                frees_names: record.frees,
                merged_spellings: times.iter().any(|cell| cell.merged_spellings),
                times,
            }
        };
        let scored = |Score { key, cells, value }| {
            Some(entry(evidence.info.contestant(&key)?, cells, value))
        };
        let mut entries: Vec<_> =
            Scores::of(&times, By::Contestant).all.into_iter().filter_map(scored).collect();
        for who in evidence.info.contestants.iter().filter(|who| is_admitted(who)) {
            let is_expected = who.role == Role::Contender && !times.is_empty();
            let is_absent = entries.iter().all(|entry| entry.name != who.name);
            if is_absent && (is_expected || who.conformance_failure.is_some()) {
                entries.push(entry(who, times.with([]), Err(Gap::Incomplete)));
            }
        }
        entries.sort_by_key(|entry| entry.time_ns.is_none());
        give_places(&mut entries);

        let firsts = |by| times.groups(by).into_iter().filter_map(|group| group.first().cloned());
        let measured = if basis == Basis::Releases { &evidence.held } else { &evidence.footprints };
        Self {
            basis,
            added_time: times.is_added,
            workloads: firsts(By::Workload).map(|cell| cell.workload).collect(),
            threads: times.thread_counts(),
            patterns: firsts(By::Variant)
                .filter_map(|cell| Pattern::from_key(cell.variant))
                .collect(),
            resident_bytes: measured.first().is_none_or(|cell| cell.metric == RESIDENT_BYTES),
            entries,
        }
    }

    /// Those that have a place, fastest first, with their times.
    pub fn placed(&self) -> impl DoubleEndedIterator<Item = (&Entry<'a>, Estimate)> + Clone {
        self.entries.iter().filter_map(|entry| entry.place.and(Some((entry, entry.time_ns?))))
    }

    pub fn entry(&self, name: &str) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.name == name)
    }
}

/// The timings of the chosen workloads and patterns.
fn timings<'a>(evidence: &Evidence<'a>, criteria: &Criteria) -> (Basis, Cells<'a>) {
    let Criteria { workloads, patterns, .. } = criteria;
    let chosen = |cells: &Cells<'a>| {
        cells.filter(|cell| {
            let pattern = Pattern::from_key(cell.variant);
            (workloads.is_empty() || workloads.iter().any(|label| label == cell.workload))
                && (patterns.is_empty() || pattern.is_none_or(|own| patterns.contains(&own)))
        })
    };
    let (passes, releases) = (chosen(&evidence.passes), chosen(&evidence.releases));
    if criteria.must_free || (passes.is_empty() && !releases.is_empty()) {
        (Basis::Releases, releases)
    } else {
        (Basis::Passes, passes)
    }
}

/// For each workload of `times`, its `cells` on the thread count nearest to the most that were timed.
fn beside<'a>(cells: &Cells<'a>, times: &Cells) -> Cells<'a> {
    let mut most = BTreeMap::<_, usize>::new();
    for cell in times.iter() {
        let threads = most.entry(cell.workload).or_default();
        *threads = cell.threads.max(*threads);
    }
    let nearest = |cells: Cells<'a>| Some(cells.threads_near(*most.get(cells.first()?.workload)?));
    let kept: Vec<_> = cells.groups(By::Workload).into_iter().filter_map(nearest).collect();
    cells.with(kept.iter().flat_map(Cells::iter).cloned())
}

fn give_places(entries: &mut [Entry]) {
    let time = |entry: &Entry| entry.time_ns.filter(|_| entry.who.role == Role::Contender);
    let places = places(entries.iter().filter_map(time));
    for (entry, place) in entries.iter_mut().filter(|entry| time(entry).is_some()).zip(&places) {
        entry.place = Some(*place);
        entry.tied = places.iter().filter(|other| *other == place).count() > 1;
    }
}
