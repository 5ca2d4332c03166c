//! A line chart with its intervals, and each line labelled at its end.

use plotters::prelude::*;

use super::axis::{Axis, Extents, Scale, X_LABELS, draw_grid, frame, write, y_labels};
use super::palette::{GREY, SHADE};
use super::svg::Groups;
use super::text::{brief, interval};
use super::{Area, Drawn, Font, Label, Point};
use crate::analysis::Estimate;

/// The distance between two labels.
const LEADING: i32 = 27;

/// A line with more points than this has no dot and no bar on each.
const FEW_POINTS: usize = 12;

/// The share of the horizontal axis over which the bars at one `x` are spread, to keep them apart.
const DODGE: f64 = 0.04;

/// One line.
#[derive(Clone)]
pub struct Series {
    /// Written at its end, unless the text is empty.
    pub label: Label,
    /// In order of x.
    pub points: Vec<(f64, Estimate)>,
}

impl Series {
    /// The points that get a bar.
    fn bars(&self) -> impl Iterator<Item = &(f64, Estimate)> {
        self.points.iter().filter(|(_, y)| self.points.len() <= FEW_POINTS && y.low < y.high)
    }
}

/// A line chart.
pub struct Lines {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    pub(crate) series: Vec<Series>,
    /// Whether each line has its label at its end, and not in the title.
    pub(super) is_labelled: bool,
    /// Drawn thin and grey behind the series, to compare them with. The chart's note names it.
    pub(super) backdrop: Option<Series>,
    /// Everything right of this x is shaded.
    pub(super) shaded_from: Option<f64>,
}

impl Lines {
    /// A chart of `series`.
    pub fn new(x: Axis, y: Axis, series: Vec<Series>) -> Self {
        let is_labelled = series.iter().any(|series| !series.label.text.is_empty());
        Self { x, y, series, is_labelled, backdrop: None, shaded_from: None }
    }

    /// The same plot with a linear vertical axis.
    #[must_use]
    pub fn linear(mut self) -> Self {
        self.y.logarithmic = false;
        self
    }

    fn points(&self) -> impl Iterator<Item = &(f64, Estimate)> {
        self.series.iter().chain(&self.backdrop).flat_map(|series| &series.points)
    }

    pub(super) fn has_bars(&self) -> bool {
        self.series.iter().flat_map(Series::bars).next().is_some()
    }

    /// Where the shading starts, if any point is in it.
    pub(super) fn shading(&self) -> Option<f64> {
        self.shaded_from.filter(|from| self.points().any(|(x, _)| x > from))
    }

    pub(super) fn extend<'a>(&'a self, extents: &mut Extents<'a>) {
        let bars = self.series.iter().flat_map(Series::bars).flat_map(|(_, y)| [y.low, y.high]);
        extents.add(&self.x, self.points().map(|(x, _)| *x));
        extents.add(&self.y, self.points().map(|(_, y)| y.value).chain(bars));
    }

    pub(super) fn height(&self, width: i32) -> i32 {
        (width / 2).max(330).max(self.series.len() as i32 * LEADING + X_LABELS)
    }

    pub(super) fn draw<DB: DrawingBackend>(
        &self,
        area: &Area<DB>,
        extents: &Extents,
        groups: &mut Groups,
    ) -> Drawn<DB> {
        let (width, height) = area.dim_in_pixel();
        let labels = self.series.iter().map(|series| &series.label).filter(|_| self.is_labelled);
        let label_room = Label::widest(labels, width as i32 / 3);
        let y = extents.scale(&self.y, (height as i32 - X_LABELS) / 46);
        let x = self.across(extents, width as i32 - y_labels(&y) - label_room - 40);
        let mut frame = frame(&area.margin(0, 0, 0, label_room + 40), x.clone(), y)?;
        if let Some(from) = self.shading() {
            let corners = [(from, f64::MAX), (f64::MAX, f64::MIN)];
            frame.draw_series([Rectangle::new(corners, SHADE.filled())])?;
        }
        draw_grid(&mut frame)?;
        if let Some(backdrop) = &self.backdrop {
            let points = backdrop.points.iter().map(|(x, y)| (*x, y.value));
            frame.draw_series(LineSeries::new(points, GREY.stroke_width(2)))?;
        }

        let count = self.series.len() as f64;
        let step = if self.has_bars() { DODGE / count.max(6.0) } else { 0.0 };
        let dodge = |index: usize, at| x.nudge(at, step * (index as f64 - (count - 1.0) / 2.0));
        let end = |(index, series): (usize, &Series)| {
            let end = series.points.last().map(|(at, y)| (dodge(index, *at), y.value));
            frame.backend_coord(&end.unwrap_or((f64::MAX, f64::MIN)))
        };
        let ends: Vec<_> = self.series.iter().enumerate().map(end).collect();
        let (across, down) = frame.plotting_area().get_pixel_range();
        let levels = spread(&ends, down.start, down.end);
        for (index, series @ Series { label, points }) in self.series.iter().enumerate() {
            let dodged = |at| dodge(index, at);
            let tip = |&(at, y): &(f64, Estimate)| {
                let value = interval(y, |value| self.y.show(value));
                (frame.backend_coord(&(dodged(at), y.value)), format!("{value} at {}", brief(at)))
            };
            // The tips of every point of every small panel would outweigh the drawing.
            let step = if width < 1000 { points.len().div_ceil(FEW_POINTS).max(1) } else { 1 };
            groups.start(area, label, points.iter().rev().step_by(step).map(tip))?;

            let faint = label.colour.mix(0.55).filled().stroke_width(2);
            frame.draw_series(series.bars().map(|&(at, Estimate { value, low, high })| {
                ErrorBar::new_vertical(dodged(at), low, value, high, faint, 8)
            }))?;
            let thickness = if label.bold && self.is_labelled { 5 } else { 3 };
            let radius = if points.len() > FEW_POINTS { 0 } else { thickness + 2 };
            let line = points.iter().map(|(at, y)| (dodged(*at), y.value));
            let style = label.colour.filled().stroke_width(thickness);
            frame.draw_series(LineSeries::new(line, style).point_size(radius))?;
            if self.is_labelled {
                // The page's script moves these two, which come last in the group.
                let leader = [ends[index], (across.end + 20, levels[index])];
                area.use_screen_coord().draw(&PathElement::new(leader, GREY))?;
                let place = ((f64::MAX, f64::MAX), (26, levels[index] - down.start));
                let style = Font { colour: label.colour, ..label.font() }.style();
                write(frame.plotting_area(), place, &label.fit(label_room), style)?;
            }
        }
        Ok(())
    }

    /// Its ticks are the measured values where those are few and far enough apart, as threads are.
    fn across(&self, extents: &Extents, length: i32) -> Scale {
        let mut scale = extents.scale(&self.x, length / 84);
        if self.has_bars() && !self.x.logarithmic {
            scale = scale.with_margin(DODGE);
        }
        let mut measured: Vec<_> = self.points().map(|(x, _)| *x).collect();
        measured.sort_by(f64::total_cmp);
        measured.dedup();
        let room = measured.iter().map(|x| Font::NOTE.width(&brief(*x)) + 16).fold(40, i32::max);
        let place = |x: &f64| scale.map(x, (0, length));
        if !measured.is_empty()
            && measured.array_windows().all(|[left, right]| place(right) - place(left) > room)
        {
            scale.ticks = measured;
        }
        scale
    }
}

/// The height of the label of each of `ends`: moved up or down just enough to clear the others.
fn spread(ends: &[Point], top: i32, bottom: i32) -> Vec<i32> {
    let mut order: Vec<_> = (0..ends.len()).collect();
    order.sort_by_key(|index| ends[*index].1);
    let (mut levels, mut highest) = (vec![0; ends.len()], top);
    for (&index, below) in order.iter().zip((0..ends.len() as i32).rev()) {
        levels[index] = ends[index].1.min(bottom - LEADING * below).max(highest);
        highest = levels[index] + LEADING;
    }
    levels
}
