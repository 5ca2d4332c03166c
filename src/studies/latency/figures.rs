//! The time of single calls, and of a frame's worth of them.

use super::{CALLS, FRAME, PAUSES, TIMER};
use crate::analysis::{By, Cells, Scores};
use crate::chart::text::{duration, list, number};
use crate::chart::{Chart, Figure, Section, Table, plot, say};
use crate::results::metrics::*;

pub(super) const SECTION: Section = Section {
    title: "Pauses",
    introduction: "A mean hides the call that resizes the table. Here each call is timed alone, so every \
        figure includes the cost of reading the clock, and the longest may include the system's interruptions.",
    questions: &[pauses, each_contestant, calls, frame],
};

const SHORTEST: [&str; 2] = ["Shortest", "Longest"];

/// One frame at 60 Hz.
const FRAME_NS: f64 = 16.7e6;

fn pauses(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(PAUSES).measured()?.greatest_so_far();
    let names = cells.xs().pop()?;
    let ends =
        say::extremes(&cells.reaching(names).concurrent_or_users(), By::Contestant, SHORTEST);
    Some(Figure {
        id: "latency-pauses",
        question: "How long can one call stall while the table grows?",
        answer: format!("The longest call on the way to {} names — {ends}", number(names)),
        chart: Some(plot::comparison(&cells, By::X).note("The longest call up to each size.")),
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
            "The longest of all is that of {}: {}, at about {} names.",
            worst.contestant,
            duration(time),
            number(worst.x?)
        ),
        chart: Some(
            plot::grid(&cells, By::Contestant, By::X, |_| run.with([]))
                .note("The longest call since the size before."),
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
        "The geometric mean over workloads of up to {} distinct names, on {}:\n{}",
        number(sizes.map(|workload| workload.profile.distinct).max().unwrap_or(0) as f64),
        say::name(&cells, By::Threads),
        say::each(&cells.concurrent_or_users(), By::Metric, |it| say::extremes(
            it,
            By::Contestant,
            SHORTEST
        ))
    );
    if let Some(floor) = timer.metric(P50_NS).value() {
        answer += &format!("\nReading the clock alone takes {}.", duration(floor));
    }
    Some(Figure {
        id: "latency-calls",
        question: "How long do the usual call and the slow calls of a first pass take?",
        answer,
        chart: Some(chart),
        table: Table::of(&all, &[By::Contestant, By::Threads]),
    })
}

fn frame(run: &Cells) -> Option<Figure> {
    let all = run.experiment(FRAME).measured()?;
    let names = all.xs().pop()?;
    let cells = all.reaching(names).ranked();
    let scores = Scores::of(&cells, By::Contestant);
    let late = scores.valued().rev().filter(|(_, batch)| batch.value > FRAME_NS);
    Some(Figure {
        id: "latency-frame",
        question: "Do the slowest 1,000 calls in a row fit in a frame of 16.7 ms?",
        answer: format!(
            "On the way to {} names, these miss the frame: {}.\n{}",
            number(names),
            list(late.map(|(score, _)| &score.key)),
            say::extremes(&cells.concurrent_or_users(), By::Contestant, SHORTEST)
        ),
        chart: Some(Chart::of(plot::dots(&cells, By::Contestant).reference(FRAME_NS, "one frame"))),
        table: Table::of(&all, &[By::Contestant, By::X]),
    })
}
