//! Time and memory against a contestant's parameter.

use super::{SWEEP_MEMORY, SWEEP_TIME};
use crate::analysis::memory::held_bytes;
use crate::analysis::{By, Cell, Cells};
use crate::chart::say::{self, FASTEST, LEAST};
use crate::chart::{Chart, Figure, Panel, Section, Table, plot};
use crate::results::SweepInfo;
use crate::results::judged::PASSES;
use crate::results::metrics::{LIVE_BYTES, PEAK_BYTES, RESIDENT_BYTES};

pub(super) const SECTION: Section = Section {
    title: "Sweep",
    introduction: "One contestant at several values of one of its parameters. Each point is the geometric \
        mean over the workloads.",
    questions: &[time, memory],
};

/// A panel and a sentence for each swept contestant on each number of threads.
fn swept(cells: &Cells, judged: &Cells, lines: By, words: [&str; 2]) -> (String, Chart) {
    let (mut answers, mut panels) = (Vec::new(), Vec::new());
    for SweepInfo { strategy, label, .. } in &cells.info.plan.sweeps {
        for own in cells.contestant(strategy).groups(By::Threads) {
            let title = format!("{strategy} on {}", say::name(&own, By::Threads));
            let judged =
                judged.contestant(strategy).filter(|cell| own.thread_counts() == [cell.threads]);
            answers.push(format!("{title}, by {label} — {}", say::extremes(&judged, By::X, words)));
            let mut plot = plot::lines(&own, lines, By::X);
            plot.x.label.clone_from(label);
            panels.push(Panel::new(&title, plot));
        }
    }
    (answers.join("\n"), Chart::new(panels))
}

fn time(run: &Cells) -> Option<Figure> {
    let raw = run.experiment(SWEEP_TIME).measured()?;
    let floors = run.experiment(PASSES).contestants(|who| who.role.is_floor());
    let xs = raw.xs();
    let at_every_x = floors.iter().flat_map(|floor| xs.iter().map(|x| Cell::at(floor, Some(*x))));
    let cells = raw.added_to(&run.with(at_every_x));
    let (answer, chart) = swept(&cells, &cells, By::Variant, FASTEST);
    Some(Figure {
        id: "sweep-time",
        question: "How does the parameter change the time?",
        answer,
        chart: Some(chart.note("Both passes, in each call pattern.")),
        table: Table::of(&cells, &[By::Contestant, By::Variant, By::Threads, By::X]),
    })
}

fn memory(run: &Cells) -> Option<Figure> {
    let all = run.experiment(SWEEP_MEMORY).measured()?;
    let cells = all.metrics(&[LIVE_BYTES, PEAK_BYTES, RESIDENT_BYTES]);
    let held = held_bytes(&cells);
    let (answer, chart) = swept(&cells, &held, By::Metric, LEAST);
    Some(Figure {
        id: "sweep-memory",
        question: "How does the parameter change the memory?",
        answer: format!("{answer}\nThese are {} after a workload.", say::name(&held, By::Metric)),
        chart: Some(chart.linear()),
        table: Table::of(&all, &[By::Contestant, By::Threads, By::X]),
    })
}
