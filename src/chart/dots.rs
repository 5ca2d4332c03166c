//! A dot plot: a labelled row each, with its value and interval. The axis is at the top, so that
//! the page can close up the rows that it hides.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, Extents, Scale, X_LABELS, draw_grid, write};
use super::palette::{GREY, MUTED, SHADE};
use super::svg::Groups;
use super::text::interval;
use super::{Area, Drawn, Font, Label};
use crate::analysis::Estimate;

pub(super) const ROW: i32 = 32;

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
    pub(super) axis: Axis,
    rows: Vec<Dot>,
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

    fn values(&self) -> impl Iterator<Item = &Estimate> {
        self.rows.iter().flat_map(|row| &row.value)
    }

    pub(super) fn has_bars(&self) -> bool {
        self.values().any(|value| value.low < value.high)
    }

    pub(super) fn extend<'a>(&'a self, extents: &mut Extents<'a>) {
        let intervals = self.values().map(|value| [value.low, value.high]);
        let ranges = intervals.chain(self.rows.iter().filter_map(|row| Some(row.band?.into())));
        let reference = self.reference.iter().map(|(value, _)| *value);
        extents.add(&self.axis, ranges.flatten().chain(reference));
    }

    /// The label of the reference takes the first row.
    fn row_count(&self) -> usize {
        (usize::from(self.reference.is_some()) + self.rows.len()).max(1)
    }

    pub(super) fn height(&self) -> i32 {
        X_LABELS + ROW * self.row_count() as i32
    }

    pub(super) fn draw<DB: DrawingBackend>(
        &self,
        area: &Area<DB>,
        extents: &Extents,
        groups: &mut Groups,
    ) -> Drawn<DB> {
        let (width, rows) = (area.dim_in_pixel().0 as i32, self.row_count());
        let show = |value| self.axis.show(value);
        let left = Label::widest(self.rows.iter().map(|row| &row.label), width * 45 / 100);
        let right = self.values().map(|it| Font::HEADING.width(&show(it.value))).fold(40, i32::max);
        let length = width - left - right - 60;
        let tick = extents.scale(&self.axis, 6).widest_tick().max(40) + 30;
        let mut frame = ChartBuilder::on(area)
            .margin_left(left + 20)
            .margin_right(right + 40)
            .top_x_label_area_size(X_LABELS)
            .build_cartesian_2d(extents.scale(&self.axis, length / tick), Scale::rows(rows))?;
        draw_grid(&mut frame)?;

        let plot = frame.plotting_area();
        if let Some((value, label)) = &self.reference {
            let line = [(*value, 1.0), (*value, rows as f64)];
            plot.draw(&PathElement::new(line, MUTED.stroke_width(2)))?;
            write(plot, ((*value, 0.5), (0, 0)), label, Font::NOTE.anchored(HPos::Center))?;
        }
        for (Dot { label, value, band }, row) in self.rows.iter().zip(rows - self.rows.len()..) {
            let y = row as f64 + 0.5;
            let (start, end) = ((f64::MIN, y), (f64::MAX, y));
            let tip = |it: &Estimate| (frame.backend_coord(&(it.value, y)), interval(*it, show));
            groups.start(area, label, value.iter().map(tip))?;
            if let Some((low, high)) = *band {
                let corners = [(low, y - 0.5), (high, y + 0.5)];
                plot.draw(&Rectangle::new(corners, GREY.mix(0.35).filled()))?;
            }
            let style = label.font().anchored(HPos::Right);
            match *value {
                Ok(Estimate { value, low, high }) => {
                    let mark = label.colour.filled().stroke_width(3);
                    plot.draw(&PathElement::new([start, (low, y)], SHADE.stroke_width(2)))?;
                    if low < high {
                        plot.draw(&ErrorBar::new_horizontal(y, low, value, high, mark, 14))?;
                    } else {
                        plot.draw(&Circle::new((value, y), 7, mark))?;
                    }
                    write(plot, (end, (right + 16, 0)), &show(value), style.clone())?;
                }
                Err(ref why) => {
                    write(
                        plot,
                        (start, (8, 0)),
                        &Font::NOTE.fit(why, length + right),
                        Font::NOTE.style(),
                    )?;
                }
            }
            write(plot, (start, (-16, 0)), &label.fit(left), style)?;
        }
        Ok(())
    }
}
