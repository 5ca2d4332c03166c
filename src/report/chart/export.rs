//! Plays a canvas to plotters' SVG and bitmap back ends, and keeps the results small.

use std::fmt::Write;

use anyhow::{Result, anyhow};
use foldhash::HashMap;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Canvas, Font, Point, Shape};
use super::glyphs::Setting;
use super::palette::{INK, hex};
use crate::report::tags::Tags;

/// Device pixels to a CSS pixel. plotters takes whole numbers, so this is the SVG's precision too.
const SCALE: f64 = 2.0;

/// plotters writes an SVG font size as the size that it is given, over this.
const SVG_LINE_HEIGHT: f64 = 1.24;

/// Canvases, each with the place of its top left corner.
pub type Placed<'a> = [(Point, &'a Canvas)];

fn pixel((x, y): Point) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}

fn pixels(size: Point) -> (u32, u32) {
    let (width, height) = pixel(size);
    (width as u32, height as u32)
}

/// The two back ends need text and lines put to them differently.

#[derive(Clone, Copy)]
enum Target {
    Svg,
    Bitmap,
}

fn play<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    shapes: &[Shape],
    origin: Point,
    target: Target,
) -> Result<()> {
    let place = |&(x, y): &Point| pixel((origin.0 + x, origin.1 + y));
    let path = |points: &[Point]| points.iter().map(place).collect::<Vec<_>>();
    for shape in shapes {
        let drawn = match shape {
            Shape::Text { at, text, font } => write(area, place(at), text, *font, target),
            Shape::Line { points, .. } if points.len() < 2 => Ok(()),
            Shape::Line { points, colour, width } => {
                let style = colour.stroke_width((width * SCALE) as u32);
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
                area.draw(&Circle::new(place(at), (radius * SCALE) as i32, colour.filled()))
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
    let em = font.size * SCALE;
    let on_baseline = |along: i32, down: i32| {
        let down = down + (em * 0.35).round() as i32;
        if font.turned { (x + down, y - along) } else { (x + along, y + down) }
    };
    match target {
        Target::Svg => {
            let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
            let turn = if font.turned { FontTransform::Rotate270 } else { FontTransform::None };
            let style =
                FontDesc::new(FontFamily::SansSerif, em * SVG_LINE_HEIGHT, weight).transform(turn);
            area.draw_text(
                text,
                &style.color(&font.colour).pos(Pos::new(font.anchor, VPos::Top)),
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
    let (width, height) = pixels(size);
    let (ink, font_size) = (hex(INK), Font::LABEL.size * SCALE);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.0}\" height=\"{:.0}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Helvetica,Arial,'DejaVu Sans Condensed',sans-serif\" font-size=\"{font_size}\" \
         text-anchor=\"middle\" stroke-linejoin=\"round\" fill=\"{ink}\">\
         <rect width=\"100%\" height=\"100%\" fill=\"#FFF\"/>",
        size.0, size.1,
    );
    // plotters repeats on each element what the root can say once. Text cannot match these, for its quotes are escaped.
    let inherited = [
        " font-family=\"sans-serif\"",
        &format!(" font-size=\"{font_size}\""),
        &format!(" fill=\"{ink}\""),
        " text-anchor=\"middle\"",
        " dy=\"0.76em\"",
        " opacity=\"1\"",
        " stroke=\"none\"",
        " stroke-width=\"1\"",
        "\n",
    ];
    for (origin, canvas) in canvases {
        for layer in canvas.layers.iter().filter(|layer| !layer.shapes.is_empty()) {
            let mut document = String::new();
            let area = SVGBackend::with_string(&mut document, (width, height)).into_drawing_area();
            play(&area, &layer.shapes, *origin, Target::Svg)?;
            area.present()?;
            drop(area);
            let elements = document
                .split_once('\n')
                .map_or("", |(_root, rest)| rest.trim_end_matches("</svg>\n"));
            let elements =
                inherited.iter().fold(elements.to_owned(), |text, said| text.replace(said, ""));
            if layer.tags == Tags::default() && !layer.is_veil {
                svg += &elements;
            } else {
                let veil = if layer.is_veil { " opacity=\"0\"" } else { "" };
                write!(svg, "<g{}{veil}>{elements}</g>", layer.tags)?;
            }
        }
    }
    Ok(svg + "</svg>")
}

/// A PNG file with a palette, a third the size of one in full colour.
pub fn png(size: Point, canvases: &Placed) -> Result<Vec<u8>> {
    let (width, height) = pixels(size);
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
