//! Axes: what they are called, the range that they cover, and the grid that plotters draws on them.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::Font;
use super::canvas::Canvas;
use super::palette::GRID;
use super::text::{brief, quantity};
use crate::analysis::Estimate;
use crate::results::Unit;

/// A panel's coordinates, and the series that are drawn in them.
pub(super) type Frame<'a> = ChartContext<'a, &'a Canvas, Cartesian2d<Scale, Scale>>;

/// The room above a plot, for its panel's title.
pub(super) const TOP: i32 = 44;

/// The room for the ticks and the title of a horizontal axis.
pub(super) const X_LABELS: i32 = 62;

/// What an axis shows. Panels of one chart whose axes are equal share a range.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// Its title.
    pub label: String,
    pub(super) logarithmic: bool,
    /// Ticks spell out pauses, bytes and shares in the unit that suits each.
    pub(super) unit: Option<Unit>,
}

impl Axis {
    /// An axis that includes zero. The label gives the unit.
    pub fn linear(label: &str) -> Self {
        Self { label: label.to_owned(), logarithmic: false, unit: None }
    }

    /// An axis of ratios. A value that is not positive is drawn at its low end.
    pub fn log(label: &str) -> Self {
        Self { logarithmic: true, ..Self::linear(label) }
    }

    /// `value` as this axis writes it; `plain` writes those that need no unit.
    pub(super) fn show(&self, value: f64, plain: fn(f64) -> String) -> String {
        match self.unit {
            Some(unit @ (Unit::Nanoseconds | Unit::Bytes | Unit::Share)) if value != 0.0 => {
                quantity(value, unit).replace(" bytes", " B")
            }
            _ => plain(value),
        }
    }
}

/// As much of an interval as its axis makes room for. The rest is cut off, rather than squeeze
/// every value together.
pub(super) fn shown_range(estimate: &Estimate) -> [f64; 2] {
    let reach = estimate.value.abs() / 4.0;
    [estimate.low.max(estimate.value - reach), estimate.high.min(estimate.value + reach)]
}

/// Every value that a chart's panels put on each axis.
#[derive(Default)]
pub(super) struct Extents<'a>(Vec<(&'a Axis, Vec<f64>)>);

impl<'a> Extents<'a> {
    pub fn add(&mut self, axis: &'a Axis, values: impl IntoIterator<Item = f64>) {
        self.0.push((axis, values.into_iter().filter(|value| value.is_finite()).collect()));
    }

    /// The range of `axis`, with at most `most` ticks.
    pub fn scale(&self, axis: &Axis, most: i32) -> Scale {
        let values = self.0.iter().filter(|(other, _)| *other == axis).flat_map(|(_, all)| all);
        let logarithmic = axis.logarithmic && values.clone().any(|value| *value > 0.0);
        let has_zero = values.clone().any(|value| *value == 0.0);
        let values = values.copied().filter(|value| !logarithmic || *value > 0.0);
        let [low, high] = [f64::min, f64::max].map(|end| values.clone().reduce(end).unwrap_or(1.0));
        // Neither range is ever empty or endless, which would hang the search for ticks.
        let range = if logarithmic {
            let [low, high] = [low, high].map(|end| end.clamp(1e-9, 1e18));
            let margin = (high / low).powf(0.03).max(1.06);
            // Zero is drawn at the low end, which must then stand apart.
            low / if has_zero { margin.max(3.0) } else { margin }..high * margin
        } else {
            let (low, high) = (low.clamp(-1e18, 0.0), high.clamp(0.0, 1e18));
            low * 1.04..if high - low < 1e-9 { 1.0 } else { high * 1.04 }
        };
        let most = most.max(2) as usize;
        let round =
            logarithmic.then(|| round_multiples(&range, most)).filter(|ticks| ticks.len() > 1);
        let ticks =
            round.unwrap_or_else(|| RangedCoordf64::from(range.clone()).key_points(most + 1));
        Scale { axis: Axis { logarithmic, ..axis.clone() }, range, ticks }
    }
}

/// Ticks for a logarithmic axis. plotters labels only powers of ten, and a range may hold none.
fn round_multiples(range: &Range<f64>, most: usize) -> Vec<f64> {
    let multiples = |steps: &[f64]| -> Vec<f64> {
        (range.start.log10().floor() as i32..=range.end.log10().ceil() as i32)
            .flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)))
            .filter(|tick| range.contains(tick))
            .collect()
    };
    let series =
        [&[1.0, 1.5, 2.0, 3.0, 5.0, 7.0][..], &[1.0, 2.0, 5.0], &[1.0, 3.0]].map(multiples);
    series.into_iter().find(|ticks| ticks.len() <= most).unwrap_or_else(|| {
        let powers = multiples(&[1.0]);
        powers.iter().copied().step_by(powers.len().div_ceil(most).max(1)).collect()
    })
}

/// One of plotters' coordinates, linear or logarithmic as the data decide.
#[derive(Clone)]
pub(super) struct Scale {
    axis: Axis,
    range: Range<f64>,
    pub ticks: Vec<f64>,
}

impl Scale {
    /// A coordinate with no grid, on which row or column `i` reaches from `i` to `i + 1`.
    pub fn places(range: Range<usize>) -> Self {
        let range = range.start as f64..range.end as f64;
        Self { axis: Axis::linear(""), range, ticks: Vec::new() }
    }

    /// The same from the other end, so that rows count from the top.
    pub fn reversed(self) -> Self {
        Self { range: self.range.end..self.range.start, ..self }
    }

    pub fn widest_tick(&self) -> i32 {
        self.ticks
            .iter()
            .map(|tick| Font::NOTE.width(&self.axis.show(*tick, brief)))
            .max()
            .unwrap_or(0)
    }
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        let Range { start, end } = self.range;
        let value = value.max(start.min(end)).min(start.max(end));
        if self.axis.logarithmic {
            LogCoord::from((start..end).log_scale()).map(&value, pixels)
        } else {
            RangedCoordf64::from(start..end).map(&value, pixels)
        }
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

/// Draws the grid, the ticks and the titles of both axes of `frame`, which are `x` and `y`.
pub(super) fn draw_grid(frame: &mut Frame, x: &Scale, y: &Scale) -> Result<()> {
    let (width, height) = frame.plotting_area().dim_in_pixel();
    Ok(frame
        .configure_mesh()
        .bold_line_style(GRID)
        .axis_style(TRANSPARENT)
        .set_all_tick_mark_size(3)
        .label_style(Font::NOTE.style())
        .x_label_formatter(&|tick| x.axis.show(*tick, brief))
        .y_label_formatter(&|tick| y.axis.show(*tick, brief))
        .x_desc(Font::NOTE.fit(&x.axis.label, width as i32 + 150))
        .y_desc(Font::NOTE.fit(&y.axis.label, height as i32 + 70))
        .draw()?)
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
                let ticks = extents.scale(&axis, 5).ticks;
                assert!((2..=6).contains(&ticks.len()), "{values:?} on {axis:?} got {ticks:?}");
            }
        }
    }
}
