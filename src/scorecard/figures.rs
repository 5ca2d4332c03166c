//! The medians of a scorecard's rounds, by case.

use crate::analysis::stats::median;
use crate::results::catalog::experiment;
use crate::results::{ContestantInfo, Row, Status};

/// A workload, a number of threads and a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Case<'r> {
    pub workload: &'r str,
    pub threads: usize,
    pub metric: &'r str,
}

/// Picks contestants.
pub(super) type Who<'w> = &'w dyn Fn(&ContestantInfo) -> bool;

pub(super) struct Figures<'r> {
    pub rows: &'r [Row],
    pub contestants: Vec<&'r ContestantInfo>,
}

impl<'r> Figures<'r> {
    /// The cases of `metrics`, in the order of `workloads`.
    pub fn cases(&self, workloads: &[&str], metrics: &[&str]) -> Vec<Case<'r>> {
        let rank = |case: &Case<'_>| {
            let workload = workloads.iter().position(|&label| label == case.workload)?;
            Some((workload, case.threads, metrics.iter().position(|&name| name == case.metric)?))
        };
        let mut cases: Vec<_> =
            self.rows.iter().map(Case::of).filter(|c| rank(c).is_some()).collect();
        cases.sort_by_key(rank);
        cases.dedup();
        cases
    }

    /// The median of the rows that `keep` accepts, unless one of them failed.
    pub fn median(&self, keep: impl Fn(&Row) -> bool) -> Option<f64> {
        let values: Option<Vec<_>> =
            self.rows.iter().filter(|row| keep(row)).map(|r| r.value).collect();
        values.filter(|values| !values.is_empty()).map(|mut values| median(&mut values))
    }

    /// The least figure in `case` among `who`, called as `variant`, and whose it is.
    pub fn best(&self, case: Case<'_>, who: Who<'_>, variant: &str) -> Option<(&'r str, f64)> {
        let figure = |info: &&'r ContestantInfo| {
            let is_its = |row: &Row| row.strategy == info.name && row.variant == variant;
            Some((info.name.as_str(), self.median(|row| is_its(row) && Case::of(row) == case)?))
        };
        let figures = self.contestants.iter().filter(|info| who(info)).filter_map(figure);
        figures.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// For each case that a rival finished, how many times better `ours` is than the best of
    /// `rivals`. There are none if `ours` lacks any of those cases.
    pub fn leads(
        &self,
        cases: &[Case<'_>],
        ours: Who<'_>,
        variant: &str,
        rivals: Who<'_>,
    ) -> Vec<f64> {
        let contested =
            cases.iter().filter_map(|&case| Some((case, self.best(case, rivals, "")?.1)));
        let leads = contested.map(|(case, rival)| Some(rival / self.best(case, ours, variant)?.1));
        leads.collect::<Option<_>>().unwrap_or_default()
    }

    /// A line for each case of interning that a contestant did not finish.
    pub fn failures(&self) -> Vec<String> {
        let failed = self.rows.iter().filter(|row| {
            !matches!(row.status, Status::Ok | Status::Unsupported | Status::Skipped)
                && row.experiment != experiment::HANDLE
        });
        let line = |row: &Row| {
            let Row { strategy, workload, status, note, .. } = row;
            format!("{strategy} on {workload}: {}: {note}", status.as_str())
        };
        let mut lines: Vec<_> = failed.map(line).collect();
        lines.sort();
        lines.dedup();
        lines
    }
}

impl<'r> Case<'r> {
    fn of(row: &'r Row) -> Self {
        Self { workload: &row.workload, threads: row.threads, metric: &row.metric }
    }
}

pub(super) fn geometric_mean(values: &[f64]) -> Option<f64> {
    let logarithms: f64 = values.iter().map(|value| value.ln()).sum();
    (!values.is_empty()).then(|| (logarithms / values.len() as f64).exp())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Failure;

    #[test]
    fn the_rival_is_the_best_median_of_each_case_among_those_who_finished() {
        let infos = ["ours", "a", "b"]
            .map(|name| ContestantInfo { name: name.into(), ..Default::default() });
        let row = |strategy: &str, workload: &str| Row {
            strategy: strategy.into(),
            workload: workload.into(),
            ..Row::new("", "")
        };
        let times = [
            ("ours", "x", 2.0),
            ("a", "x", 1.0),
            ("a", "x", 8.0),
            ("a", "x", 9.0),
            ("b", "x", 10.0),
        ];
        let more = [("ours", "y", 5.0), ("a", "y", 1.0), ("b", "y", 5.0)];
        let mut rows: Vec<_> =
            times.iter().chain(&more).map(|&(s, w, time)| row(s, w).with("ns", time)).collect();
        rows.push(row("a", "y").failed("ns", &Failure::new(Status::Wrong, "")));

        let figures = Figures { rows: &rows, contestants: infos.iter().collect() };
        let cases = figures.cases(&["x", "y"], &["ns"]);
        let leads =
            figures.leads(&cases, &|info| info.name == "ours", "", &|info| info.name != "ours");
        assert_eq!(leads, [4.0, 1.0]);
        assert_eq!(geometric_mean(&leads), Some(2.0));
    }
}
