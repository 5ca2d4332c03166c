//! The `key=value` settings of a synthetic workload.

use std::fmt::Display;

use anyhow::{Context, bail, ensure};

use crate::workload::limits::MAX_OPERATIONS;

/// A generator's fields, each with its key.
pub type Parameters<'a> = Vec<(&'static str, &'a mut dyn Parameter)>;

/// A value that can be set from the command line, and prints as it is typed.
pub trait Parameter: Display {
    /// Replaces the value.
    ///
    /// # Errors
    /// With what is expected, if `text` is something else.
    fn set(&mut self, text: &str) -> anyhow::Result<()>;
}

/// A count, which may be written `2000000`, `2_000_000` or `2e6`.
impl Parameter for usize {
    fn set(&mut self, text: &str) -> anyhow::Result<()> {
        let count: f64 = text.replace('_', "").parse().unwrap_or(f64::NAN);
        ensure!(
            count.fract() == 0.0 && (1.0..=MAX_OPERATIONS as f64).contains(&count),
            "expected a whole number from 1 to the limit of {MAX_OPERATIONS}"
        );
        *self = count as usize;
        Ok(())
    }
}

/// A seed.
impl Parameter for u64 {
    fn set(&mut self, text: &str) -> anyhow::Result<()> {
        *self = text.parse().ok().context("expected a whole number")?;
        Ok(())
    }
}

impl Parameter for f64 {
    fn set(&mut self, text: &str) -> anyhow::Result<()> {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        *self = number.context("expected a number, such as 0.5")?;
        Ok(())
    }
}

/// Applies `settings`, such as `names=100,skew=1.1`.
pub(super) fn assign(mut parameters: Parameters<'_>, settings: &str) -> anyhow::Result<()> {
    let keys = parameters.iter().map(|&(key, _)| key).collect::<Vec<_>>().join(", ");
    let mut assigned = Vec::new();
    for setting in settings.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
        let Some((key, value)) = setting.split_once('=') else {
            bail!("`{setting}` is not key=value; the keys are {keys}");
        };
        let Some((key, parameter)) = parameters.iter_mut().find(|(k, _)| *k == key.trim()) else {
            bail!("there is no parameter `{key}`; the keys are {keys}");
        };
        ensure!(!assigned.contains(key), "`{key}` is given twice");
        assigned.push(*key);
        parameter.set(value.trim()).with_context(|| format!("bad value `{value}` for `{key}`"))?;
    }
    Ok(())
}

/// Checks that the parameter `key` is a share.
pub(super) fn share(key: &str, value: f64) -> anyhow::Result<f64> {
    ensure!((0.0..=1.0).contains(&value), "`{key}` is a share, from 0 to 1");
    Ok(value)
}
