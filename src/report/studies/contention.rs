//! What threads cost each other.

use crate::chart::text::{list, number, percent, times};
use crate::chart::{Axis, Chart};
use crate::report::cells::{By, Cells};
use crate::report::queries::PASSES;
use crate::report::section::{Figure, Section};
use crate::results::catalog::{experiment, metric, study, variant};

pub const SECTION: Section = Section {
    id: study::CONTENTION,
    title: "Contention",
    introduction: "Threads share one table. The ceiling is the same work with a table for each thread. \
                   Nothing here says how a design scales past the cores that were measured.",
    questions: &[throughput, speed_up, skew, hot_names, overlap, new_names],
};

const TABLES: By = By::Variant("tables");
const OVERSUBSCRIBED: &str = "Shaded: more threads than cores.";

/// Both passes of an experiment, in millions of operations a second.
fn rates<'a>(run: &Cells<'a>, experiment: &str) -> Cells<'a> {
    run.experiment(study::CONTENTION, experiment)
        .metrics(&PASSES)
        .map(|_, nanoseconds| Some(1e3 / nanoseconds))
}

/// A panel for each contestant, under its own ceiling or, failing that, the best one measured.
fn under_ceilings(rates: &Cells, x: By, x_axis: fn(&str) -> Axis) -> Chart {
    let ceilings = rates.variant(variant::UNSHARED);
    let best = ceilings
        .scores(By::Strategy)
        .descending()
        .valued()
        .next()
        .map(|(score, _)| score.key.clone());
    let ceiling = |cells: &Cells| {
        let own = cells.iter().next().and_then(|cell| ceilings.strategy(cell.strategy).measured());
        own.unwrap_or_else(|| ceilings.strategy(best.as_deref().unwrap_or_default()))
    };
    let chart = rates.variant("").small_multiples(
        By::Strategy,
        x,
        x_axis,
        &Axis::log("million ops/s"),
        ceiling,
    );
    match &best {
        Some(best) => chart.note(&format!("Grey: a table for each thread, which is a design's ceiling; {best}'s, unless the contestant's own was measured.")),
        None => chart,
    }
}

fn fastest(rates: &Cells) -> String {
    let scores = rates.variant("").rivals().scores(By::Strategy).descending();
    scores.summary(super::FASTEST, |rate| format!("{} million a second", number(rate)))
}

/// The cells on the most threads that the machine can run at once.
fn at_all_cores<'a>(cells: &Cells<'a>) -> Cells<'a> {
    cells
        .filter(|cell| !cells.info.is_oversubscribed(cell.threads))
        .measured()
        .as_ref()
        .unwrap_or(cells)
        .on_most_threads()
}

fn throughput(run: &Cells) -> Option<Figure> {
    let rates = rates(run, experiment::SCALING).measured()?;
    let full = at_all_cores(&rates);
    let mut answer = format!("On {} — {}", full.threads_in_words(), fastest(&full));
    let of_ceiling = |(name, cells): (String, Cells)| {
        Some(format!(
            "{name} {}",
            percent(cells.variant("").value()? / cells.variant(variant::UNSHARED).value()?)
        ))
    };
    let shares: Vec<_> = full.groups(By::Strategy).into_iter().filter_map(of_ceiling).collect();
    if !shares.is_empty() {
        answer += &format!("\nShare of its own ceiling — {}.", list(shares));
    }
    Some(Figure {
        id: "contention-throughput",
        question: "How does throughput change with threads?",
        answer,
        chart: Some(
            under_ceilings(&rates, By::Threads, Axis::log)
                .note("The geometric mean of both passes.")
                .note(OVERSUBSCRIBED),
        ),
        table: run.experiment(study::CONTENTION, experiment::SCALING).table(&[
            By::Strategy,
            TABLES,
            By::Workload,
            By::Threads,
        ]),
    })
}

fn speed_up(run: &Cells) -> Option<Figure> {
    let rates = rates(run, experiment::SCALING).variant("");
    let alone = rates.threads(1);
    let gains = rates.map(|cell, rate| {
        let alone = alone.iter().find(|other| {
            (other.strategy, other.workload, other.metric)
                == (cell.strategy, cell.workload, cell.metric)
        })?;
        Some(rate / alone.estimate()?.value)
    });
    let gains = gains
        .metric(metric::FIRST_PASS_NS)
        .named("first pass")
        .and(&gains.metric(metric::REPEAT_PASS_NS).named("repeat pass"));
    let full = at_all_cores(&gains.filter(|cell| cell.threads > 1).measured()?).rivals();
    let answer = full.each(By::Metric, |cells| {
        let scores = cells.scores(By::Strategy).descending();
        let slowed = list(
            scores.valued().filter(|(_, gain)| gain.high < 1.0).map(|(score, _)| &score.label.text),
        );
        format!("{} Slower than on one thread: {slowed}.", scores.summary(["Most", "Least"], times))
    });
    let chart = gains.overlaid(
        By::Strategy,
        By::Metric,
        By::Threads,
        Axis::log,
        &Axis::linear("speed-up, ×"),
    );
    Some(Figure {
        id: "contention-speed-up",
        question: "Who gains from more threads?",
        answer: format!("On {}, against one:\n{answer}", full.threads_in_words()),
        chart: Some(chart.note(OVERSUBSCRIBED)),
        table: gains.table(&[By::Strategy, By::Threads]),
    })
}

struct Sweep {
    id: &'static str,
    question: &'static str,
    experiment: &'static str,
    metric: &'static str,
    x: By,
    x_axis: fn(&str) -> Axis,
}

impl Sweep {
    fn figure(&self, run: &Cells) -> Option<Figure> {
        let rates = rates(run, self.experiment).metric(self.metric).measured()?;
        let mut steps = rates.filter(|cell| cell.x.is_some()).groups(self.x);
        if steps.len() > 2 {
            steps.drain(1..steps.len() - 1);
        }
        let ends = steps
            .iter()
            .map(|(x, cells)| format!("{} = {x} — {}", self.x.heading(), fastest(cells)));
        let pass = if self.metric == metric::FIRST_PASS_NS { "first" } else { "repeat" };
        let note = format!("The {pass} pass, on {}.", rates.on_most_threads().threads_in_words());
        Some(Figure {
            id: self.id,
            question: self.question,
            answer: ends.collect::<Vec<_>>().join("\n"),
            chart: Some(under_ceilings(&rates, self.x, self.x_axis).note(&note)),
            table: run.experiment(study::CONTENTION, self.experiment).table(&[
                By::Strategy,
                TABLES,
                self.x,
            ]),
        })
    }
}

fn skew(run: &Cells) -> Option<Figure> {
    let sweep = Sweep {
        id: "contention-skew",
        question: "Does skew help, by keeping names in cache, or hurt, by sending threads to one lock?",
        experiment: experiment::SKEW,
        metric: metric::REPEAT_PASS_NS,
        x: By::X("Zipf exponent"),
        x_axis: Axis::linear,
    };
    sweep.figure(run)
}

fn hot_names(run: &Cells) -> Option<Figure> {
    let sweep = Sweep {
        id: "contention-hot-names",
        question: "What happens when every thread wants the same few names?",
        experiment: experiment::HOT_NAMES,
        metric: metric::REPEAT_PASS_NS,
        x: super::NAMES,
        x_axis: Axis::log,
    };
    sweep.figure(run)
}

fn overlap(run: &Cells) -> Option<Figure> {
    let sweep = Sweep {
        id: "contention-overlap",
        question: "Does it matter how many names the threads have in common?",
        experiment: experiment::OVERLAP,
        metric: metric::FIRST_PASS_NS,
        x: By::X("share in common"),
        x_axis: Axis::linear,
    };
    sweep.figure(run)
}

fn new_names(run: &Cells) -> Option<Figure> {
    let sweep = Sweep {
        id: "contention-new-names",
        question: "Who still leads when most names are new?",
        experiment: experiment::NEW_NAMES,
        metric: metric::FIRST_PASS_NS,
        x: By::X("share of new names"),
        x_axis: Axis::linear,
    };
    sweep.figure(run)
}
