//! One contestant's change in time on one thread count, and whether it is more than noise.

use std::collections::BTreeMap;

use crate::analysis::stats::{DRAWS, Estimate, Statistic, least, median};
use crate::report::cells::{By, Cell, Cells};
use crate::results::{ContestantInfo, Role};

/// With fewer contestants than this beside it, their median may be one that itself changed.
const ENOUGH_OTHERS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Slower,
    Faster,
    Level,
}

pub struct Change {
    pub who: ContestantInfo,
    /// New time over old, relative to the others.
    pub relative: Estimate,
    /// New time over old, by the clock.
    pub absolute: f64,
    pub verdict: Verdict,
}

/// The changes on one thread count, the greatest slowdown first.
pub struct Changes {
    pub threads: usize,
    pub changes: Vec<Change>,
    /// A ratio that the scatter of the contestants' changes could explain.
    pub noise: f64,
}

/// One contestant's old and new cell in one case.
pub struct Pair<'a> {
    who: &'a ContestantInfo,
    old: Cell<'a>,
    new: Cell<'a>,
    pub log_ratio: f64,
}

pub fn case<'a>(cell: &Cell<'a>) -> (&'a str, usize, &'a str) {
    (cell.workload, cell.threads, cell.metric)
}

/// One thread can only be held up, so its fastest round is the steadiest. Several can also be lucky
/// and miss each other.
fn statistic(cell: &Cell) -> Statistic {
    if cell.threads == 1 { least } else { median }
}

/// For each case, the contestants that have a value in both runs.
pub fn cases<'a>(old: &Cells<'a>, new: &Cells<'a>) -> Vec<Vec<Pair<'a>>> {
    let before: BTreeMap<_, _> =
        old.iter().map(|cell| ((case(cell), cell.strategy), cell)).collect();
    let pair = |cell: &Cell<'a>| {
        let old = *before.get(&(case(cell), cell.strategy))?;
        let value = |cell: &Cell| {
            (!cell.rounds.is_empty()).then(|| statistic(cell)(&mut cell.rounds.to_vec()))
        };
        let log_ratio = (value(cell)? / value(old)?).ln();
        let who = new.info.contestant(cell.strategy)?;
        log_ratio.is_finite().then(|| Pair { who, old: old.clone(), new: cell.clone(), log_ratio })
    };
    let mut cases = BTreeMap::<_, Vec<_>>::new();
    for pair in new.iter().filter_map(pair) {
        cases.entry(case(&pair.new)).or_default().push(pair);
    }
    cases.into_values().collect()
}

impl Changes {
    /// The changes on each thread count that both runs timed.
    pub fn between(old: &Cells, new: &Cells, threshold: f64) -> Vec<Self> {
        let on_threads = |(_, new): (String, Cells)| {
            let cases = cases(old, &new);
            let judged = new
                .info
                .contestants
                .iter()
                .filter(|who| !matches!(who.role, Role::Floor | Role::Duplicate));
            let mut changes: Vec<_> = judged.filter_map(|who| change(who, &cases)).collect();
            changes.sort_by(|one, other| other.relative.value.total_cmp(&one.relative.value));
            let threads = cases.first()?[0].new.threads;
            let mut all = Self { threads, noise: noise(&changes, threads), changes };
            all.judge(threshold);
            Some(all)
        };
        new.groups(By::Threads).into_iter().filter_map(on_threads).collect()
    }

    fn judge(&mut self, threshold: f64) {
        let contenders =
            self.changes.iter().filter(|change| change.who.role == Role::Contender).count();
        let bar = self.noise.max(1.0 + threshold);
        // Where the system puts the threads can double a contended time for a whole run, which no
        // round of that run shows. So on several threads the whole interval must clear the bar.
        let floor = if self.threads == 1 { 1.0 } else { bar };
        let grew = |relative: Estimate, absolute: f64| {
            let clock_agrees = contenders > ENOUGH_OTHERS || absolute > 1.0 + threshold / 2.0;
            relative.value > bar && relative.low > floor && clock_agrees
        };
        for change in &mut self.changes {
            if grew(change.relative, change.absolute) {
                change.verdict = Verdict::Slower;
            } else if grew(change.relative.map(f64::recip), change.absolute.recip()) {
                change.verdict = Verdict::Faster;
            }
        }
    }
}

/// Most contestants' code is the same in both runs, so the size of their changes measures the noise.
fn noise(changes: &[Change], threads: usize) -> f64 {
    let contenders = changes.iter().filter(|change| change.who.role == Role::Contender);
    let mut sizes: Vec<_> = contenders.map(|change| change.relative.value.ln().abs()).collect();
    if sizes.len() <= ENOUGH_OTHERS {
        return 1.0;
    }
    sizes.sort_by(f64::total_cmp);
    // Contention moves only those that lock, which the median may not be among.
    let typical =
        if threads == 1 { sizes[(sizes.len() - 1) / 2] } else { sizes[(sizes.len() - 1) * 3 / 4] };
    // The more contestants, the further the unluckiest strays.
    let reach = if sizes.len() < 10 { 3.0 } else { 5.0 };
    (reach * typical).exp()
}

fn change(who: &ContestantInfo, cases: &[Vec<Pair>]) -> Option<Change> {
    let is_other = |other: &ContestantInfo| {
        other.role == Role::Contender
            && other.name != who.name
            && who.based_on.as_ref() != Some(&other.name)
    };
    let (mut shared, mut absolute, mut relative, mut draws) = (0.0, 0.0, 0.0, vec![0.0; DRAWS]);
    for pairs in cases {
        let Some(own) = pairs.iter().find(|pair| pair.who.name == who.name) else { continue };
        let mut others: Vec<_> =
            pairs.iter().filter(|pair| is_other(pair.who)).map(|pair| pair.log_ratio).collect();
        let drift = if others.is_empty() { 0.0 } else { median(&mut others) };
        shared += 1.0;
        absolute += own.log_ratio;
        relative += own.log_ratio - drift;
        let statistic = statistic(&own.new);
        // Both runs' draws follow one seed, so the old ones are reversed to make them independent.
        let resampled =
            own.new.draws(statistic).into_iter().zip(own.old.draws(statistic).into_iter().rev());
        draws
            .iter_mut()
            .zip(resampled)
            .for_each(|(sum, (new, old))| *sum += (new / old).ln() - drift);
    }
    (shared > 0.0).then(|| Change {
        who: who.clone(),
        relative: Estimate::of_draws(relative, draws).map(|sum| (sum / shared).exp()),
        absolute: (absolute / shared).exp(),
        verdict: Verdict::Level,
    })
}
