//! One number from a measurement.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::results::{Failure, Metric, Status, Variant};

/// The value of one metric, or why there is none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub(crate) metric: Cow<'static, str>,
    pub(crate) value: Result<f64, Failure>,
    pub(crate) x: Option<f64>,
    pub(crate) variant: Option<Cow<'static, str>>,
    pub(crate) merged_spellings: bool,
}

impl Reading {
    /// `value`, in the unit of `metric`.
    pub fn new(metric: &Metric, value: f64) -> Self {
        let metric = metric.key.into();
        Self { metric, value: Ok(value), x: None, variant: None, merged_spellings: false }
    }

    /// Says that `metric` cannot be measured here, and why.
    pub fn unsupported(metric: &Metric, why: &str) -> Self {
        Self::failed(metric, Failure::new(Status::Unsupported, why))
    }

    pub(crate) fn failed(metric: &Metric, failure: Failure) -> Self {
        Self { value: Err(failure), ..Self::new(metric, 0.0) }
    }

    /// The same reading as one point of a series.
    #[must_use]
    pub fn at(self, x: f64) -> Self {
        Self { x: Some(x), ..self }
    }

    /// The same reading for one of several variants that a job measures together.
    #[must_use]
    pub fn variant(self, variant: &Variant) -> Self {
        Self { variant: Some(variant.key.into()), ..self }
    }
}
