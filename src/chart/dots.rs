//! A dot plot: a labelled row each, with its value and interval. The axis is at the top, so that
//! the page can close up the rows that it hides.

use anyhow::Result;
use plotters::prelude::*;

use super::axis::{Axis, Extents, Scale, TOP, X_LABELS, draw_grid, shown_range};
use super::canvas::Canvas;
use super::palette::{GREY, MUTED, SHADE};
use super::table::interval;
use super::text::number;
use super::{Font, Label};
use crate::analysis::Estimate;

const ROW: i32 = 32;

/// One row of a dot plot.
pub struct Dot {
    label: Label,
    value: Result<Estimate, String>,
    band: Option<(f64, f64)>,
}

impl Dot {
    /// A row with a value, or with a few words on why there is none.
    pub fn new(label: Label, value: Result<Estimate, String>) -> Self {
        Self { label, value, band: None }
    }

    /// The same with a range shaded behind it, such as what chance would give.
    #[must_use]
    pub fn band(self, band: (f64, f64)) -> Self {
        Self { band: Some(band), ..self }
    }
}

/// A dot plot.
pub struct Dots {
    axis: Axis,
    pub(super) rows: Vec<Dot>,
    reference: Option<(f64, String)>,
}

impl Dots {
    /// `rows` from top to bottom.
    pub fn new(axis: Axis, rows: impl IntoIterator<Item = Dot>) -> Self {
        Self { axis, rows: rows.into_iter().collect(), reference: None }
    }

    /// The same plot on a linear axis.
    #[must_use]
    pub fn linear(mut self) -> Self {
        self.axis.logarithmic = false;
        self
    }

    /// The same plot with a labelled line across the rows, at a value that they are judged against.
    #[must_use]
    pub fn reference(self, value: f64, label: &str) -> Self {
        Self { reference: Some((value, label.to_owned())), ..self }
    }

    pub(super) fn extend<'a>(&'a self, extents: &mut Extents<'a>) {
        let intervals = self.rows.iter().flat_map(|row| &row.value).map(shown_range);
        let ranges = intervals.chain(self.rows.iter().filter_map(|row| Some(row.band?.into())));
        let reference = self.reference.iter().map(|(value, _)| *value);
        extents.add(&self.axis, ranges.flatten().chain(reference));
    }

    pub(super) fn draw(&self, width: i32, extents: &Extents) -> Result<Canvas> {
        let first = usize::from(self.reference.is_some());
        let rows = (first + self.rows.len()).max(1);
        let height = TOP + X_LABELS + ROW * rows as i32 + 16;
        let canvas = Canvas { row_height: Some(ROW), ..Canvas::new((width, height)) };
        let show = |value| self.axis.show(value, number);
        let left = Label::widest(self.rows.iter().map(|row| &row.label), width * 45 / 100) + 8;
        let values = self.rows.iter().flat_map(|row| &row.value);
        let right = values.map(|it| Font::HEADING.width(&show(it.value))).fold(40, i32::max) + 40;
        let tick = extents.scale(&self.axis, 6).widest_tick().max(40) + 30;
        let x = extents.scale(&self.axis, (width - left - right) / tick);
        let y = Scale::places(0..rows).reversed();

        let area = (&canvas).into_drawing_area().margin(TOP, 16, left + 16, right);
        let mut frame = ChartBuilder::on(&area)
            .top_x_label_area_size(X_LABELS)
            .build_cartesian_2d(x.clone(), y.clone())?;
        draw_grid(&mut frame, &x, &y)?;
        let plot = frame.plotting_area();
        if let Some((value, label)) = &self.reference {
            plot.draw(&PathElement::new(
                [(*value, 1.0), (*value, rows as f64)],
                MUTED.stroke_width(2),
            ))?;
            canvas.text(frame.backend_coord(&(*value, 0.5)), label, Font::NOTE.centred());
        }
        for (Dot { label, value, band }, row) in self.rows.iter().zip(first..) {
            let middle = row as f64 + 0.5;
            let place = |value| frame.backend_coord(&(value, middle));
            let level = place(0.0).1;
            let tip = |it: &Estimate| (place(it.value), interval(*it, show));
            canvas.layer(label, value.iter().map(tip));
            if let Some((low, high)) = *band {
                plot.draw(&Rectangle::new(
                    [(low, middle - 0.5), (high, middle + 0.5)],
                    GREY.mix(0.35).filled(),
                ))?;
            }
            match value {
                Ok(it) => {
                    plot.draw(&PathElement::new(
                        [(f64::MIN, middle), (it.low, middle)],
                        SHADE.stroke_width(2),
                    ))?;
                    plot.draw(&PathElement::new(
                        [(it.low, middle), (it.high, middle)],
                        label.colour.stroke_width(3),
                    ))?;
                    plot.draw(&Circle::new((it.value, middle), 7, label.colour.filled()))?;
                    canvas.text((width - 24, level), &show(it.value), label.font().right());
                }
                Err(why) => canvas.text(
                    (left + 24, level),
                    &Font::NOTE.fit(why, width - left - 40),
                    Font::NOTE,
                ),
            }
            canvas.text((left, level), &label.fit(left - 8), label.font().right());
        }
        drop((frame, area));
        Ok(canvas)
    }

    pub(super) fn labels(&self) -> Vec<&Label> {
        self.rows.iter().map(|row| &row.label).collect()
    }
}
