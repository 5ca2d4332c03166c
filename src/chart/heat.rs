//! A heat map: a grid of shaded tiles, with their numbers if they have any.

use anyhow::Result;
use plotters::prelude::*;

use super::axis::{Scale, TOP};
use super::canvas::Canvas;
use super::palette::{BLUE, GRID};
use super::text::percent;
use super::{Font, Label};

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
    /// Says what the numbers and shades are.
    pub caption: String,
}

impl Heat {
    pub(super) fn draw(&self) -> Result<Canvas> {
        let widest = self
            .tiles
            .iter()
            .flatten()
            .map(|tile| Font::HEADING.width(&tile.text))
            .max()
            .unwrap_or(0);
        let heading = Label::widest(&self.columns, 300);
        let (column, row, every) = match (widest, self.columns.len()) {
            (0, _) => (7, 24, 8),
            (_, 0..=4) => (widest.max(heading.min(190)) + 14, 32, 1),
            _ => (widest + 12, 32, 1),
        };
        let (rows, columns) = (self.rows.len().max(1), self.columns.len().max(1));
        let left = Label::widest(&self.rows, 340) + 16;
        let right = left + column * columns as i32;
        let width = (right + 24).max(500);
        let caption = Font::NOTE.wrap(&self.caption, width - 30);
        let turned = every == 1 && heading > column - 8;
        let top = TOP + 26 * caption.len() as i32 + if turned { heading + 16 } else { 34 };
        let canvas =
            Canvas { row_height: Some(row), ..Canvas::new((width, top + row * rows as i32 + 16)) };
        for (line, y) in caption.iter().zip((TOP + 10..).step_by(26)) {
            canvas.text((8, y), line, Font::NOTE);
        }

        let area = (&canvas).into_drawing_area().margin(top, 16, left, width - right);
        let frame = ChartBuilder::on(&area)
            .build_cartesian_2d(Scale::places(0..columns), Scale::places(0..rows).reversed())?;
        let middle = |x: usize, y: usize| frame.backend_coord(&(x as f64 + 0.5, y as f64 + 0.5));
        for (x, label) in self.columns.iter().enumerate().step_by(every) {
            let (rise, font) = if turned {
                (8, Font { turned, ..label.font() })
            } else {
                (16, label.font().centred())
            };
            canvas.text((middle(x, 0).0, top - rise), &label.fit(300), font);
        }
        for (y, (label, tiles)) in self.rows.iter().zip(&self.tiles).enumerate() {
            // In order of shade, so that an SVG needs one element for each.
            let mut tiles: Vec<_> = tiles.iter().zip(&self.columns).enumerate().collect();
            tiles.sort_by(|(_, (one, _)), (_, (other, _))| other.shade.total_cmp(&one.shade));
            let tip = |&(x, (tile, column)): &(usize, (&Tile, &Label))| {
                (middle(x, y), format!("{} at {}", percent(tile.shade), column.text))
            };
            // Without numbers, the darkest tiles at least say what they are.
            canvas.layer(label, tiles.iter().take(if widest == 0 { 2 } else { 0 }).map(tip));
            let (from, to) = (y as f64, y as f64 + 1.0);
            for &(x, (tile, _)) in &tiles {
                let eighths = (tile.shade.clamp(0.0, 1.0) * 8.0).round();
                let corners = [(x as f64, from), (x as f64 + 1.0, to)];
                frame
                    .plotting_area()
                    .draw(&Rectangle::new(corners, BLUE.mix(eighths / 8.0 * DARKEST).filled()))?;
            }
            frame
                .plotting_area()
                .draw(&PathElement::new([(0.0, to), (columns as f64, to)], GRID))?;
            for &(x, (tile, _)) in tiles.iter().filter(|(_, (tile, _))| !tile.text.is_empty()) {
                canvas.text(
                    middle(x, y),
                    &tile.text,
                    Font { bold: tile.bold, ..Font::LABEL }.centred(),
                );
            }
            canvas.text((left - 8, middle(0, y).1), &label.fit(340), label.font().right());
        }
        drop((frame, area));
        Ok(canvas)
    }
}
