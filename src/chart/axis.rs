//! Axes: what they are called, the range that they cover, and the grid that plotters draws on them.

use std::ops::Range;

use plotters::coord::CoordTranslate;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::palette::GRID;
use super::text::{brief, number, quantity};
use super::{Area, Drawn, Font, Point};
use crate::printable::printable;
use crate::results::Unit;

/// A panel's coordinates, and the series that are drawn in them.
pub(super) type Frame<'a, DB> = ChartContext<'a, DB, Cartesian2d<Scale, Scale>>;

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

    /// `value` as this axis writes it beside a mark.
    pub(super) fn show(&self, value: f64) -> String {
        match self.unit {
            Some(unit @ (Unit::Nanoseconds | Unit::Bytes | Unit::Share)) if value != 0.0 => {
                quantity(value, unit).replace(" bytes", " B")
            }
            _ => number(value),
        }
    }

    /// The same without trailing zeros.
    fn tick(&self, value: f64) -> String {
        let shown = self.show(value);
        match shown.split_once(' ').and_then(|(size, unit)| Some((size.parse().ok()?, unit))) {
            Some((size, unit)) => format!("{} {unit}", brief(size)),
            None if self.unit == Some(Unit::Share) => shown,
            None => brief(value),
        }
    }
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
        let is_wide = logarithmic && range.end > 4.0 * range.start;
        let round = is_wide.then(|| round_multiples(&range, most)).filter(|ticks| ticks.len() > 1);
        // Evenly spaced ticks crowd together at the high end of a logarithmic axis.
        let even = if logarithmic { (most * 3 / 4).max(3) } else { most + 1 };
        let ticks = round.unwrap_or_else(|| RangedCoordf64::from(range.clone()).key_points(even));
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
    /// A coordinate with no grid, on which row `i` from the top reaches from `i` to `i + 1`.
    pub fn rows(rows: usize) -> Self {
        Self { axis: Axis::linear(""), range: rows as f64..0.0, ticks: Vec::new() }
    }

    /// `value`, moved along the axis by `share` of its length.
    pub fn nudge(&self, value: f64, share: f64) -> f64 {
        let Range { start, end } = self.range;
        if self.axis.logarithmic {
            value * (end / start).powf(share)
        } else {
            value + (end - start) * share
        }
    }

    /// The same, longer by `share` at its low end.
    pub fn with_margin(self, share: f64) -> Self {
        Self { range: self.nudge(self.range.start, -share)..self.range.end, ..self }
    }

    pub fn widest_tick(&self) -> i32 {
        self.ticks.iter().map(|tick| Font::NOTE.width(&self.axis.tick(*tick))).fold(0, i32::max)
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

/// The room for the ticks and the title of a vertical axis.
pub(super) fn y_labels(y: &Scale) -> i32 {
    y.widest_tick() + 42
}

/// Coordinates that fill `area`, with their axes on the left and at the bottom.
pub(super) fn frame<'a, DB: DrawingBackend>(
    area: &Area<DB>,
    x: Scale,
    y: Scale,
) -> Drawn<DB, Frame<'a, DB>> {
    ChartBuilder::on(area)
        .x_label_area_size(X_LABELS)
        .y_label_area_size(y_labels(&y))
        .build_cartesian_2d(x, y)
}

/// Draws the grid, the ticks and the titles of both axes.
pub(super) fn draw_grid<DB: DrawingBackend>(frame: &mut Frame<DB>) -> Drawn<DB> {
    let (width, height) = frame.plotting_area().dim_in_pixel();
    let coordinates = frame.as_coord_spec();
    let [x, y] = [coordinates.x_spec(), coordinates.y_spec()].map(|scale| scale.axis.clone());
    frame
        .configure_mesh()
        .bold_line_style(GRID)
        .axis_style(TRANSPARENT)
        .set_all_tick_mark_size(4)
        .label_style(Font::NOTE.style())
        .x_label_formatter(&|tick| x.tick(*tick))
        .y_label_formatter(&|tick| y.tick(*tick))
        .x_desc(Font::NOTE.fit(&x.label, width as i32 + 150))
        .y_desc(Font::NOTE.fit(&y.label, height as i32 + 70))
        .draw()
}

/// Writes `text` at `offset` from the point `at` of a plot, which may take it outside the plot.
pub(super) fn write<DB: DrawingBackend>(
    plot: &DrawingArea<DB, impl CoordTranslate<From = (f64, f64)>>,
    (at, offset): ((f64, f64), Point),
    text: &str,
    style: TextStyle,
) -> Drawn<DB> {
    plot.draw(&(EmptyElement::at(at) + Text::new(printable(text), offset, style)))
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
