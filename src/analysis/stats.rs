//! Medians, means and their intervals, taken across processes.

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// How many times the rounds are resampled for the interval of a mean.
pub const DRAWS: usize = 400;

/// A value and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// A value that has no noise.
    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// The median, between the order statistics that hold the true median 95% of the time whatever
    /// the noise looks like. Up to eight rounds, those are the least and the greatest.
    pub fn of_rounds(rounds: &[f64]) -> Option<Self> {
        let last = rounds.len().checked_sub(1)?;
        let mut sorted = rounds.to_vec();
        let value = median(&mut sorted);
        let size = rounds.len() as f64;
        let dropped = ((size - 1.0) / 2.0 - 0.98 * size.sqrt()).max(0.0) as usize;
        Some(Self { value, low: sorted[dropped], high: sorted[last - dropped] })
    }

    /// `value`, between the 2.5th and 97.5th percentiles of its resampled `draws`.
    pub fn of_draws(value: f64, mut draws: Vec<f64>) -> Self {
        draws.sort_by(f64::total_cmp);
        let tail = draws.len() / 40;
        Self { value, low: draws[tail].min(value), high: draws[draws.len() - 1 - tail].max(value) }
    }

    /// Whether the intervals overlap, which is what the report calls a tie.
    pub fn ties(self, other: Self) -> bool {
        // Equal means can differ in their last bits.
        let slack = self.value.abs() * 1e-9;
        self.low <= other.high + slack && other.low <= self.high + slack
    }

    /// The estimate of `function` of the value. It must only rise, or only fall.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let (one, other) = (function(self.low), function(self.high));
        Self { value: function(self.value), low: one.min(other), high: one.max(other) }
    }
}

/// Sums up some rounds in one value. It may reorder them.
pub type Statistic = fn(&mut [f64]) -> f64;

pub fn least(values: &mut [f64]) -> f64 {
    values.iter().copied().fold(f64::INFINITY, f64::min)
}

/// Sorts `values`, which must not be empty, and returns the middle one.
pub fn median(values: &mut [f64]) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The `statistic` of each of [`DRAWS`] resamples of `rounds`. Values that came from the same processes are
/// given the same `seed`, so that they rise and fall together as they did when measured.
pub fn resample(rounds: &[f64], seed: u64, statistic: Statistic) -> Vec<f64> {
    if rounds.iter().all(|round| *round == rounds[0]) {
        return vec![rounds[0]; DRAWS];
    }
    let mut random = SmallRng::seed_from_u64(seed);
    let mut sample = rounds.to_vec();
    let draw = |_| {
        sample.fill_with(|| rounds[random.random_range(..rounds.len())]);
        statistic(&mut sample)
    };
    (0..DRAWS).map(draw).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_rounds_give_their_range_and_many_shed_outliers() {
        let few = Estimate::of_rounds(&[3.0, 90.0, 1.0]);
        assert_eq!(few, Some(Estimate { value: 3.0, low: 1.0, high: 90.0 }));
        let many: Vec<_> = (1..=20).map(f64::from).collect();
        assert_eq!(
            Estimate::of_rounds(&many),
            Some(Estimate { value: 10.5, low: 6.0, high: 15.0 })
        );
        assert_eq!(Estimate::of_rounds(&[]), None);
    }
}
