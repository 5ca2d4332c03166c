//! Panels for the page. plotters writes the SVG, and this adds the groups that it has no notion of:
//! they tell the page's script which shapes belong to which contestant, and what their values are.

use anyhow::Result;
use askama::filters::{Html, escape};
use plotters::prelude::*;

use super::font::FAMILY;
use super::{Area, Drawn, Font, Label, Point};
use crate::printable::printable;

/// Units per CSS pixel. plotters takes whole numbers, so this is the precision.
const UNITS_PER_PIXEL: i32 = 2;

/// Written as a text where a group starts. No label can hold it, since labels are made printable.
const MARKER: &str = "\0";

/// The attributes of each group so far, or None while a file is drawn, which needs no groups.
pub(super) struct Groups(Option<Vec<String>>);

impl Groups {
    pub const NONE: Self = Self(None);

    /// Puts what is drawn next in a group that belongs to `label`. The page shows each of `tips`
    /// when the pointer is near its point.
    pub fn start<DB: DrawingBackend>(
        &mut self,
        area: &Area<DB>,
        label: &Label,
        tips: impl IntoIterator<Item = (Point, String)>,
    ) -> Drawn<DB> {
        let Some(groups) = &mut self.0 else { return Ok(()) };
        let line = |((x, y), text): (Point, String)| format!("\n{x} {y} {}", printable(&text));
        let tips: String = tips.into_iter().map(line).collect();
        let Ok(tips) = escape(printable(&label.text) + &tips, Html);
        groups.push(format!("{} data-tips=\"{tips}\"", label.tags));
        area.draw_text(MARKER, &Font::LABEL.style(), (0, 0))
    }
}

/// The `svg` element of what `draw` draws. If each group is a row of `row_height`, the page closes
/// up the rows that it hides.
pub(super) fn element(
    (width, height): Point,
    row_height: Option<i32>,
    draw: impl FnOnce(&Area<SVGBackend>, &mut Groups) -> Result<()>,
) -> Result<String> {
    let (mut svg, mut groups) = (String::new(), Groups(Some(Vec::new())));
    let size = (width as u32, height as u32);
    draw(&SVGBackend::with_string(&mut svg, size).into_drawing_area(), &mut groups)?;

    // The page has thousands of elements, so they lose what they inherit or have by default.
    let family = format!(" font-family=\"{FAMILY}\"");
    let needless = [&family, " opacity=\"1\"", " stroke=\"none\"", "\n", "</svg>"];
    let svg = needless.iter().fold(svg, |svg, needless| svg.replace(needless, ""));
    let shapes = svg.split_once('>').map_or("", |(_root, shapes)| shapes);

    let rows = row_height.map(|height| format!(" data-row=\"{height}\"")).unwrap_or_default();
    let mut element = format!(
        "<svg width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\"{family}{rows}><g>",
        width / UNITS_PER_PIXEL,
        height / UNITS_PER_PIXEL,
    );
    let mut attributes = groups.0.into_iter().flatten();
    for part in shapes.split(&format!("{MARKER}</text>")) {
        match attributes.next().zip(part.rsplit_once("<text")) {
            Some((next, (shapes, _marker))) => element.extend([shapes, "</g><g", &next, ">"]),
            None => element.extend([part, "</g></svg>"]),
        }
    }
    Ok(element)
}
