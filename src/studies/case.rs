//! What the rows of one job have in common.

use anyhow::{Context, Result, ensure};

use crate::measure::Reading;
use crate::results::{Experiment, Row, Variant};

/// One point of an experiment: a workload, a variant, a number of threads and an `x`.
#[derive(Clone, Debug)]
pub struct Case {
    pub(super) experiment: &'static Experiment,
    pub(super) row: Row,
}

impl Case {
    /// On one thread, with nothing varied yet.
    pub fn of(experiment: &'static Experiment) -> Self {
        Self { experiment, row: Row::new(experiment.study, experiment.key) }
    }

    fn with(&self, change: impl FnOnce(&mut Row)) -> Self {
        let mut case = self.clone();
        change(&mut case.row);
        case
    }

    /// The same on the workload called `label`.
    #[must_use]
    pub fn workload(&self, label: &str) -> Self {
        self.with(|row| row.workload = label.into())
    }

    /// The same on `threads` threads.
    #[must_use]
    pub fn threads(&self, threads: usize) -> Self {
        self.with(|row| row.threads = threads)
    }

    /// The same for one of the experiment's declared variants.
    #[must_use]
    pub fn variant(&self, variant: &Variant) -> Self {
        self.open_variant(variant.key)
    }

    /// The same for a variant that only the run knows, such as a hasher.
    #[must_use]
    pub fn open_variant(&self, key: &str) -> Self {
        self.with(|row| row.variant = key.into())
    }

    /// The same at `x`.
    #[must_use]
    pub fn at(&self, x: f64) -> Self {
        self.with(|row| row.x = Some(x))
    }

    /// The same in another experiment, at no `x`.
    pub(super) fn moved_to(&self, experiment: &'static Experiment) -> Self {
        let (study, key) = (experiment.study.into(), experiment.key.into());
        Self { experiment, row: Row { study, experiment: key, x: None, ..self.row.clone() } }
    }

    /// The row of `reading`, if the experiment declares such a thing.
    pub(super) fn row(&self, reading: Reading, round: u32) -> Result<Row> {
        let Experiment { study, key, variants, .. } = self.experiment;
        let undeclared = |what: &str, name: &str| {
            format!("the experiment `{study}/{key}` does not declare the {what} `{name}`")
        };
        let metric = self
            .experiment
            .metric(&reading.metric)
            .with_context(|| undeclared("metric", &reading.metric))?;
        let variant = reading.variant.map_or_else(|| self.row.variant.clone(), Into::into);
        let (x, merged_spellings) = (reading.x.or(self.row.x), reading.merged_spellings);
        let row = Row { round, variant, x, merged_spellings, ..self.row.clone() };
        let value = match reading.value {
            Ok(value) => value,
            Err(failure) => return Ok(row.failed(metric.key, &failure)),
        };
        ensure!(variants.admits(&row.variant), undeclared("variant", &row.variant));
        ensure!(x.is_none() || self.experiment.x.is_some(), undeclared("dimension", "x"));
        ensure!(
            metric.unit.admits(value),
            "`{study}/{key}` gave `{}` the impossible value {value}",
            metric.key
        );
        Ok(row.with(metric.key, rounded(value)))
    }
}

/// Drops the digits of a fraction that are only noise, and would double the size of the file.
fn rounded(value: f64) -> f64 {
    const SIGNIFICANT_DIGITS: i32 = 4;
    let decimals = SIGNIFICANT_DIGITS - 1 - value.abs().log10().floor().max(-9.0) as i32;
    let scale = 10_f64.powi(decimals.max(0));
    (value * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Pattern;
    use crate::results::judged::PASSES;
    use crate::results::metrics::*;

    #[test]
    fn only_what_was_declared_becomes_a_row() {
        let case = Case::of(PASSES).variant(Pattern::Lexer.variant());
        let good = Reading::new(FIRST_PASS_NS, 1.234_56);
        assert_eq!(case.row(good.clone(), 0).unwrap().value, Some(1.235));
        for (reading, message) in [
            (Reading::new(LIVE_BYTES, 1.0), "the metric `live_bytes`"),
            (good.clone().variant(&Variant::new("other", "")), "the variant `other`"),
            (good.at(1.0), "the dimension `x`"),
            (Reading::new(FIRST_PASS_NS, -1.0), "impossible value -1"),
        ] {
            let error = case.row(reading, 0).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
