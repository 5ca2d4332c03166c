//! A line chart with its intervals as bands, and each line labelled at its end.

use super::axis::{Axis, Extents, Scale};
use super::canvas::{Canvas, Font, Point};
use super::palette::{GREY, SHADE, tint};
use super::text::brief;
use super::{Label, TOP};
use crate::analysis::stats::Estimate;

const LEFT: f64 = 48.0;

#[derive(Clone)]
pub struct Series {
    pub label: Label,
    /// In order of x.
    pub points: Vec<(f64, Estimate)>,
}

pub struct Lines {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// Drawn thin and grey behind the series, to compare them with. The chart's note names it.
    pub backdrop: Option<Series>,

    /// Everything right of this x is shaded.
    pub shaded_from: Option<f64>,
    /// A few words in the corner, such as why a line stops early.
    pub remark: String,
}

impl Lines {
    pub fn new(x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self { x, y, series, backdrop: None, shaded_from: None, remark: String::new() }
    }

    fn points(&self) -> impl Iterator<Item = &(f64, Estimate)> {
        self.series.iter().chain(&self.backdrop).flat_map(|series| &series.points)
    }

    pub(super) fn extend<'a>(&'a self, extents: &mut Extents<'a>) {
        extents.add(&self.x, self.points().map(|(x, _)| *x));
        extents.add(&self.y, self.points().flat_map(|(_, y)| [y.low, y.high]));
    }

    pub(super) fn draw(&self, width: f64, extents: &Extents) -> Canvas {
        let labelled = || self.series.iter().filter(|series| !series.label.text.is_empty());
        let height = (width * 0.62).max(156.0).max(labelled().count() as f64 * 12.0 + 64.0);
        let mut canvas = Canvas::new((width, height));
        let label_room = Label::widest(labelled().map(|series| &series.label), width * 0.33);
        let (right, bottom) = (width - label_room - 14.0, height - 34.0);
        let (x, y) =
            (extents.scale(&self.x, (LEFT + 4.0, right)), extents.scale(&self.y, (bottom, TOP)));
        if let Some(from) = self.shaded_from.map(|from| x.place(from)).filter(|from| *from < right)
        {
            canvas.fill((from, TOP), (right, bottom), SHADE);
        }
        let place = |&(at, value): &(f64, Estimate)| (x.place(at), y.place(value.value));
        for Series { label, points } in &self.series {
            if points.iter().any(|(_, value)| y.place(value.low) - y.place(value.high) > 2.0) {
                let upper = points.iter().map(|(at, value)| (x.place(*at), y.place(value.high)));
                let lower =
                    points.iter().rev().map(|(at, value)| (x.place(*at), y.place(value.low)));
                canvas.area(upper.chain(lower).collect(), tint(label.colour, 0.22));
            }
        }
        x.draw_across(&mut canvas, &self.x, &self.ticks(&x), (TOP, bottom));
        y.draw_up(&mut canvas, &self.y, (LEFT, right));
        if let Some(backdrop) = &self.backdrop {
            canvas.line(backdrop.points.iter().map(place).collect::<Vec<_>>(), GREY, 1.0);
        }
        let mut ends = Vec::new();
        for Series { label, points } in &self.series {
            canvas.layer(&label.tags);
            let placed: Vec<_> = points.iter().map(place).collect();
            if let [(at, only)] = points[..] {
                canvas.interval(
                    (x.place(at), y.place(only.low)),
                    (x.place(at), y.place(only.high)),
                    label.colour,
                );
            }
            if placed.len() <= 8 {
                placed.iter().for_each(|&point| canvas.dot(point, 2.5, label.colour));
            }
            ends.extend(placed.last().filter(|_| !label.text.is_empty()).map(|&end| (end, label)));
            canvas.line(placed, label.colour, 1.5);
        }
        label_ends(&mut canvas, ends, (right, bottom), label_room);
        if !self.remark.is_empty() {
            canvas.layer(&Default::default());
            canvas.text(
                (LEFT + 3.0, TOP + 7.0),
                &Font::NOTE.fit(&self.remark, right - LEFT),
                Font::NOTE,
            );
        }
        canvas
    }

    /// The measured values themselves where they are few and far enough apart, as threads are.
    fn ticks(&self, scale: &Scale) -> Vec<f64> {
        let mut measured: Vec<_> = self.points().map(|(x, _)| *x).collect();
        measured.sort_by(f64::total_cmp);
        measured.dedup();
        let room = measured.iter().map(|x| Font::NOTE.width(&brief(*x)) + 8.0).fold(26.0, f64::max);
        let apart =
            measured.windows(2).all(|pair| scale.place(pair[1]) - scale.place(pair[0]) > room);
        if apart && !measured.is_empty() { measured } else { scale.ticks_across() }
    }
}

/// Writes each label beside its line's end, moved up or down just enough to clear the others.
fn label_ends(
    canvas: &mut Canvas,
    mut ends: Vec<(Point, &Label)>,
    (right, bottom): Point,
    room: f64,
) {
    ends.sort_by(|(one, _), (other, _)| one.1.total_cmp(&other.1));
    let mut highest = TOP;
    for (index, (end, label)) in ends.iter().enumerate() {
        let lowest = bottom - 12.0 * (ends.len() - 1 - index) as f64;
        let y = end.1.min(lowest).max(highest);
        highest = y + 12.0;
        canvas.layer(&label.tags);
        canvas.line([*end, (right + 6.0, y)], tint(label.colour, 0.5), 0.5);
        canvas.text(
            (right + 8.0, y),
            &label.fit(room),
            Font { colour: label.colour, ..label.font() },
        );
    }
}
