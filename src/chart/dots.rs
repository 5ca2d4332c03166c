//! A dot plot: a labelled row each, with its value and interval.

use super::axis::{Axis, Extents};
use super::canvas::{Canvas, Font};
use super::palette::{GREY, MUTED, SHADE, tint};
use super::text::number;
use super::{Label, TOP};
use crate::analysis::stats::Estimate;

const ROW: f64 = 15.0;

/// One row of a dot plot.
pub struct Dot {
    pub label: Label,
    /// The value, or a few words on why there is none.
    pub value: Result<Estimate, String>,
    /// A range to shade behind the dot, such as what chance would give.
    pub band: Option<(f64, f64)>,
}

/// A labelled line at a value that the others are judged against.
pub struct Reference {
    value: f64,
    label: String,
}

pub struct Dots {
    pub axis: Axis,
    pub rows: Vec<Dot>,
    pub references: Vec<Reference>,
    /// Each row's place in a ranking, if it is one.
    pub places: Vec<String>,
}

impl Dots {
    pub fn new(axis: Axis, rows: impl IntoIterator<Item = Dot>) -> Self {
        Self { axis, rows: rows.into_iter().collect(), references: Vec::new(), places: Vec::new() }
    }

    /// Adds a labelled line across the rows.
    pub fn reference(mut self, value: f64, label: &str) -> Self {
        self.references.push(Reference { value, label: label.to_owned() });
        self
    }

    pub(super) fn extend<'a>(&'a self, extents: &mut Extents<'a>) {
        let intervals =
            self.rows.iter().flat_map(|row| &row.value).map(|value| (value.low, value.high));
        let ranges = intervals.chain(self.rows.iter().filter_map(|row| row.band));
        let references = self.references.iter().map(|reference| reference.value);
        extents.add(&self.axis, ranges.flat_map(<[f64; 2]>::from).chain(references));
    }

    pub(super) fn draw(&self, width: f64, extents: &Extents) -> Canvas {
        let top = if self.references.is_empty() { TOP } else { TOP + 12.0 };
        let bottom = top + ROW * self.rows.len() as f64;
        let mut canvas = Canvas::new((width, bottom + 34.0));
        let label_room = Label::widest(self.rows.iter().map(|row| &row.label), width * 0.45);
        let left = label_room + if self.places.is_empty() { 4.0 } else { 30.0 };
        let values = self.rows.iter().flat_map(|row| &row.value);
        let right =
            values.map(|value| Font::HEADING.width(&number(value.value))).fold(20.0, f64::max);
        let scale = extents.scale(&self.axis, (left + 10.0, width - right - 18.0));
        let middle = |index: usize| top + ROW * (index as f64 + 0.5);
        for (index, row) in self.rows.iter().enumerate() {
            let y = middle(index);
            match row.band {
                Some((low, high)) => {
                    let (from, to) = (scale.place(low) - 0.5, scale.place(high) + 0.5);
                    canvas.fill((from, y - ROW / 2.0), (to, y + ROW / 2.0), tint(GREY, 0.4));
                }
                None if row.value.is_ok() => {
                    canvas.line([(left + 4.0, y), (scale.pixels.1, y)], SHADE, 0.5)
                }
                None => {}
            }
        }
        scale.draw_across(&mut canvas, &self.axis, &scale.ticks_across(), (top, bottom));
        for reference in &self.references {
            let x = scale.place(reference.value);
            canvas.line([(x, top - 2.0), (x, bottom)], MUTED, 1.0);
            let half = Font::NOTE.width(&reference.label) / 2.0;
            canvas.text(
                (x.min(width - half - 4.0), top - 9.0),
                &reference.label,
                Font::NOTE.centred(),
            );
        }
        for (index, Dot { label, value, .. }) in self.rows.iter().enumerate() {
            let y = middle(index);
            canvas.layer(&label.tags);

            if let Some(place) = self.places.get(index).filter(|place| !place.is_empty()) {
                canvas.text((4.0, y), place, label.font());
            }
            match value {
                Ok(value) => {
                    canvas.interval(
                        (scale.place(value.low), y),
                        (scale.place(value.high), y),
                        label.colour,
                    );
                    canvas.dot((scale.place(value.value), y), 3.5, label.colour);
                    canvas.text((width - 12.0, y), &number(value.value), label.font().right());
                }
                Err(why) => canvas.text(
                    (left + 12.0, y),
                    &Font::NOTE.fit(why, width - left - 20.0),
                    Font::NOTE,
                ),
            }
            canvas.text((left, y), &label.fit(label_room), label.font().right());
        }
        canvas
    }
}
