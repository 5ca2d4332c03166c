//! What a study shows: [`Figure`]s, each a question with its answer, a [`Chart`] and a [`Table`].
//!
//! [`plot`] makes charts, and [`say`] sentences, straight from [`Cells`](crate::analysis::Cells).
//! A chart is a set of [`Panel`]s that share their axes, which plotters draws. The page holds each
//! panel as an SVG of its own, so that panels wrap in a narrow window; the SVG and PNG files hold
//! them together under a title.

mod axis;
mod dots;
mod figure;
mod font;
mod heat;
pub(crate) mod labels;
mod lines;
pub(crate) mod palette;
pub mod plot;
mod png;
pub mod say;
mod scatter;
mod sheet;
mod svg;
pub(crate) mod table;
pub(crate) mod tags;
pub mod text;

use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, DrawingBackend, RGBColor};

pub use axis::Axis;
pub use dots::{Dot, Dots};
pub use figure::{Figure, Question, Section};
use font::Font;
pub use font::register_font;
pub use heat::{Heat, Tile};
pub use lines::{Lines, Series};
pub use scatter::{Scatter, Spot};
pub(crate) use sheet::Rendered;
pub use table::Table;
use tags::Tags;

type Point = (i32, i32);
type Area<DB> = DrawingArea<DB, Shift>;
type Drawn<DB, T = ()> = Result<T, DrawingAreaErrorKind<<DB as DrawingBackend>::ErrorType>>;

/// The name of a row, line or point, and how it is drawn.
#[derive(Clone, Debug)]
pub struct Label {
    /// What it says.
    pub text: String,
    pub(crate) colour: RGBColor,
    pub(crate) bold: bool,
    pub(crate) tags: Tags,
}

impl Label {
    /// A label in the first colour of the palette.
    pub fn plain(text: &str) -> Self {
        Self::new(text, palette::BLUE)
    }

    pub(crate) fn new(text: &str, colour: RGBColor) -> Self {
        Self { text: text.to_owned(), colour, bold: false, tags: Tags::default() }
    }

    fn font(&self) -> Font {
        Font { bold: self.bold, ..Font::LABEL }
    }

    fn fit(&self, room: i32) -> String {
        self.font().fit(&self.text, room)
    }

    fn widest<'a>(labels: impl IntoIterator<Item = &'a Self>, most: i32) -> i32 {
        labels.into_iter().map(|label| label.font().width(&label.text)).max().unwrap_or(0).min(most)
    }
}

/// What a panel shows.
#[expect(missing_docs, reason = "each is the type of its name")]
pub enum Plot {
    Dots(Dots),
    Lines(Lines),
    Scatter(Scatter),
    Heat(Heat),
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

/// One plot under a title.
pub struct Panel {
    title: String,
    pub(crate) tags: Tags,
    plot: Plot,
}

impl Panel {
    /// `plot` under `title`, which may be empty.
    pub fn new(title: &str, plot: impl Into<Plot>) -> Self {
        Self { title: title.to_owned(), tags: Tags::default(), plot: plot.into() }
    }
}

/// Panels that share their axes.
#[derive(Default)]
pub struct Chart {
    panels: Vec<Panel>,
    /// Where the panels show only a few contestants, the same with all of them. The page shows
    /// these instead once the reader chooses contestants.
    everyone: Vec<Panel>,
    note: String,
    has_separate_axes: bool,
}

impl Chart {
    /// A chart of `panels`.
    pub fn new(panels: Vec<Panel>) -> Self {
        Self { panels, ..Self::default() }
    }

    /// A chart of one untitled panel.
    pub fn of(plot: impl Into<Plot>) -> Self {
        Self::new(vec![Panel::new("", plot)])
    }

    /// Adds a sentence on how to read it.
    #[must_use]
    pub fn note(mut self, sentence: &str) -> Self {
        self.note = format!("{} {sentence}", self.note).trim().to_owned();
        self
    }

    /// The same chart with `change` made to each of its line charts.
    #[must_use]
    pub fn with_lines(mut self, change: impl Fn(&mut Lines)) -> Self {
        for panel in self.panels.iter_mut().chain(&mut self.everyone) {
            if let Plot::Lines(lines) = &mut panel.plot {
                change(lines);
            }
        }
        self
    }

    /// The same chart with linear vertical axes on its line charts.
    #[must_use]
    pub fn linear(self) -> Self {
        self.with_lines(|lines| lines.y.logarithmic = false)
    }

    /// The same chart with each panel's axes fitted to its own values.
    #[must_use]
    pub fn separate_axes(self) -> Self {
        Self { has_separate_axes: true, ..self }
    }

    /// Lets the page show the panels of `everyone` once the reader chooses contestants.
    pub(crate) fn or_chosen_from(self, everyone: Self) -> Self {
        Self { everyone: everyone.panels, ..self }
    }
}
