//! Plays a canvas to plotters, once for an SVG and once for a PNG.

use std::fmt::Write;

use anyhow::{Result, anyhow};
use foldhash::HashMap;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Canvas, Font, Point, Shape};
use super::glyphs::Setting;
use super::svg;
use super::tags::Tags;

/// A PNG's pixels to a CSS pixel, which gives about 220 dots an inch in a paper.
const BITMAP_SCALE: f64 = 1.5;

/// Canvases, each with the place of its top left corner.
pub type Placed<'a> = [(Point, &'a Canvas)];

/// The two back ends need text and lines put to them differently.
#[derive(Clone, Copy)]
enum Target {
    Svg,
    Bitmap,
}

impl Target {
    fn scale(self) -> f64 {
        match self {
            Self::Svg => svg::SCALE,
            Self::Bitmap => BITMAP_SCALE,
        }
    }

    fn pixels(self, length: f64) -> i32 {
        (length * self.scale()).round() as i32
    }

    fn size(self, (width, height): Point) -> (u32, u32) {
        (self.pixels(width) as u32, self.pixels(height) as u32)
    }
}

fn play<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    shapes: &[Shape],
    origin: Point,
    target: Target,
) -> Result<()> {
    let place = |&(x, y): &Point| (target.pixels(origin.0 + x), target.pixels(origin.1 + y));
    let path = |points: &[Point]| points.iter().map(place).collect::<Vec<_>>();
    for shape in shapes {
        let drawn = match shape {
            Shape::Text { at, text, font } => write(area, place(at), text, *font, target),
            Shape::Line { points, .. } if points.len() < 2 => Ok(()),
            Shape::Line { points, colour, width } => {
                let style = colour.stroke_width(target.pixels(*width) as u32);
                match target {
                    Target::Svg => area.draw(&PathElement::new(path(points), style)),
                    // The bitmap's joints grow spikes at sharp turns, so each stretch stands alone.
                    Target::Bitmap => points
                        .windows(2)
                        .try_for_each(|ends| area.draw(&PathElement::new(path(ends), style))),
                }
            }
            Shape::Area { points, colour } => {
                area.draw(&Polygon::new(path(points), colour.filled()))
            }
            Shape::Box { corners, colour } => {
                area.draw(&Rectangle::new(corners.each_ref().map(place), colour.filled()))
            }
            Shape::Dot { at, radius, colour } => {
                area.draw(&Circle::new(place(at), target.pixels(*radius), colour.filled()))
            }
        };
        drawn.map_err(|error| anyhow!("cannot draw a chart: {error}"))?;
    }
    Ok(())
}

/// Writes `text` with the middle of its height at `(x, y)`.
fn write<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    (x, y): (i32, i32),
    text: &str,
    font: Font,
    target: Target,
) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
    let em = font.size * target.scale();
    let on_baseline = |along: i32, down: i32| {
        let down = down + (em * 0.35).round() as i32;
        if font.turned { (x + down, y - along) } else { (x + along, y + down) }
    };
    match target {
        Target::Svg => {
            let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
            let turn = if font.turned { FontTransform::Rotate270 } else { FontTransform::None };
            let style = FontDesc::new(FontFamily::SansSerif, em, weight).transform(turn);
            area.draw_text(
                text,
                &style.color(&font.colour).pos(Pos::new(font.anchor, VPos::Bottom)),
                on_baseline(0, 0),
            )
        }
        Target::Bitmap => {
            let setting = Setting::new(text, em, font.bold);
            let start = match font.anchor {
                HPos::Left => 0,
                HPos::Center => -setting.width as i32 / 2,
                HPos::Right => -setting.width as i32,
            };
            setting.ink().into_iter().try_for_each(|((along, down), strength)| {
                area.draw_pixel(on_baseline(start + along, down), &font.colour.mix(strength))
            })
        }
    }
}

/// An `svg` element whose layers carry their tags.
pub fn svg(size: Point, canvases: &Placed) -> Result<String> {
    let mut elements = String::new();
    for (origin, canvas) in canvases {
        for layer in canvas.layers.iter().filter(|layer| !layer.shapes.is_empty()) {
            let is_grouped = layer.tags != Tags::default();
            if is_grouped {
                write!(
                    elements,
                    "<g{}{}>",
                    layer.tags,
                    if layer.is_veil { " opacity=\"0\"" } else { "" }
                )?;
            }
            let area =
                svg::Elements::new(&mut elements, Target::Svg.size(size)).into_drawing_area();
            play(&area, &layer.shapes, *origin, Target::Svg)?;
            area.present()?;
            drop(area);
            elements += if is_grouped { "</g>" } else { "" };
        }
    }
    Ok(svg::document(size, &elements))
}

/// A PNG file with a palette, a third the size of one in full colour.
pub fn png(size: Point, canvases: &Placed) -> Result<Vec<u8>> {
    let (width, height) = Target::Bitmap.size(size);
    let mut rgb = vec![u8::MAX; width as usize * height as usize * 3];
    let area = BitMapBackend::with_buffer(&mut rgb, (width, height)).into_drawing_area();
    for (origin, canvas) in canvases {
        canvas
            .layers
            .iter()
            .filter(|layer| !layer.is_veil)
            .try_for_each(|layer| play(&area, &layer.shapes, *origin, Target::Bitmap))?;
    }
    area.present()?;
    drop(area);

    let (palette, indexes) = index_colours(rgb.as_chunks().0);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.as_flattened());
    encoder.set_filter(png::FilterType::NoFilter);
    encoder.set_compression(png::Compression::Best);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&indexes)?;
    writer.finish()?;
    Ok(file)
}

/// At most 256 colours, and each pixel's index among them. Colours that no eye could tell apart,
/// which the edges of letters are full of, share an entry.
fn index_colours(pixels: &[[u8; 3]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    const ALIKE: u8 = 10;
    const BLANK: [[u8; 3]; 32] = [[u8::MAX; 3]; 32];
    let mut palette = vec![BLANK[0]];
    let mut known = HashMap::default();
    let mut indexes = vec![0; pixels.len()];
    for (pixels, indexes) in pixels.chunks(BLANK.len()).zip(indexes.chunks_mut(BLANK.len())) {
        if pixels.as_flattened() == BLANK.as_flattened() {
            continue;
        }
        let mut last = (BLANK[0], 0);
        for (&colour, index) in pixels.iter().zip(indexes) {
            if colour != last.0 {
                let entry = known.entry(colour).or_insert_with(|| {
                    let distance = |other: &[u8; 3]| {
                        (0..3).map(|channel| other[channel].abs_diff(colour[channel])).max()
                    };
                    match palette.iter().map(distance).zip(0..=u8::MAX).min() {
                        Some((distance, nearest))
                            if distance <= Some(ALIKE) || palette.len() == 256 =>
                        {
                            nearest
                        }
                        _ => {
                            palette.push(colour);
                            (palette.len() - 1) as u8
                        }
                    }
                });
                last = (colour, *entry);
            }
            *index = last.1;
        }
    }
    (palette, indexes)
}
