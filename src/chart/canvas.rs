//! A drawing kept as a list of shapes, so that the page, the SVG and the PNG show the same thing.
//! Lengths are CSS pixels.

use plotters::style::text_anchor::HPos;
use plotters::style::{RGBColor, WHITE};

use super::glyphs::Setting;
use super::palette::{INK, MUTED};
use super::tags::Tags;
use crate::printable::printable;

pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub colour: RGBColor,
    pub anchor: HPos,
    /// Reads from the bottom up.
    pub turned: bool,
}

impl Font {
    pub const LABEL: Self =
        Self { size: 11.0, bold: false, colour: INK, anchor: HPos::Left, turned: false };
    pub const NOTE: Self = Self { colour: MUTED, ..Self::LABEL };
    pub const HEADING: Self = Self { size: 12.0, bold: true, ..Self::LABEL };
    pub const TITLE: Self = Self { size: 14.0, ..Self::HEADING };

    pub fn right(self) -> Self {
        Self { anchor: HPos::Right, ..self }
    }

    pub fn centred(self) -> Self {
        Self { anchor: HPos::Center, ..self }
    }

    pub fn turned(self) -> Self {
        Self { turned: true, ..self }
    }

    pub fn width(self, text: &str) -> f64 {
        Setting::new(&printable(text), self.size, self.bold).width.ceil()
    }

    /// `text`, with its middle left out if it is wider than `room`: labels often differ at the end.
    pub fn fit(self, text: &str, room: f64) -> String {
        let width = self.width(text);
        if width <= room {
            return text.to_owned();
        }
        let characters: Vec<_> = text.chars().collect();
        let most = (characters.len() as f64 * room / width) as usize / 2;
        let keeping = |each_end: usize| {
            let (start, end) =
                (&characters[..each_end], &characters[characters.len() - each_end..]);
            start.iter().chain(&['…']).chain(end).collect::<String>()
        };
        (0..=most).rev().map(keeping).find(|cut| self.width(cut) <= room).unwrap_or_default()
    }

    /// `text` as lines no wider than `room`.
    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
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

#[derive(Clone)]
pub enum Shape {
    /// Placed by the middle of its height.
    Text {
        at: Point,
        text: String,
        font: Font,
    },
    Line {
        points: Vec<Point>,
        colour: RGBColor,
        width: f64,
    },
    Area {
        points: Vec<Point>,
        colour: RGBColor,
    },
    Box {
        corners: [Point; 2],
        colour: RGBColor,
    },
    Dot {
        at: Point,
        radius: f64,
        colour: RGBColor,
    },
}

/// Shapes that the page's filters fade together.
#[derive(Clone, Default)]
pub struct Layer {
    pub tags: Tags,
    pub shapes: Vec<Shape>,
    /// Unseen until a filter leaves it out, when it pales what lies beneath.
    pub is_veil: bool,
}

pub struct Canvas {
    pub size: Point,
    pub layers: Vec<Layer>,
}

impl Canvas {
    pub fn new(size: Point) -> Self {
        Self { size, layers: vec![Layer::default()] }
    }

    /// Puts what is drawn next in a layer with these tags.
    pub fn layer(&mut self, tags: &Tags) {
        if self.layers.last().is_none_or(|last| last.tags != *tags || last.is_veil) {
            self.layers.push(Layer { tags: tags.clone(), ..Layer::default() });
        }
    }

    /// Lets the page's filters pale an area that cuts across other layers.
    pub fn veil(&mut self, tags: &Tags, corners: [Point; 2]) {
        let shapes = vec![Shape::Box { corners, colour: WHITE }];
        self.layers.push(Layer { tags: tags.clone(), shapes, is_veil: true });
    }

    fn add(&mut self, shape: Shape) {
        self.layers.last_mut().expect("a canvas starts with a layer").shapes.push(shape);
    }

    pub fn text(&mut self, at: Point, text: &str, font: Font) {
        self.add(Shape::Text { at, text: printable(text), font });
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, colour: RGBColor, width: f64) {
        self.add(Shape::Line { points: points.into(), colour, width });
    }

    /// A bar that shows an interval, unless a dot would hide it anyway.
    pub fn interval(&mut self, from: Point, to: Point, colour: RGBColor) {
        if (from.0 - to.0).hypot(from.1 - to.1) > 4.0 {
            self.line([from, to], colour, 1.5);
        }
    }

    pub fn area(&mut self, points: Vec<Point>, colour: RGBColor) {
        self.add(Shape::Area { points, colour });
    }

    pub fn fill(&mut self, top_left: Point, bottom_right: Point, colour: RGBColor) {
        self.add(Shape::Box { corners: [top_left, bottom_right], colour });
    }

    pub fn dot(&mut self, at: Point, radius: f64, colour: RGBColor) {
        self.add(Shape::Dot { at, radius, colour });
    }
}
