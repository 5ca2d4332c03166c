//! Bytes held: while growing, on the workloads, and when empty.

use super::{EMPTY, FOOTPRINT, GROWTH};
use crate::analysis::memory::held_bytes;
use crate::analysis::{By, Cell, Cells, Estimate};
use crate::chart::say::{self, LEAST};
use crate::chart::text::{bytes, number};
use crate::chart::{Axis, Chart, Dot, Dots, Figure, Section, Series, Table, labels, plot};
use crate::results::metrics::*;
use crate::results::{ContestantInfo, Experiment, Metric, Role, Unit};

pub(super) const SECTION: Section = Section {
    title: "Memory",
    introduction: "Resident bytes are the memory that the system has given the process: they include the \
        allocator's overhead and leave out untouched pages. Live bytes are allocated and not yet freed, and \
        peak bytes are the most that were live at once. A table that bypasses the allocator has resident \
        bytes only.",
    questions: &[growth, total, each_contestant, overhead, allocations, symbols, empty],
};

const PER_THOUSAND: &Metric =
    &Metric::new(ALLOCATIONS_COUNT.key, "allocations per 1,000 names", Unit::Count);

/// The ranked contestants' bytes in an experiment, without kinds that the machine could not measure.
fn totals<'a>(run: &Cells<'a>, experiment: &Experiment) -> Option<Cells<'a>> {
    let cells = run.experiment(experiment).ranked();
    let mut kinds = vec![LIVE_BYTES, PEAK_BYTES, RESIDENT_BYTES];
    kinds.retain(|kind| cells.metric(kind).measured().is_some());
    cells.metrics(&kinds).measured()
}

/// One size would flatter whoever was about to grow, so answers span the last doubling.
fn last_doubling<'a>(cells: &Cells<'a>) -> Option<(f64, Cells<'a>)> {
    let last = cells.xs().pop()?;
    Some((last, cells.reaching((last / 2.0).next_up())))
}

/// The bytes that the growing tables hold, once they are large enough for whole pages to tell.
fn held<'a>(run: &Cells<'a>) -> Option<Cells<'a>> {
    let cells = totals(run, GROWTH)?;
    let from = (cells.xs().pop()? / 100.0).min(10_000.0);
    held_bytes(&cells.reaching(from)).measured()
}

fn growth(run: &Cells) -> Option<Figure> {
    let cells = held(run)?.per_name();
    let (last, doubling) = last_doubling(&cells)?;
    let note = format!(
        "The names' own text is included, and each tooth is a resize. In brackets is the total at {} names.",
        number(last)
    );
    let chart = plot::comparison(&cells, By::X, &note).with_lines(|lines| {
        for Series { label, points } in &mut lines.series {
            if let Some((_, per_name)) = points.last().filter(|(names, _)| *names == last) {
                label.text += &format!(" ({} in all)", bytes(per_name.value * last));
            }
        }
    });
    Some(Figure {
        id: "memory-growth",
        question: "Which interners stay small as the table grows?",
        answer: format!(
            "{}\nThese are {}, text included, averaged while the table grows from {} to {} generated names.",
            say::contestants(&doubling, ["stays smallest", "is largest"]),
            plot::axis(&cells).label,
            number(last / 2.0),
            number(last),
        ),
        chart: Some(chart),
        table: Table::of(&doubling, &[By::Contestant]),
    })
}

fn total(run: &Cells) -> Option<Figure> {
    let cells = held(run)?;
    let last = cells.xs().pop()?;
    let chart = plot::comparison(&cells, By::X, "The names' own text is included.");
    Some(Figure {
        id: "memory-total",
        question: "How many megabytes does a growing table take in all?",
        answer: format!(
            "At {} names, {}",
            number(last),
            say::contestants(&cells.reaching(last), LEAST)
        ),
        chart: Some(chart.linear().with_lines(|lines| lines.x = Axis::linear(&lines.x.label))),
        table: Table::of(&totals(run, GROWTH)?.reaching(last), &[By::Contestant]),
    })
}

fn each_contestant(run: &Cells) -> Option<Figure> {
    let cells = totals(run, GROWTH)?.per_name();
    let (last, doubling) = last_doubling(&cells)?;
    let answer = say::each(&doubling, By::Metric, |cells| say::contestants(cells, LEAST));
    // A large empty table would squeeze every panel's teeth flat.
    let top = 3.0 * doubling.greatest().map_or(f64::INFINITY, |(_, most)| most);
    let shown = cells.filter(|cell| cell.rounds.iter().all(|bytes| *bytes <= top));
    let note = "The names' own text is included. Live bytes hide behind peak bytes where they are equal. A line begins where it comes within the axis.";
    Some(Figure {
        id: "memory-growth-each",
        question: "How do each contestant's live, peak and resident bytes per name change as it grows?",
        answer: format!(
            "{answer}\nThese are means from {} to {} names.",
            number(last / 2.0),
            number(last)
        ),
        chart: Some(
            plot::grid(&shown, By::Contestant, |own| plot::lines(own, By::Metric, By::X))
                .note(note),
        ),
        table: Table::of(&doubling, &[By::Contestant]),
    })
}

fn overhead(run: &Cells) -> Option<Figure> {
    let all = totals(run, FOOTPRINT)?.threads_near(1);
    let texts = run.experiment(FOOTPRINT).metric(TEXT_BYTES);
    let beyond_text = |cell: &Cell, total: f64| {
        Some(total - texts.iter().find(|text| text.workload == cell.workload)?.value()?)
    };
    // Those that merge spellings store less text than the workload has.
    let cells = all.contestants(|who| !who.abilities.ignores_case).map(beyond_text);
    let cells = cells.per_name().arithmetic().measured()?;
    let chart = plot::panels(&cells, By::Metric, |cells| plot::dots(cells, By::Contestant));
    let note =
        "The mean over the workloads, without the text and without contestants that ignore case.";
    Some(Figure {
        id: "memory-overhead",
        question: "What does a name cost beyond its text?",
        answer: say::each(&cells, By::Metric, |it| say::contestants(it, LEAST)),
        chart: Some(chart.note(note)),
        table: Table::of(&cells, &[By::Contestant]),
    })
}

fn allocations(run: &Cells) -> Option<Figure> {
    let counts = run.experiment(FOOTPRINT).metric(ALLOCATIONS_COUNT).ranked().threads_near(1);
    let cells =
        counts.per_name().map(|_, count| Some(count * 1e3)).named(PER_THOUSAND).measured()?;
    Some(Figure {
        id: "memory-allocations",
        question: "How many allocations do 1,000 distinct names take?",
        answer: say::contestants(&cells, ["makes fewest", "makes most"]),
        chart: Some(Chart::of(plot::dots(&cells, By::Contestant))),
        table: Table::of(&cells, &[By::Contestant]),
    })
}

fn symbols(run: &Cells) -> Option<Figure> {
    totals(run, FOOTPRINT)?;
    let mut ranked: Vec<_> =
        run.info.contestants.iter().filter(|who| who.role == Role::Contender).collect();
    ranked.sort_by_key(|who| who.symbol_bytes);
    let (mut table, mut rows) = (Table::new(&["contestant"], &["bytes per symbol"]), Vec::new());
    for who in &ranked {
        let label = labels::contestant(run.info, &who.name, false);
        table.push_tagged(label.tags.clone(), [label.text.clone(), who.symbol_bytes.to_string()]);
        rows.push(Dot::new(label, Ok(Estimate::exact(who.symbol_bytes as f64))));
    }
    let of_size = |alike: &[&ContestantInfo]| {
        let names: Vec<_> = alike.iter().map(|who| &*who.name).collect();
        format!("{} bytes — {}.", alike[0].symbol_bytes, names.join(", "))
    };
    let sizes = ranked.chunk_by(|one, other| one.symbol_bytes == other.symbol_bytes);
    Some(Figure {
        id: "memory-symbols",
        question: "How large is a symbol? A program stores one for every use of a name.",
        answer: sizes.map(of_size).collect::<Vec<_>>().join("\n"),
        chart: Some(Chart::of(Dots::new(Axis::linear("bytes per symbol"), rows))),
        table,
    })
}

fn empty(run: &Cells) -> Option<Figure> {
    let all = totals(run, EMPTY)?;
    let cells = all.metric(LIVE_BYTES).measured().unwrap_or_else(|| all.metric(RESIDENT_BYTES));
    let chart = plot::panels(&cells.filter(|cell| cell.x.is_some()), By::X, |it| {
        plot::dots(it, By::Contestant)
    });
    Some(Figure {
        id: "memory-empty",
        question: "What does a table cost when empty, and with one name?",
        answer: format!(
            "With one name, {}",
            say::contestants(&cells.at(1.0), LEAST)
        ),
        chart: Some(chart.note("A table that serves the whole process is made at its first name. Zero is drawn at the left edge.")),
        table: Table::of(&all, &[By::Contestant, By::X]),
    })
}
