//! What threads cost each other, and the counts of events that explain it.

use super::{EVENTS, HOT_NAMES, NEW_NAMES, OVERLAP, SCALING, SHARED, SKEW, UNSHARED};
use crate::analysis::{By, Cell, Cells, Scores};
use crate::chart::say::{self, FASTEST, LEAST};
use crate::chart::text::{self, list, percent};
use crate::chart::{Chart, Figure, Section, Table, labels, plot};
use crate::results::metrics::*;
use crate::results::{Better, Metric, Unit};

pub(super) const SECTION: Section = Section {
    title: "Contention",
    introduction: "Threads share one table and do nothing but intern, in the loop pattern. A Zipf exponent of 0 makes all names equally common, and source code has about 1. Giving each thread a private table \
        instead shows the upper bound. Nothing here says how a design scales past the cores that were \
        measured, though counts of events carry over to other machines better than times do.",
    questions: &[
        throughput,
        each_contestant,
        speed_up,
        skew,
        hot_names,
        overlap,
        new_names,
        work,
        sharing,
        hottest_lock,
    ],
};

const RATE: &Metric =
    &Metric::new("rate", "million operations per second", Unit::Count).better(Better::More);
const GAINS: [(&Metric, &Metric); 2] = [
    (
        FIRST_PASS_NS,
        &Metric::new("first_gain", "speed-up of the first pass", Unit::Ratio).better(Better::More),
    ),
    (
        REPEAT_PASS_NS,
        &Metric::new("repeat_gain", "speed-up of the repeat pass", Unit::Ratio)
            .better(Better::More),
    ),
];
const OVERSUBSCRIBED: &str = "Shaded: more threads than cores.";

fn rates<'a>(times: &Cells<'a>) -> Cells<'a> {
    times.map(|_, nanoseconds| Some(1e3 / nanoseconds)).named(RATE)
}

/// A panel for each contestant, under its own upper bound or, failing that, the best one measured.
fn under_bounds(rates: &Cells, x: By) -> Chart {
    let bounds = rates.variant(UNSHARED);
    let best = Scores::of(&bounds, By::Contestant).best().map(|(score, _)| score.key.clone());
    let chart = plot::grid(&rates.variant(SHARED), By::Contestant, x, |cells| {
        let own = cells.first().and_then(|cell| bounds.contestant(cell.contestant).measured());
        own.unwrap_or_else(|| bounds.contestant(best.as_deref().unwrap_or_default()))
    });
    match &best {
        Some(best) => chart.note(&format!(
            "Grey: one private table per thread, an upper bound. It is that of {best}, unless the contestant's own was measured."
        )),
        None => chart,
    }
}

fn fastest(rates: &Cells) -> String {
    say::extremes(&rates.variant(SHARED).concurrent(), By::Contestant, FASTEST)
}

/// Each pass's speed on several threads, over its speed on one.
fn gains<'a>(run: &Cells<'a>) -> Cells<'a> {
    let times = run.experiment(SCALING).variant(SHARED);
    let alone = times.threads(1);
    let job = |cell: &Cell<'a>| (cell.contestant, cell.workload, cell.metric.key);
    let gains =
        times.map(|cell, time| Some(alone.iter().find(|it| job(it) == job(cell))?.value()? / time));
    let [first, repeat] = GAINS.map(|(pass, gain)| gains.metric(pass).named(gain));
    first.and(&repeat)
}

fn throughput(run: &Cells) -> Option<Figure> {
    let times = run.experiment(SCALING).measured()?;
    let rates = rates(&times);
    let full = rates.on_all_cores();
    let threads = say::name(&full, By::Threads);
    let mut answer = format!("On {threads}, in million operations per second — {}", fastest(&full));
    if let Some(gains) =
        gains(run).concurrent().on_all_cores().filter(|cell| cell.threads > 1).measured()
    {
        let scores = Scores::of(&gains, By::Contestant);
        let (gaining, losing): (Vec<_>, Vec<_>) = scores
            .valued()
            .filter(|(_, gain)| gain.low > 1.0 || gain.high < 1.0)
            .partition(|(_, gain)| gain.low > 1.0);
        let [gaining, losing] = [gaining, losing].map(|all| {
            list(
                all.iter()
                    .map(|(score, gain)| format!("{} ({})", score.key, text::times(gain.value))),
            )
        });
        answer += &format!(
            "\nFaster than on one thread — {gaining}.\nSlower than on one thread — {losing}."
        );
    }
    Some(Figure {
        id: "contention-throughput",
        question: "Who scales with threads?",
        answer,
        chart: Some(
            plot::comparison(&rates.variant(SHARED), By::Threads)
                .linear()
                .note("The geometric mean of both passes, with 95% intervals.")
                .note(OVERSUBSCRIBED),
        ),
        table: Table::of(&rates.variant(SHARED), &[By::Contestant, By::Threads]),
    })
}

fn each_contestant(run: &Cells) -> Option<Figure> {
    let times = run.experiment(SCALING).measured()?;
    let full = rates(&times).on_all_cores();
    let of_bound = |cells: &Cells| {
        let share = cells.variant(SHARED).value()? / cells.variant(UNSHARED).value()?;
        Some(format!(
            "{} reaches {} of its upper bound",
            say::name(cells, By::Contestant),
            percent(share)
        ))
    };
    let shares: Vec<_> = full.groups(By::Contestant).iter().filter_map(of_bound).collect();
    let shares = if shares.is_empty() {
        "no contestant was timed both ways".to_owned()
    } else {
        list(shares)
    };
    Some(Figure {
        id: "contention-bounds",
        question: "How close does each contestant come to one private table per thread?",
        answer: format!("On {}, {shares}.", say::name(&full, By::Threads)),
        chart: Some(under_bounds(&rates(&times), By::Threads).note(OVERSUBSCRIBED)),
        table: Table::of(&times, &[By::Contestant, By::Variant, By::Threads]),
    })
}

fn speed_up(run: &Cells) -> Option<Figure> {
    let gains = gains(run);
    let full = gains.filter(|cell| cell.threads > 1).measured()?.on_all_cores().concurrent();
    let answer = say::each(&full, By::Metric, |cells| {
        say::extremes(cells, By::Contestant, ["Most", "Least"])
    });
    Some(Figure {
        id: "contention-speed-up",
        question: "Which pass gains from more threads?",
        answer: format!("On {}, against one:\n{answer}", say::name(&full, By::Threads)),
        chart: Some(
            plot::overlaid(&gains, By::Contestant, By::Metric, By::Threads).note(OVERSUBSCRIBED),
        ),
        table: Table::of(&gains, &[By::Contestant, By::Threads]),
    })
}

/// One pass of an experiment that varies the names, with the leaders at both ends of its axis.
fn varied(
    cells: &Cells,
    pass: &Metric,
    id: &'static str,
    question: &'static str,
) -> Option<Figure> {
    let rates = rates(&cells.metric(pass)).measured()?;
    let mut ends = rates.xs();
    ends.drain(1.min(ends.len())..ends.len().saturating_sub(1).max(1.min(ends.len())));
    let end = |x: &f64| {
        let at = rates.filter(|cell| cell.x == Some(*x));
        format!("{}: {} — {}", labels::heading(&at, By::X), say::name(&at, By::X), fastest(&at))
    };
    let setting = format!("{}, on {}", pass.label, say::name(&rates, By::Threads));
    let ends = ends.iter().map(end).collect::<Vec<_>>().join("\n");
    Some(Figure {
        id,
        question,
        answer: format!("In million operations per second of the {setting}:\n{ends}"),
        chart: Some(
            plot::comparison(&rates.variant(SHARED), By::X).note(&format!("The {setting}.")),
        ),
        table: Table::of(cells, &[By::Contestant, By::Variant, By::X]),
    })
}

fn skew(run: &Cells) -> Option<Figure> {
    let question = "What happens as a few names take more of the operations?";
    varied(&run.experiment(SKEW), REPEAT_PASS_NS, "contention-skew", question)
}

fn hot_names(run: &Cells) -> Option<Figure> {
    let question = "What happens when every thread wants the same few names?";
    varied(&run.experiment(HOT_NAMES), REPEAT_PASS_NS, "contention-hot-names", question)
}

fn overlap(run: &Cells) -> Option<Figure> {
    let question = "Does it matter how many names the threads have in common?";
    varied(&run.experiment(OVERLAP), FIRST_PASS_NS, "contention-overlap", question)
}

fn new_names(run: &Cells) -> Option<Figure> {
    let question = "Who still leads when most names are new?";
    varied(&run.experiment(NEW_NAMES), FIRST_PASS_NS, "contention-new-names", question)
}

fn counts(
    run: &Cells,
    metrics: &[&Metric],
    id: &'static str,
    question: &'static str,
) -> Option<Figure> {
    let all = run.experiment(EVENTS).metrics(metrics).arithmetic().measured()?;
    let cells = all.threads_near(usize::MAX);
    let answer = say::each(&cells, By::Metric, |cells| {
        let counted = |own: &Cells| own.value() != Some(0.0);
        let (some, none): (Vec<_>, Vec<_>) =
            cells.groups(By::Contestant).into_iter().partition(counted);
        let some = cells.with(some.iter().flat_map(Cells::iter).cloned());
        let is_gain = some.first().is_some_and(|cell| cell.metric.better == Better::More);
        let ends =
            say::extremes(&some, By::Contestant, if is_gain { ["Most", "Least"] } else { LEAST });
        match (some.is_empty(), none.is_empty()) {
            (true, _) => "None for any contestant.".to_owned(),
            (_, true) => ends,
            _ => format!(
                "None for {}. Of the others: {ends}",
                list(none.iter().map(|it| say::name(it, By::Contestant)))
            ),
        }
    });
    let note = format!(
        "Counted over a first pass on {}; the mean over the workloads.",
        say::name(&cells, By::Threads)
    );
    let chart =
        plot::panels(&cells, By::Metric, |cells| plot::dots(cells, By::Contestant).linear());
    let table = Table::of(&all, &[By::Contestant, By::Workload, By::Threads]);
    Some(Figure { id, question, answer, chart: Some(chart.note(&note)), table })
}

fn work(run: &Cells) -> Option<Figure> {
    let metrics =
        [PROBES_PER_OP, ENTRY_READS_PER_OP, TEXT_COMPARISONS_PER_OP, REHASHED_BYTES_PER_OP];
    counts(
        run,
        &metrics,
        "contention-work",
        "How much searching and rehashing does one operation take?",
    )
}

fn sharing(run: &Cells) -> Option<Figure> {
    let metrics =
        [LOCK_ACQUISITIONS_PER_OP, LOCK_WAITS_PER_OP, CAS_RETRIES_PER_OP, CACHE_HITS_PER_OP];
    let question = "How often does an operation take a lock, wait or retry, and how often does a per-thread cache answer it?";
    counts(run, &metrics, "contention-sharing", question)
}

fn hottest_lock(run: &Cells) -> Option<Figure> {
    let question = "How much of the locking falls on the busiest lock, and so stays serial on any number of cores?";
    counts(run, &[HOTTEST_LOCK_SHARE], "contention-hottest-lock", question)
}
