//! Draws a chart's panels: one by one for the page, and together under a title for its files.

use anyhow::Result;
use plotters::prelude::*;

use super::axis::Extents;
use super::svg::Groups;
use super::{Area, Chart, Drawn, Font, Panel, Plot, Point, dots, labels, png, register_font, svg};

/// The widest that a row of panels gets in a file.
const SHEET_WIDTH: i32 = 2250;
/// Around a file, and above and below a panel.
const MARGIN: i32 = 16;
/// What plotters takes for a panel's title.
const TITLE_HEIGHT: i32 = 34;
/// From one line of a file's title or notes to the next.
const LEADING: [i32; 2] = [38, 28];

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
    /// How to read it.
    pub note: String,
    pub svg: String,
    pub png: Vec<u8>,
}

impl Chart {
    /// Draws the chart. In the files, `title` stands above it and `source` below.
    pub(crate) fn render(&self, title: &str, source: &str, for_slides: bool) -> Result<Rendered> {
        register_font();
        let (panels, note) = (self.elements(&self.panels)?, self.whole_note());
        let signed = format!("{note} {}", labels::explain_signs([&*panels]));
        let sheet = Sheet::of(self, title, [&signed, source]);
        let (width, height) = sheet.size();
        let mut svg = String::new();
        sheet.draw(
            &SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area(),
        )?;
        let scale = if for_slides && self.panels.len() == 1 { FOR_SLIDES } else { FOR_SCREENS };
        Ok(Rendered {
            panels,
            everyone: self.elements(&self.everyone)?,
            is_large: matches!(
                self.panels[..],
                [Panel { plot: Plot::Lines(_) | Plot::Scatter(_), .. }]
            ),
            note,
            svg,
            png: png::file((width, height), scale, |root| Ok(sheet.draw(root)?))?,
        })
    }

    /// The note, and the meaning of the bars and the shading if there are any.
    fn whole_note(&self) -> String {
        let has_bars = self.panels.iter().any(|panel| match &panel.plot {
            Plot::Dots(dots) => dots.has_bars(),
            Plot::Lines(lines) => lines.has_bars(),
            Plot::Scatter(scatter) => scatter.has_bars(),
            Plot::Heat(_) => false,
        });
        let is_shaded = |it: &Panel| matches!(&it.plot, Plot::Lines(it) if it.shading().is_some());
        let sentences = [
            Some(&*self.note),
            self.panels
                .iter()
                .any(is_shaded)
                .then_some("In the shaded area there are more threads than cores."),
            has_bars.then_some(
                "Bars are 95% intervals, cut off at the range of the repeated measurements.",
            ),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ").trim().to_owned()
    }

    /// The ranges of the axes of `panel`, which is one of `all`.
    fn extents<'a>(&self, panel: &'a Panel, all: &'a [Panel]) -> Extents<'a> {
        let mut extents = Extents::default();
        for panel in if self.has_separate_axes { std::slice::from_ref(panel) } else { all } {
            match &panel.plot {
                Plot::Dots(dots) => dots.extend(&mut extents),
                Plot::Lines(lines) => lines.extend(&mut extents),
                Plot::Scatter(scatter) => scatter.extend(&mut extents),
                Plot::Heat(_) => {}
            }
        }
        extents
    }

    fn elements(&self, all: &[Panel]) -> Result<String> {
        let element = |panel: &Panel| {
            let row_height = match &panel.plot {
                Plot::Dots(_) => Some(dots::ROW),
                Plot::Heat(heat) => Some(heat.tile_size().1),
                Plot::Lines(_) | Plot::Scatter(_) => None,
            };
            let svg = svg::element(panel.size(all), row_height, |area, groups| {
                Ok(panel.draw(area, &self.extents(panel, all), groups)?)
            })?;
            Ok(format!("<div{}>{svg}</div>", panel.tags))
        };
        all.iter().map(element).collect()
    }
}

impl Panel {
    /// Its size as one of `all`. The widths let one, two, three or four stand in a row.
    fn size(&self, all: &[Self]) -> Point {
        let are_dots = all.iter().all(|panel| matches!(panel.plot, Plot::Dots(_)));
        let width = match (&self.plot, all.len()) {
            (Plot::Lines(_) | Plot::Scatter(_), 1) => 1400,
            (Plot::Lines(lines), 4..) if !lines.is_labelled => 550,
            (_, 5..) => 740,
            (_, 3) if are_dots => 740,
            _ => 1040,
        };
        let (width, height) = match &self.plot {
            Plot::Dots(dots) => (width, dots.height()),
            Plot::Lines(lines) => (width, lines.height(width)),
            Plot::Scatter(_) => (width, width * 3 / 5),
            Plot::Heat(heat) => heat.size(),
        };
        (width, height + 2 * MARGIN + if self.title.is_empty() { 0 } else { TITLE_HEIGHT })
    }

    fn draw<DB: DrawingBackend>(
        &self,
        area: &Area<DB>,
        extents: &Extents,
        groups: &mut Groups,
    ) -> Drawn<DB> {
        let mut area = area.margin(MARGIN, MARGIN, 0, 0);
        if !self.title.is_empty() {
            let title = Font::HEADING.fit(&self.title, area.dim_in_pixel().0 as i32);
            area = area.titled(&title, Font::HEADING.style())?;
        }
        match &self.plot {
            Plot::Dots(dots) => dots.draw(&area, extents, groups),
            Plot::Lines(lines) => lines.draw(&area, extents, groups),
            Plot::Scatter(scatter) => scatter.draw(&area, extents, groups),
            Plot::Heat(heat) => heat.draw(&area, groups),
        }
    }
}

/// A file: the lines of its title, its panels in a grid, and the lines of its notes.
struct Sheet<'a> {
    chart: &'a Chart,
    title: Vec<String>,
    notes: Vec<String>,
    width: i32,
    /// Where each column but the first starts.
    column_starts: Vec<i32>,
    /// Where each row of panels ends.
    row_ends: Vec<i32>,
}

impl<'a> Sheet<'a> {
    fn of(chart: &'a Chart, title: &str, notes: [&str; 2]) -> Self {
        let sizes: Vec<_> = chart.panels.iter().map(|panel| panel.size(&chart.panels)).collect();
        let widest = sizes.iter().map(|size| size.0).fold(1, i32::max);
        let columns = (SHEET_WIDTH / widest).min(sizes.len() as i32).max(1);
        let width = (widest * columns).max(1040);
        let row_ends = sizes.chunks(columns as usize).scan(0, |end, row| {
            *end += row.iter().map(|size| size.1).max()?;
            Some(*end)
        });
        Self {
            chart,
            title: Font::TITLE.wrap(title, width),
            notes: notes.iter().flat_map(|note| Font::NOTE.wrap(note, width)).collect(),
            width,
            column_starts: (1..columns).map(|column| column * widest).collect(),
            row_ends: row_ends.collect(),
        }
    }

    /// The heights of the title, the panels and the notes.
    fn heights(&self) -> [i32; 3] {
        let panels = self.row_ends.last().copied().unwrap_or(0);
        [self.title.len() as i32 * LEADING[0], panels, self.notes.len() as i32 * LEADING[1]]
    }

    fn size(&self) -> Point {
        (self.width + 2 * MARGIN, self.heights().iter().sum::<i32>() + 2 * MARGIN)
    }

    fn draw<DB: DrawingBackend>(&self, root: &Area<DB>) -> Drawn<DB> {
        root.fill(&WHITE)?;
        let [title_height, grid_height, _] = self.heights();
        let (title, rest) =
            root.margin(MARGIN, MARGIN, MARGIN, MARGIN).split_vertically(title_height);
        let (grid, notes) = rest.split_vertically(grid_height);
        let texts = [(title, &self.title, Font::TITLE), (notes, &self.notes, Font::NOTE)];
        for ((area, lines, font), leading) in texts.into_iter().zip(LEADING) {
            for (line, y) in lines.iter().zip((leading / 2..).step_by(leading as usize)) {
                area.draw_text(line, &font.style(), (0, y))?;
            }
        }
        let all = &self.chart.panels;
        for (panel, cell) in
            all.iter().zip(grid.split_by_breakpoints(&self.column_starts, &self.row_ends))
        {
            let area = cell.shrink((0, 0), panel.size(all));
            panel.draw(&area, &self.chart.extents(panel, all), &mut { Groups::NONE })?;
        }
        Ok(())
    }
}
