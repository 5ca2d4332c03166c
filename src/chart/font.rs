//! The bundled font: the styles of text, the width of a text, and its pixels.

use std::sync::{LazyLock, Once};

use ab_glyph::{Font as _, FontRef, Glyph, ScaleFont, point};
use dejavu::sans_condensed::{bold, regular};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontStyle, FontTransform, IntoFont, RGBColor, TextStyle};
use plotters_backend::BackendTextStyle;

use super::Point;
use super::palette::{INK, MUTED};
use crate::printable::printable;

/// What an SVG asks for. These are about as wide as the bundled font, by which it is laid out.
pub(super) const FAMILY: &str = "Helvetica,Arial,sans-serif";

/// plotters gives a font's size as the height of a line, which it takes to be this many ems.
const LINE_HEIGHT: f64 = 1.24;

static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [regular(), bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the bundled font is valid"))
});

/// Makes the bundled DejaVu Sans Condensed plotters' `sans-serif`, so that it needs no font on the
/// machine. Call it before anything else draws with plotters, as criterion does.
pub fn register_font() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for family in ["sans-serif", FAMILY] {
            for (style, bytes) in [(FontStyle::Normal, regular()), (FontStyle::Bold, bold())] {
                let parsed = plotters::style::register_font(family, style, bytes);
                assert!(parsed.is_ok(), "the bundled font is valid");
            }
        }
    });
}

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: i32,
    pub bold: bool,
    pub colour: RGBColor,
}

impl Font {
    pub const LABEL: Self = Self { size: 24, bold: false, colour: INK };
    pub const NOTE: Self = Self { size: 22, colour: MUTED, ..Self::LABEL };
    pub const HEADING: Self = Self { bold: true, ..Self::LABEL };
    pub const TITLE: Self = Self { size: 30, ..Self::HEADING };

    /// Placed by its left end and the middle of its height.
    pub fn style(self) -> TextStyle<'static> {
        self.anchored(HPos::Left)
    }

    pub fn anchored(self, anchor: HPos) -> TextStyle<'static> {
        let weight = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        let font = (FAMILY, f64::from(self.size) * LINE_HEIGHT, weight).into_font();
        font.color(&self.colour).pos(Pos::new(anchor, VPos::Center))
    }

    pub fn width(self, text: &str) -> i32 {
        set(&FACES[usize::from(self.bold)], &printable(text), self.size as f32).1.ceil() as i32
    }

    /// `text` made printable, and without its middle if it is wider than `room`: labels often
    /// differ at the end.
    pub fn fit(self, text: &str, room: i32) -> String {
        let text = printable(text);
        let width = self.width(&text);
        if width <= room {
            return text;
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
        for word in printable(text).split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= room => {
                    line.extend([" ", word])
                }
                _ => lines.push(self.fit(word, room)),
            }
        }
        lines
    }
}

/// The glyphs of `text` from the left end of its baseline, and its width.
fn set(face: &FontRef, text: &str, em: f32) -> (Vec<Glyph>, f32) {
    let scaled = face.as_scaled(em * face.height_unscaled() / face.units_per_em().unwrap_or(1.0));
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

/// Gives `paint` each pixel of `text`, from its anchor, and its coverage up to 1. plotters' own
/// bitmap text leaves out each letter's side bearing, which spaces words unevenly.
pub(super) fn rasterize(
    text: &str,
    style: &impl BackendTextStyle,
    scale: f32,
    mut paint: impl FnMut(Point, f32),
) {
    let face = &FACES[usize::from(matches!(style.style(), FontStyle::Bold))];
    let em = (style.size() / LINE_HEIGHT) as f32 * scale;
    let (glyphs, width) = set(face, text, em);
    let start = match style.anchor().h_pos {
        HPos::Left => 0.0,
        HPos::Center => -width / 2.0,
        HPos::Right => -width,
    };
    let baseline = match style.anchor().v_pos {
        VPos::Top => 0.8 * em,
        VPos::Center => 0.33 * em,
        VPos::Bottom => -0.25 * em,
    };
    let is_turned = !matches!(style.transform(), FontTransform::None);
    for outline in glyphs.into_iter().filter_map(|glyph| face.outline_glyph(glyph)) {
        let corner = outline.px_bounds().min + point(start.round(), baseline.round());
        outline.draw(|x, y, coverage| {
            let (along, down) = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
            paint(if is_turned { (down, -along) } else { (along, down) }, coverage.min(1.0));
        });
    }
}
