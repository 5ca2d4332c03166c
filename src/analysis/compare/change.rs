//! How each figure changed, and whether that is more than noise.
//!
//! A figure is one contestant's geometric mean of one metric, in one experiment, variant and thread
//! count. Noise is taken only from what is known not to have changed: the rounds of one run, the
//! controls, and other people's tables at the same version. These last are the *references*.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde::Serialize;

use super::is_unchanged;
use crate::analysis::stats::{Estimate, Statistic, median};
use crate::analysis::{Cell, Cells};
use crate::results::judged::PASSES;
use crate::results::metrics::{MAX_NS, PASS_METRICS, RESIDENT_BYTES, WORST_BATCH_NS};
use crate::results::{Better, ContestantInfo, Experiment, Metric, Role, RunInfo, Unit};

/// Fewer references than this say little about the noise.
const ENOUGH_REFERENCES: usize = 4;

/// Resident bytes move by this much with the allocator's mood.
const RESIDENT_SLACK_BYTES: f64 = 256.0 * 1024.0;

/// The longest pause of all is one reading, and must change by this factor to count.
const WORST_CASE_FACTOR: f64 = 5.0;

/// One workload of many must change by this factor more than their mean, in time and in bytes.
const ONE_WORKLOAD_FACTORS: (f64, f64) = (1.5, 1.25);

/// The system can add this much to any one call.
const INTERRUPTION_NS: f64 = 1e6;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    Worse,
    Better,
    Level,
}

#[derive(Serialize)]
pub struct Change<'a> {
    /// Empty where no contestant takes part.
    pub contestant: &'a str,
    #[serde(serialize_with = "experiment_key")]
    pub experiment: &'static Experiment,
    pub metric: &'static Metric,
    pub variant: &'a str,
    pub threads: usize,
    /// Whether it is the change of the worst case, and not of the mean.
    pub is_worst_case: bool,
    /// The workload, if it is the change of that one alone.
    pub workload: Option<&'a str>,
    /// Whether enough references were measured beside it.
    #[serde(skip)]
    pub has_references: bool,
    /// New over old, with the references' change divided out.
    pub ratio: Estimate,
    /// New over old, as measured.
    pub raw_ratio: f64,
    pub direction: Direction,
}

fn experiment_key<S: serde::Serializer>(it: &&Experiment, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&format_args!("{}/{}", it.study, it.key))
}

/// How the passes moved on one number of threads.
#[derive(Serialize)]
pub struct Noise {
    pub threads: usize,
    /// New time over old for the references, if there are any: what the machine did.
    pub drift: Option<f64>,
    /// The least ratio that stands out from the noise in a typical figure. None if there are
    /// neither rounds nor references to show the noise.
    pub resolution: Option<f64>,
}

/// One contestant's old and new cells of one figure.
struct Pairs<'c, 'a> {
    who: Option<&'a ContestantInfo>,
    cells: Vec<[&'c Cell<'a>; 2]>,
    /// The logarithm of new over old.
    change: Statistic,
}

/// The figures that differ only in their contestant.
struct Group<'c, 'a> {
    figures: Vec<Pairs<'c, 'a>>,
    /// The median change of the references.
    drift: Option<f64>,
    /// How far each reference strayed from that.
    strays: Vec<(&'a str, f64)>,
    /// The same for each workload by itself; empty in a group that is one of those.
    workloads: Vec<Self>,
}

pub(super) fn between<'a>(
    old: &Cells<'a>,
    new: &Cells<'a>,
    threshold: f64,
) -> (Vec<Change<'a>>, Vec<Noise>) {
    let groups = groups(old, new);
    let passes = |threads| {
        groups.iter().filter(move |group| group.is_ranked_by() && group.cell().threads == threads)
    };
    let drift =
        |threads| median(&mut passes(threads).filter_map(|it| it.drift).collect::<Vec<_>>());

    let mut changes = Vec::new();
    let mut resolutions = BTreeMap::<_, Vec<_>>::new();
    for group in &groups {
        let &Cell { metric, threads, .. } = group.cell();
        let drift = match metric.unit {
            Unit::Bytes => 0.0,
            _ => group.drift.or_else(|| drift(threads)).unwrap_or(0.0),
        };
        for pairs in group.figures.iter().filter(|pairs| !pairs.is_control()) {
            let whole = group.judge(pairs, drift, threshold);
            let part = (whole.direction != Direction::Worse)
                .then(|| group.worst_workload(pairs.contestant(), threshold));
            changes.push(part.flatten().unwrap_or(whole));
            if group.is_ranked_by() {
                resolutions.entry(threads).or_default().push(group.resolution(pairs));
            }
        }
    }
    let noise = |(threads, all): (usize, Vec<Option<f64>>)| Noise {
        threads,
        drift: drift(threads).map(f64::exp),
        resolution: median(&mut all.into_iter().flatten().collect::<Vec<_>>()).map(f64::exp),
    };
    (changes, resolutions.into_iter().map(noise).collect())
}

fn groups<'c, 'a>(old: &'c Cells<'a>, new: &'c Cells<'a>) -> Vec<Group<'c, 'a>> {
    let group = |cell: &Cell<'a>| {
        (cell.experiment.study, cell.experiment.key, cell.metric.key, cell.variant, cell.threads)
    };
    let is_judged = |cell: &&Cell| {
        let Metric { unit, better, .. } = *cell.metric;
        (unit.is_time() || unit == Unit::Bytes)
            && better != Better::Neither
            && !cell.rounds.is_empty()
    };
    let place = |cell: &Cell<'a>| (group(cell), cell.contestant, cell.case());
    let before: HashMap<_, _> =
        old.iter().filter(is_judged).map(|cell| (place(cell), cell)).collect();
    let mut gathered = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for cell in new.iter().filter(is_judged) {
        if let Some(&was) = before.get(&place(cell)) {
            gathered
                .entry(group(cell))
                .or_default()
                .entry(cell.contestant)
                .or_default()
                .push([was, cell]);
        }
    }
    let figure = |(name, cells): (&str, Vec<_>)| Pairs::of(new.info.contestant(name), cells);
    let figures =
        gathered.into_values().map(|all| all.into_iter().filter_map(figure).collect::<Vec<_>>());
    figures
        .filter(|figures| !figures.is_empty())
        .map(|figures| Group::of(figures, old.info).with_workloads(old.info))
        .collect()
}

/// The logarithm of the new median over the old.
fn log_change(cells: &[&Cell; 2]) -> Option<Statistic> {
    // The least slack keeps zero out of the logarithm.
    let slack = match cells[0].metric {
        metric if metric == RESIDENT_BYTES => RESIDENT_SLACK_BYTES,
        metric if metric.unit == Unit::NanosecondsPerOperation => 0.0,
        _ => 1.0,
    };
    let [old, new] = cells.map(|cell| {
        Statistic::log_median(&cell.rounds.iter().map(|value| value + slack).collect::<Vec<_>>())
    });
    let (old, new) = (old?, new?);
    // A lone round is as noisy as any one round of the other run.
    let borrowed = match cells.map(|cell| cell.rounds.len() as f64) {
        [1.0, rounds] => new.error * rounds.sqrt(),
        [rounds, 1.0] => old.error * rounds.sqrt(),
        _ => 0.0,
    };
    Some(new.minus(old).widened(borrowed))
}

impl<'c, 'a> Pairs<'c, 'a> {
    fn of(who: Option<&'a ContestantInfo>, cells: Vec<[&'c Cell<'a>; 2]>) -> Option<Self> {
        let changes: Vec<_> = cells.iter().filter_map(log_change).collect();
        Some(Self { who, change: Statistic::mean(&changes)?, cells })
    }

    /// The change in the longest pause of all, which a mean over many small tables would hide.
    fn worst_change(&self) -> Option<f64> {
        let worst = |side: usize| {
            let medians = self.cells.iter().filter_map(|cells| cells[side].value());
            medians.fold(0.0, f64::max) + INTERRUPTION_NS
        };
        [MAX_NS, WORST_BATCH_NS]
            .contains(&self.cells[0][0].metric)
            .then(|| (worst(1) / worst(0)).ln())
    }

    fn is_control(&self) -> bool {
        self.who.is_some_and(|who| who.role.is_floor() || who.role == Role::Duplicate)
    }

    fn contestant(&self) -> &'a str {
        self.cells[0][1].contestant
    }

    fn fewest_rounds(&self) -> usize {
        self.cells.iter().flatten().map(|cell| cell.rounds.len()).min().unwrap_or(0)
    }
}

impl<'c, 'a> Group<'c, 'a> {
    fn of(figures: Vec<Pairs<'c, 'a>>, old: &RunInfo) -> Self {
        let changes = |keep: &dyn Fn(&ContestantInfo) -> bool| -> Vec<_> {
            let change = |pairs: &Pairs<'c, 'a>| {
                Some((pairs.who.filter(|who| keep(who))?, pairs.change.value))
            };
            figures.iter().filter_map(change).collect()
        };
        let mut references = changes(&|who| is_unchanged(who, old) && who.role != Role::Boundary);
        // The control touches no table, so it speaks for the machine only when little else does.
        if references.len() < ENOUGH_REFERENCES {
            references.extend(changes(&|who| who.role == Role::Floor));
        }
        let drift = median(&mut references.iter().map(|(_, change)| *change).collect::<Vec<_>>());
        let stray =
            |(who, change): &(&'a ContestantInfo, f64)| Some((&*who.name, (change - drift?).abs()));
        let mut strays: Vec<_> = references.iter().filter_map(stray).collect();
        // A duplicate changes with its original, so what is left between the two is noise.
        for (duplicate, change) in changes(&|who| who.role == Role::Duplicate) {
            let original = changes(&|who| duplicate.based_on.as_ref() == Some(&who.name));
            strays
                .extend(original.first().map(|(_, own)| (&*duplicate.name, (change - own).abs())));
        }
        Self { figures, drift, strays, workloads: Vec::new() }
    }

    /// Only on one thread is a single workload steady enough to be judged by itself.
    fn with_workloads(mut self, old: &RunInfo) -> Self {
        let cells = self.figures.iter().flat_map(|pairs| &pairs.cells);
        let labels: BTreeSet<_> = cells.map(|[cell, _]| cell.workload).collect();
        let of_workload = |label| {
            let figures = self.figures.iter().filter_map(|pairs| {
                let cells = pairs.cells.iter().filter(|[cell, _]| cell.workload == label);
                Pairs::of(pairs.who, cells.copied().collect())
            });
            Some(Vec::from_iter(figures))
                .filter(|all| !all.is_empty())
                .map(|all| Self::of(all, old))
        };
        if labels.len() > 1 && self.cell().threads == 1 {
            self.workloads = labels.into_iter().filter_map(of_workload).collect();
        }
        self
    }

    /// The greatest regression of `contestant` on one workload, which a mean over many would hide.
    fn worst_workload(&self, contestant: &str, threshold: f64) -> Option<Change<'a>> {
        let is_time = self.cell().metric.unit.is_time();
        let (for_time, for_bytes) = ONE_WORKLOAD_FACTORS;
        // This picks the greatest of many changes, so it must be well past any of the references'.
        let strays = self.workloads.iter().flat_map(|part| &part.strays);
        // A duplicate's stray holds any change that its original made alone.
        let is_control =
            |name| self.figures.iter().any(|it| it.is_control() && it.contestant() == name);
        let strays = strays.filter(|(name, _)| *name != contestant && !is_control(*name));
        let strays = strays.map(|(_, stray)| *stray);
        let chance = (1.5 * strays.fold(0.0, f64::max)).exp();
        let judge = |part: &Self| {
            let pairs = part.figures.iter().find(|pairs| pairs.contestant() == contestant)?;
            if is_time && (pairs.fewest_rounds() < 3 || !part.has_references()) {
                return None;
            }
            let factor = part.least_bar(pairs).exp() * if is_time { for_time } else { for_bytes };
            let factor = factor.max(chance);
            let drift = part.drift.filter(|_| is_time).unwrap_or(0.0);
            let change = part.judge(pairs, drift, threshold.max(factor - 1.0));
            let is_clear = change.ratio.low > factor || change.ratio.high < factor.recip();
            (change.direction == Direction::Worse && is_clear && !change.is_worst_case)
                .then_some(Change { workload: Some(part.cell().workload), ..change })
        };
        let size = |change: &Change| change.ratio.value.ln().abs();
        self.workloads
            .iter()
            .filter_map(judge)
            .max_by(|one, other| size(one).total_cmp(&size(other)))
    }

    fn cell(&self) -> &'c Cell<'a> {
        self.figures[0].cells[0][1]
    }

    fn is_ranked_by(&self) -> bool {
        self.cell().is(PASSES) && PASS_METRICS.contains(&self.cell().metric)
    }

    fn has_references(&self) -> bool {
        self.strays.len() >= ENOUGH_REFERENCES
    }

    /// Whether anything shows how far the figure can stray: rounds, or references.
    fn shows_noise(&self, pairs: &Pairs) -> bool {
        self.has_references() || pairs.cells.iter().flatten().any(|cell| cell.rounds.len() > 1)
    }

    /// Judges one figure, after taking out `drift`. All but `threshold` are logarithms.
    fn judge(&self, pairs: &Pairs<'c, 'a>, drift: f64, threshold: f64) -> Change<'a> {
        let &Cell { experiment, metric, variant, threads, .. } = self.cell();
        let (contestant, noise) = (pairs.contestant(), self.noise(pairs.contestant()));
        // The drift of a few references is mostly their own noise. It may explain a change, but
        // must not make one.
        let raw = pairs.change.value;
        let drift =
            if self.has_references() { drift } else { drift.clamp(raw.min(0.0), raw.max(0.0)) };
        let bar = noise.max(self.least_bar(pairs)).max(threshold.ln_1p());
        // Where the system puts the threads can double a contended time for a whole run, which no
        // round shows. So there, and among the many lesser figures, the whole interval must clear
        // the bar.
        let margin = if threads == 1 && self.is_ranked_by() { noise / 2.0 } else { bar };
        let worse = if metric.better == Better::More { -1.0 } else { 1.0 };
        let judge = |change: Estimate, raw: f64, bar: f64, is_worst_case| {
            let clears =
                |sign: f64| change.value * sign > bar && change.map(|it| it * sign).low > margin;
            let direction = match (clears(worse), clears(-worse)) {
                (true, _) => Direction::Worse,
                (_, true) => Direction::Better,
                _ => Direction::Level,
            };
            let (ratio, raw_ratio) = (change.map(f64::exp), raw.exp());
            Change {
                contestant,
                experiment,
                metric,
                variant,
                threads,
                is_worst_case,
                workload: None,
                has_references: self.has_references(),
                ratio,
                raw_ratio,
                direction,
            }
        };
        let mean = judge(pairs.change.estimate().map(|it| it - drift), raw, bar, false);
        match pairs.worst_change().filter(|_| mean.direction == Direction::Level) {
            Some(worst) => judge(
                Estimate::exact(worst - drift.max(0.0)),
                worst,
                bar.max(WORST_CASE_FACTOR.ln()),
                true,
            ),
            None => mean,
        }
    }

    /// The least change of a pass that would stand out from the noise.
    fn resolution(&self, pairs: &Pairs) -> Option<f64> {
        let (noise, change) = (self.noise(pairs.contestant()), pairs.change.estimate());
        let contention = if self.cell().threads == 1 { 0.0 } else { noise };
        self.shows_noise(pairs).then(|| noise.max(change.value - change.low + contention))
    }

    /// How far the figure of `contestant` can stray by chance, to judge by the other references.
    fn noise(&self, contestant: &str) -> f64 {
        let others = self.strays.iter().filter(|(name, _)| *name != contestant);
        let mut strays: Vec<_> = others.map(|(_, stray)| *stray).collect();
        strays.sort_by(f64::total_cmp);
        // Contention moves only those that lock, which the median may not be among.
        if self.has_references() { 3.0 * strays[(strays.len() - 1) * 3 / 4] } else { 0.0 }
    }

    /// Among a thousand figures some stray further than any reference, the more so the thinner their
    /// evidence. This is the least change that counts, whatever the threshold.
    fn least_bar(&self, pairs: &Pairs) -> f64 {
        let cell = self.cell();
        let is_thin = pairs.fewest_rounds() < 3 || cell.threads > 1 || !self.has_references();
        let factor: f64 = match cell.metric.unit {
            Unit::Bytes if cell.metric == RESIDENT_BYTES || cell.threads > 1 => 1.25,
            Unit::Bytes => 1.0,
            _ if self.is_ranked_by() && !self.shows_noise(pairs) => 3.0,
            _ if self.is_ranked_by() && is_thin => 1.2,
            _ if self.is_ranked_by() => 1.0,
            Unit::Nanoseconds => 4.0,
            _ if is_thin => 3.0,
            _ => 1.5,
        };
        factor.ln()
    }
}
