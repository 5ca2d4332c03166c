//! A line chart with its intervals, and each line labelled at its end.

use anyhow::Result;
use plotters::prelude::*;

use super::axis::{Axis, Extents, Scale, TOP, X_LABELS, draw_grid, shown_range};
use super::canvas::{Canvas, Point};
use super::palette::{GREY, SHADE};
use super::table::interval;
use super::text::{brief, number};
use super::{Font, Label};
use crate::analysis::Estimate;

/// The distance between two labels.
const LEADING: i32 = 27;

/// A line with more points than this has no dot and no bar on each. If it is alone, its
/// intervals are a band.
const FEW_POINTS: usize = 12;

/// One line.
#[derive(Clone)]
pub struct Series {
    /// Written at its end, unless the text is empty.
    pub label: Label,
    /// In order of x.
    pub points: Vec<(f64, Estimate)>,
}

/// A line chart.
pub struct Lines {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    pub(super) series: Vec<Series>,
    /// Whether each line has its label at its end, and not in a title or a legend.
    pub(super) is_labelled: bool,
    /// Drawn thin and grey behind the series, to compare them with. The chart's note names it.
    pub(super) backdrop: Option<Series>,
    /// Everything right of this x is shaded.
    pub(super) shaded_from: Option<f64>,
    /// A few words in the corner, such as why a line stops early.
    pub(super) remark: &'static str,
}

impl Lines {
    /// A chart of `series`.
    pub fn new(x: Axis, y: Axis, series: Vec<Series>) -> Self {
        let is_labelled = series.iter().any(|series| !series.label.text.is_empty());
        Self { x, y, series, is_labelled, backdrop: None, shaded_from: None, remark: "" }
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

    pub(super) fn extend<'a>(&'a self, extents: &mut Extents<'a>) {
        extents.add(&self.x, self.points().map(|(x, _)| *x));
        extents.add(&self.y, self.points().flat_map(|(_, y)| shown_range(y)));
    }

    pub(super) fn labels(&self) -> Vec<&Label> {
        self.series.iter().map(|series| &series.label).filter(|_| self.is_labelled).collect()
    }

    pub(super) fn draw(&self, width: i32, extents: &Extents) -> Result<Canvas> {
        let labels = self.labels();
        let height =
            (width * 54 / 100).max(340).max(labels.len() as i32 * LEADING + TOP + X_LABELS + 20);
        let canvas = Canvas::new((width, height));
        let label_room = Label::widest(labels, width / 3);
        let (right, bottom) = (width - label_room - 36, height - X_LABELS - 10);
        let y = extents.scale(&self.y, (bottom - TOP) / 46);
        let left = y.widest_tick() + 42;
        let x = self.across(extents, right - left);

        let root = (&canvas).into_drawing_area();
        let area = root.margin(TOP, 10, 4, width - right);
        let mut frame = ChartBuilder::on(&area)
            .x_label_area_size(X_LABELS)
            .y_label_area_size(left)
            .build_cartesian_2d(x.clone(), y.clone())?;
        if let Some(from) = self.shaded_from.filter(|from| self.points().any(|(x, _)| x > from)) {
            frame.draw_series([Rectangle::new(
                [(from, f64::MAX), (f64::MAX, f64::MIN)],
                SHADE.filled(),
            )])?;
        }
        draw_grid(&mut frame, &x, &y)?;
        let values =
            |series: &Series| series.points.iter().map(|(x, y)| (*x, y.value)).collect::<Vec<_>>();
        if let Some(backdrop) = &self.backdrop {
            frame.draw_series(LineSeries::new(values(backdrop), GREY.stroke_width(2)))?;
        }
        if !self.remark.is_empty() {
            canvas.text(
                (left + 10, TOP + 14),
                &Font::NOTE.fit(self.remark, right - left),
                Font::NOTE,
            );
        }

        let end = |series: &Series| {
            values(series).last().map_or((right, bottom), |end| frame.backend_coord(end))
        };
        let ends: Vec<_> = self.series.iter().map(end).collect();
        for ((series, end), level) in self.series.iter().zip(&ends).zip(spread(&ends, bottom)) {
            let Series { label, points } = series;
            let tip = |&(x, y): &(f64, Estimate)| {
                let value = interval(y, |value| self.y.show(value, number));
                (frame.backend_coord(&(x, y.value)), format!("{value} at {}", brief(x)))
            };
            // The tips of every point of every small panel would outweigh the drawing.
            let step = if self.is_labelled { 1 } else { points.len().div_ceil(FEW_POINTS).max(1) };
            canvas.layer(label, points.iter().rev().step_by(step).map(tip));
            if points.len() <= FEW_POINTS {
                let bar = |&(x, y): &(f64, Estimate)| {
                    PathElement::new(
                        [(x, y.low), (x, y.high)],
                        label.colour.mix(0.5).stroke_width(2),
                    )
                };
                frame.draw_series(points.iter().filter(|(_, y)| y.high > y.low).map(bar))?;
            } else if self.series.len() == 1 {
                let upper = points.iter().map(|(x, y)| (*x, y.high));
                let lower = points.iter().rev().map(|(x, y)| (*x, y.low));
                frame.draw_series([Polygon::new(
                    upper.chain(lower).collect::<Vec<_>>(),
                    label.colour.mix(0.1),
                )])?;
            }
            let style = label.colour.filled().stroke_width(if label.bold && self.is_labelled {
                5
            } else {
                3
            });
            let radius = if points.len() > FEW_POINTS { 0 } else { style.stroke_width + 2 };
            frame.draw_series(LineSeries::new(values(series), style).point_size(radius))?;
            if self.is_labelled {
                root.draw(&PathElement::new([*end, (right + 18, level)], label.colour.mix(0.5)))?;
                canvas.text(
                    (right + 22, level),
                    &label.fit(label_room),
                    Font { colour: label.colour, ..label.font() },
                );
            }
        }
        drop((frame, area, root));
        Ok(canvas)
    }

    /// Its ticks are the measured values where those are few and far enough apart, as threads are.
    fn across(&self, extents: &Extents, length: i32) -> Scale {
        let mut scale = extents.scale(&self.x, length / 84);
        let mut measured: Vec<_> = self.points().map(|(x, _)| *x).collect();
        measured.sort_by(f64::total_cmp);
        measured.dedup();
        let room = measured.iter().map(|x| Font::NOTE.width(&brief(*x)) + 16).fold(40, i32::max);
        let place = |x: &f64| scale.map(x, (0, length));
        if !measured.is_empty()
            && measured.windows(2).all(|pair| place(&pair[1]) - place(&pair[0]) > room)
        {
            scale.ticks = measured;
        }
        scale
    }
}

/// The height of the label of each of `ends`: moved up or down just enough to clear the others.
fn spread(ends: &[Point], bottom: i32) -> Vec<i32> {
    let mut order: Vec<_> = (0..ends.len()).collect();
    order.sort_by_key(|index| ends[*index].1);
    let (mut levels, mut highest) = (vec![0; ends.len()], TOP);
    for (&index, below) in order.iter().zip((0..ends.len() as i32).rev()) {
        levels[index] = ends[index].1.min(bottom - LEADING * below).max(highest);
        highest = levels[index] + LEADING;
    }
    levels
}
