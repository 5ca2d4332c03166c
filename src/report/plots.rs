//! Charts made straight from cells. Whatever a chart does not show is averaged, as by [`Cells::estimate`].

use super::cells::{By, Cells};
use super::scores::Scores;
use crate::chart::palette::BLUE;
use crate::chart::text::{brief, number};
use crate::chart::{Axis, Chart, Dot, Dots, Heat, Label, Lines, Panel, Plot, Series, Tile};

impl Scores {
    /// A row each, in this order.
    pub fn dots(&self, axis: &Axis) -> Dots {
        let rows = self.0.iter().map(|score| {
            let colour =
                if score.label.tags.strategy.is_some() { score.label.colour } else { BLUE };
            Dot {
                label: Label { colour, ..score.label.clone() },
                value: score.value.clone(),
                band: None,
            }
        });
        Dots::new(axis.clone(), rows)
    }
}

impl<'a> Cells<'a> {
    /// A panel for each group, titled by it.
    pub fn panels<P: Into<Plot>>(&self, by: By, plot: impl Fn(&Self) -> P) -> Chart {
        let panel = |(_, group): (String, Self)| {
            let Label { text, tags, .. } = group.label(by, 0);
            let title = if let By::X(heading) = by { format!("{heading}: {text}") } else { text };
            Panel { title, tags, plot: plot(&group).into() }
        };
        Chart::new(self.groups(by).into_iter().map(panel).collect())
    }

    /// A row for each group, least first.
    pub fn dots(&self, by: By, axis: &Axis) -> Dots {
        self.scores(by).dots(axis)
    }

    /// These cells as one line along `x`, which is `By::X` or `By::Threads`.
    pub fn series(&self, label: Label, x: By) -> Series {
        let point = |(_, group): (String, Self)| {
            Some((x.position(group.iter().next()?)?, group.estimate()?))
        };
        Series { label, points: self.groups(x).into_iter().filter_map(point).collect() }
    }

    /// A labelled line for each group, against `x` on an axis made by `Axis::log` or `Axis::linear`.
    /// Past five lines or so, prefer [`Self::small_multiples`].
    pub fn lines(&self, by: By, x: By, x_axis: fn(&str) -> Axis, y: &Axis) -> Lines {
        let groups = self.groups(by).into_iter().enumerate();
        let series = groups.map(|(index, (_, group))| group.series(group.label(by, index), x));
        let mut lines = Lines::new(x_axis(x.heading()), y.clone(), series.collect());
        lines.shaded_from = (x == By::Threads).then_some(self.info.machine.cores as f64);
        lines.remark = self.failure().map_or("", |cell| cell.status.as_str()).to_owned();
        lines
    }

    /// A small panel with one line for each group, and `backdrop` of the group in grey behind it.
    pub fn small_multiples(
        &self,
        by: By,
        x: By,
        x_axis: fn(&str) -> Axis,
        y: &Axis,
        backdrop: impl Fn(&Self) -> Self,
    ) -> Chart {
        self.panels(by, |group| {
            let mut lines = group.lines(by, x, x_axis, y);
            for series in &mut lines.series {
                series.label = if by == By::Strategy {
                    Label { text: String::new(), ..series.label.clone() }
                } else {
                    Label::new("", BLUE)
                };
            }
            lines.backdrop = Some(backdrop(group).series(Label::new("", BLUE), x));
            lines
        })
    }

    /// A small panel for each group, with a line for each of a few `lines` that a legend names.
    pub fn overlaid(&self, by: By, lines: By, x: By, x_axis: fn(&str) -> Axis, y: &Axis) -> Chart {
        let legend: Vec<_> = self
            .groups(lines)
            .iter()
            .enumerate()
            .map(|(index, (_, group))| group.label(lines, index))
            .collect();
        let chart = self.panels(by, |group| {
            let mut plot = group.lines(lines, x, x_axis, y);
            for Series { label, .. } in &mut plot.series {
                let colour = legend
                    .iter()
                    .find(|named| named.text == label.text)
                    .map_or(BLUE, |named| named.colour);
                *label = Label::new("", colour);
            }
            plot
        });
        Chart { legend, ..chart }
    }

    /// A grid of values, best row first, shaded by how many times its column's least each is.
    /// Only a contender sets that mark; the least and its ties are bold.
    pub fn heat(&self, rows: By, columns: By, unit: &str) -> Heat {
        /// The ratio to the least that gets the darkest shade.
        const DARKEST: f64 = 16.0;
        let order = self.scores(rows);
        let mut tiles = vec![Vec::new(); order.0.len()];
        let groups = self.groups(columns);
        for (_, column) in &groups {
            let (scores, contenders) = (column.scores(rows), column.contenders().scores(rows));
            let least = contenders.valued().next().map(|(_, value)| value);
            for (row, tiles) in order.0.iter().zip(&mut tiles) {
                tiles.push(match scores.get(&row.key) {
                    Some(value) => Tile {
                        shade: least
                            .map_or(0.0, |least| (value.value / least.value).max(1.0).log(DARKEST)),
                        text: if value.value < 1e3 {
                            number(value.value)
                        } else {
                            brief(value.value)
                        },
                        bold: contenders
                            .get(&row.key)
                            .zip(least)
                            .is_some_and(|(value, least)| value.ties(least)),
                    },
                    None if scores.0.iter().any(|score| score.key == row.key) => {
                        Tile { text: "none".into(), ..Tile::default() }
                    }
                    None => Tile::default(),
                });
            }
        }
        Heat {
            rows: order.0.into_iter().map(|score| score.label).collect(),
            columns: groups.iter().map(|(_, column)| column.label(columns, 0)).collect(),
            tiles,
            caption: format!("{unit}. Bold: least or tied. Darkest: {DARKEST}× the least."),
        }
    }
}
