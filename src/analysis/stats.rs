//! Medians, means of medians and their 95% intervals, taken across processes.
//!
//! Timing noise only adds, so the median of a few rounds tends to lie above the true median. That
//! bias does not shrink when many cases are averaged, though the scatter does. An interval therefore
//! allows for both.

use serde::Serialize;

/// A value and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    /// A value that has no noise.
    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// Whether the intervals overlap, which is what the report calls a tie.
    pub fn ties(self, other: Self) -> bool {
        // Equal means can differ in their last bits.
        let slack = self.value.abs() * 1e-9;
        self.low <= other.high + slack && other.low <= self.high + slack
    }

    /// The estimate of `function` of the value. It must only rise, or only fall.
    #[must_use]
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let (one, other) = (function(self.low), function(self.high));
        Self { value: function(self.value), low: one.min(other), high: one.max(other) }
    }
}

/// A median, or a sum of multiples of medians, with what its rounds say about its error.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Statistic {
    pub value: f64,
    /// The standard error.
    pub error: f64,
    /// How far above the truth such a value lies on average.
    pub bias: f64,
    /// The degrees of freedom behind `error`.
    pub freedom: f64,
}

impl Statistic {
    /// The median of `rounds`. Its error and bias are those of the exact bootstrap (Maritz and
    /// Jarrett, 1978), which weighs each round by its chance of being the median of a resample.
    pub fn median(rounds: impl IntoIterator<Item = f64>) -> Option<Self> {
        const STEPS: [f64; 4] = [0.125, 0.375, 0.625, 0.875];
        let mut rounds: Vec<_> = rounds.into_iter().collect();
        let value = median(&mut rounds)?;
        let size = rounds.len() as f64;
        let density = |at: f64| (4.0 * at * (1.0 - at)).powf((size - 1.0) / 2.0);
        let (mut total, mut sum, mut squares) = (0.0, 0.0, 0.0);
        for (rank, round) in rounds.iter().enumerate() {
            let weight: f64 = STEPS.iter().map(|step| density((rank as f64 + step) / size)).sum();
            total += weight;
            sum += weight * (round - value);
            squares += weight * (round - value).powi(2);
        }
        let bias = sum / total;
        let error = (squares / total - bias * bias).max(0.0).sqrt();
        Some(Self { value, error, bias, freedom: size - 1.0 })
    }

    /// The logarithm of the median of positive `rounds`.
    pub fn log_median(rounds: &[f64]) -> Option<Self> {
        let value = median(&mut rounds.to_vec())?.ln();
        Some(Self { value, ..Self::median(rounds.iter().map(|round| round.ln()))? })
    }

    pub fn scaled(self, factor: f64) -> Self {
        let (value, bias) = (self.value * factor, self.bias * factor);
        Self { value, bias, error: self.error * factor.abs(), ..self }
    }

    /// The sum with a statistic from other processes.
    pub fn plus(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            error: self.error.hypot(other.error),
            bias: self.bias + other.bias,
            freedom: self.freedom + other.freedom,
        }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.scaled(-1.0))
    }

    /// The sum with a statistic from the same processes. What disturbs one of them is taken to
    /// disturb the other as well.
    pub fn plus_correlated(self, other: Self) -> Self {
        let freedom = self.freedom.max(other.freedom);
        Self { error: self.error + other.error, freedom, ..self.plus(other) }
    }

    /// The same with an independent `error` besides.
    pub fn widened(self, error: f64) -> Self {
        Self { error: self.error.hypot(error), ..self }
    }

    /// The mean of statistics from different processes.
    pub fn mean(parts: &[Self]) -> Option<Self> {
        Some(parts.iter().copied().reduce(Self::plus)?.scaled((parts.len() as f64).recip()))
    }

    pub fn estimate(self) -> Estimate {
        // The start of the series for Student's t at 97.5%.
        let freedom = self.freedom.max(1.0);
        let reach = self.error * (1.96 + 2.4 / freedom + 3.0 / freedom.powi(2));
        Estimate {
            value: self.value,
            low: self.value - reach - self.bias.max(0.0),
            high: self.value + reach - self.bias.min(0.0),
        }
    }
}

/// Sorts `values`, and returns the middle one.
pub(crate) fn median(values: &mut [f64]) -> Option<f64> {
    values.sort_unstable_by(f64::total_cmp);
    Some(values[values.len().checked_sub(1)? / 2].midpoint(values[values.len() / 2]))
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Each turns a uniform number into the logarithm of a time, and rises with it.
    const NOISES: [fn(f64) -> f64; 3] = [
        |share| 0.2 * (share - 0.5),
        |share| (-0.2 * (1.0 - share).ln()).ln_1p(),
        |share| 0.03 * share + 3.0 * (share - 0.75).max(0.0),
    ];

    #[test]
    fn the_interval_of_a_mean_covers_the_truth_under_one_sided_noise() {
        const TRIALS: usize = 300;
        let mut random = SmallRng::seed_from_u64(1);
        for (kind, noise) in NOISES.into_iter().enumerate() {
            for (rounds, cases) in [(3, 4), (3, 20), (5, 20), (6, 1), (6, 4), (6, 40), (10, 20)] {
                let (mut covered, mut width) = (0, 0.0);
                for _ in 0..TRIALS {
                    let case = |_| Statistic::median((0..rounds).map(|_| noise(random.random())));
                    let medians: Vec<_> = (0..cases).filter_map(case).collect();
                    let Estimate { low, high, .. } = Statistic::mean(&medians).unwrap().estimate();
                    covered += usize::from((low..=high).contains(&noise(0.5)));
                    width += (high - low) / TRIALS as f64;
                }
                let setting = format!("noise {kind}, {rounds} rounds, {cases} cases");
                assert!(covered * 100 >= TRIALS * 92, "{setting}: {covered} of {TRIALS}");
                assert!(cases < 20 || width < 0.2, "{setting}: {width} wide");
            }
        }
    }

    #[test]
    fn equal_rounds_have_no_interval_and_no_rounds_no_value() {
        assert_eq!(Statistic::median([7.0; 3]).unwrap().estimate(), Estimate::exact(7.0));
        assert_eq!(Statistic::median([3.0, 90.0, 1.0]).unwrap().value, 3.0);
        assert!(Statistic::median([]).is_none());
    }
}
