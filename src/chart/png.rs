//! PNG files, through plotters' bitmap back end.

use anyhow::Result;
use foldhash::HashMap;
use plotters::prelude::*;
use plotters_backend::{BackendColor, BackendStyle, BackendTextStyle, DrawingErrorKind};

use super::palette::{DISTINCT, SERIES};
use super::{Area, Point, font};

/// The edge of a letter gets one of this many strengths. More are invisible, and enlarge the file.
const STRENGTHS: f64 = 3.0;

/// What `draw` draws, at `scale` pixels per unit. The file has a palette, which makes it a third
/// the size of one in full colour.
pub(super) fn file(
    size: Point,
    scale: f32,
    draw: impl FnOnce(&Area<Scaled>) -> Result<()>,
) -> Result<Vec<u8>> {
    let [width, height] = [size.0, size.1].map(|length| (length as f32 * scale) as u32);
    let mut rgb = vec![0; width as usize * height as usize * 3];
    let bitmap = BitMapBackend::with_buffer(&mut rgb, (width, height));
    draw(&Scaled { bitmap, size, scale }.into_drawing_area())?;

    let (palette, indexes) = index_colours(rgb.as_chunks().0);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.as_flattened());
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&indexes)?;
    writer.finish()?;
    Ok(file)
}

/// plotters' bitmap at another resolution than the SVG, and with evenly spaced letters.
pub(super) struct Scaled<'a> {
    bitmap: BitMapBackend<'a>,
    size: Point,
    scale: f32,
}

type BitmapError = <BitMapBackend<'static> as DrawingBackend>::ErrorType;
type Painted = Result<(), DrawingErrorKind<BitmapError>>;

impl Scaled<'_> {
    fn pixels(&self, length: i32) -> i32 {
        (length as f32 * self.scale).round() as i32
    }

    fn place(&self, (x, y): Point) -> Point {
        (self.pixels(x), self.pixels(y))
    }
}

/// Rectangles and circles are always filled.
impl DrawingBackend for Scaled<'_> {
    type ErrorType = BitmapError;

    fn get_size(&self) -> (u32, u32) {
        (self.size.0 as u32, self.size.1 as u32)
    }

    fn ensure_prepared(&mut self) -> Painted {
        Ok(())
    }

    fn present(&mut self) -> Painted {
        Ok(())
    }

    fn draw_pixel(&mut self, at: Point, colour: BackendColor) -> Painted {
        self.bitmap.draw_pixel(self.place(at), colour)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: Point, to: Point, style: &S) -> Painted {
        let BackendColor { rgb: (red, green, blue), alpha } = style.color();
        let width = self.pixels(style.stroke_width() as i32).max(1) as u32;
        let style = Color::stroke_width(&RGBAColor(red, green, blue, alpha), width);
        self.bitmap.draw_line(self.place(from), self.place(to), &style)
    }

    /// The bitmap's joints grow spikes at sharp turns, so each stretch stands alone.
    fn draw_path<S: BackendStyle, I: IntoIterator<Item = Point>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Painted {
        let points = Vec::from_iter(points);
        points.array_windows().try_for_each(|&[from, to]| self.draw_line(from, to, style))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = Point>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Painted {
        let points: Vec<_> = points.into_iter().map(|point| self.place(point)).collect();
        self.bitmap.fill_polygon(points, style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: Point,
        to: Point,
        style: &S,
        _: bool,
    ) -> Painted {
        self.bitmap.draw_rect(self.place(from), self.place(to), style, true)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        at: Point,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Painted {
        self.bitmap.draw_circle(self.place(at), self.pixels(radius as i32) as u32, style, true)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: Point) -> Painted {
        let (x, y) = self.place(at);
        font::rasterize(text, style, self.scale, |(right, down), coverage| {
            let alpha = (f64::from(coverage) * STRENGTHS).round() / STRENGTHS;
            if alpha > 0.0 {
                // A bitmap in memory has no way to fail.
                let colour = BackendColor { alpha, ..style.color() };
                let _ = self.bitmap.draw_pixel((x + right, y + down), colour);
            }
        });
        Ok(())
    }
}

/// At most 256 colours, and each pixel's index among them. Colours that no eye could tell apart,
/// which the edges of letters are full of, share an entry.
fn index_colours(pixels: &[[u8; 3]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    const ALIKE: u8 = 7;
    const BLANK: [[u8; 3]; 32] = [[u8::MAX; 3]; 32];
    let exact = [WHITE].into_iter().chain(SERIES).chain(DISTINCT);
    let mut palette: Vec<[u8; 3]> = exact.map(|colour| colour.rgb().into()).collect();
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
