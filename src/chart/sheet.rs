//! Draws a chart's panels, and sets them under a title for its files.

use anyhow::Result;
use plotters::prelude::*;

use super::axis::Extents;
use super::canvas::{Canvas, Point};
use super::{Chart, Font, Label, Panel, Plot, labels, png, svg};

/// The widest that a row of panels gets in a file.
const SHEET_WIDTH: i32 = 2250;
const MARGIN: i32 = 20;

/// A PNG's pixels per unit. The larger makes a chart of one panel about 2,000 pixels wide.
const FOR_SLIDES: f32 = 1.4;
const FOR_SCREENS: f32 = 0.625;

/// A chart in each of its forms.
pub(crate) struct Rendered {
    /// An element for each panel.
    pub panels: String,
    /// The same for the panels with every contestant, if the others have only a few.
    pub everyone: String,
    /// Whether it is one panel that can take the page's whole width.
    pub is_large: bool,
    /// How to read it, with the meaning of the signs on its labels.
    pub note: String,
    pub svg: String,
    pub png: Vec<u8>,
}

impl Chart {
    /// Draws the chart. In the files, `title` stands above it and `source` below.
    pub(crate) fn render(&self, title: &str, source: &str, for_slides: bool) -> Result<Rendered> {
        let inline = |panels: &[Panel], canvases: &[Canvas]| {
            let element = |(panel, canvas): (&Panel, _)| {
                format!("<div{}>{}</div>", panel.tags, svg::inline(canvas))
            };
            panels.iter().zip(canvases).map(element).collect()
        };
        let canvases = draw(&self.panels)?;
        let texts: Vec<_> = self.panels.iter().flat_map(Panel::texts).collect();
        let note = format!("{} {}", self.note, labels::explain_signs(&texts)).trim().to_owned();
        let (frame, corners) = self.lay_out(&canvases, title, &[&note, source])?;
        let placed: Vec<_> = corners.into_iter().zip(&canvases).chain([((0, 0), &frame)]).collect();
        Ok(Rendered {
            panels: inline(&self.panels, &canvases),
            everyone: inline(&self.everyone, &draw(&self.everyone)?),
            is_large: matches!(
                self.panels[..],
                [Panel { plot: Plot::Lines(_) | Plot::Scatter(_), .. }]
            ),
            svg: svg::file(frame.size, &placed),
            png: png::file(
                frame.size,
                &placed,
                if for_slides && canvases.len() == 1 { FOR_SLIDES } else { FOR_SCREENS },
            )?,
            note,
        })
    }

    /// A canvas with the title, legend and notes, and the corner of each panel on it.
    fn lay_out(
        &self,
        panels: &[Canvas],
        title: &str,
        notes: &[&str],
    ) -> Result<(Canvas, Vec<Point>)> {
        let panel_width = panels.iter().map(|panel| panel.size.0).fold(1, i32::max);
        let columns = (SHEET_WIDTH / panel_width).min(panels.len() as i32).max(1);
        let width = (panel_width * columns).max(900);
        let mut frame = Canvas::new((width + 2 * MARGIN, SHEET_WIDTH * 100));
        let write = |y: &mut i32, text: &str, font: Font| {
            for line in font.wrap(text, width) {
                *y += font.size + 6;
                frame.text((MARGIN, *y), &line, font);
            }
        };
        let (mut y, mut corners) = (0, Vec::new());
        write(&mut y, title, Font::TITLE);
        y += MARGIN;
        for row in panels.chunks(columns as usize) {
            corners.extend((0..row.len() as i32).map(|column| (MARGIN + panel_width * column, y)));
            y += row.iter().map(|panel| panel.size.1).fold(0, i32::max);
        }
        let mut x = width;
        for Label { text, colour, .. } in &self.legend {
            let room = Font::LABEL.width(text) + 52;
            if x + room > width {
                (x, y) = (MARGIN, y + 28);
            }
            (&frame).into_drawing_area().draw(&Circle::new((x + 8, y), 7, colour.filled()))?;
            frame.text((x + 24, y), text, Font::LABEL);
            x += room;
        }
        notes.iter().for_each(|note| write(&mut y, note, Font::NOTE));
        frame.size.1 = y + 28;
        Ok((frame, corners))
    }
}

impl Panel {
    /// Its title and its labels.
    fn texts(&self) -> Vec<&str> {
        let labels = match &self.plot {
            Plot::Dots(dots) => dots.labels(),
            Plot::Lines(lines) => lines.labels(),
            Plot::Scatter(scatter) => scatter.spots.iter().map(|spot| &spot.label).collect(),
            Plot::Heat(heat) => heat.rows.iter().chain(&heat.columns).collect(),
        };
        labels.into_iter().map(|label| &*label.text).chain([&*self.title]).collect()
    }
}

fn draw(panels: &[Panel]) -> Result<Vec<Canvas>> {
    let mut extents = Extents::default();
    for panel in panels {
        match &panel.plot {
            Plot::Dots(dots) => dots.extend(&mut extents),
            Plot::Lines(lines) => lines.extend(&mut extents),
            Plot::Scatter(scatter) => scatter.extend(&mut extents),
            Plot::Heat(_) => {}
        }
    }
    let draw = |panel: &Panel| {
        let canvas = match (&panel.plot, panels.len()) {
            (Plot::Dots(dots), 1 | 2 | 4) => dots.draw(1040, &extents),
            (Plot::Dots(dots), _) => dots.draw(740, &extents),
            (Plot::Lines(lines), 1) => lines.draw(1400, &extents),
            (Plot::Lines(lines), 4..) if !lines.is_labelled => lines.draw(550, &extents),
            (Plot::Lines(lines), _) => lines.draw(1040, &extents),
            (Plot::Scatter(scatter), _) => scatter.draw(1400, &extents),
            (Plot::Heat(heat), _) => heat.draw(),
        }?;
        if !panel.title.is_empty() {
            // Clear of the title of a vertical axis.
            let left = if matches!(panel.plot, Plot::Lines(_)) { 44 } else { 8 };
            canvas.layer(&Label::plain(""), []);
            canvas.text(
                (left, 22),
                &Font::HEADING.fit(&panel.title, canvas.size.0 - left - 8),
                Font::HEADING,
            );
        }
        Ok(canvas)
    };
    panels.iter().map(draw).collect()
}
