//! Bytes held: on the workloads, while growing, when empty, and after names are dropped.

use super::{DECADE, LEAST, NAMES};
use crate::chart::text::{list, number};
use crate::chart::{Axis, Chart};
use crate::report::cells::{By, Cell, Cells};
use crate::report::section::{Figure, Section};
use crate::results::Status;
use crate::results::catalog::{experiment, metric, study};

pub const SECTION: Section = Section {
    id: study::MEMORY,
    title: "Memory",
    introduction: "Live bytes are allocated and not yet freed, and peak bytes the most at once. Resident bytes are \
                   what the system has given the process: they see the allocator's headers and miss untouched pages.",
    questions: &[overhead, growth, allocations, handles, empty, churn],
};

const BYTES: [&str; 3] = [metric::LIVE_BYTES, metric::PEAK_BYTES, metric::RESIDENT_BYTES];

fn bytes(value: f64) -> String {
    format!("{} bytes", number(value))
}

/// The contenders' `metrics` in an experiment, without those that the machine could not measure at all.
fn totals<'a>(run: &Cells<'a>, experiment: &str, metrics: &[&str]) -> Option<Cells<'a>> {
    let cells = run.experiment(study::MEMORY, experiment).contenders();
    let available: Vec<_> = metrics
        .iter()
        .copied()
        .filter(|metric| cells.metric(metric).measured().is_some())
        .collect();
    cells.metrics(&available).measured()
}

fn overhead(run: &Cells) -> Option<Figure> {
    let all = totals(run, experiment::FOOTPRINT, &BYTES)?;
    let texts = run.experiment(study::MEMORY, experiment::FOOTPRINT).metric(metric::TEXT_BYTES);
    let beyond_text = |cell: &Cell, total: f64| {
        Some(total - texts.iter().find(|text| text.workload == cell.workload)?.estimate()?.value)
    };
    let cells = all.on_fewest_threads().map(beyond_text).per_name().arithmetic();
    let chart = cells.panels(By::Metric, |cells| {
        cells.dots(By::Strategy, &Axis::log("bytes a name beyond its text"))
    });
    Some(Figure {
        id: "memory-overhead",
        question: "What does a name cost beyond its text?",
        answer: cells
            .rivals()
            .each(By::Metric, |cells| cells.scores(By::Strategy).summary(LEAST, bytes)),
        chart: Some(
            chart.note("The mean over the workloads. The table gives bytes a name with the text."),
        ),
        table: all.per_name().table(&[By::Strategy, By::Workload, By::Threads]),
    })
}

fn growth(run: &Cells) -> Option<Figure> {
    let cells = totals(run, experiment::GROWTH, &BYTES)?.per_name();
    let last = cells.iter().filter_map(|cell| cell.x).reduce(f64::max)?;
    // One size would flatter whoever was about to grow, so the answer spans a whole doubling.
    let doubling = cells.rivals().filter(|cell| cell.x.is_none_or(|x| x > last / 2.0));
    let answer =
        doubling.each(By::Metric, |cells| cells.scores(By::Strategy).summary(LEAST, bytes));
    // A large empty table would squeeze every panel's teeth flat.
    let top = 3.0 * doubling.greatest().map_or(f64::INFINITY, |(_, most)| most);
    let shown = cells.filter(|cell| cell.rounds.iter().all(|bytes| *bytes <= top));
    let note = "Text included. Each tooth is a growth; live bytes hide behind peak bytes where they are equal. A line begins where it comes within the axis; the table has the mean of each decade.";
    Some(Figure {
        id: "memory-growth",
        question: "How do the bytes a name move as a table grows?",
        answer: format!("Over the last doubling, up to {} names:\n{answer}", number(last)),
        chart: Some(
            shown
                .overlaid(By::Strategy, By::Metric, NAMES, Axis::log, &Axis::log("bytes a name"))
                .note(note),
        ),
        table: cells.by_decade().table(&[By::Strategy, DECADE]),
    })
}

fn allocations(run: &Cells) -> Option<Figure> {
    let cells =
        totals(run, experiment::FOOTPRINT, &[metric::ALLOCATIONS_COUNT])?.on_fewest_threads();
    let each_thousand = cells.per_name().map(|_, count| Some(count * 1e3));
    Some(Figure {
        id: "memory-allocations",
        question: "How many allocations do 1,000 distinct names take?",
        answer: each_thousand.rivals().scores(By::Strategy).summary(["Fewest", "Most"], number),
        chart: Some(Chart::of(
            each_thousand.dots(By::Strategy, &Axis::log("allocations for 1,000 names")),
        )),
        table: cells.table(&[By::Strategy, By::Workload]),
    })
}

fn handles(run: &Cells) -> Option<Figure> {
    let footprints = totals(run, experiment::FOOTPRINT, &BYTES)?;
    let sizes = run.with(footprints.groups(By::Strategy).iter().filter_map(|(name, cells)| {
        let rounds = [run.info.contestant(name)?.symbol_bytes as f64].into();
        Some(Cell {
            workload: "",
            threads: 1,
            x: None,
            metric: "symbol_bytes",
            rounds,
            status: Status::Ok,
            note: "",
            ..cells.iter().next()?.clone()
        })
    }));
    Some(Figure {
        id: "memory-symbols",
        question: "How large is a symbol, which every use of a name pays for?",
        answer: sizes.scores(By::Strategy).summary(["Smallest", "Largest"], bytes),
        chart: Some(Chart::of(sizes.dots(By::Strategy, &Axis::linear("bytes a symbol")))),
        table: sizes.table(&[By::Strategy]),
    })
}

fn empty(run: &Cells) -> Option<Figure> {
    const HELD: By = By::X("names");
    let all = totals(run, experiment::EMPTY, &BYTES)?;
    let cells = all
        .metric(metric::LIVE_BYTES)
        .measured()
        .unwrap_or_else(|| all.metric(metric::RESIDENT_BYTES));
    let axis = Axis::log(&cells.label(By::Metric, 0).text);
    Some(Figure {
        id: "memory-empty",
        question: "What does a table cost when empty, and with one name?",
        answer: format!(
            "With one name — {}",
            cells.at_last_x().rivals().scores(By::Strategy).summary(LEAST, bytes)
        ),
        chart: Some(
            cells
                .filter(|cell| cell.x.is_some())
                .panels(HELD, |cells| cells.dots(By::Strategy, &axis))
                .note("A process-wide table wakes at its first name."),
        ),
        table: all.table(&[By::Strategy, HELD]),
    })
}

fn churn(run: &Cells) -> Option<Figure> {
    const DROPPED: By = By::X("names dropped");
    let all = totals(run, experiment::CHURN, &[metric::LIVE_BYTES, metric::RESIDENT_BYTES])?;
    let slope = |(_, cells): (String, Cells)| {
        let series = cells.series(cells.label(By::Strategy, 0), DROPPED);
        let [(from, before), .., (to, after)] = series.points[..] else { return None };
        Some((after.value - before.value) / (to - from))
    };
    // A table that reserved its room at the start grows only in resident bytes, so the steeper counts.
    let kept_a_name = |(name, cells): (String, Cells)| {
        Some((name, cells.groups(By::Metric).into_iter().filter_map(slope).reduce(f64::max)?))
    };
    let (freeing, mut keeping): (Vec<_>, Vec<_>) = all
        .groups(By::Strategy)
        .into_iter()
        .filter_map(kept_a_name)
        .partition(|(_, kept)| *kept < 1.0);
    keeping.sort_by(|one, other| one.1.total_cmp(&other.1));
    let mut answer = format!(
        "Keeping under a byte for each dropped name: {}.",
        list(freeing.iter().map(|(name, _)| name))
    );
    if let (Some((_, least)), Some((_, most))) = (keeping.first(), keeping.last()) {
        answer +=
            &format!(" The others keep from {} to {} for each.", number(*least), bytes(*most));
    }
    Some(Figure {
        id: "memory-churn",
        question: "Who gives back the memory of throw-away names?",
        answer,
        chart: Some(all.overlaid(
            By::Strategy,
            By::Metric,
            DROPPED,
            Axis::linear,
            &Axis::log("bytes held"),
        )),
        table: all.at_last_x().table(&[By::Strategy, DROPPED]),
    })
}
