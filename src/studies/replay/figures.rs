//! Every contestant on every workload, in every call pattern.

use super::{
    BATCH, COLUMN, HANDLE, PASSES, PLAIN, STR_DEPENDENT, STR_LEXER, STR_LOOP, WAYS_OF_CALLING,
};
use crate::analysis::{By, Cell, Cells, Scores};
use crate::chart::say::{self, FASTEST};
use crate::chart::text::{duration, list, percent, times, with_interval};
use crate::chart::{Axis, Chart, Dot, Dots, Figure, Label, Panel, Section, Table, labels, plot};
use crate::results::metrics::*;
use crate::results::{Metric, Pattern, Role, Variant};

pub(super) const SECTION: Section = Section {
    title: "Speed",
    introduction: "Each contestant interns each workload twice: the first pass fills an empty table, and the \
        repeat pass finds every name present. A time is wall time divided by the operations of all threads. \
        Added time is what is left after subtracting the same loop with no interner in it.",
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
        answer: say::each(&cells, By::Variant, |cells| say::contestants(cells, FASTEST)),
        chart: Some(
            plot::panels(&cells, By::Variant, |cells| plot::dots(cells, By::Contestant))
                .note("The geometric mean of both passes, over every workload and thread count."),
        ),
        table: Table::of(&cells, &[By::Contestant, By::Variant]),
    })
}

fn first_pass(run: &Cells) -> Option<Figure> {
    let question = "Who fills an empty table fastest, on each workload?";
    pass(run, FIRST_PASS_NS, "replay-first-pass", question)
}

fn repeat_pass(run: &Cells) -> Option<Figure> {
    let question = "Who is fastest once every name is present, on each workload?";
    pass(run, REPEAT_PASS_NS, "replay-repeat-pass", question)
}

fn pass(run: &Cells, metric: &Metric, id: &'static str, question: &'static str) -> Option<Figure> {
    let cells = passes(run).metric(metric).added().measured()?;
    let answer = say::each(&cells.ranked(), By::Threads, |cells| {
        say::contestants(cells, FASTEST) + &losses(&cells.interchangeable().0).unwrap_or_default()
    });
    let chart =
        plot::panels(&cells, By::Threads, |it| plot::heat(it, By::Contestant, By::Workload));
    let chart = Some(
        chart
            .note("Nanoseconds added per operation, as a geometric mean over the call patterns.")
            .note(plot::HEAT_NOTE),
    );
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
            format!("{} is {ratio} as fast on {workload}", say::name(&winner.cells, By::Contestant))
        })
    };
    let losses: Vec<_> = cells.groups(By::Workload).iter().filter_map(loss).collect();
    Some(match losses[..] {
        [] => format!(" On no workload is another shared table clearly faster than {leader}."),
        _ => format!(" Against {leader}, {}.", list(losses)),
    })
}

fn one_thread(run: &Cells) -> Option<Figure> {
    let cells = passes(run).added().ranked().threads(1);
    let alone = cells.contestants(|who| !who.concurrent).measured()?;
    let shared = cells.concurrent().interchangeable().0;
    let best = |cells| Some(Scores::of(cells, By::Contestant).best()?.1);
    let verdict = match best(&alone).zip(best(&shared)) {
        Some((alone, shared)) if alone.ties(shared) => {
            "No: the best of each kind are tied.\n".to_owned()
        }
        Some((alone, shared)) if alone.value < shared.value => {
            format!("Yes: the best one is {} as fast.\n", times(shared.value / alone.value))
        }
        Some((alone, shared)) => {
            format!("No: the best one takes {} as long.\n", times(alone.value / shared.value))
        }
        None => String::new(),
    };
    let kinds = [("Single-threaded", &alone), ("Shared", &shared)]
        .into_iter()
        .filter(|(_, it)| !it.is_empty());
    let kinds = kinds
        .map(|(kind, it)| format!("{kind} — {}\n", say::extremes(it, By::Contestant, FASTEST)));
    Some(Figure {
        id: "replay-one-thread",
        question: "On one thread, is a single-threaded table faster than one that threads can share?",
        answer: verdict + &kinds.collect::<String>(),
        chart: Some(
            Chart::of(plot::dots(&cells, By::Contestant))
                .note("The geometric mean of both passes, over every workload and call pattern."),
        ),
        table: Table::of(&cells, &[By::Contestant]),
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
        question: "What does it cost to look for an absent name, to resolve a symbol to its text, to use it as a map key, and to drop the table?",
        answer: say::each(&cells, By::Metric, |it| say::contestants(it, FASTEST)),
        chart: Some(
            plot::panels(&cells, By::Metric, |it| plot::dots(it, By::Contestant)).note(&note),
        ),
        table: Table::of(&all, &[By::Contestant, By::Threads]),
    })
}

fn ways_of_calling(run: &Cells) -> Option<Figure> {
    let all = run.experiment(WAYS_OF_CALLING).ranked().measured()?;
    let name = all.contestants(|who| who.is_default).first().or(all.first())?.contestant;
    let passes = passes(run);
    let floors = passes.contestants(|who| who.role.is_floor());
    let mut table = Table::new(
        &["contestant", "pattern", "method"],
        &[&labels::quantity(&all.added_to(&floors), None)],
    );
    // Runs of format 1 timed their passes through `intern`.
    let usual = if run.info.format_version == 1 { "intern" } else { "intern_range" };
    let (mut answers, mut panels) = (Vec::new(), Vec::new());
    for own in all.groups(By::Contestant) {
        let who = labels::of(&own, By::Contestant, 0);
        let is_shared = |cell: &Cell| {
            own.iter()
                .any(|other| (other.contestant, other.case()) == (cell.contestant, cell.case()))
        };
        let by_range = passes.filter(is_shared).added_to(&floors);
        for pattern in Pattern::ALL {
            let others = WAYS.iter().filter(|(_, timed_in, _)| *timed_in == pattern);
            let others =
                others.map(|(way, _, method)| (*method, called(&own, way).added_to(&floors)));
            let ways = [(usual, by_range.variant(pattern.variant()))].into_iter().chain(others);
            let ways: Vec<_> =
                ways.filter_map(|(way, cells)| Some((way, cells.estimate()?))).collect();
            let pattern = pattern.variant().label;
            for (way, time) in ways.iter().filter(|_| ways.len() > 1) {
                let words = [&who.text, pattern, way].map(str::to_owned);
                table
                    .push_tagged(who.tags.clone(), words.into_iter().chain([with_interval(*time)]));
            }
            if ways.len() > 1 && own.first()?.contestant == name {
                let said = list(
                    ways.iter()
                        .map(|(way, time)| format!("{} through {way}", duration(time.value))),
                );
                answers.push(format!("{pattern} — {name} takes {said}."));
                let dot =
                    |&(way, time): &(&str, _)| Dot::new(Label::new(way, who.colour), Ok(time));
                panels.push(Panel::new(
                    pattern,
                    Dots::new(plot::axis(&by_range), ways.iter().map(dot)).linear(),
                ));
            }
        }
    }
    let note = format!(
        "{name}: the geometric mean of both passes, over the workloads and thread counts. intern_range takes a \
         range of a larger text and intern a string; intern_batch and intern_column take many names at once. \
         A handle is the object through which one thread calls a shared table."
    );
    (!panels.is_empty()).then(|| Figure {
        id: "replay-ways-of-calling",
        question: "Does it matter which method is called?",
        answer: answers.join("\n"),
        chart: Some(Chart::new(panels).note(&note)),
        table,
    })
}

fn handle(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(HANDLE).ranked().measured()?;
    Some(Figure {
        id: "replay-handle",
        question: "What does it cost to make a thread's handle, intern one name and drop the handle?",
        answer: say::contestants(&cells, FASTEST),
        chart: Some(Chart::of(plot::dots(&cells, By::Contestant)).note(
            "A handle is the object through which one thread calls a table. It may hold a cache.",
        )),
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
        "C and C++ tables run their own copy of that loop, in a plug-in. With no interner it takes",
        of_role(&raw, Role::Boundary),
    );
    let crossing = called(run, PLAIN).contestants(|who| who.role == Role::Boundary).value();
    say("A call from Rust into such a plug-in takes", crossing.map(duration).into_iter().collect());

    let mut table =
        Table::new(&["contestant", "variant of"], &["time, as a multiple of the original's"]);
    let mut rows = Vec::new();
    for who in &run.info.contestants {
        let Some(original) = &who.based_on else { continue };
        let Some(ratio) = added.contestant(&who.name).ratio_to(&added.contestant(original)) else {
            continue;
        };
        let doubt = if ratio.low < 1.0 && 1.0 < ratio.high { " (within noise)" } else { "" };
        sentences.extend(match who.role {
            Role::Duplicate => Some(format!(
                "The same code entered twice differs by {}, so smaller gaps are noise.",
                percent((ratio.value - 1.0).abs())
            )),
            Role::Portable => Some(format!(
                "Without AVX-512, {original} takes {} as long{doubt}.",
                times(ratio.value)
            )),
            Role::AsShipped => Some(format!(
                "With its own defaults, {original} takes {} as long{doubt}.",
                times(ratio.value)
            )),
            _ => None,
        });
        let label = labels::contestant(run.info, &who.name, false);
        table.push_tagged(
            label.tags.clone(),
            [label.text.clone(), original.clone(), with_interval(ratio)],
        );
        rows.push(Dot::new(label, Ok(ratio)));
    }
    let axis = Axis::linear("time, as a multiple of the original's");
    (!sentences.is_empty()).then(|| Figure {
        id: "replay-controls",
        question: match crossing {
            Some(_) => "How much do the harness, noise and calling into C add?",
            None => "How much do the harness and noise add?",
        },
        answer: sentences.join("\n"),
        chart: (!rows.is_empty())
            .then(|| Chart::of(Dots::new(axis, rows).reference(1.0, "the same"))),
        table,
    })
}
