//! Bytes, time and pauses over a run in which names are released.

use super::{RELEASES, TIMELINE};
use crate::analysis::memory::{frees, held_bytes};
use crate::analysis::{By, Cells, Scores};
use crate::chart::say::{self, FASTEST, LEAST, SHORTEST};
use crate::chart::text::{list, number};
use crate::chart::{Chart, Figure, Section, Table, plot};
use crate::results::metrics::*;
use crate::results::{ContestantInfo, Metric, Origin};

pub(super) const SECTION: Section = Section {
    title: "Freeing names",
    introduction: "These workloads release names as well as intern them. A reference-counted contestant drops \
        its symbols, one that collects is told from time to time which symbols are still in use and frees the \
        others, and the rest keep growing. All of that work is timed.",
    questions: &[bytes, time, pauses],
};

fn offers_to_free(who: &ContestantInfo) -> bool {
    who.abilities.frees_unused || who.abilities.collects
}

/// A panel for each workload, with a line for `DefaultInterner`, for each contestant of another
/// origin that offers to free names, and for the best of those that keep them.
fn over_the_run(timeline: &Cells, note: &str) -> Option<Chart> {
    let keeping =
        timeline.concurrent().contestants(|who| who.origin.is_rival() && !offers_to_free(who));
    let keeper = Scores::of(&keeping, By::Contestant).best().map(|(score, _)| score.key.clone());
    let is_shown = |who: &ContestantInfo| {
        (offers_to_free(who) && who.origin != Origin::Ours)
            || who.is_default
            || keeper.as_ref() == Some(&who.name)
            || timeline.info.is_users(who)
    };
    let shown = timeline.ranked().contestants(is_shown).threads_near(1).measured()?;
    let chart = |cells: &Cells| {
        plot::panels(cells, By::Workload, |it| plot::lines(it, By::Contestant, By::X))
    };
    let chart = chart(&shown).or_chosen_from(chart(&timeline.ranked().threads_near(1)));
    let keeper =
        keeper.map(|name| format!("{name} does best of the rivals that never free a name."));
    let chart = chart.separate_axes().note(note).note("Each workload has its own axes.");
    Some(chart.note(&keeper.unwrap_or_default()))
}

/// `extremes` for each workload, among the contestants that free names and then among the rest.
fn by_workload(
    run: &Cells,
    cells: &Cells,
    words: [&str; 2],
    setting: fn(&Cells) -> String,
) -> String {
    let freeing =
        |who: &ContestantInfo| frees(who, &run.experiment(TIMELINE).contestant(&who.name));
    let cells = cells.ranked().interchangeable().0.threads_near(1);
    let kinds =
        [("free", cells.contestants(freeing)), ("keep", cells.contestants(|who| !freeing(who)))];
    let line = |workload: &Cells, (verb, kind): &(&str, Cells)| {
        let label = say::name(workload, By::Workload);
        let cells = kind.filter(|cell| cell.workload == label).measured()?;
        let ends = say::extremes(&cells, By::Contestant, words);
        Some(format!("{label}{}, among those that {verb} names — {ends}", setting(&cells)))
    };
    let workloads = cells.groups(By::Workload);
    let lines =
        workloads.iter().flat_map(|workload| kinds.iter().filter_map(|kind| line(workload, kind)));
    lines.collect::<Vec<_>>().join("\n")
}

fn whole<'a>(run: &Cells<'a>, metrics: &[&Metric]) -> Option<Cells<'a>> {
    run.experiment(RELEASES).metrics(metrics).measured()
}

fn bytes(run: &Cells) -> Option<Figure> {
    let all = whole(run, &[LIVE_BYTES, RESIDENT_BYTES])?.ranked();
    let timeline = run.experiment(TIMELINE);
    let offered = all.contestants(offers_to_free).groups(By::Contestant);
    let offered = offered.iter().filter_map(|own| run.info.contestant(own.first()?.contestant));
    let (freeing, failing): (Vec<_>, Vec<_>) =
        offered.partition(|who| frees(who, &timeline.contestant(&who.name)));
    let mut answer = match &freeing.iter().map(|who| &*who.name).collect::<Vec<_>>()[..] {
        [] => "None frees unused names.".to_owned(),
        names => {
            format!("These free unused names — {}.", names.join(", "))
        }
    };
    if !failing.is_empty() {
        answer += &format!(
            " These claim to, but keep growing: {}.",
            list(failing.iter().map(|who| &who.name))
        );
    }
    let held = held_bytes(&all);
    let metric = held.first()?.metric;
    let times = run.experiment(RELEASES).metric(OPERATION_NS).added();
    if let Some(times) = times.contestants(|who| freeing.contains(&who)).measured() {
        answer += &format!("\nTheir time per operation — {}", say::contestants(&times, FASTEST));
    }
    let freed = held.contestants(|who| freeing.contains(&who)).threads_near(1);
    for cells in freed.groups(By::Workload) {
        let (workload, ends) = (say::name(&cells, By::Workload), say::contestants(&cells, LEAST));
        answer += &format!("\nTheir peak of {} on {workload} — {ends}", metric.label);
    }
    Some(Figure {
        id: "lifetimes-bytes",
        question: "Who gives back the memory of names that are no longer used?",
        answer,
        chart: over_the_run(
            &timeline.metric(metric),
            "A table that frees names grows only while the number in use does.",
        )
        .map(Chart::linear),
        table: Table::of(&all, &[By::Contestant, By::Workload, By::Threads]),
    })
}

fn time(run: &Cells) -> Option<Figure> {
    let cells = whole(run, &[OPERATION_NS])?.added();
    Some(Figure {
        id: "lifetimes-time",
        question: "What does freeing cost in time?",
        answer: by_workload(run, &cells, FASTEST, |_| String::new()),
        chart: over_the_run(
            &run.experiment(TIMELINE).metric(OPERATION_NS),
            "Each point is the mean since the point before. Unlike the answer, it includes the loop around the calls.",
        ),
        table: Table::of(&cells, &[By::Contestant, By::Workload, By::Threads]),
    })
}

fn pauses(run: &Cells) -> Option<Figure> {
    let all = whole(run, &[MAX_NS, WORST_BATCH_NS])?.ranked();
    let size = |cells: &Cells| {
        let profile =
            cells.first().and_then(|cell| cells.info.workload(cell.workload)).map(|it| &it.profile);
        let sizes = profile
            .and_then(|it| Some([it.peak_live?, it.distinct].map(|size| number(size as f64))));
        sizes.map(|[live, all]| format!(" ({all} names, up to {live} in use)")).unwrap_or_default()
    };
    Some(Figure {
        id: "lifetimes-pauses",
        question: "How long can one call or one collection stall the program?",
        answer: by_workload(run, &all.metric(MAX_NS), SHORTEST, size),
        chart: over_the_run(
            &run.experiment(TIMELINE).metric(MAX_NS).greatest_so_far(),
            "The longest up to each point of the run. It was measured apart from the answer, so the two differ by noise.",
        ),
        table: Table::of(&all, &[By::Contestant, By::Workload, By::Threads]),
    })
}
