//! The bundled font: the width of a text, and its pixels.
//!
//! plotters' own bitmap text leaves out each letter's side bearing, which spaces words unevenly.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, Glyph, ScaleFont, point};
use dejavu::sans_condensed::{bold, regular};
use plotters::style::text_anchor::HPos;
use plotters::style::{FontStyle, IntoFont, RGBColor, TextStyle};

use super::palette::{INK, MUTED};
use crate::printable::printable;

static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [regular(), bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the bundled font is valid"))
});

/// Makes the bundled DejaVu Sans Condensed plotters' `sans-serif`, so that it needs no font on the
/// machine. Call it before anything else draws with plotters, as criterion does.
pub fn register_font() {
    for (style, bytes) in [(FontStyle::Normal, regular()), (FontStyle::Bold, bold())] {
        let parsed = plotters::style::register_font("sans-serif", style, bytes);
        assert!(parsed.is_ok(), "the bundled font is valid");
    }
}

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: i32,
    pub bold: bool,
    pub colour: RGBColor,
    pub anchor: HPos,
    /// Reads from the bottom up.
    pub turned: bool,
}

impl Font {
    pub const LABEL: Self =
        Self { size: 24, bold: false, colour: INK, anchor: HPos::Left, turned: false };
    pub const NOTE: Self = Self { size: 22, colour: MUTED, ..Self::LABEL };
    pub const HEADING: Self = Self { bold: true, ..Self::LABEL };
    pub const TITLE: Self = Self { size: 30, ..Self::HEADING };

    pub fn right(self) -> Self {
        Self { anchor: HPos::Right, ..self }
    }

    pub fn centred(self) -> Self {
        Self { anchor: HPos::Center, ..self }
    }

    /// Its size and colour, for the text that plotters places.
    pub fn style(self) -> TextStyle<'static> {
        ("sans-serif", self.size).into_font().color(&self.colour)
    }

    pub fn width(self, text: &str) -> i32 {
        self.set(&printable(text), 1.0).1.ceil() as i32
    }

    /// `text`, with its middle left out if it is wider than `room`: labels often differ at the end.
    pub fn fit(self, text: &str, room: i32) -> String {
        let width = self.width(text);
        if width <= room {
            return text.to_owned();
        }
        let characters: Vec<_> = text.chars().collect();
        let most = characters.len() * room.max(0) as usize / width.max(1) as usize / 2;
        let keeping = |each_end: usize| {
            let (start, end) =
                (&characters[..each_end], &characters[characters.len() - each_end..]);
            start.iter().chain(&['…']).chain(end).collect::<String>()
        };
        (0..=most).rev().map(keeping).find(|cut| self.width(cut) <= room).unwrap_or_default()
    }

    /// `text` as lines no wider than `room`.
    pub fn wrap(self, text: &str, room: i32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= room => {
                    line.extend([" ", word])
                }
                _ => lines.push(self.fit(word, room)),
            }
        }
        lines
    }

    /// The glyphs of `text` from the left end of its baseline, and its width.
    fn set(self, text: &str, scale: f32) -> (Vec<Glyph>, f32) {
        let face = &FACES[usize::from(self.bold)];
        let height = face.height_unscaled() / face.units_per_em().unwrap_or(1.0);
        let scaled = face.as_scaled(self.size as f32 * scale * height);
        let mut pen = 0.0f32;
        let place = |character| {
            // On whole pixels a letter always looks the same, and so compresses well.
            let at = point(pen.round(), 0.0);
            let glyph = face.glyph_id(character).with_scale_and_position(scaled.scale, at);
            pen += scaled.h_advance(glyph.id);
            glyph
        };
        (text.chars().map(place).collect(), pen)
    }

    /// Gives `paint` each pixel of `text`, from its anchor on the baseline, and its coverage up to 1.
    pub fn ink(self, text: &str, scale: f32, mut paint: impl FnMut((i32, i32), f32)) {
        let (glyphs, width) = self.set(text, scale);
        let start = match self.anchor {
            HPos::Left => 0,
            HPos::Center => -width as i32 / 2,
            HPos::Right => -width as i32,
        };
        let face = &FACES[usize::from(self.bold)];
        for outline in glyphs.into_iter().filter_map(|glyph| face.outline_glyph(glyph)) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let (along, down) =
                    (start + corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                paint(if self.turned { (down, -along) } else { (along, down) }, coverage.min(1.0));
            });
        }
    }
}
