//! The time of single calls, and of a frame's worth of them.

use super::{DECADE, NAMES};
use crate::chart::text::{duration, list, number, percent};
use crate::chart::{Axis, Chart};
use crate::report::cells::{By, Cell, Cells};
use crate::report::section::{Figure, Section};
use crate::results::catalog::{experiment, metric, study};

pub const SECTION: Section = Section {
    id: study::LATENCY,
    title: "Latency",
    introduction: "A mean hides the call that grows the table. Here each call is timed alone, so every figure \
                   includes the timer's own cost, and the longest may include the system's interruptions.",
    questions: &[calls, pauses, frame],
};

const SHORTEST: [&str; 2] = ["Shortest", "Longest"];

/// One frame at 60 Hz.
const FRAME_NS: f64 = 16.7e6;

fn calls(run: &Cells) -> Option<Figure> {
    let metrics = [metric::P50_NS, metric::P99_NS, metric::P999_NS, metric::MAX_NS];
    let all = run.experiment(study::LATENCY, experiment::CALLS).measured()?;
    let cells = all.metrics(&metrics).contenders().on_most_threads();
    let timer = run.experiment(study::LATENCY, experiment::TIMER);
    let chart = cells.panels(By::Metric, |cells| {
        let dots = cells.dots(By::Strategy, &Axis::log(&cells.label(By::Metric, 0).text));
        match cells.iter().next().and_then(|cell| timer.metric(cell.metric).value()) {
            Some(floor) => dots.reference(floor, "timer alone"),
            None => dots,
        }
    });
    let mut answer = cells
        .rivals()
        .each(By::Metric, |cells| cells.scores(By::Strategy).summary(SHORTEST, duration));
    if let Some(floor) = timer.metric(metric::P50_NS).value() {
        answer += &format!("\nThe timer alone takes {}.", duration(floor));
    }
    Some(Figure {
        id: "latency-calls",
        question: "How long do the usual call and the worst calls take?",
        answer,
        chart: Some(chart.note(&format!(
            "A first pass on {}; the geometric mean over the workloads.",
            cells.threads_in_words()
        ))),
        table: all.table(&[By::Strategy, By::Workload, By::Threads]),
    })
}

/// A failure, or else the longest time.
fn worst<'a>(cells: &Cells<'a>) -> Option<Cell<'a>> {
    cells.failure().or(cells.greatest().map(|(cell, _)| cell)).cloned()
}

fn pauses(run: &Cells) -> Option<Figure> {
    let cells =
        run.experiment(study::LATENCY, experiment::PAUSES).metric(metric::MAX_NS).measured()?;
    let last = cells.iter().filter_map(|cell| cell.x).reduce(f64::max)?;
    let longest = cells
        .rivals()
        .groups(By::Strategy)
        .into_iter()
        .filter_map(|(_, cells)| Some(Cell { x: None, ..worst(&cells)? }));
    let answer = run.with(longest).scores(By::Strategy).summary(SHORTEST, duration);
    let decades = cells
        .by_decade()
        .groups(By::Strategy)
        .into_iter()
        .flat_map(|(_, cells)| cells.groups(DECADE));
    let table =
        run.with(decades.filter_map(|(_, cells)| worst(&cells))).table(&[By::Strategy, DECADE]);
    let microseconds = cells.map(|_, nanoseconds| Some(nanoseconds / 1e3));
    let chart = microseconds.small_multiples(
        By::Strategy,
        NAMES,
        Axis::log,
        &Axis::log("longest call, µs"),
        |_| run.with([]),
    );
    Some(Figure {
        id: "latency-pauses",
        question: "How long does a call stall when the table grows?",
        answer: format!("Each contestant's worst call on the way to {} names — {answer}", number(last)),
        chart: Some(chart.note("The longest call since the point before. The axis is that of the memory study's growth.")),
        table,
    })
}

fn frame(run: &Cells) -> Option<Figure> {
    let all = run
        .experiment(study::LATENCY, experiment::FRAME)
        .metric(metric::WORST_BATCH_NS)
        .measured()?;
    let cells = all.at_last_x();
    let scores = cells.contenders().scores(By::Strategy);
    let missing = list(
        scores
            .valued()
            .filter(|(_, batch)| batch.value > FRAME_NS)
            .map(|(score, _)| &score.label.text),
    );
    let range = scores.summary(SHORTEST, |batch| {
        format!("{}, {} of a frame", duration(batch), percent(batch / FRAME_NS))
    });
    let dots = cells
        .map(|_, batch| Some(batch / 1e6))
        .dots(By::Strategy, &Axis::log("worst batch of 1,000 names, ms"));
    let names = cells.iter().find_map(|cell| cell.x)?;
    Some(Figure {
        id: "latency-frame",
        question: "Does the worst batch of 1,000 names fit in a 16.7 ms frame?",
        answer: format!(
            "Growing to {} names, these miss the frame: {missing}. {range}",
            number(names)
        ),
        chart: Some(Chart::of(dots.reference(FRAME_NS / 1e6, "one frame"))),
        table: all.table(&[By::Strategy, NAMES]),
    })
}
