//! Canvases as PNG, through plotters' bitmap back end.

use anyhow::Result;
use foldhash::HashMap;
use plotters::prelude::{BitMapBackend, Color, DrawingBackend, RGBAColor};
use plotters_backend::BackendColor;

use super::canvas::{Canvas, Point, Shape};

/// The edge of a letter gets one of this many strengths. More are invisible, and enlarge the file.
const STRENGTHS: f32 = 3.0;

/// A file with a palette, a third the size of one in full colour, at `scale` pixels per unit.
pub(super) fn file(size: Point, canvases: &[(Point, &Canvas)], scale: f32) -> Result<Vec<u8>> {
    let [width, height] = [size.0, size.1].map(|length| (length as f32 * scale) as u32);
    let mut rgb = vec![u8::MAX; width as usize * height as usize * 3];
    let mut bitmap = BitMapBackend::with_buffer(&mut rgb, (width, height));
    let mut inks = vec![[u8::MAX; 3]];
    for (corner, canvas) in canvases {
        for shape in canvas.layers.borrow().iter().flat_map(|layer| &layer.shapes) {
            draw(&mut bitmap, shape, *corner, scale)?;
            if let Shape::Line(_, colour, _) | Shape::Disc(_, _, colour) = shape
                && !inks.contains(&colour.rgb.into())
            {
                inks.push(colour.rgb.into());
            }
        }
    }
    drop(bitmap);

    let (palette, indexes) = index_colours(rgb.as_chunks().0, inks);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.as_flattened());
    encoder.set_filter(png::FilterType::NoFilter);
    encoder.set_compression(png::Compression::Default);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&indexes)?;
    writer.finish()?;
    Ok(file)
}

fn draw(bitmap: &mut BitMapBackend, shape: &Shape, corner: Point, scale: f32) -> Result<()> {
    let pixels = |length: i32| (length as f32 * scale).round() as i32;
    let place = |&(x, y): &Point| (pixels(corner.0 + x), pixels(corner.1 + y));
    match shape {
        Shape::Text(at, text, font) => {
            let (x, y) = place(at);
            font.ink(text, scale, |(right, down), coverage| {
                let colour = font.colour.mix(((coverage * STRENGTHS).round() / STRENGTHS).into());
                if colour.3 > 0.0 {
                    // A bitmap in memory has no way to fail.
                    let _ = bitmap.draw_pixel((x + right, y + down), colour.to_backend_color());
                }
            });
        }
        Shape::Line(points, BackendColor { rgb: (red, green, blue), alpha }, width) => {
            let width = pixels(*width as i32).max(1) as u32;
            let style = RGBAColor(*red, *green, *blue, *alpha).stroke_width(width);
            // The bitmap's joints grow spikes at sharp turns, so each stretch stands alone.
            for ends in points.windows(2) {
                bitmap.draw_line(place(&ends[0]), place(&ends[1]), &style)?;
            }
        }
        Shape::Polygon(points, colour) => bitmap.fill_polygon(points.iter().map(place), colour)?,
        Shape::Rectangle([from, to], colour) => {
            bitmap.draw_rect(place(from), place(to), colour, true)?
        }
        Shape::Disc(at, radius, colour) => {
            bitmap.draw_circle(place(at), pixels(*radius as i32) as u32, colour, true)?;
        }
    }
    Ok(())
}

/// At most 256 colours, and each pixel's index among them. Colours that no eye could tell apart,
/// which the edges of letters are full of, share an entry. `palette` starts with white and
/// with the colours that must stay exact.
fn index_colours(pixels: &[[u8; 3]], mut palette: Vec<[u8; 3]>) -> (Vec<[u8; 3]>, Vec<u8>) {
    const ALIKE: u8 = 7;
    const BLANK: [[u8; 3]; 32] = [[u8::MAX; 3]; 32];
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
