//! Every contestant on every workload, in every call pattern.

use super::{
    BATCH, COLUMN, HANDLE, PASSES, PLAIN, STR_DEPENDENT, STR_LEXER, STR_LOOP, WAYS_OF_CALLING,
};
use crate::analysis::{By, Cell, Cells, Scores};
use crate::chart::say::{self, FASTEST};
use crate::chart::text::{duration, list, percent, times};
use crate::chart::{
    Axis, Chart, Dot, Dots, Figure, Label, Panel, Section, Table, labels, plot, table,
};
use crate::results::metrics::*;
use crate::results::{Metric, Pattern, Role, Variant};

pub(super) const SECTION: Section = Section {
    title: "Speed",
    introduction: "Each contestant interns each workload into an empty table, the first pass, and then \
        again, the repeat pass. A time is wall time divided by the operations of all threads. Added \
        time is what is left after subtracting the same loop with no interner in it.",
    questions: &[
        by_pattern,
        first_pass,
        repeat_pass,
        one_thread,
        other_operations,
        ways_of_calling,
        handle,
        controls,
    ],
};

/// The calls other than `intern_range`, each with the pattern in which it is timed and its method.
const WAYS: [(&Variant, Pattern, &str); 6] = [
    (STR_LEXER, Pattern::Lexer, "intern"),
    (STR_DEPENDENT, Pattern::Dependent, "intern"),
    (STR_LOOP, Pattern::Loop, "intern"),
    (PLAIN, Pattern::Loop, "intern with no handle"),
    (BATCH, Pattern::Loop, "intern_batch"),
    (COLUMN, Pattern::Loop, "intern_column"),
];

/// The raw times of both passes.
pub(crate) fn passes<'a>(run: &Cells<'a>) -> Cells<'a> {
    run.experiment(PASSES).metrics(PASS_METRICS)
}

/// The raw times through the call `way`, with its pattern as their variant, as the passes have.
pub(crate) fn called<'a>(run: &Cells<'a>, way: &Variant) -> Cells<'a> {
    let pattern = WAYS.iter().find(|(known, ..)| *known == way).map_or(Pattern::Loop, |it| it.1);
    let cells = run.experiment(WAYS_OF_CALLING).variant(way);
    run.with(cells.iter().map(|cell| Cell { variant: pattern.variant().key, ..cell.clone() }))
}

fn by_pattern(run: &Cells) -> Option<Figure> {
    let cells = passes(run).added().concurrent().measured()?;
    Some(Figure {
        id: "replay-patterns",
        question: "Who is fastest in each call pattern?",
        answer: say::each(&cells, By::Variant, |cells| {
            say::extremes(cells, By::Contestant, FASTEST)
        }),
        chart: Some(
            plot::panels(&cells, By::Variant, |cells| plot::dots(cells, By::Contestant))
                .note("The geometric mean of both passes, over every workload and thread count."),
        ),
        table: Table::of(&cells, &[By::Contestant, By::Variant]),
    })
}

fn first_pass(run: &Cells) -> Option<Figure> {
    let question = "Who fills an empty table fastest, and on which workloads do they lose?";
    pass(run, FIRST_PASS_NS, "replay-first-pass", question)
}

fn repeat_pass(run: &Cells) -> Option<Figure> {
    let question =
        "Who is fastest once every name is present, and on which workloads do they lose?";
    pass(run, REPEAT_PASS_NS, "replay-repeat-pass", question)
}

fn pass(run: &Cells, metric: &Metric, id: &'static str, question: &'static str) -> Option<Figure> {
    let cells = passes(run).metric(metric).added().measured()?;
    let answer = say::each(&cells.concurrent(), By::Threads, |cells| {
        say::extremes(cells, By::Contestant, FASTEST) + &losses(cells).unwrap_or_default()
    });
    let chart =
        plot::panels(&cells, By::Threads, |it| plot::heat(it, By::Contestant, By::Workload));
    let chart = Some(chart.note("The geometric mean over the call patterns."));
    Some(Figure {
        id,
        question,
        answer,
        chart,
        table: Table::of(&cells, &[By::Contestant, By::Threads]),
    })
}

/// The workloads on which the overall leader is beaten beyond noise.
fn losses(cells: &Cells) -> Option<String> {
    let overall = Scores::of(cells, By::Contestant);
    let leader = &overall.best().filter(|_| overall.all.len() > 1)?.0.key;
    let loss = |cells: &Cells| {
        let scores = Scores::of(cells, By::Contestant);
        let ((winner, best), own) = (scores.best()?, scores.get(leader)?);
        let (workload, ratio) = (say::name(cells, By::Workload), times(own.value / best.value));
        let is_beaten = scores.leaders().all(|(score, _)| score.key != *leader);
        is_beaten.then(|| {
            format!("on {workload} to {} ({ratio})", say::name(&winner.cells, By::Contestant))
        })
    };
    let losses: Vec<_> = cells.groups(By::Workload).iter().filter_map(loss).collect();
    Some(format!(
        " {leader} loses {}.",
        if losses.is_empty() { "on no workload".into() } else { list(losses) }
    ))
}

fn one_thread(run: &Cells) -> Option<Figure> {
    let cells = passes(run).added().ranked().threads(1);
    let alone = cells.contestants(|who| !who.concurrent).measured()?;
    Some(Figure {
        id: "replay-one-thread",
        question: "On one thread, is a single-threaded table faster than one that threads can share?",
        answer: format!(
            "single-threaded — {}\nconcurrent — {}",
            say::extremes(&alone, By::Contestant, FASTEST),
            say::extremes(&cells.concurrent(), By::Contestant, FASTEST)
        ),
        chart: Some(
            Chart::of(plot::dots(&cells, By::Contestant))
                .note("The geometric mean of both passes, over every workload and call pattern."),
        ),
        table: Table::of(&cells, &[By::Contestant, By::Variant]),
    })
}

fn other_operations(run: &Cells) -> Option<Figure> {
    let metrics = [FIND_MISS_NS, RESOLVE_NS, MAP_KEY_NS, DROP_NS];
    let all = run.experiment(PASSES).metrics(&metrics).ranked().measured()?;
    let cells = all.threads_near(1);
    let note = format!(
        "The geometric mean over the workloads, on {}. Dropping is timed per distinct name, and a \
         table that serves the whole process is never dropped.",
        say::name(&cells, By::Threads)
    );
    Some(Figure {
        id: "replay-other-operations",
        question: "What does it cost to look for an absent name, resolve a symbol, use it as a map key, and drop the table?",
        answer: say::each(&cells.concurrent(), By::Metric, |it| {
            say::extremes(it, By::Contestant, FASTEST)
        }),
        chart: Some(
            plot::panels(&cells, By::Metric, |it| plot::dots(it, By::Contestant)).note(&note),
        ),
        table: Table::of(&all, &[By::Contestant, By::Threads]),
    })
}

fn ways_of_calling(run: &Cells) -> Option<Figure> {
    let all = run.experiment(WAYS_OF_CALLING).ranked().measured()?;
    let shown = all.contestants(|who| who.is_default).measured().unwrap_or_else(|| all.clone());
    let name = shown.first()?.contestant;
    let passes = passes(run);
    let floors = passes.contestants(|who| who.role == Role::Floor);
    let is_shared = |cell: &Cell| shown.iter().any(|other| other.case() == cell.case());
    let by_range = passes.contestant(name).filter(is_shared).added_to(&floors);
    let (mut answers, mut panels) = (Vec::new(), Vec::new());
    for pattern in Pattern::ALL {
        let others = WAYS.iter().filter(|(_, own, _)| *own == pattern).map(|(way, _, method)| {
            (*method, called(&shown.contestant(name), way).added_to(&floors))
        });
        let ways =
            [("intern_range", by_range.variant(pattern.variant()))].into_iter().chain(others);
        let ways: Vec<_> = ways.filter_map(|(way, cells)| Some((way, cells.estimate()?))).collect();
        if ways.len() > 1 {
            let said = list(
                ways.iter().map(|(way, time)| format!("{} through {way}", duration(time.value))),
            );
            answers.push(format!("{} — {name} takes {said}.", pattern.variant().label));
            let dot = |&(way, time): &(&str, _)| Dot::new(Label::plain(way), Ok(time));
            let dots = Dots::new(plot::axis(&by_range), ways.iter().map(dot)).linear();
            panels.push(Panel::new(pattern.variant().label, dots));
        }
    }
    let note = format!(
        "{name}: the geometric mean of both passes, over the workloads and thread counts. The table has raw times."
    );
    (!panels.is_empty()).then(|| Figure {
        id: "replay-ways-of-calling",
        question: "Does it matter which method is called?",
        answer: answers.join("\n"),
        chart: Some(Chart::new(panels).note(&note)),
        table: Table::of(
            &run.experiment(WAYS_OF_CALLING),
            &[By::Contestant, By::Variant, By::Threads],
        ),
    })
}

fn handle(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(HANDLE).ranked().measured()?;
    Some(Figure {
        id: "replay-handle",
        question: "What does it cost to make a thread's handle, intern one name and drop the handle?",
        answer: say::extremes(&cells, By::Contestant, FASTEST),
        chart: Some(Chart::of(plot::dots(&cells, By::Contestant))),
        table: Table::of(&cells, &[By::Contestant]),
    })
}

fn controls(run: &Cells) -> Option<Figure> {
    let (raw, added) = (passes(run), passes(run).added());
    let of_role = |cells: &Cells<'_>, role| -> Vec<_> {
        let patterns = cells.contestants(|who| who.role == role).groups(By::Variant);
        let time = |cells: &Cells| {
            Some(format!(
                "{} in the {} pattern",
                duration(cells.value()?),
                say::name(cells, By::Variant)
            ))
        };
        patterns.iter().filter_map(time).collect()
    };
    let mut sentences = Vec::new();
    let mut say = |start: &str, times: Vec<String>| {
        sentences.extend((!times.is_empty()).then(|| format!("{start} {}.", list(times))));
    };
    say("With no interner in the loop, an operation takes", of_role(&raw, Role::Floor));
    say(
        "Inside a C plug-in that does nothing, which is entered once per pass, it takes",
        of_role(&raw, Role::Boundary),
    );
    let crossing = called(run, PLAIN).contestants(|who| who.role == Role::Boundary).value();
    say(
        "Calling into that plug-in from Rust once per name takes",
        crossing.map(duration).into_iter().collect(),
    );

    let mut table =
        Table::new(&["contestant", "variant of"], &["time, as a multiple of the original's"]);
    let mut rows = Vec::new();
    for who in &run.info.contestants {
        let Some(original) = &who.based_on else { continue };
        let Some(ratio) = added.contestant(&who.name).ratio_to(&added.contestant(original)) else {
            continue;
        };
        sentences.extend(match who.role {
            Role::Duplicate => Some(format!(
                "The same code entered twice differs by {}, so smaller gaps are noise.",
                percent((ratio.value - 1.0).abs())
            )),
            Role::Portable => {
                Some(format!("Without AVX-512, {original} takes {} as long.", times(ratio.value)))
            }
            Role::AsShipped => Some(format!(
                "With its own defaults, {original} takes {} as long.",
                times(ratio.value)
            )),
            _ => None,
        });
        let label = labels::contestant(run.info, &who.name, false);
        table.push_tagged(
            label.tags.clone(),
            [label.text.clone(), original.clone(), table::with_interval(ratio)],
        );
        rows.push(Dot::new(label, Ok(ratio)));
    }
    let axis = Axis::linear("time, as a multiple of the original's");
    (!sentences.is_empty()).then(|| Figure {
        id: "replay-controls",
        question: match crossing {
            Some(_) => "What do the controls show, and what does calling into C cost?",
            None => "What do the controls show?",
        },
        answer: sentences.join("\n"),
        chart: (!rows.is_empty())
            .then(|| Chart::of(Dots::new(axis, rows).reference(1.0, "the same"))),
        table,
    })
}
