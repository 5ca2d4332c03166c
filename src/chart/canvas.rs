//! A plotters back end that keeps a list of shapes, so that the page, the SVG and the PNG show the
//! same drawing, and so that the page knows which shapes belong to which contestant.

use std::cell::RefCell;
use std::convert::Infallible;

use plotters::style::RGBColor;
use plotters_backend::text_anchor::VPos;
use plotters_backend::{
    BackendColor, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontTransform,
};

use super::{Font, Label, Tags};
use crate::printable::printable;

/// Units to a CSS pixel. plotters takes whole numbers, so this is the precision.
pub(super) const SCALE: i32 = 2;

pub(super) type Point = (i32, i32);

pub(super) enum Shape {
    /// Placed by its baseline.
    Text(Point, String, Font),
    /// A polyline and its width.
    Line(Vec<Point>, BackendColor, u32),
    Polygon(Vec<Point>, BackendColor),
    Rectangle([Point; 2], BackendColor),
    /// A centre and a radius.
    Disc(Point, u32, BackendColor),
}

/// Shapes that the page shows or hides together.
#[derive(Default)]
pub(super) struct Layer {
    pub tags: Tags,
    pub shapes: Vec<Shape>,
    pub name: String,
    /// What the page says, after the name, when the pointer is near each point.
    pub tips: Vec<(Point, String)>,
}

pub(super) struct Canvas {
    pub size: Point,
    /// The height of a row, if every contestant's layer is one. The page closes up hidden rows.
    pub row_height: Option<i32>,
    pub layers: RefCell<Vec<Layer>>,
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl Canvas {
    pub fn new(size: Point) -> Self {
        Self { size, row_height: None, layers: RefCell::new(vec![Layer::default()]) }
    }

    /// Puts what is drawn next in a layer of its own, which belongs to `label`.
    pub fn layer(&self, label: &Label, tips: impl IntoIterator<Item = (Point, String)>) {
        let (tags, name, tips) =
            (label.tags.clone(), label.text.clone(), tips.into_iter().collect());
        self.layers.borrow_mut().push(Layer { tags, name, tips, shapes: Vec::new() });
    }

    fn add(&self, shape: Shape) {
        self.layers.borrow_mut().last_mut().expect("a canvas has a layer").shapes.push(shape);
    }

    fn paint(&self, style: &impl BackendStyle, shape: impl FnOnce(BackendColor) -> Shape) -> Drawn {
        if style.color().alpha > 0.0 {
            self.add(shape(style.color()));
        }
        Ok(())
    }

    /// Writes `text` with the middle of its height at `(x, y)`.
    pub fn text(&self, (x, y): Point, text: &str, font: Font) {
        let down = font.size * 35 / 100;
        let baseline = if font.turned { (x + down, y) } else { (x, y + down) };
        self.add(Shape::Text(baseline, printable(text), font));
    }
}

fn font(style: &impl BackendTextStyle) -> Font {
    let (red, green, blue) = style.color().rgb;
    Font {
        size: style.size() as i32,
        bold: false,
        colour: RGBColor(red, green, blue),
        anchor: style.anchor().h_pos,
        turned: !matches!(style.transform(), FontTransform::None),
    }
}

/// Rectangles and circles are always filled.
impl DrawingBackend for &Canvas {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (self.size.0 as u32, self.size.1 as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: Point, colour: BackendColor) -> Drawn {
        self.draw_circle(at, 1, &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: Point, to: Point, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = Point>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        self.paint(style, |colour| {
            Shape::Line(Vec::from_iter(points), colour, style.stroke_width())
        })
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = Point>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        self.paint(style, |colour| Shape::Polygon(Vec::from_iter(points), colour))
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: Point, to: Point, style: &S, _: bool) -> Drawn {
        self.paint(style, |colour| Shape::Rectangle([from, to], colour))
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        at: Point,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Drawn {
        self.paint(style, |colour| Shape::Disc(at, radius, colour))
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): Point) -> Drawn {
        let font = font(style);
        let down = match style.anchor().v_pos {
            VPos::Top => font.size / 2,
            VPos::Center => 0,
            VPos::Bottom => -font.size / 2,
        };
        self.text(if font.turned { (x + down, y) } else { (x, y + down) }, text, font);
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        text: &str,
        style: &S,
    ) -> Result<(u32, u32), DrawingErrorKind<Infallible>> {
        Ok((font(style).width(text) as u32, style.size() as u32))
    }
}
