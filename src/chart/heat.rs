//! A heat map: a grid of shaded tiles, with their numbers if they have any.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::write;
use super::palette::{BLUE, GRID};
use super::svg::Groups;
use super::text::percent;
use super::{Area, Drawn, Font, Label, Point};

const WIDEST_LABEL: i32 = 340;

/// The strongest shade on which dark numbers can still be read.
const DARKEST: f64 = 0.64;

/// One cell of a heat map.
#[derive(Clone, Default)]
pub struct Tile {
    /// From 0, white, to 1, dark.
    pub shade: f64,
    /// Its number, or nothing.
    pub text: String,
    /// Whether the number is bold.
    pub bold: bool,
}

/// A heat map. One without numbers is drawn small, with every eighth label.
pub struct Heat {
    /// From top to bottom.
    pub rows: Vec<Label>,
    /// From left to right.
    pub columns: Vec<Label>,
    /// Row by row.
    pub tiles: Vec<Vec<Tile>>,
}

impl Heat {
    fn has_numbers(&self) -> bool {
        self.tiles.iter().flatten().any(|tile| !tile.text.is_empty())
    }

    /// The width and height of a tile.
    pub(super) fn tile_size(&self) -> Point {
        let texts = self.tiles.iter().flatten().map(|tile| Font::HEADING.width(&tile.text));
        match (texts.fold(0, i32::max), self.columns.len()) {
            (0, _) => (7, 26),
            (widest, 0..=4) => (widest.max(Label::widest(&self.columns, 190)) + 16, 32),
            (widest, _) => (widest + 16, 32),
        }
    }

    /// The height of the columns' labels, if they are too wide to be written across.
    fn turned_labels(&self) -> Option<i32> {
        let widest = Label::widest(&self.columns, WIDEST_LABEL);
        (self.has_numbers() && widest > self.tile_size().0 - 8).then_some(widest)
    }

    /// The top left corner of the first tile.
    fn corner(&self) -> Point {
        (Label::widest(&self.rows, WIDEST_LABEL) + 16, self.turned_labels().unwrap_or(20) + 12)
    }

    pub(super) fn size(&self) -> Point {
        let ((left, top), (width, height)) = (self.corner(), self.tile_size());
        (left + width * self.columns.len() as i32 + 24, top + height * self.rows.len() as i32)
    }

    pub(super) fn draw<DB: DrawingBackend>(
        &self,
        area: &Area<DB>,
        groups: &mut Groups,
    ) -> Drawn<DB> {
        let [rows, columns] = [&self.rows, &self.columns].map(|all| all.len().max(1) as f64);
        let ((left, top), has_numbers) = (self.corner(), self.has_numbers());
        let frame = ChartBuilder::on(&area.margin(top, 0, left, 24))
            .build_cartesian_2d(0.0..columns, rows..0.0)?;
        let plot = frame.plotting_area();
        let is_turned = self.turned_labels().is_some();
        for (label, x) in self.columns.iter().zip(0..).step_by(if has_numbers { 1 } else { 8 }) {
            let (rise, style) = if is_turned {
                (8, label.font().style().transform(FontTransform::Rotate270))
            } else {
                (16, label.font().anchored(HPos::Center))
            };
            write(plot, ((f64::from(x) + 0.5, 0.0), (0, -rise)), &label.fit(WIDEST_LABEL), style)?;
        }
        for ((label, tiles), y) in self.rows.iter().zip(&self.tiles).zip((0..).map(f64::from)) {
            let tiles = tiles.iter().zip(&self.columns).zip((0..).map(f64::from));
            let unnumbered =
                tiles.clone().filter(|((tile, _), _)| !has_numbers && tile.shade > 0.06);
            let tips = unnumbered.map(|((tile, column), x)| {
                let text = format!("{} in column {}", percent(tile.shade), column.text);
                (frame.backend_coord(&(x + 0.5, y + 0.5)), text)
            });
            groups.start(area, label, tips)?;
            for ((tile, _), x) in tiles {
                let shade = (tile.shade.clamp(0.0, 1.0) * 8.0).round() / 8.0 * DARKEST;
                plot.draw(&Rectangle::new([(x, y), (x + 1.0, y + 1.0)], BLUE.mix(shade).filled()))?;
                if !tile.text.is_empty() {
                    let style = Font { bold: tile.bold, ..Font::LABEL }.anchored(HPos::Center);
                    write(plot, ((x + 0.5, y + 0.5), (0, 0)), &tile.text, style)?;
                }
            }
            plot.draw(&PathElement::new([(0.0, y + 1.0), (columns, y + 1.0)], GRID))?;
            let style = label.font().anchored(HPos::Right);
            write(plot, ((0.0, y + 0.5), (-8, 0)), &label.fit(WIDEST_LABEL), style)?;
        }
        Ok(())
    }
}
