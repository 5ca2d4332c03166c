//! A scatter plot of two costs, with the Pareto front and a label on each point.

use anyhow::Result;
use plotters::prelude::*;

use super::Label;
use super::axis::{Axis, Extents, TOP, X_LABELS, draw_grid, shown_range};
use super::canvas::{Canvas, Point};
use super::palette::GREY;
use super::table::with_interval;
use crate::analysis::Estimate;

/// The least distance from a point to its label.
const NEAREST: i32 = 14;

/// One point.
pub struct Spot {
    /// Written near it.
    pub label: Label,
    /// One cost.
    pub x: Estimate,
    /// The other.
    pub y: Estimate,
    /// Whether no other point is less in both.
    pub on_front: bool,
}

/// A scatter plot.
pub struct Scatter {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// Earlier ones get the better places for their labels.
    pub spots: Vec<Spot>,
}

impl Scatter {
    pub(super) fn extend<'a>(&'a self, extents: &mut Extents<'a>) {
        extents.add(
            &self.x,
            self.spots.iter().flat_map(|spot| [spot.x.value * 0.75, spot.x.value * 1.1]),
        );
        extents.add(&self.y, self.spots.iter().flat_map(|spot| shown_range(&spot.y)));
    }

    pub(super) fn draw(&self, width: i32, extents: &Extents) -> Result<Canvas> {
        let height = width * 66 / 100;
        let canvas = Canvas::new((width, height));
        let (x, y) = (extents.scale(&self.x, 10), extents.scale(&self.y, 10));
        let left = y.widest_tick() + 42;
        let root = (&canvas).into_drawing_area();
        let area = root.margin(TOP, 10, 4, 60);
        let mut frame = ChartBuilder::on(&area)
            .x_label_area_size(X_LABELS)
            .y_label_area_size(left)
            .build_cartesian_2d(x.clone(), y.clone())?;
        draw_grid(&mut frame, &x, &y)?;
        let place = |spot: &Spot| frame.backend_coord(&(spot.x.value, spot.y.value));

        let mut front: Vec<_> = self.spots.iter().filter(|spot| spot.on_front).map(place).collect();
        front.sort_unstable();
        let (mut steps, mut level) = (Vec::new(), TOP);
        for (x, y) in front {
            steps.extend([(x, std::mem::replace(&mut level, y)), (x, y)]);
        }
        steps.push((width - 60, level));
        let mut taken: Vec<_> = steps.windows(2).map(|ends| Room(ends[0], ends[1])).collect();
        taken.extend(self.spots.iter().map(|spot| Room::around(place(spot), (9, 9))));
        root.draw(&PathElement::new(steps, GREY.stroke_width(3)))?;

        let (plot, bounds) =
            (frame.plotting_area(), Room((left, TOP - 12), (width - 4, height - X_LABELS - 10)));
        for spot @ Spot { label, x, y, on_front } in &self.spots {
            let at = place(spot);
            canvas.layer(
                label,
                [(at, format!("{} across, {} up", with_interval(*x), with_interval(*y)))],
            );
            for bar in
                [[(x.low, y.value), (x.high, y.value)], [(x.value, y.low), (x.value, y.high)]]
            {
                plot.draw(&PathElement::new(bar, label.colour.mix(0.3).stroke_width(3)))?;
            }
            root.draw(&Circle::new(at, if *on_front { 10 } else { 7 }, label.colour.filled()))?;
            let text = label.fit(340);
            if let Some((room @ Room(from, to), gap)) =
                free_room(at, label.font().width(&text), &taken, bounds)
            {
                if gap > NEAREST {
                    root.draw(&PathElement::new([at, room.nearest(at)], GREY))?;
                }
                canvas.text((from.0, from.1.midpoint(to.1)), &text, label.font());
                taken.push(room);
            }
        }
        drop((frame, area, root));
        Ok(canvas)
    }
}

/// The nearest free place for a label of `width` around `at`, and how far away it is.
fn free_room(at: Point, width: i32, taken: &[Room], bounds: Room) -> Option<(Room, i32)> {
    /// In tenths of the distance.
    const DIRECTIONS: [Point; 8] =
        [(10, 0), (-10, 0), (10, -6), (10, 6), (-10, -6), (-10, 6), (0, -10), (0, 10)];
    let half = (width / 2 + 2, 13);
    let around = |gap| {
        DIRECTIONS.map(|(across, down)| {
            let centre = (at.0 + across * (gap + half.0) / 10, at.1 + down * (gap + half.1) / 10);
            (Room::around(centre, half), gap)
        })
    };
    let candidates = (NEAREST..400).step_by(12).flat_map(around);
    candidates
        .filter(|(room, _)| bounds.holds(*room))
        .find(|(room, _)| !taken.iter().any(|it| it.overlaps(*room)))
}

/// A rectangle's top left and bottom right corners.
#[derive(Clone, Copy)]
struct Room(Point, Point);

impl Room {
    fn around((x, y): Point, half: Point) -> Self {
        Self((x - half.0, y - half.1), (x + half.0, y + half.1))
    }

    fn overlaps(self, Self(from, to): Self) -> bool {
        self.0.0 < to.0 && from.0 < self.1.0 && self.0.1 < to.1 && from.1 < self.1.1
    }

    fn holds(self, Self(from, to): Self) -> bool {
        self.nearest(from) == from && self.nearest(to) == to
    }

    fn nearest(self, (x, y): Point) -> Point {
        (x.clamp(self.0.0, self.1.0), y.clamp(self.0.1, self.1.1))
    }
}

#[cfg(test)]
mod tests {
    use super::super::canvas::Shape;
    use super::*;

    #[test]
    fn twenty_points_in_one_place_are_all_labelled_and_no_label_covers_another() {
        let spot = |index: i32| {
            let value = Estimate::exact(if index < 0 { 1.0 } else { 30.0 });
            Spot {
                label: Label::plain(&format!("table {index:02}")),
                x: value,
                y: value,
                on_front: index < 0,
            }
        };
        let scatter =
            Scatter { x: Axis::log("x"), y: Axis::log("y"), spots: (-1..20).map(spot).collect() };
        let mut extents = Extents::default();
        scatter.extend(&mut extents);
        let layers = scatter.draw(1400, &extents).unwrap().layers.into_inner();
        let label = |shape: &Shape| match shape {
            Shape::Text(at, text, font) if text.starts_with("table") => {
                Some((*at, font.width(text), font.size))
            }
            _ => None,
        };
        let labels: Vec<_> =
            layers.iter().flat_map(|layer| &layer.shapes).filter_map(label).collect();
        assert_eq!(labels.len(), 21);
        for (index, &((x, y), width, size)) in labels.iter().enumerate() {
            assert!(x >= 0 && x + width <= 1400 && y >= size);
            let covers = |&((left, base), wide, _): &(Point, i32, i32)| {
                (base - y).abs() < size && left < x + width && x < left + wide
            };
            assert!(!labels[..index].iter().any(covers), "label {index}");
        }
    }
}
