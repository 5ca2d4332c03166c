//! Rows gathered by case, and the ways of choosing, grouping and averaging them.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::cell::{By, Cell};
use super::memory::hide_uncounted;
use super::stats::{Estimate, Statistic};
use crate::results::{
    ContestantInfo, Experiment, Metric, Origin, Role, Row, Run, RunInfo, Status, Variant,
};

/// An added time is at least this share of its raw time. Below that it is lost in the noise, and a
/// geometric mean has no use for zero.
const LEAST_ADDED_SHARE: f64 = 0.05;

/// Some of a run's cells.
#[derive(Clone, Debug)]
pub struct Cells<'a> {
    /// The run that they come from.
    pub info: &'a RunInfo,
    cells: Vec<Cell<'a>>,
    arithmetic: bool,
    /// Whether they have been through [`Self::per_name`].
    pub(crate) is_per_name: bool,
    /// Whether [`Self::added`] has taken the control's time out of them.
    pub(crate) is_added: bool,
}

impl<'a> Cells<'a> {
    /// The cells of those rows of `run` that one of `experiments` declares.
    pub fn of(run: &'a Run, experiments: impl IntoIterator<Item = &'static Experiment>) -> Self {
        let declared: HashMap<_, _> =
            experiments.into_iter().map(|it| ((it.study, it.key), it)).collect();
        let mut places = HashMap::default();
        let mut gathered: Vec<Vec<_>> = Vec::new();
        for row in &run.rows {
            let Row { study, experiment, workload, strategy, variant, metric, .. } = row;
            let names = [study, experiment, workload, strategy, variant, metric];
            let key = (names, row.threads, row.x.map(f64::to_bits));
            let place = *places.entry(key).or_insert(gathered.len());
            gathered.resize_with(gathered.len().max(place + 1), Vec::new);
            gathered[place].push(row);
        }
        let cell = |rows: &Vec<&'a Row>| {
            let experiment = *declared.get(&(&*rows[0].study, &*rows[0].experiment))?;
            Some(Cell::of(rows, experiment, experiment.metric(&rows[0].metric)?))
        };
        let mut cells: Vec<_> = gathered.iter().filter_map(cell).collect();
        hide_uncounted(&mut cells);
        Self { info: &run.info, cells, arithmetic: false, is_per_name: false, is_added: false }
    }

    /// Each cell, in the order of its first row.
    pub fn iter(&self) -> std::slice::Iter<'_, Cell<'a>> {
        self.cells.iter()
    }

    /// The first cell, which speaks for whatever they all share.
    pub fn first(&self) -> Option<&Cell<'a>> {
        self.cells.first()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// These cells, unless none has a value. A figure starts with `.measured()?`.
    pub fn measured(self) -> Option<Self> {
        self.iter().any(|cell| cell.status == Status::Ok).then_some(self)
    }

    /// Other cells of the same run and the same kind.
    pub fn with(&self, cells: impl IntoIterator<Item = Cell<'a>>) -> Self {
        Self { cells: cells.into_iter().collect(), ..*self }
    }

    /// These cells and `others`.
    pub fn and(&self, others: &Self) -> Self {
        self.with(self.iter().chain(others.iter()).cloned())
    }

    /// The cells that `keep` accepts.
    pub fn filter(&self, keep: impl Fn(&Cell<'a>) -> bool) -> Self {
        self.with(self.iter().filter(|cell| keep(cell)).cloned())
    }

    /// The cells of one experiment.
    pub fn experiment(&self, experiment: &Experiment) -> Self {
        self.filter(|cell| cell.is(experiment))
    }

    /// The cells of `metrics`, in that order.
    pub fn metrics(&self, metrics: &[&Metric]) -> Self {
        let of = |key| self.iter().filter(move |cell| cell.metric.key == key);
        self.with(metrics.iter().flat_map(|metric| of(metric.key)).cloned())
    }

    /// The cells of one metric.
    pub fn metric(&self, metric: &Metric) -> Self {
        self.metrics(&[metric])
    }

    /// The cells of the contestant called `name`.
    pub fn contestant(&self, name: &str) -> Self {
        self.filter(|cell| cell.contestant == name)
    }

    /// The cells of the contestants that `keep` accepts.
    pub fn contestants(&self, keep: impl Fn(&ContestantInfo) -> bool) -> Self {
        let kept = self.info.contestants.iter().filter(|who| keep(who));
        let kept: foldhash::HashSet<_> = kept.map(|who| &*who.name).collect();
        self.filter(|cell| kept.contains(cell.contestant))
    }

    /// Without controls and variants of another contestant, which must not win.
    pub fn ranked(&self) -> Self {
        let is_ranked = |who: &ContestantInfo| who.role == Role::Contender;
        self.filter(|cell| self.info.contestant(cell.contestant).is_none_or(is_ranked))
    }

    /// The cells of the ranked contestants that threads can share.
    pub fn concurrent(&self) -> Self {
        self.contestants(|who| who.role == Role::Contender && who.concurrent)
    }

    /// The cells of the contestants that can stand in for each other, and those of the rest. The
    /// first are shared by threads and tell upper from lower case, or else are the user's choice.
    pub fn interchangeable(&self) -> (Self, Self) {
        let is_in = |who: &ContestantInfo| {
            (who.concurrent && !who.abilities.ignores_case) || self.info.is_users(who)
        };
        (self.contestants(is_in), self.contestants(|who| !is_in(who)))
    }

    /// The cells of one variant.
    pub fn variant(&self, variant: &Variant) -> Self {
        self.filter(|cell| cell.variant == variant.key)
    }

    /// The cells on this many threads.
    pub fn threads(&self, threads: usize) -> Self {
        self.filter(|cell| cell.threads == threads)
    }

    /// The thread counts, ascending.
    pub fn thread_counts(&self) -> Vec<usize> {
        self.iter().map(|cell| cell.threads).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The cells on the measured thread count nearest to `threads`; the greater of two as near.
    pub fn threads_near(&self, threads: usize) -> Self {
        let counts = self.thread_counts().into_iter().rev();
        self.threads(counts.min_by_key(|count| count.abs_diff(threads)).unwrap_or(threads))
    }

    /// The cells on the most threads that the machine can run at once.
    pub fn on_all_cores(&self) -> Self {
        let fit = self.filter(|cell| !self.info.is_oversubscribed(cell.threads));
        fit.measured().as_ref().unwrap_or(self).threads_near(self.info.machine.cores)
    }

    /// The values of `x` that have a measurement, ascending.
    pub fn xs(&self) -> Vec<f64> {
        let measured = self.iter().filter(|cell| cell.status == Status::Ok);
        let mut xs: Vec<_> = measured.filter_map(|cell| cell.x).collect();
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        xs
    }

    /// The cells at `x`, and the failures of whole series, which have no `x`.
    pub fn at(&self, x: f64) -> Self {
        self.filter(|cell| cell.x.is_none_or(|own| own == x))
    }

    /// The cells at `x` or beyond, and every failure: one that stopped sooner did not get there.
    pub fn reaching(&self, x: f64) -> Self {
        self.filter(|cell| cell.status != Status::Ok || cell.x.is_none_or(|own| own >= x))
    }

    /// Each round put through `change`. A cell for which it has no answer is left out.
    pub fn map(&self, change: impl Fn(&Cell<'a>, f64) -> Option<f64>) -> Self {
        self.with(self.iter().filter_map(|cell| {
            let changed = |&value| change(cell, value).filter(|value| value.is_finite());
            let rounds = cell.rounds.iter().map(changed).collect::<Option<_>>()?;
            Some(Cell { rounds, offset_error: 0.0, ..cell.clone() })
        }))
    }

    /// Each cell with only the round that is `share` of the way from its least to its greatest.
    pub fn quantile(&self, share: f64) -> Self {
        self.with(self.iter().map(|cell| {
            let mut rounds = cell.rounds.to_vec();
            rounds.sort_by(f64::total_cmp);
            let place = (share * (rounds.len() as f64 - 1.0)).round() as usize;
            Cell { rounds: rounds.get(place).copied().into_iter().collect(), ..cell.clone() }
        }))
    }

    /// The same cells as values of another metric, as after [`Self::map`].
    pub fn named(&self, metric: &'static Metric) -> Self {
        let cells = self.iter().map(|cell| Cell { metric, ..cell.clone() });
        Self { is_per_name: false, is_added: false, ..self.with(cells) }
    }

    /// Totals divided by `x`, a number of names.
    pub fn per_name(&self) -> Self {
        Self { is_per_name: true, ..self.map(|cell, total| Some(total / cell.x?)) }
    }

    /// The same cells, to be averaged arithmetically, as values that may be zero must be.
    pub fn arithmetic(self) -> Self {
        Self { arithmetic: true, ..self }
    }

    /// What interning adds: each time less that of the control that does nothing, in the same case
    /// and variant. Without that control they stay raw times. The controls that do nothing go.
    pub fn added(&self) -> Self {
        self.added_to(self)
    }

    /// As [`Self::added`], where the controls' cells are among `others`. A plug-in's loops are
    /// compiled with it, so its control is the plug-in that does nothing.
    pub(crate) fn added_to(&self, others: &Self) -> Self {
        let [floors, boundaries] = [Role::Floor, Role::Boundary].map(|role| {
            let time = |cell: &Cell<'a>| Some(((cell.case(), cell.variant), cell.as_floor()?));
            others
                .contestants(|who| who.role == role)
                .iter()
                .filter_map(time)
                .collect::<HashMap<_, _>>()
        });
        let less_floor = |cell: &Cell<'a>| {
            let case = (cell.case(), cell.variant);
            let is_plugin = self
                .info
                .contestant(cell.contestant)
                .is_some_and(|who| who.origin == Origin::Plugin);
            let floor = boundaries.get(&case).filter(|_| is_plugin).or(floors.get(&case));
            let Some(floor) = floor else { return cell.clone() };
            let added = |time: &f64| (time - floor.value).max(time * LEAST_ADDED_SHARE);
            let rounds = cell.rounds.iter().map(added).collect();
            Cell { rounds, offset_error: floor.error, ..cell.clone() }
        };
        let working = self.contestants(|who| !who.role.is_floor());
        Self { is_added: !floors.is_empty(), ..self.with(working.iter().map(less_floor)) }
    }

    /// The cells that share each value of a column, in the order of the declarations and `run.json`.
    pub fn groups(&self, by: By) -> Vec<Self> {
        let mut places = HashMap::default();
        let mut groups: Vec<Self> = Vec::new();
        for cell in self.iter() {
            let place = *places.entry(by.key(cell)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), || self.with([]));
            groups[place].cells.push(cell.clone());
        }
        let order = |group: &Self| by.order(&group.cells[0], self.info);
        groups.sort_by(|one, other| order(one).total_cmp(&order(other)));
        groups
    }

    /// The groups of each of `columns` in turn.
    pub fn split(&self, columns: &[By]) -> Vec<Self> {
        let by = |groups: Vec<Self>, by: &By| groups.iter().flat_map(|it| it.groups(*by)).collect();
        columns.iter().fold(vec![self.clone()], by)
    }

    /// The cell that says best why these have no value, if any lacks one.
    pub fn failure(&self) -> Option<&Cell<'a>> {
        let failed = self.iter().filter(|cell| cell.status != Status::Ok);
        failed.min_by_key(|cell| cell.status == Status::Skipped)
    }

    /// The cell with the greatest median, and that median.
    pub fn greatest(&self) -> Option<(&Cell<'a>, f64)> {
        let medians = self.iter().filter_map(|cell| Some((cell, cell.value()?)));
        medians.max_by(|one, other| one.1.total_cmp(&other.1))
    }

    /// At each `x` of each series, the cell with the greatest median up to there.
    pub fn greatest_so_far(&self) -> Self {
        let so_far = |series: Self| -> Vec<_> {
            let greatest =
                |x| Some(series.filter(|cell| cell.x <= Some(x)).greatest()?.0.at(Some(x)));
            series.xs().into_iter().filter_map(greatest).chain(series.failure().cloned()).collect()
        };
        self.with(
            self.split(&[By::Contestant, By::Workload, By::Threads]).into_iter().flat_map(so_far),
        )
    }

    /// The geometric mean of the cells' medians, in which every variant weighs the same. Values that
    /// are not all positive get the arithmetic mean. `None` if any cell has no value.
    pub fn estimate(&self) -> Option<Estimate> {
        if let [only] = &self.cells[..]
            && let [value] = only.rounds[..]
        {
            return Some(Estimate::exact(value));
        }
        let geometric = !self.arithmetic && self.is_positive();
        let mean = self.mean(geometric)?.estimate();
        Some(if geometric { mean.map(f64::exp) } else { mean })
    }

    /// The value of [`Self::estimate`].
    pub fn value(&self) -> Option<f64> {
        Some(self.estimate()?.value)
    }

    /// The geometric mean of these cells over that of `others`.
    pub fn ratio_to(&self, others: &Self) -> Option<Estimate> {
        let logarithm = |cells: &Self| cells.is_positive().then(|| cells.mean(true)).flatten();
        Some(logarithm(self)?.minus(logarithm(others)?).estimate().map(f64::exp))
    }

    fn is_positive(&self) -> bool {
        self.iter().all(|cell| cell.rounds.iter().all(|value| *value > 0.0))
    }

    fn mean(&self, logarithmic: bool) -> Option<Statistic> {
        let mut sizes = BTreeMap::<_, f64>::new();
        self.iter().for_each(|cell| *sizes.entry(cell.variant).or_default() += 1.0);
        let mut processes = BTreeMap::<_, Statistic>::new();
        for cell in self.iter() {
            let weight = (sizes[cell.variant] * sizes.len() as f64).recip();
            let share = cell.statistic(logarithmic)?.scaled(weight);
            let process = (cell.workload, cell.threads, cell.contestant, cell.variant);
            let sum = processes.entry(process).or_default();
            *sum = sum.plus_correlated(share);
        }
        processes.into_values().reduce(Statistic::plus)
    }
}
