//! Charts made straight from cells. Axes, units and labels come from the declarations, and whatever
//! a chart does not show is averaged, as by [`Cells::estimate`].

use super::text::{brief, number};
use super::{Axis, Chart, Dot, Dots, Heat, Label, Lines, Panel, Plot, Series, Tile, labels, say};
use crate::analysis::{By, Cells, Estimate, Score, Scores};
use crate::results::{Better, Status};

/// How to read what [`heat`] draws.
pub const HEAT_NOTE: &str =
    "In each column the best and its ties are bold, and darker is slower, up to 16 times the best.";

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
    let mut chart = Chart::new(cells.groups(by).iter().map(panel).collect());
    // A dot plot's axis stands right below its title, and need not repeat it.
    for Panel { title, plot, .. } in chart.panels.iter_mut().filter(|_| by == By::Metric) {
        if let Plot::Dots(Dots { axis, .. }) = plot
            && let Some(unit) = axis.label.strip_prefix(&**title)
        {
            axis.label = unit.trim_start_matches([',', ' ']).to_owned();
            chart.has_separate_axes = true;
        }
    }
    chart
}

/// The interval of a few rounds can be far wider than the rounds themselves, and would fill the axis.
pub(crate) fn cut_to_rounds(estimate: Estimate, cells: &Cells) -> Estimate {
    let [least, most] =
        [0.0, 1.0].map(|share| cells.quantile(share).value().unwrap_or(estimate.value));
    let (low, high) = (estimate.low.max(least), estimate.high.min(most));
    Estimate { low: low.min(estimate.value), high: high.max(estimate.value), ..estimate }
}

/// A row for each group, the best first.
pub fn dots(cells: &Cells, by: By) -> Dots {
    let row = |score: &Score| {
        let label = labels::of(&score.cells, by, 0);
        Dot::new(label, score.value.map(|it| cut_to_rounds(it, &score.cells)).map_err(say::gap))
    };
    Dots::new(axis(cells), Scores::of(cells, by).all.iter().map(row))
}

/// `cells` as one line along `x`, which is `By::X` or `By::Threads`.
fn series(cells: &Cells, label: Label, x: By) -> Series {
    let point = |group: &Cells| {
        Some((x.position(group.first()?)?, cut_to_rounds(group.estimate()?, group)))
    };
    Series { label, points: cells.groups(x).iter().filter_map(point).collect() }
}

/// A labelled line for each group, along `x`, which is `By::X` or `By::Threads`.
pub fn lines(cells: &Cells, by: By, x: By) -> Lines {
    let line = |(index, group): (usize, &Cells)| {
        let mut label = labels::of(group, by, index);
        if by != By::Metric && group.failure().is_some() {
            label.text += &format!(" ({})", say::failure(group));
        }
        series(group, label, x)
    };
    let dimension = cells.iter().find_map(|cell| cell.experiment.x);
    let is_logarithmic = x == By::Threads || dimension.is_some_and(|it| it.logarithmic);
    let across = if is_logarithmic { Axis::log } else { Axis::linear }(labels::heading(cells, x));
    let mut lines =
        Lines::new(across, axis(cells), cells.groups(by).iter().enumerate().map(line).collect());
    lines.series.retain(|series| by != By::Metric || !series.points.is_empty());
    lines.shaded_from = (x == By::Threads).then_some(cells.info.machine.cores as f64);
    lines
}

/// A small panel for each group, titled by it and by any failure, with what `plot` makes of it.
pub fn grid(cells: &Cells, by: By, plot: impl Fn(&Cells) -> Lines) -> Chart {
    let mut chart = panels(cells, by, |group| Lines { y: axis(cells), ..plot(group) });
    for (panel, group) in chart.panels.iter_mut().zip(cells.groups(by)) {
        if group.failure().is_some() {
            panel.title += &format!(" ({})", say::failure(&group));
        }
    }
    chart
}

/// The one line of a panel of a [`grid`], with `backdrop` in grey behind it.
pub fn line(cells: &Cells, by: By, x: By, backdrop: &Cells) -> Lines {
    let backdrop = Some(series(backdrop, Label::plain(""), x));
    Lines { is_labelled: false, backdrop, ..lines(cells, by, x) }
}

/// One large chart, along `x`, of the few contestants that a reader wants side by side: one of each
/// of this project's four families, the best rivals, and those that the user named or registered.
/// `note` says what its values are.
pub fn comparison(cells: &Cells, x: By, note: &str) -> Chart {
    const RIVALS: usize = 3;
    let (info, cells) = (cells.info, cells.ranked());
    let rivals = cells.interchangeable().0.contestants(|who| who.origin.is_rival());
    // The answer beside the chart names the best at the end of the axis.
    let at_end =
        rivals.xs().pop().map_or_else(|| rivals.on_all_cores(), |last| rivals.reaching(last));
    let best = |cells, most| Scores::of(cells, By::Contestant).all.into_iter().take(most);
    let ours = labels::FAMILIES.iter().filter_map(|(family, _)| labels::first_of(info, *family));
    let chosen = best(&rivals, RIVALS).chain(best(&at_end, 1)).map(|score| score.key);
    let chosen: Vec<_> = chosen.chain(ours.map(|who| who.name.clone())).collect();
    let shown =
        cells.contestants(|who| chosen.contains(&who.name) || who.is_default || info.is_users(who));
    let failed = cells.filter(|cell| {
        !matches!(cell.status, Status::Ok | Status::Unsupported)
            && shown.contestant(cell.contestant).is_empty()
    });

    let more_is_better = cells.first().is_some_and(|cell| cell.metric.better == Better::More);
    let chart = |cells: &Cells| Chart::of(lines(cells, By::Contestant, x));
    chart(&shown)
        .or_chosen_from(chart(&cells))
        .note(note)
        .note(if more_is_better { "Higher is better." } else { "Lower is better." })
        .note("Bold names are this project's own strategies.")
        .note(&say::lacking(&Scores::of(&failed, By::Contestant)))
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
                    Some(Err(_)) => Tile { text: "n/a".into(), ..Tile::default() },
                    None => Tile::default(),
                },
            );
        }
    }
    Heat {
        rows: order.iter().map(|score| labels::of(&score.cells, rows, 0)).collect(),
        columns: groups.iter().map(|column| labels::of(column, columns, 0)).collect(),
        tiles,
    }
}
