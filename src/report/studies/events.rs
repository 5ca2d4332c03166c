//! Counts of what the tables do, which explain their timings.

use super::LEAST;
use crate::chart::text::{list, number, percent};
use crate::chart::{Axis, Chart};
use crate::report::cells::{By, Cells};
use crate::report::section::{Figure, Section};
use crate::results::catalog::{experiment, metric, study};

pub const SECTION: Section = Section {
    id: "why",
    title: "Why",
    introduction: "Events over a first pass, for the contestants that can count them. Unlike times, most counts \
                   carry over to other machines; waits and retries grow with the threads that really run at once.",
    questions: &[work, sharing, hottest_lock],
};

fn events<'a>(run: &Cells<'a>, metrics: &[&str]) -> Option<Cells<'a>> {
    run.experiment(study::CONTENTION, experiment::EVENTS).metrics(metrics).arithmetic().measured()
}

fn counts(all: &Cells, id: &'static str, question: &'static str) -> Figure {
    let cells = all.on_most_threads();
    let answer = cells.each(By::Metric, |cells| {
        let scores = cells.scores(By::Strategy);
        let none: Vec<_> = scores
            .valued()
            .filter(|(_, count)| count.high == 0.0)
            .map(|(score, _)| &score.label.text)
            .collect();
        match scores.valued().next_back() {
            Some((_, most)) if most.high == 0.0 => "None for any contestant.".to_owned(),
            Some((score, most)) if !none.is_empty() => format!(
                "None for {}. Most: {}, at {}.",
                list(none),
                score.label.text,
                number(most.value)
            ),
            _ => scores.summary(LEAST, number),
        }
    });
    let chart = cells.panels(By::Metric, |cells| {
        cells.dots(By::Strategy, &Axis::linear(&cells.label(By::Metric, 0).text))
    });
    let note = format!("The mean over the workloads, on {}.", cells.threads_in_words());
    Figure {
        id,
        question,
        answer,
        chart: Some(chart.note(&note)),
        table: all.table(&[By::Strategy, By::Workload, By::Threads]),
    }
}

fn work(run: &Cells) -> Option<Figure> {
    let metrics = [
        metric::PROBES_PER_OP,
        metric::ENTRY_READS_PER_OP,
        metric::TEXT_COMPARISONS_PER_OP,
        metric::REHASHED_BYTES_PER_OP,
    ];
    Some(counts(
        &events(run, &metrics)?,
        "why-work",
        "How much searching and rehashing does an operation take?",
    ))
}

fn sharing(run: &Cells) -> Option<Figure> {
    let metrics = [
        metric::LOCK_ACQUISITIONS_PER_OP,
        metric::LOCK_WAITS_PER_OP,
        metric::CAS_RETRIES_PER_OP,
        metric::CACHE_HITS_PER_OP,
    ];
    Some(counts(
        &events(run, &metrics)?,
        "why-sharing",
        "How often do threads meet, and how often does a cache keep them apart?",
    ))
}

fn hottest_lock(run: &Cells) -> Option<Figure> {
    let all = events(run, &[metric::HOTTEST_LOCK_SHARE])?;
    let cells = all.on_most_threads();
    let dots = cells
        .map(|_, share| Some(share * 100.0))
        .dots(By::Strategy, &Axis::log("% of all acquisitions"));
    Some(Figure {
        id: "why-hottest-lock",
        question: "How much of the locking falls on the busiest lock?",
        answer: cells.scores(By::Strategy).summary(LEAST, percent),
        chart: Some(
            Chart::of(dots)
                .note("That share of the locked work is serial, however many cores there are."),
        ),
        table: all.table(&[By::Strategy, By::Workload, By::Threads]),
    })
}
