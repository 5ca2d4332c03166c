//! A plotters back end for SVG. plotters' own spells out every attribute on every element, which
//! trebles the page; this one lets a run of shapes in one style share an element.

use std::convert::Infallible;

use askama::filters::{Html, escape};
use plotters::style::RGBColor;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontStyle, FontTransform,
};

use super::canvas::Font;
use super::palette::{INK, hex};

/// Units of the view box to a CSS pixel. plotters takes whole numbers, so this is the precision.
pub const SCALE: f64 = 2.0;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// An `svg` element of `size` around `elements`, with the defaults that [`Elements`] counts on.
pub fn document((width, height): (f64, f64), elements: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {:.0} {:.0}\" \
         font-family=\"Helvetica,Arial,sans-serif\" font-size=\"{}\" text-anchor=\"middle\" stroke-linejoin=\"round\" fill=\"{}\">\
         <rect width=\"100%\" height=\"100%\" fill=\"#FFF\"/>{elements}</svg>",
        width * SCALE,
        height * SCALE,
        Font::LABEL.size * SCALE,
        hex(INK),
    )
}

/// Appends elements to a string. Colours are opaque, and text is placed by its baseline.
pub struct Elements<'a> {
    out: &'a mut String,
    size: (u32, u32),
    /// The start and the end of the element that is open.
    open: (String, &'static str),
}

impl<'a> Elements<'a> {
    pub fn new(out: &'a mut String, size: (u32, u32)) -> Self {
        Self { out, size, open: Default::default() }
    }

    /// Puts `content` between `start` and `end`, which the content before it may share.
    fn add(&mut self, start: String, content: &str, end: &'static str) -> Drawn {
        if self.open.0 != start {
            self.out.extend([self.open.1, &start]);
            self.open = (start, end);
        }
        self.out.push_str(content);
        Ok(())
    }

    fn fill(&mut self, style: &impl BackendStyle, outline: &str) -> Drawn {
        self.add(format!("<path fill=\"{}\" d=\"", colour(style.color())), outline, "\"/>")
    }
}

fn colour(BackendColor { rgb: (red, green, blue), .. }: BackendColor) -> String {
    hex(RGBColor(red, green, blue))
}

/// Path data through `points`, each relative to the one before.
fn outline(points: impl IntoIterator<Item = BackendCoord>) -> String {
    let mut last = None;
    let step = |(index, (x, y)): (usize, BackendCoord)| match last.replace((x, y)) {
        None => format!("M{x} {y}"),
        Some((from_x, from_y)) => {
            format!("{}{} {}", if index == 1 { 'l' } else { ' ' }, x - from_x, y - from_y)
        }
    };
    points.into_iter().enumerate().map(step).collect::<String>().replace(" -", "-")
}

impl DrawingBackend for Elements<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        self.add(String::new(), "", "")
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        let width = match style.stroke_width() {
            1 => String::new(),
            width => format!(" stroke-width=\"{width}\""),
        };
        self.add(
            format!("<path fill=\"none\" stroke=\"{}\"{width} d=\"", colour(style.color())),
            &outline(points),
            "\"/>",
        )
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        style: &S,
    ) -> Drawn {
        self.fill(style, &outline(points))
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        _filled: bool,
    ) -> Drawn {
        self.fill(style, &format!("M{x} {y}H{right}V{bottom}H{x}"))
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        _filled: bool,
    ) -> Drawn {
        self.add(
            String::new(),
            &format!(
                "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{}\"/>",
                colour(style.color())
            ),
            "",
        )
    }

    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Drawn {
        let fill = colour(style.color());
        let differences = [
            (fill != hex(INK)).then(|| format!(" fill=\"{fill}\"")),
            (style.size() != Font::LABEL.size * SCALE)
                .then(|| format!(" font-size=\"{}\"", style.size())),
            matches!(style.style(), FontStyle::Bold).then(|| " font-weight=\"bold\"".to_owned()),
            matches!(style.anchor().h_pos, HPos::Left).then(|| " text-anchor=\"start\"".to_owned()),
            matches!(style.anchor().h_pos, HPos::Right).then(|| " text-anchor=\"end\"".to_owned()),
        ];
        let turn = match style.transform() {
            FontTransform::None => String::new(),
            _ => format!(" transform=\"rotate(-90 {x} {y})\""),
        };
        let Ok(text) = escape(text, Html);
        let element = format!("<text x=\"{x}\" y=\"{y}\"{turn}>{text}</text>");
        match differences.into_iter().flatten().collect::<String>() {
            none if none.is_empty() => self.add(none, &element, ""),
            attributes => self.add(format!("<g{attributes}>"), &element, "</g>"),
        }
    }
}
