//! The types with which a study declares what it measures. Failure rows, units, axis labels, what
//! `compare` judges and the tables of `docs/formats.md` all follow from the declarations.
//!
//! A key is written to `results.csv` and never changes. A label is for readers and is free to.

use serde::Serialize;

/// One quantity that can be measured.
#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Metric {
    /// Its name in the `metric` column, which ends in its unit.
    pub key: &'static str,
    /// Its name in charts and tables, without the unit.
    pub label: &'static str,
    /// What its values are counted in.
    pub unit: Unit,
    /// Which way is an improvement.
    pub better: Better,
}

impl Metric {
    /// A metric of which less is better.
    pub const fn new(key: &'static str, label: &'static str, unit: Unit) -> Self {
        Self { key, label, unit, better: Better::Less }
    }

    /// The same metric, with another direction of improvement.
    #[must_use]
    pub const fn better(self, better: Better) -> Self {
        Self { better, ..self }
    }
}

/// What a metric's values are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// The mean time of an operation: a measure of speed.
    NanosecondsPerOperation,
    /// The time of one call or one batch, picked from many: a measure of pauses.
    Nanoseconds,
    /// A measure of memory.
    Bytes,
    /// A number of things.
    Count,
    /// A number of events per operation.
    PerOperation,
    /// A part of a whole, from 0 to 1.
    Share,
    /// One value as a multiple of another.
    Ratio,
    /// Standard deviations from what a random function gives.
    ZScore,
}

impl Unit {
    /// Whether its values are read from a clock, and so vary with the machine's load.
    pub fn is_time(self) -> bool {
        matches!(self, Self::NanosecondsPerOperation | Self::Nanoseconds)
    }

    /// Whether `value` is possible in this unit.
    pub fn admits(self, value: f64) -> bool {
        match self {
            Self::NanosecondsPerOperation => value > 0.0,
            Self::Share => (0.0..=1.0).contains(&value),
            Self::ZScore => true,
            _ => value >= 0.0,
        }
    }
}

/// Which way a metric improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Better {
    /// Smaller values are better.
    Less,
    /// Larger values are better.
    More,
    /// It describes the input or explains another metric, and is not judged.
    Neither,
}

/// One of the named alternatives that an experiment compares.
#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Variant {
    /// Its name in the `variant` column.
    pub key: &'static str,
    /// Its name in charts and tables.
    pub label: &'static str,
}

impl Variant {
    /// A variant.
    pub const fn new(key: &'static str, label: &'static str) -> Self {
        Self { key, label }
    }
}

/// What an experiment has in its `variant` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Variants {
    /// What the variants are, as the heading of a column.
    pub heading: &'static str,
    /// The variants that are known beforehand.
    pub declared: &'static [&'static Variant],
    /// Whether the name of a hasher or the label of a workload may be a variant too.
    pub open: bool,
}

impl Variants {
    /// The column is empty.
    pub const NONE: Self = Self::of("", &[]);

    /// Exactly the `declared` variants.
    pub const fn of(heading: &'static str, declared: &'static [&'static Variant]) -> Self {
        Self { heading, declared, open: false }
    }

    /// The `declared` variants, and others that only the run knows.
    pub const fn open(heading: &'static str, declared: &'static [&'static Variant]) -> Self {
        Self { heading, declared, open: true }
    }

    /// The label of the variant whose key is `key`. One that is not declared is its own label.
    pub fn label<'k>(&self, key: &'k str) -> &'k str {
        self.declared.iter().find(|variant| variant.key == key).map_or(key, |variant| variant.label)
    }

    /// Whether a row may have `key` in its `variant` column.
    pub fn admits(&self, key: &str) -> bool {
        let is_declared = self.declared.iter().any(|variant| variant.key == key);
        self.open || is_declared || (self.declared.is_empty() && key.is_empty())
    }
}

/// What an experiment has in its `x` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Dimension {
    /// The title of its axis.
    pub label: &'static str,
    /// Whether its values grow by factors, and so suit a logarithmic axis.
    pub logarithmic: bool,
}

impl Dimension {
    /// A dimension whose values are evenly spaced.
    pub const fn linear(label: &'static str) -> Self {
        Self { label, logarithmic: false }
    }

    /// A dimension whose values grow by factors.
    pub const fn logarithmic(label: &'static str) -> Self {
        Self { label, logarithmic: true }
    }
}

/// One question of a study, and the shape of the rows that answer it.
#[derive(Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Experiment {
    /// Its study's name, for the `study` column.
    pub study: &'static str,
    /// Its name in the `experiment` column.
    pub key: &'static str,
    /// What it measures, in one sentence.
    pub about: &'static str,
    /// What it varies by number.
    pub x: Option<Dimension>,
    /// What it varies by name.
    pub variants: Variants,
    /// All that it may give.
    pub metrics: &'static [&'static Metric],
}

impl Experiment {
    /// An experiment with no `x`, no variants and as yet no metrics.
    pub const fn new(study: &'static str, key: &'static str, about: &'static str) -> Self {
        Self { study, key, about, x: None, variants: Variants::NONE, metrics: &[] }
    }

    /// The same experiment, varying `x`.
    #[must_use]
    pub const fn x(self, x: Dimension) -> Self {
        Self { x: Some(x), ..self }
    }

    /// The same experiment, comparing `variants`.
    #[must_use]
    pub const fn variants(self, variants: Variants) -> Self {
        Self { variants, ..self }
    }

    /// The same experiment, giving `metrics`.
    #[must_use]
    pub const fn metrics(self, metrics: &'static [&'static Metric]) -> Self {
        Self { metrics, ..self }
    }

    /// Its metric whose key is `key`.
    pub fn metric(&self, key: &str) -> Option<&'static Metric> {
        self.metrics.iter().copied().find(|metric| metric.key == key)
    }
}
