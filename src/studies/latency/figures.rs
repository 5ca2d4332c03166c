//! The time of single calls, and of a frame's worth of them.

use super::{CALLS, FRAME, PAUSES, TIMER};
use crate::analysis::{By, Cells, Scores};
use crate::chart::say::{self, SHORTEST};
use crate::chart::text::{duration, number};
use crate::chart::{Chart, Figure, Section, Table, plot};
use crate::results::metrics::*;

pub(super) const SECTION: Section = Section {
    title: "Pauses",
    introduction: "A mean hides the call that resizes the table. Here each call is timed alone, so every \
        figure includes the cost of reading the clock, and the longest may include the system's interruptions.",
    questions: &[pauses, each_contestant, calls, frame],
};

/// One frame at 60 Hz.
const FRAME_NS: f64 = 16.7e6;

fn pauses(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(PAUSES).measured()?.greatest_so_far();
    let names = cells.xs().pop()?;
    let ends = say::contestants(&cells.reaching(names), SHORTEST);
    Some(Figure {
        id: "latency-pauses",
        question: "How long can one call stall while the table grows?",
        answer: format!(
            "{ends}\nEach time is the longest single call while the table grows to {} names.",
            number(names)
        ),
        chart: Some(plot::comparison(&cells, By::X, "The longest call up to each size.")),
        table: Table::of(&cells.reaching(names), &[By::Contestant]),
    })
}

fn each_contestant(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(PAUSES).measured()?;
    let groups = cells.groups(By::Contestant);
    let longest = run.with(groups.iter().filter_map(|own| Some(own.greatest()?.0.clone())));
    let (worst, time) = longest.greatest()?;
    Some(Figure {
        id: "latency-resizes",
        question: "At which sizes does each contestant pause?",
        answer: format!(
            "A spike is usually a resize. The longest pause of all is that of {}: {}, shortly before {} names.",
            worst.contestant,
            duration(time),
            number(worst.x?)
        ),
        chart: Some(
            plot::grid(&cells, By::Contestant, |own| {
                plot::line(own, By::Contestant, By::X, &run.with([]))
            })
            .note("Each point is the longest call since the point before."),
        ),
        table: Table::of(&longest, &[By::Contestant, By::X]),
    })
}

fn calls(run: &Cells) -> Option<Figure> {
    let all = run.experiment(CALLS).measured()?;
    let cells = all.metrics(&[P50_NS, P99_NS, P999_NS, MAX_NS]).ranked().threads_near(usize::MAX);
    let timer = run.experiment(TIMER);
    let chart = plot::panels(&cells, By::Metric, |cells| {
        let dots = plot::dots(cells, By::Contestant);
        match cells.first().and_then(|cell| timer.metric(cell.metric).value()) {
            Some(floor) => dots.reference(floor, "clock alone"),
            None => dots,
        }
    });
    let sizes =
        run.info.workloads.iter().filter(|it| cells.iter().any(|cell| cell.workload == it.label));
    let mut answer = format!(
        "{}\nThese are geometric means over workloads of up to {} distinct names, on {}.",
        say::each(&cells, By::Metric, |it| say::contestants(it, say::FASTEST)),
        number(sizes.map(|workload| workload.profile.distinct).max().unwrap_or(0) as f64),
        say::name(&cells, By::Threads),
    );
    if let Some(floor) = timer.metric(P50_NS).value() {
        answer += &format!(" They include {} for reading the clock.", duration(floor));
    }
    Some(Figure {
        id: "latency-calls",
        question: "How long do a typical call and the slowest calls take while a table fills?",
        answer,
        chart: Some(chart.note("The vertical line is the same measurement with no call in it: the cost of the clock and of the system's interruptions.")),
        table: Table::of(&all, &[By::Contestant, By::Threads]),
    })
}

fn frame(run: &Cells) -> Option<Figure> {
    let all = run.experiment(FRAME).measured()?;
    let names = all.xs().pop()?;
    let cells = all.reaching(names).ranked();
    let scores = Scores::of(&cells, By::Contestant);
    let (fit, late): (Vec<_>, Vec<_>) =
        scores.valued().partition(|(_, batch)| batch.value <= FRAME_NS);
    let verdicts = [("Yes", fit), ("No", late)].into_iter().filter(|(_, all)| !all.is_empty());
    let verdicts = verdicts.map(|(verdict, all)| {
        let names: Vec<_> = all.iter().map(|(score, _)| &*score.key).collect();
        format!("{verdict} — {}.\n", names.join(", "))
    });
    Some(Figure {
        id: "latency-frame",
        question: "Do the slowest 1,000 calls in a row fit in one frame at 60 Hz (16.7 ms)?",
        answer: format!(
            "{}While the table grows to {} names, {}",
            verdicts.collect::<String>(),
            number(names),
            say::contestants(&cells, say::FASTEST)
        ),
        chart: Some(Chart::of(plot::dots(&cells, By::Contestant).reference(FRAME_NS, "one frame"))),
        table: Table::of(&all, &[By::Contestant, By::X]),
    })
}
