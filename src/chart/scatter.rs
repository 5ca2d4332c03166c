//! A scatter plot of two costs, with the Pareto front and a label on each point.

use plotters::prelude::*;

use super::axis::{Axis, Extents, draw_grid, frame};
use super::palette::GREY;
use super::svg::Groups;
use super::text::number;
use super::{Area, Drawn, Label, Point};
use crate::analysis::Estimate;

/// The least distance from a point to its label.
const NEAREST: i32 = 14;

/// One point.
pub struct Spot {
    /// Written near it.
    pub label: Label,
    /// A cost that has no noise.
    pub x: f64,
    /// The other cost.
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
    pub(super) fn has_bars(&self) -> bool {
        self.spots.iter().any(|spot| spot.y.low < spot.y.high)
    }

    /// With room for the labels of the points at the edges.
    pub(super) fn extend<'a>(&'a self, extents: &mut Extents<'a>) {
        extents.add(&self.x, self.spots.iter().flat_map(|spot| [spot.x * 0.75, spot.x * 1.1]));
        extents.add(&self.y, self.spots.iter().flat_map(|spot| [spot.y.low * 0.95, spot.y.high]));
    }

    pub(super) fn draw<DB: DrawingBackend>(
        &self,
        area: &Area<DB>,
        extents: &Extents,
        groups: &mut Groups,
    ) -> Drawn<DB> {
        let [x, y] = [&self.x, &self.y].map(|axis| extents.scale(axis, 10));
        let mut frame = frame(&area.margin(0, 0, 0, 60), x, y)?;
        draw_grid(&mut frame)?;
        let (plot, screen) = (frame.plotting_area(), area.use_screen_coord());
        let (across, down) = plot.get_pixel_range();
        let place = |spot: &Spot| frame.backend_coord(&(spot.x, spot.y.value));

        let mut front: Vec<_> = self.spots.iter().filter(|spot| spot.on_front).map(place).collect();
        front.sort_unstable();
        let (mut steps, mut level) = (Vec::new(), down.start);
        for (x, y) in front {
            steps.extend([(x, std::mem::replace(&mut level, y)), (x, y)]);
        }
        steps.push((across.end, level));
        let mut taken: Vec<_> = steps.array_windows().map(|&[from, to]| Room(from, to)).collect();
        taken.extend(self.spots.iter().map(|spot| Room::around(place(spot), (9, 9))));
        screen.draw(&PathElement::new(steps, GREY.stroke_width(3)))?;

        let bounds = Room((across.start, down.start), (across.end + 56, down.end));
        for spot @ Spot { label, x, y, on_front } in &self.spots {
            let at = place(spot);
            let tip =
                format!("{} {}; {} {}", number(y.value), self.y.label, number(*x), self.x.label);
            groups.start(area, label, [(at, tip)])?;
            let faint = label.colour.mix(0.4).filled().stroke_width(2);
            plot.draw(&ErrorBar::new_vertical(*x, y.low, y.value, y.high, faint, 8))?;
            screen.draw(&Circle::new(at, if *on_front { 10 } else { 7 }, label.colour.filled()))?;
            let text = label.fit(340);
            if let Some((room @ Room(from, to), gap)) =
                free_room(at, label.font().width(&text), &taken, bounds)
            {
                if gap > NEAREST {
                    screen.draw(&PathElement::new([at, room.nearest(at)], GREY))?;
                }
                screen.draw(&Text::new(
                    text,
                    (from.0, from.1.midpoint(to.1)),
                    label.font().style(),
                ))?;
                taken.push(room);
            }
        }
        Ok(())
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
    use super::*;

    #[test]
    fn twenty_points_in_a_corner_are_all_labelled_and_no_label_covers_another() {
        let (at, bounds) = ((1300, 30), Room((0, 0), (1400, 900)));
        let mut taken = vec![Room::around(at, (9, 9))];
        for _ in 0..20 {
            let (room @ Room(from, to), _) = free_room(at, 100, &taken, bounds).unwrap();
            assert!(from.0 >= 0 && from.1 >= 0 && to.0 <= 1400 && to.0 - from.0 >= 100);
            let is_apart = |it: &Room| {
                it.1.0 <= from.0 || to.0 <= it.0.0 || it.1.1 <= from.1 || to.1 <= it.0.1
            };
            assert!(taken.iter().all(is_apart));
            taken.push(room);
        }
    }
}
