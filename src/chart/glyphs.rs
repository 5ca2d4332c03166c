//! The bundled font: the width of a text, and its pixels.
//!
//! plotters' own bitmap text leaves out each letter's side bearing, which spaces words unevenly.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, Glyph, ScaleFont, point};
use dejavu::sans_condensed::{bold, regular};
use plotters::style::FontStyle;

/// An edge pixel gets one of this many strengths. More are invisible and make a PNG much larger.
const STRENGTHS: f32 = 3.0;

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

/// A line of text, set from the left end of its baseline.
pub struct Setting {
    face: &'static FontRef<'static>,
    glyphs: Vec<Glyph>,
    pub width: f64,
}

impl Setting {
    pub fn new(text: &str, em: f64, is_bold: bool) -> Self {
        let face = &FACES[usize::from(is_bold)];
        let scaled =
            face.as_scaled(em as f32 * face.height_unscaled() / face.units_per_em().unwrap_or(1.0));
        let mut pen = 0.0f32;
        let place = |character| {
            // On whole pixels a letter always looks the same, and so compresses well.
            let glyph = face
                .glyph_id(character)
                .with_scale_and_position(scaled.scale, point(pen.round(), 0.0));
            pen += scaled.h_advance(glyph.id);
            glyph
        };
        let glyphs = text.chars().map(place).collect();
        Self { face, glyphs, width: f64::from(pen) }
    }

    /// Each pixel that has ink, and how much, up to 1.
    pub fn ink(self) -> Vec<((i32, i32), f64)> {
        let mut ink = Vec::new();
        for outline in self.glyphs.into_iter().filter_map(|glyph| self.face.outline_glyph(glyph)) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let strength = (coverage.min(1.0) * STRENGTHS).round() / STRENGTHS;
                if strength > 0.0 {
                    ink.push((
                        (corner.x as i32 + x as i32, corner.y as i32 + y as i32),
                        f64::from(strength),
                    ));
                }
            });
        }
        ink
    }
}
