//! Groups of cells set against each other fairly: on the same cases, with ties.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::memory::is_uncounted;
use super::stats::Estimate;
use super::{By, Cell, Cells};
use crate::results::{Better, Status};

/// Why a group has no value that can be compared with the others'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
pub enum Gap<'a> {
    /// A measurement failed.
    Failed {
        /// How it failed.
        status: Status,
        /// The workload on which it failed, unless it failed on all.
        workload: Option<&'a str>,
    },
    /// The counting allocator does not see its memory.
    Uncounted,
    /// It lacks a case that most others have.
    Incomplete,
    /// It gave a wrong answer somewhere in the run.
    WrongAnswer,
    /// It failed the conformance suite.
    Nonconforming {
        /// How it failed.
        status: Status,
    },
}

/// How one group did.
#[derive(Clone, Debug)]
pub struct Score<'a> {
    /// What its cells have in the column that was grouped by.
    pub key: String,
    /// The cells on which it was judged, or all of its cells if it has no value.
    pub cells: Cells<'a>,
    /// The mean over the cases, or why there is none.
    pub value: Result<Estimate, Gap<'a>>,
}

/// A score for each group: the best first, and those without a value last.
#[derive(Clone, Debug)]
pub struct Scores<'a> {
    /// The column that was grouped by.
    pub by: By,
    /// The scores.
    pub all: Vec<Score<'a>>,
}

impl<'a> Scores<'a> {
    /// Scores each group. Contestants and variants are judged on the cases that at least half of them
    /// ran. One that failed or lacks such a case gets no value, so that missing a hard case is no gain.
    pub fn of(cells: &Cells<'a>, by: By) -> Self {
        let competing = matches!(by, By::Contestant | By::Variant);
        let case = |cell: &Cell<'a>| {
            (cell.case(), if by == By::Variant { cell.contestant } else { cell.variant })
        };
        let cases = |group: &Cells<'a>| group.iter().map(case).collect::<HashSet<_>>();
        let groups = cells.groups(by);
        let unfailing: Vec<_> = groups.iter().filter(|group| group.failure().is_none()).collect();
        let mut runners = HashMap::<_, usize>::default();
        for case in unfailing.iter().flat_map(|group| cases(group)) {
            *runners.entry(case).or_default() += 1;
        }
        runners.retain(|_, runners| !competing || *runners * 2 >= unfailing.len());
        let score = |group: Cells<'a>| {
            let key = by.key(group.first()?);
            let judged = group.filter(|cell| runners.contains_key(&case(cell)));
            let value = match group.failure() {
                Some(cell) if is_uncounted(cell) => Err(Gap::Uncounted),
                Some(&Cell { status, workload, .. }) => {
                    let everywhere =
                        workload.is_empty() || group.iter().all(|it| it.status == status);
                    Err(Gap::Failed { status, workload: (!everywhere).then_some(workload) })
                }
                None if competing && cases(&judged).len() < runners.len() => Err(Gap::Incomplete),
                None => judged.estimate().ok_or(Gap::Incomplete),
            };
            Some(Score { key, cells: if value.is_ok() { judged } else { group }, value })
        };
        let mut all: Vec<_> = groups.iter().cloned().filter_map(score).collect();
        let more_is_better = cells.first().is_some_and(|cell| cell.metric.better == Better::More);
        let sign = if more_is_better { -1.0 } else { 1.0 };
        let order = |score: &Score| score.value.map_or(f64::INFINITY, |value| sign * value.value);
        all.sort_by(|one, other| order(one).total_cmp(&order(other)));
        Self { by, all }
    }

    /// Those that have a value.
    pub fn valued(&self) -> impl DoubleEndedIterator<Item = (&Score<'a>, Estimate)> {
        self.all.iter().filter_map(|score| Some((score, score.value.ok()?)))
    }

    /// The best, if any has a value.
    pub fn best(&self) -> Option<(&Score<'a>, Estimate)> {
        self.valued().next()
    }

    /// The value of the group whose key is `key`.
    pub fn get(&self, key: &str) -> Option<Estimate> {
        self.all.iter().find(|score| score.key == key)?.value.ok()
    }

    /// The best and those that share its place.
    pub fn leaders(&self) -> impl Iterator<Item = (&Score<'a>, Estimate)> {
        let places = places(self.valued().map(|(_, value)| value));
        self.valued().take(places.iter().take_while(|place| **place == 1).count())
    }
}

/// Two cells of one case and variant.
#[derive(Clone, Debug)]
pub struct Contest<'a> {
    /// The cell that is judged.
    pub own: Cell<'a>,
    /// The rival's cell with the least median.
    pub rival: Cell<'a>,
}

impl<'a> Contest<'a> {
    /// Each of `own` with the best of `rivals` in its case, where any of them has a value.
    pub fn all(own: &Cells<'a>, rivals: &Cells<'a>) -> Vec<Self> {
        let contest = |own: &Cell<'a>| {
            let alike =
                rivals.iter().filter(|it| (it.case(), it.variant) == (own.case(), own.variant));
            let valued = alike.filter_map(|rival| Some((rival, rival.value()?)));
            let (rival, _) = valued.min_by(|one, other| one.1.total_cmp(&other.1))?;
            Some(Self { own: own.clone(), rival: rival.clone() })
        };
        own.iter().filter_map(contest).collect()
    }

    /// The geometric mean of the rivals' values over one's own, if one finished every contest.
    pub fn lead(run: &Cells<'a>, contests: &[Self]) -> Option<Estimate> {
        let rivals = run.with(contests.iter().map(|contest| contest.rival.clone()));
        rivals.ratio_to(&run.with(contests.iter().map(|contest| contest.own.clone())))
    }
}

/// The place of each of `values`, which come best first. Those that tie with the best of a group
/// share its place. Every statement of a tie comes from here.
pub(super) fn places(values: impl IntoIterator<Item = Estimate>) -> Vec<usize> {
    let mut leader: Option<(usize, Estimate)> = None;
    let place = |(index, value): (usize, Estimate)| {
        leader = leader.filter(|(_, best)| best.ties(value));
        leader.get_or_insert((index + 1, value)).0
    };
    values.into_iter().enumerate().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_do_not_chain() {
        let step = |value| Estimate { value, low: value - 0.6, high: value + 0.6 };
        assert_eq!(places([1.0, 2.0, 3.0, 4.0].map(step)), [1, 1, 3, 3]);
    }
}
