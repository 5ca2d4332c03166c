//! A scatter plot of two costs, with the Pareto front and a label on each point.

use super::axis::{Axis, Extents};
use super::canvas::{Canvas, Point};
use super::palette::{GREY, tint};
use super::{Label, TOP};
use crate::analysis::stats::Estimate;

const LEFT: f64 = 48.0;

pub struct Spot {
    pub label: Label,
    pub x: Estimate,
    pub y: Estimate,
    pub on_front: bool,
}

pub struct Scatter {
    pub x: Axis,
    pub y: Axis,
    /// Earlier ones get the better places for their labels.
    pub spots: Vec<Spot>,
}

impl Scatter {
    pub(super) fn extend<'a>(&'a self, extents: &mut Extents<'a>) {
        extents.add(&self.x, self.spots.iter().flat_map(|spot| [spot.x.low, spot.x.high]));
        extents.add(&self.y, self.spots.iter().flat_map(|spot| [spot.y.low, spot.y.high]));
    }

    pub(super) fn draw(&self, width: f64, extents: &Extents) -> Canvas {
        let height = width * 0.95;
        let mut canvas = Canvas::new((width, height));
        let (right, bottom) = (width - 12.0, height - 34.0);
        let x = extents.scale(&self.x, (LEFT + 40.0, right - 30.0));
        let y = extents.scale(&self.y, (bottom, TOP));
        x.draw_across(&mut canvas, &self.x, &x.ticks_across(), (TOP, bottom));
        y.draw_up(&mut canvas, &self.y, (LEFT, right));
        let place = |spot: &Spot| (x.place(spot.x.value), y.place(spot.y.value));

        let mut front: Vec<_> = self.spots.iter().filter(|spot| spot.on_front).map(place).collect();
        front.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut level = TOP;
        let mut steps = Vec::new();
        for (x, y) in front {
            steps.extend([(x, std::mem::replace(&mut level, y)), (x, y)]);
        }
        steps.push((right, level));
        let mut taken: Vec<_> =
            steps.windows(2).map(|ends| Room { from: ends[0], to: ends[1] }).collect();
        canvas.line(steps, GREY, 1.5);

        taken.extend(self.spots.iter().map(|spot| Room::around(place(spot), (4.5, 4.5))));
        let plot = Room { from: (LEFT, TOP - 6.0), to: (width - 2.0, bottom) };
        for spot @ Spot { label, .. } in &self.spots {
            let (at, pale) = (place(spot), tint(label.colour, 0.35));
            canvas.layer(&label.tags);
            canvas.interval((x.place(spot.x.low), at.1), (x.place(spot.x.high), at.1), pale);
            canvas.interval((at.0, y.place(spot.y.low)), (at.0, y.place(spot.y.high)), pale);
        }
        // Points and labels come after every bar, so that none is crossed out.
        for spot @ Spot { label, .. } in &self.spots {
            let at = place(spot);
            canvas.layer(&label.tags);
            canvas.dot(at, if spot.on_front { 5.0 } else { 3.5 }, label.colour);
            let text = label.fit(170.0);
            let Some((room, gap)) = free_room(at, label.font().width(&text), &taken, plot) else {
                continue;
            };
            if gap > NEAREST {
                canvas.line([at, room.nearest(at)], GREY, 0.5);
            }
            canvas.text(
                (room.from.0.midpoint(room.to.0), room.from.1.midpoint(room.to.1)),
                &text,
                label.font().centred(),
            );
            taken.push(room);
        }
        canvas
    }
}

/// The least distance from a point to its label.
const NEAREST: f64 = 7.0;

/// The nearest free place for a label of `width` around `at`, and how far away it is.
fn free_room(at: Point, width: f64, taken: &[Room], plot: Room) -> Option<(Room, f64)> {
    const DIRECTIONS: [Point; 8] = [
        (1.0, 0.0),
        (-1.0, 0.0),
        (1.0, -0.6),
        (1.0, 0.6),
        (-1.0, -0.6),
        (-1.0, 0.6),
        (0.0, -1.0),
        (0.0, 1.0),
    ];
    let half = (width / 2.0 + 1.0, 6.0);
    let gaps = (0..30).map(|step| NEAREST + 6.0 * f64::from(step));
    let candidates = gaps.flat_map(|gap| {
        DIRECTIONS.map(|(across, down)| {
            let centre = (at.0 + across * (gap + half.0), at.1 + down * (gap + half.1));
            (Room::around(centre, half), gap)
        })
    });
    candidates
        .filter(|(room, _)| plot.holds(*room))
        .find(|(room, _)| !taken.iter().any(|other| other.overlaps(*room)))
}

#[derive(Clone, Copy)]
struct Room {
    from: Point,
    to: Point,
}

impl Room {
    fn around((x, y): Point, half: Point) -> Self {
        Self { from: (x - half.0, y - half.1), to: (x + half.0, y + half.1) }
    }

    fn overlaps(self, other: Self) -> bool {
        self.from.0 < other.to.0
            && other.from.0 < self.to.0
            && self.from.1 < other.to.1
            && other.from.1 < self.to.1
    }

    fn holds(self, other: Self) -> bool {
        self.nearest(other.from) == other.from && self.nearest(other.to) == other.to
    }

    fn nearest(self, (x, y): Point) -> Point {
        (x.clamp(self.from.0, self.to.0), y.clamp(self.from.1, self.to.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thirty_labels_of_one_point_all_find_room() {
        let plot = Room { from: (0.0, 0.0), to: (500.0, 400.0) };
        let mut taken = Vec::new();
        for _ in 0..30 {
            let (room, _) = free_room((250.0, 200.0), 70.0, &taken, plot).unwrap();
            assert!(plot.holds(room) && !taken.iter().any(|other: &Room| other.overlaps(room)));
            taken.push(room);
        }
    }
}
