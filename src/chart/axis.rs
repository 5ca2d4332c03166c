//! Axes: what they are called, the range that they cover, and where their ticks go.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::canvas::{Canvas, Font, Point};
use super::palette::GRID;
use super::text::brief;

/// What an axis shows. Panels of one chart whose axes are equal share a range.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: String,
    logarithmic: bool,
}

impl Axis {
    /// An axis that includes zero. The label gives the unit.
    pub fn linear(label: &str) -> Self {
        Self { label: label.to_owned(), logarithmic: false }
    }

    /// An axis of ratios. A value that is not positive is drawn at its low end.
    pub fn log(label: &str) -> Self {
        Self { label: label.to_owned(), logarithmic: true }
    }
}

/// Every value that a chart's panels put on each axis.
#[derive(Default)]
pub struct Extents<'a>(Vec<(&'a Axis, Vec<f64>)>);

impl<'a> Extents<'a> {
    pub fn add(&mut self, axis: &'a Axis, values: impl IntoIterator<Item = f64>) {
        self.0.push((axis, values.into_iter().filter(|value| value.is_finite()).collect()));
    }

    /// Lays `axis` from the first of `pixels` to the second.
    pub fn scale(&self, axis: &Axis, pixels: (f64, f64)) -> Scale {
        let values =
            self.0.iter().filter(|(other, _)| *other == axis).flat_map(|(_, values)| values);
        let logarithmic = axis.logarithmic && values.clone().any(|value| *value > 0.0);
        let (low, high) = values
            .filter(|value| !logarithmic || **value > 0.0)
            .fold(None, |range, &value| {
                let (low, high) = range.unwrap_or((value, value));
                Some((value.min(low), value.max(high)))
            })
            .unwrap_or((1.0, 1.0));
        // Neither range is ever empty or endless, which would hang the search for ticks.
        let range = if logarithmic {
            let [low, high] = [low, high].map(|end| end.log10().clamp(-9.0, 18.0));
            let margin = ((high - low) * 0.04).max(0.06);
            (low - margin, high + margin)
        } else {
            let (low, high) = (low.clamp(-1e18, 0.0), high.clamp(0.0, 1e18));
            (low * 1.05, if high - low < 1e-9 { 1.0 } else { high * 1.05 })
        };
        Scale { logarithmic, range, pixels }
    }
}

/// An axis laid along pixels.
pub struct Scale {
    logarithmic: bool,
    /// In powers of ten, if logarithmic.
    range: (f64, f64),
    pub pixels: (f64, f64),
}

impl Scale {
    pub fn place(&self, value: f64) -> f64 {
        let value = if self.logarithmic { value.max(f64::MIN_POSITIVE).log10() } else { value };
        let share = (value - self.range.0) / (self.range.1 - self.range.0);
        self.pixels.0 + share.clamp(0.0, 1.0) * (self.pixels.1 - self.pixels.0)
    }

    /// Round values, about `spacing` pixels apart or more.
    fn ticks(&self, spacing: f64) -> Vec<f64> {
        let most = (((self.pixels.1 - self.pixels.0).abs() / spacing) as usize).max(2);
        let (low, high) = self.range;
        if !self.logarithmic {
            return RangedCoordf64::from(low..high).key_points(most + 1);
        }
        // plotters labels only powers of ten, and a range may hold none.
        let multiples = |steps: &[f64]| -> Vec<f64> {
            (low.floor() as i32..=high.ceil() as i32)
                .flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)))
                .filter(|tick| (low..=high).contains(&tick.log10()))
                .collect()
        };
        let ticks = [&[1.0, 2.0, 5.0][..], &[1.0, 3.0]]
            .map(multiples)
            .into_iter()
            .find(|ticks| ticks.len() <= most);
        let ticks = ticks.unwrap_or_else(|| {
            let powers = multiples(&[1.0]);
            powers.iter().copied().step_by(powers.len().div_ceil(most)).collect()
        });
        if ticks.len() > 1 {
            return ticks;
        }
        RangedCoordf64::from(10f64.powf(low)..10f64.powf(high)).key_points(most)
    }

    /// Ticks whose labels fit side by side.
    pub fn ticks_across(&self) -> Vec<f64> {
        let widest = self
            .ticks(36.0)
            .iter()
            .map(|tick| Font::NOTE.width(&brief(*tick)))
            .fold(22.0, f64::max);
        self.ticks(widest + 14.0)
    }

    /// Draws this as the horizontal axis of a plot that reaches from `top` to `bottom`.
    pub fn draw_across(
        &self,
        canvas: &mut Canvas,
        axis: &Axis,
        ticks: &[f64],
        (top, bottom): Point,
    ) {
        // Lines first and then labels, since an SVG shares attributes along a run of alike shapes.
        for x in ticks.iter().map(|tick| self.place(*tick)) {
            canvas.line([(x, top), (x, bottom)], GRID, 0.5);
        }
        for &tick in ticks {
            canvas.text((self.place(tick), bottom + 9.0), &brief(tick), Font::NOTE.centred());
        }
        let label = Font::NOTE.fit(&axis.label, canvas.size.0 - 8.0);
        let half = Font::NOTE.width(&label) / 2.0 + 2.0;
        let middle = self.pixels.0.midpoint(self.pixels.1).min(canvas.size.0 - half).max(half);
        canvas.text((middle, bottom + 23.0), &label, Font::NOTE.centred());
    }

    /// Draws this as the vertical axis of a plot that reaches from `left` to `right`.
    pub fn draw_up(&self, canvas: &mut Canvas, axis: &Axis, (left, right): Point) {
        let ticks = self.ticks(24.0);
        for y in ticks.iter().map(|tick| self.place(*tick)) {
            canvas.line([(left, y), (right, y)], GRID, 0.5);
        }
        for tick in ticks {
            canvas.text((left - 4.0, self.place(tick)), &brief(tick), Font::NOTE.right());
        }
        let label = Font::NOTE.fit(&axis.label, canvas.size.1 - 16.0);
        canvas.text(
            (8.0, self.pixels.0.midpoint(self.pixels.1)),
            &label,
            Font::NOTE.centred().turned(),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_range_gets_ticks() {
        for values in
            [[0.0, 0.0], [3.1, 3.1], [21.0, 24.0], [-5.0, 2.0], [1e-300, 1e300], [f64::NAN, 1.0]]
        {
            for axis in [Axis::linear(""), Axis::log("")] {
                let mut extents = Extents::default();
                extents.add(&axis, values);
                let ticks = extents.scale(&axis, (0.0, 200.0)).ticks(40.0);
                assert!((2..=6).contains(&ticks.len()), "{values:?} on {axis:?} got {ticks:?}");
            }
        }
    }
}
