//! Groups of cells set against each other fairly: on the same cases, with ties.

use foldhash::{HashMap, HashSet};

use super::cells::{By, Cell, Cells};
use crate::analysis::stats::Estimate;
use crate::chart::Label;
use crate::chart::text::{list, times};

/// How one group did.
#[derive(Clone)]
pub struct Score {
    pub key: String,
    pub label: Label,
    /// The mean over the cases, or why the group cannot be compared.
    pub value: Result<Estimate, String>,
}

/// Least first; those without a value last.
#[derive(Clone)]
pub struct Scores(pub Vec<Score>);

impl Cells<'_> {
    /// Scores each group. Contestants and variants are judged on the cases that at least half of them
    /// ran; one that failed or lacks such a case gets no value, so that missing a hard case is no gain.
    pub fn scores(&self, by: By) -> Scores {
        let case = |cell: &Cell| {
            (
                cell.workload.to_owned(),
                cell.threads,
                cell.x.map(f64::to_bits),
                cell.metric.to_owned(),
            )
        };
        let groups = self.groups(by);
        let mut runners = HashMap::<_, usize>::default();
        let unfailing: Vec<_> =
            groups.iter().filter(|(_, group)| group.failure().is_none()).collect();
        for (_, group) in &unfailing {
            let cases: HashSet<_> = group.iter().map(case).collect();
            cases.into_iter().for_each(|case| *runners.entry(case).or_default() += 1);
        }
        let competing = matches!(by, By::Strategy | By::Variant(_));
        runners.retain(|_, runners| !competing || *runners * 2 >= unfailing.len());
        let score = |(index, (key, group)): (usize, &(String, Cells))| {
            let judged = group.filter(|cell| runners.contains_key(&case(cell)));
            let complete = !competing
                || judged.iter().map(case).collect::<HashSet<_>>().len() == runners.len();
            let value = match group.failure() {
                Some(cell)
                    if cell.workload.is_empty()
                        || group.iter().all(|other| other.status == cell.status) =>
                {
                    Err(cell.status.as_str().to_owned())
                }
                Some(cell) => Err(format!("{} on {}", cell.status.as_str(), cell.workload)),
                None => complete
                    .then(|| judged.estimate())
                    .flatten()
                    .ok_or_else(|| "not measured in every case".to_owned()),
            };
            Score { key: key.clone(), label: group.label(by, index), value }
        };
        let mut scores: Vec<_> = groups.iter().enumerate().map(score).collect();
        let order = |score: &Score| score.value.as_ref().map_or(f64::INFINITY, |value| value.value);
        scores.sort_by(|one, other| order(one).total_cmp(&order(other)));
        Scores(scores)
    }
}

impl Scores {
    /// Those that have a value.
    pub fn valued(&self) -> impl DoubleEndedIterator<Item = (&Score, Estimate)> {
        self.0.iter().filter_map(|score| Some((score, *score.value.as_ref().ok()?)))
    }

    pub fn get(&self, key: &str) -> Option<Estimate> {
        self.valued().find(|(score, _)| score.key == key).map(|(_, value)| value)
    }

    /// Greatest first, for measures where more is better.
    pub fn descending(mut self) -> Self {
        let valued = self.valued().count();
        self.0[..valued].reverse();
        self
    }

    /// The first and those tied with it, by name, and the first's value.
    pub fn leaders(&self) -> Option<(String, Estimate)> {
        let (_, best) = self.valued().next()?;
        let tied = self.valued().filter(|(_, value)| value.ties(best));
        Some((list(tied.map(|(score, _)| &score.label.text)), best))
    }

    /// `Least: a and b, tied, at 3 ns. Most: c, at 9 ns (3.00×). No value: d.`, with `words` for
    /// the two ends and `show` for the values.
    pub fn summary(&self, words: [&str; 2], show: impl Fn(f64) -> String) -> String {
        let ends = self.ends(words, show);
        let lacking: Vec<_> = self
            .0
            .iter()
            .filter(|score| score.value.is_err())
            .map(|score| &score.label.text)
            .collect();
        if lacking.is_empty() { ends } else { format!("{ends} No value: {}.", list(lacking)) }
    }

    fn ends(&self, [first_word, last_word]: [&str; 2], show: impl Fn(f64) -> String) -> String {
        let (Some((leaders, best)), Some((last, worst))) =
            (self.leaders(), self.valued().next_back())
        else {
            return "None finished every case.".to_owned();
        };
        if self.valued().count() == 1 {
            return format!("Only {leaders} has a value: {}.", show(best.value));
        }
        let tied = if self.valued().filter(|(_, value)| value.ties(best)).count() > 1 {
            ", tied,"
        } else {
            ","
        };
        let first = format!("{first_word}: {leaders}{tied} at {}.", show(best.value));
        if worst.ties(best) {
            return first;
        }
        let ratio = worst.value / best.value;
        let gap = if ratio.is_finite() && ratio > 1.0 {
            format!(" ({})", times(ratio))
        } else {
            String::new()
        };
        format!("{first} {last_word}: {}, at {}{gap}.", last.label.text, show(worst.value))
    }
}

/// The place of each of `values`, which come best first. Those that tie with the best of a group share its place.
pub fn places(values: impl IntoIterator<Item = Estimate>) -> Vec<usize> {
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
        let steps = [1.0, 2.0, 3.0, 4.0].map(|value| Estimate {
            value,
            low: value - 0.6,
            high: value + 0.6,
        });
        assert_eq!(places(steps), [1, 1, 3, 3]);
    }
}
