//! Charts made straight from cells. Axes, units and labels come from the declarations, and whatever
//! a chart does not show is averaged, as by [`Cells::estimate`].

use super::text::{brief, list, number};
use super::{Axis, Chart, Dot, Dots, Heat, Label, Lines, Panel, Plot, Series, Tile, labels, say};
use crate::analysis::{By, Cells, Score, Scores};
use crate::results::{ContestantInfo, Family, Origin, Status};

/// The axis for the values of `cells`. It is logarithmic.
pub fn axis(cells: &Cells) -> Axis {
    let metric = cells.first().map(|cell| cell.metric);
    let only = metric.filter(|first| cells.iter().all(|cell| cell.metric.key == first.key));
    let unit = metric.map(|metric| metric.unit).filter(|_| !cells.is_per_name);
    Axis { unit, ..Axis::log(&labels::quantity(cells, only)) }
}

/// A panel for each group, titled by it.
pub fn panels<P: Into<Plot>>(cells: &Cells, by: By, plot: impl Fn(&Cells) -> P) -> Chart {
    let panel = |group: &Cells| {
        let Label { text, tags, .. } = labels::of(group, by, 0);
        let title =
            if by == By::X { format!("{}: {text}", labels::heading(group, by)) } else { text };
        Panel { title, tags, plot: plot(group).into() }
    };
    Chart::new(cells.groups(by).iter().map(panel).collect())
}

/// A row for each group, the best first.
pub fn dots(cells: &Cells, by: By) -> Dots {
    let row = |score: &Score| {
        let label = labels::of(&score.cells, by, 0);
        Dot::new(label, score.value.map_err(say::gap))
    };
    Dots::new(axis(cells), Scores::of(cells, by).all.iter().map(row))
}

/// `cells` as one line along `x`, which is `By::X` or `By::Threads`.
fn series(cells: &Cells, label: Label, x: By) -> Series {
    let point = |group: &Cells| Some((x.position(group.first()?)?, group.estimate()?));
    Series { label, points: cells.groups(x).iter().filter_map(point).collect() }
}

/// A labelled line for each group, along `x`, which is `By::X` or `By::Threads`.
pub fn lines(cells: &Cells, by: By, x: By) -> Lines {
    let line = |(index, group): (usize, &Cells)| {
        let mut label = labels::of(group, by, index);
        if group.failure().is_some() {
            label.text += &format!(" ({})", say::failure(group));
        }
        series(group, label, x)
    };
    let dimension = cells.iter().find_map(|cell| cell.experiment.x);
    let is_logarithmic = x == By::Threads || dimension.is_some_and(|it| it.logarithmic);
    let across = if is_logarithmic { Axis::log } else { Axis::linear }(labels::heading(cells, x));
    let mut lines =
        Lines::new(across, axis(cells), cells.groups(by).iter().enumerate().map(line).collect());
    lines.shaded_from = (x == By::Threads).then_some(cells.info.machine.cores as f64);
    lines
}

/// [`lines`] without their labels, on the axis of `all`, with any failure remarked in a corner.
fn bare_lines(all: &Cells, group: &Cells, by: By, x: By) -> Lines {
    let mut lines = Lines { y: axis(all), is_labelled: false, ..lines(group, by, x) };
    lines.remark = say::failure(group);
    lines
}

/// A small panel with one line for each group, and `backdrop` of the group in grey behind it.
pub fn grid<'a>(cells: &Cells<'a>, by: By, x: By, backdrop: impl Fn(&Cells) -> Cells<'a>) -> Chart {
    panels(cells, by, |group| Lines {
        backdrop: Some(series(&backdrop(group), Label::plain(""), x)),
        ..bare_lines(cells, group, by, x)
    })
}

/// A small panel for each group, with a line for each of a few `lines` that a legend names.
pub fn overlaid(cells: &Cells, by: By, lines: By, x: By) -> Chart {
    let groups = cells.groups(lines);
    let legend: Vec<_> =
        groups.iter().enumerate().map(|(index, it)| labels::of(it, lines, index)).collect();
    let chart = panels(cells, by, |group| {
        let mut plot = bare_lines(cells, group, lines, x);
        for (series, own) in plot.series.iter_mut().zip(group.groups(lines)) {
            let named = legend.iter().find(|named| named.text == say::name(&own, lines));
            series.label.colour = named.map_or(series.label.colour, |named| named.colour);
        }
        plot
    });
    Chart { legend, ..chart }
}

/// One large chart, along `x`, of the few contestants that a reader wants side by side: one of each
/// of this project's four families, the best rivals, and those that the user named or registered.
pub fn comparison(cells: &Cells, x: By) -> Chart {
    const RIVALS: usize = 3;
    let info = cells.info;
    let field = cells.concurrent().contestants(|who| !who.abilities.ignores_case);
    let best = |keep: &dyn Fn(&ContestantInfo) -> bool, most| -> Vec<_> {
        let scores = Scores::of(&field.contestants(keep), By::Contestant);
        scores.all.into_iter().take(most).map(|score| score.key).collect()
    };
    let default = info.contestants.iter().find(|who| who.is_default);
    let mut chosen = best(&|who| who.origin.is_rival(), RIVALS);
    // The answer beside the chart names the best at the end of the axis.
    let at_end = field.xs().pop().map_or_else(|| field.on_all_cores(), |last| field.reaching(last));
    let at_end = Scores::of(&at_end.contestants(|who| who.origin.is_rival()), By::Contestant);
    chosen.extend(at_end.best().map(|(score, _)| score.key.clone()));
    for family in [Family::GlobalLock, Family::Sharded, Family::LockFree, Family::Cached] {
        if default.is_some_and(|who| who.family == family) {
            continue;
        }
        chosen.extend(best(&|who| (who.origin, who.family) == (Origin::Ours, family), 1));
    }
    let shown = cells
        .ranked()
        .contestants(|who| chosen.contains(&who.name) || who.is_default || info.is_users(who));
    let is_shown = |name: &str| shown.iter().any(|cell| cell.contestant == name);
    let failed =
        cells.ranked().filter(|cell| !matches!(cell.status, Status::Ok | Status::Unsupported));
    let failed =
        Scores::of(&failed, By::Contestant).all.into_iter().filter(|it| !is_shown(&it.key));
    let failed: Vec<_> = failed
        .filter_map(|it| Some(format!("{} ({})", it.key, say::gap(it.value.err()?))))
        .collect();
    let chart = |cells: &Cells| Chart::of(lines(cells, By::Contestant, x));
    let chart = chart(&shown).or_chosen_from(chart(&cells.ranked()));
    if failed.is_empty() {
        chart
    } else {
        chart.note(&format!("Did not finish: {}.", list(failed)))
    }
}

/// A grid of values, best row first, shaded by how many times its column's least each is. Only a
/// ranked contestant sets that mark; the least and its ties are bold.
pub fn heat(cells: &Cells, rows: By, columns: By) -> Heat {
    /// The ratio to the least that gets the darkest shade.
    const DARKEST: f64 = 16.0;
    let order = Scores::of(cells, rows).all;
    let mut tiles = vec![Vec::new(); order.len()];
    let groups = cells.groups(columns);
    for column in &groups {
        let (scores, ranked) = (Scores::of(column, rows), Scores::of(&column.ranked(), rows));
        let least = ranked.best().map(|(_, least)| least.value);
        let leaders: Vec<_> = ranked.leaders().map(|(score, _)| &score.key).collect();
        for (row, tiles) in order.iter().zip(&mut tiles) {
            tiles.push(
                match scores.all.iter().find(|score| score.key == row.key).map(|it| it.value) {
                    Some(Ok(it)) => Tile {
                        shade: least.map_or(0.0, |least| (it.value / least).max(1.0).log(DARKEST)),
                        text: if it.value < 1e3 { number(it.value) } else { brief(it.value) },
                        bold: leaders.contains(&&row.key),
                    },
                    Some(Err(_)) => Tile { text: "none".into(), ..Tile::default() },
                    None => Tile::default(),
                },
            );
        }
    }
    Heat {
        rows: order.iter().map(|score| labels::of(&score.cells, rows, 0)).collect(),
        columns: groups.iter().map(|column| labels::of(column, columns, 0)).collect(),
        tiles,
        caption: format!(
            "{}. Bold: the best, or tied with it. Darkest: {DARKEST} times the best.",
            axis(cells).label
        ),
    }
}
