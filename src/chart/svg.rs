//! Canvases as SVG. plotters' own back end cannot group shapes, which the page's controls need, and
//! spells out every attribute on every element, which would treble the page.

use askama::filters::{Html, escape};
use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;
use plotters_backend::BackendColor;

use super::canvas::{Canvas, Layer, Point, SCALE, Shape};
use super::palette::{INK, hex};
use super::{Font, Tags};
use crate::printable::printable;

/// One panel for the page, with what its script needs.
pub(super) fn inline(canvas: &Canvas) -> String {
    let layer = |layer: &Layer| match (layer.tags == Tags::default(), layer.tips.is_empty()) {
        (true, true) => elements(&layer.shapes),
        _ => format!("<g{}{}>{}</g>", layer.tags, tips(layer), elements(&layer.shapes)),
    };
    let rows =
        canvas.row_height.map(|height| format!(" data-row=\"{height}\"")).unwrap_or_default();
    document(canvas.size, &rows, &canvas.layers.borrow().iter().map(layer).collect::<String>())
}

/// A file of `size`, with each canvas at its top left corner.
pub(super) fn file(size: Point, canvases: &[(Point, &Canvas)]) -> String {
    let placed = |((x, y), canvas): &(Point, &Canvas)| {
        let layers: String = canvas.layers.borrow().iter().map(|it| elements(&it.shapes)).collect();
        format!("<g transform=\"translate({x} {y})\">{layers}</g>")
    };
    let paper = "<rect width=\"100%\" height=\"100%\" fill=\"#FFF\"/>".to_owned();
    let content: String = [paper].into_iter().chain(canvases.iter().map(placed)).collect();
    document(size, " xmlns=\"http://www.w3.org/2000/svg\"", &content)
}

fn document((width, height): Point, attributes: &str, content: &str) -> String {
    format!(
        "<svg{attributes} width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Helvetica,Arial,sans-serif\" font-size=\"{}\" stroke-linejoin=\"round\" \
         fill=\"{}\">{content}</svg>",
        width / SCALE,
        height / SCALE,
        Font::LABEL.size,
        hex(INK),
    )
}

/// The layer's name, and then a line of `x y text` for each tip.
fn tips(layer: &Layer) -> String {
    let lines = layer.tips.iter().map(|((x, y), text)| format!("\n{x} {y} {}", printable(text)));
    let Ok(lines) = escape(printable(&layer.name) + &lines.collect::<String>(), Html);
    if layer.tips.is_empty() { String::new() } else { format!(" data-tips=\"{lines}\"") }
}

/// A run of shapes in one style shares an element.
fn elements(shapes: &[Shape]) -> String {
    let (mut out, mut open) = (String::new(), (String::new(), ""));
    for (start, content, end) in shapes.iter().map(element) {
        if open.0 != start {
            out.extend([open.1, &start]);
            open = (start, end);
        }
        out += &content;
    }
    out + open.1
}

/// What shapes of one style start with, what is this one's own, and what they end with.
fn element(shape: &Shape) -> (String, String, &'static str) {
    let path = |style: String, outline| (format!("<path{style} d=\""), outline, "\"/>");
    match shape {
        Shape::Line(points, colour, width) => {
            let stroke = paint("stroke", colour);
            path(format!(" fill=\"none\"{stroke} stroke-width=\"{width}\""), outline(points))
        }
        Shape::Polygon(points, colour) => path(paint("fill", colour), outline(points)),
        Shape::Rectangle([(x, y), (right, bottom)], colour) => {
            path(paint("fill", colour), format!("M{x} {y}H{right}V{bottom}H{x}"))
        }
        // A line of no length with round ends.
        Shape::Disc((x, y), radius, colour) => {
            let style = format!(" stroke-linecap=\"round\" stroke-width=\"{}\"", 2 * radius);
            path(paint("stroke", colour) + &style, format!("M{x} {y}h0"))
        }
        Shape::Text((x, y), text, font) => {
            let differences = [
                (font.colour != INK).then(|| format!(" fill=\"{}\"", hex(font.colour))),
                (font.size != Font::LABEL.size).then(|| format!(" font-size=\"{}\"", font.size)),
                font.bold.then(|| " font-weight=\"bold\"".to_owned()),
                matches!(font.anchor, HPos::Center).then(|| " text-anchor=\"middle\"".to_owned()),
                matches!(font.anchor, HPos::Right).then(|| " text-anchor=\"end\"".to_owned()),
            ];
            let turn = font.turned.then(|| format!(" transform=\"rotate(-90 {x} {y})\""));
            let Ok(text) = escape(text, Html);
            let text =
                format!("<text x=\"{x}\" y=\"{y}\"{}>{text}</text>", turn.unwrap_or_default());
            match differences.into_iter().flatten().collect::<String>() {
                none if none.is_empty() => (none, text, ""),
                attributes => (format!("<g{attributes}>"), text, "</g>"),
            }
        }
    }
}

fn paint(
    property: &str,
    &BackendColor { rgb: (red, green, blue), alpha }: &BackendColor,
) -> String {
    let opacity = if alpha < 1.0 { format!(" opacity=\"{alpha:.2}\"") } else { String::new() };
    format!(" {property}=\"{}\"{opacity}", hex(RGBColor(red, green, blue)))
}

/// Path data through `points`, each relative to the one before.
fn outline(points: &[Point]) -> String {
    let steps = points
        .windows(2)
        .map(|ends| format!(" {} {}", ends[1].0 - ends[0].0, ends[1].1 - ends[0].1));
    let steps = steps.collect::<String>().replacen(' ', "l", 1).replace(" -", "-");
    points.first().map(|(x, y)| format!("M{x} {y}{steps}")).unwrap_or_default()
}
