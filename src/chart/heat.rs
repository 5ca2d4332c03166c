//! A heat map: a grid of shaded tiles, with their numbers where those fit.

use super::canvas::{Canvas, Font};
use super::palette::{BLUE, GRID, tint};
use super::tags::Tags;
use super::{Label, TOP};

/// The strongest tint on which dark numbers can still be read.
const DARKEST: f64 = 0.68;

#[derive(Clone, Default)]
pub struct Tile {
    /// From 0, white, to 1, dark.
    pub shade: f64,
    pub text: String,
    pub bold: bool,
}

pub struct Heat {
    pub rows: Vec<Label>,
    pub columns: Vec<Label>,
    /// Row by row.
    pub tiles: Vec<Vec<Tile>>,
    /// Says what the numbers and shades are.
    pub caption: String,
}

impl Heat {
    /// The width at which the numbers fit.
    pub(super) fn width(&self) -> f64 {
        let tiles = self.tiles.iter().flatten();
        let column = tiles.map(|tile| Font::LABEL.width(&tile.text) + 8.0).fold(0.0, f64::max);
        let column = match self.columns.len() {
            _ if self.tiles.iter().flatten().all(|tile| tile.text.is_empty()) => 3.3,
            0..=4 => column.max(Label::widest(&self.columns, 80.0) + 6.0),
            _ => column.max(32.0),
        };
        (Label::widest(&self.rows, 170.0) + 20.0 + column * self.columns.len() as f64).max(244.0)
    }

    pub(super) fn draw(&self, width: f64) -> Canvas {
        let left = Label::widest(&self.rows, 170.0) + 8.0;
        let column = (width - left - 12.0) / self.columns.len().max(1) as f64;
        let row = if column < 12.0 { 96.0 / self.rows.len().max(8) as f64 } else { 15.0 };
        let heading = Label::widest(&self.columns, 150.0);
        let turned = heading > column - 4.0 && column >= 12.0;
        let top = TOP + if turned { heading + 4.0 } else { 14.0 };
        let bottom = top + row * self.rows.len() as f64;
        let caption = Font::NOTE.wrap(&self.caption, width - 16.0);
        let mut canvas = Canvas::new((width, bottom + 10.0 + 13.0 * caption.len() as f64));
        for (index, line) in caption.iter().enumerate() {
            canvas.text((4.0, bottom + 11.0 + 13.0 * index as f64), line, Font::NOTE);
        }
        // A dense grid has room for only some of its labels.
        let every = |size: f64| if size < 12.0 { 8 } else { 1 };
        for (index, label) in self.columns.iter().enumerate().step_by(every(column)) {
            let x = left + column * (index as f64 + 0.5);
            let (y, font) = if turned {
                (top - 4.0, label.font().turned())
            } else {
                (top - 8.0, label.font().centred())
            };
            canvas.layer(&label.tags);
            canvas.text((x, y), &label.fit(150.0), font);
        }
        for (index, (label, tiles)) in self.rows.iter().zip(&self.tiles).enumerate() {
            let y = top + row * index as f64;
            canvas.layer(&label.tags);
            if index % every(row) == 0 {
                canvas.text((left - 4.0, y + row / 2.0), &label.fit(170.0), label.font().right());
            }
            // Neighbours of one shade are one rectangle, and shades come in order, for a small SVG.
            let mut x = left;
            let stretch = |alike: &[Tile]| {
                let end = x + column * alike.len() as f64;
                (alike[0].step(), std::mem::replace(&mut x, end), end)
            };
            let mut stretches: Vec<_> =
                tiles.chunk_by(|one, other| one.step() == other.step()).map(stretch).collect();
            stretches.sort_by(|one, other| one.0.total_cmp(&other.0));
            for (shade, from, to) in stretches.into_iter().filter(|(shade, ..)| *shade > 0.0) {
                canvas.fill((from, y), (to, y + row), tint(BLUE, shade * DARKEST));
            }
            for (index, tile) in tiles.iter().enumerate().filter(|(_, tile)| !tile.text.is_empty())
            {
                let font = Font { bold: tile.bold, ..Font::LABEL };
                canvas.text(
                    (left + column * (index as f64 + 0.5), y + row / 2.0),
                    &tile.text,
                    font.centred(),
                );
            }
        }
        canvas.layer(&Tags::default());
        let right = width - 12.0;
        canvas.line(
            [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)],
            GRID,
            0.5,
        );
        for (index, label) in
            self.columns.iter().enumerate().filter(|(_, label)| label.tags != Tags::default())
        {
            let x = left + column * index as f64;
            canvas.veil(&label.tags, [(x, top), (x + column, bottom)]);
        }
        canvas
    }
}

impl Tile {
    /// The shade in eighths.
    fn step(&self) -> f64 {
        (self.shade.clamp(0.0, 1.0) * 8.0).round() / 8.0
    }
}
