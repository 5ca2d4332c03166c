//! The few kinds of chart that the report draws, all through plotters.
//!
//! A [`Chart`] is a grid of [`Panel`]s that share their axes. The page holds each panel as an SVG of
//! its own, so that panels wrap in a narrow window; the files hold them together under a title.

mod axis;
mod canvas;
mod dots;
mod export;
mod glyphs;
mod heat;
mod lines;
pub mod palette;
mod scatter;
mod svg;
pub mod tags;
pub mod text;

use anyhow::Result;
use plotters::style::RGBColor;

pub use axis::Axis;
use axis::Extents;
use canvas::{Canvas, Font, Point};
pub use dots::{Dot, Dots};
pub use glyphs::register_font;
pub use heat::{Heat, Tile};
pub use lines::{Lines, Series};
pub use scatter::{Scatter, Spot};

use tags::Tags;

/// The room above a plot, for its panel's title.
const TOP: f64 = 24.0;

/// The widest that a row of panels gets in a file.
const SHEET_WIDTH: f64 = 1100.0;

/// The name of a row, line or point, and how it is drawn.
#[derive(Clone)]
pub struct Label {
    pub text: String,
    pub colour: RGBColor,
    pub bold: bool,
    pub tags: Tags,
}

impl Label {
    pub fn new(text: &str, colour: RGBColor) -> Self {
        Self { text: text.to_owned(), colour, bold: false, tags: Tags::default() }
    }

    fn font(&self) -> Font {
        Font { bold: self.bold, ..Font::LABEL }
    }

    fn fit(&self, room: f64) -> String {
        self.font().fit(&self.text, room)
    }

    fn widest<'a>(labels: impl IntoIterator<Item = &'a Self>, most: f64) -> f64 {
        labels
            .into_iter()
            .map(|label| label.font().width(&label.text))
            .fold(0.0, f64::max)
            .min(most)
    }
}

pub enum Plot {
    Dots(Dots),
    Lines(Lines),
    Scatter(Scatter),
    Heat(Heat),
}

pub struct Panel {
    pub title: String,
    pub tags: Tags,
    pub plot: Plot,
}

impl Panel {
    pub fn new(title: &str, plot: impl Into<Plot>) -> Self {
        Self { title: title.to_owned(), tags: Tags::default(), plot: plot.into() }
    }
}

macro_rules! plot_from {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Plot {
            fn from(plot: $kind) -> Self {
                Self::$kind(plot)
            }
        }
    )*};
}
plot_from!(Dots, Lines, Scatter, Heat);

#[derive(Default)]
pub struct Chart {
    pub panels: Vec<Panel>,
    /// How to read it.
    pub note: String,
    /// What the colours stand for, where no label says.
    pub legend: Vec<Label>,
}

/// A chart in each of its forms.
pub struct Rendered {
    /// An `svg` element for each panel.
    pub panels: Vec<(Tags, String)>,
    pub svg: String,
    pub png: Vec<u8>,
}

impl Chart {
    pub fn new(panels: Vec<Panel>) -> Self {
        Self { panels, ..Self::default() }
    }

    /// A chart of one untitled panel.
    pub fn of(plot: impl Into<Plot>) -> Self {
        Self::new(vec![Panel::new("", plot)])
    }

    /// Adds a sentence on how to read it.
    pub fn note(mut self, sentence: &str) -> Self {
        self.note = format!("{} {sentence}", self.note).trim().to_owned();
        self
    }

    /// The label of every panel, row, line and point.
    pub fn labels(&self) -> Vec<Label> {
        let of_panel = |panel: &Panel| {
            let mut labels: Vec<_> = match &panel.plot {
                Plot::Dots(dots) => dots.rows.iter().map(|row| row.label.clone()).collect(),
                Plot::Lines(lines) => lines.series.iter().map(|line| line.label.clone()).collect(),
                Plot::Scatter(scatter) => {
                    scatter.spots.iter().map(|spot| spot.label.clone()).collect()
                }
                Plot::Heat(heat) => heat.rows.iter().chain(&heat.columns).cloned().collect(),
            };
            labels.push(Label::new(&panel.title, palette::INK));
            labels
        };
        self.panels.iter().flat_map(of_panel).collect()
    }

    /// Draws the chart. In the files, `title` stands above it and `source` below.
    pub fn render(&self, title: &str, source: &str) -> Result<Rendered> {
        let canvases = self.draw_panels();
        let inline = |canvas: &Canvas| export::svg(canvas.size, &[((0.0, 0.0), canvas)]);
        let panels = self
            .panels
            .iter()
            .zip(&canvases)
            .map(|(panel, canvas)| Ok((panel.tags.clone(), inline(canvas)?)));
        let (frame, corners) = self.lay_out(&canvases, title, source);
        let placed: Vec<_> =
            corners.into_iter().zip(&canvases).chain([((0.0, 0.0), &frame)]).collect();
        Ok(Rendered {
            panels: panels.collect::<Result<_>>()?,
            svg: export::svg(frame.size, &placed)?,
            png: export::png(frame.size, &placed)?,
        })
    }

    fn draw_panels(&self) -> Vec<Canvas> {
        let mut extents = Extents::default();
        for panel in &self.panels {
            match &panel.plot {
                Plot::Dots(dots) => dots.extend(&mut extents),
                Plot::Lines(lines) => lines.extend(&mut extents),
                Plot::Scatter(scatter) => scatter.extend(&mut extents),
                Plot::Heat(_) => {}
            }
        }
        let width = match self.panels.len() {
            1 | 2 | 4 => 440.0,
            _ => 328.0,
        };
        let draw = |panel: &Panel| {
            let mut canvas = match &panel.plot {
                Plot::Dots(dots) => dots.draw(width, &extents),
                Plot::Lines(lines)
                    if lines.series.iter().all(|series| series.label.text.is_empty())
                        && self.panels.len() > 3 =>
                {
                    lines.draw(if self.panels.len() > 12 { 195.0 } else { 245.0 }, &extents)
                }
                Plot::Lines(lines) => lines.draw(width, &extents),
                Plot::Scatter(scatter) => scatter.draw(480.0, &extents),
                Plot::Heat(heat) => heat.draw(heat.width()),
            };
            if !panel.title.is_empty() {
                canvas.layer(&Tags::default());
                canvas.text(
                    (4.0, 11.0),
                    &Font::HEADING.fit(&panel.title, canvas.size.0 - 8.0),
                    Font::HEADING,
                );
            }
            canvas
        };
        self.panels.iter().map(draw).collect()
    }

    /// A canvas with the title, legend and notes, and the corner of each panel on it.
    fn lay_out(&self, panels: &[Canvas], title: &str, source: &str) -> (Canvas, Vec<Point>) {
        const MARGIN: f64 = 10.0;
        let panel_width = panels.iter().map(|panel| panel.size.0).fold(1.0, f64::max);
        // A short panel beside a tall one would leave a hole, so it goes below.
        let uneven = matches!(panels, [first, second] if first.size.1 > 2.0 * second.size.1);
        let columns = if uneven {
            1
        } else {
            ((SHEET_WIDTH / panel_width) as usize).min(panels.len()).max(1)
        };
        let width = (panel_width * columns as f64).max(440.0);
        let mut frame = Canvas::new((width + 2.0 * MARGIN, 0.0));
        let write = |frame: &mut Canvas, text: &str, font: Font| {
            for line in font.wrap(text, width) {
                frame.size.1 += font.size + 3.0;
                frame.text((MARGIN, frame.size.1), &line, font);
            }
        };
        write(&mut frame, title, Font::TITLE);
        frame.size.1 += MARGIN;
        let mut corners = Vec::new();
        for row in panels.chunks(columns) {
            corners.extend(
                (0..row.len()).map(|column| (MARGIN + panel_width * column as f64, frame.size.1)),
            );
            frame.size.1 += row.iter().map(|panel| panel.size.1).fold(0.0, f64::max);
        }
        let mut x = f64::INFINITY;
        for label in &self.legend {
            let room = Font::LABEL.width(&label.text) + 26.0;
            if x + room > width {
                (x, frame.size.1) = (MARGIN, frame.size.1 + 14.0);
            }
            frame.dot((x + 4.0, frame.size.1), 3.5, label.colour);
            frame.text((x + 12.0, frame.size.1), &label.text, Font::LABEL);
            x += room;
        }
        write(&mut frame, &self.note, Font::NOTE);
        write(&mut frame, source, Font::NOTE);
        frame.size.1 += 14.0;
        (frame, corners)
    }
}
