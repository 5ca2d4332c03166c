//! What threads cost each other, and the counts of events that explain it.

use super::{EVENTS, HOT_NAMES, NEW_NAMES, OVERLAP, SCALING, SHARED, SKEW, UNSHARED};
use crate::analysis::{By, Cell, Cells, Scores};
use crate::chart::say::{self, FASTEST};
use crate::chart::text::{list, number, percent, times};
use crate::chart::{Figure, Section, Table, plot};
use crate::results::metrics::*;
use crate::results::{Better, Metric, Unit};

pub(super) const SECTION: Section = Section {
    title: "Contention",
    introduction: "Threads share one table and do nothing but intern (the loop pattern). Nothing here says \
        how a design scales past the cores that were measured, though counts of events, such as waits for \
        a lock, carry over to other machines better than times do. Unless the run was made with --full, \
        one contestant stands for each kind of design among the Rust crates.",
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

fn rates<'a>(times: &Cells<'a>) -> Cells<'a> {
    times.map(|_, nanoseconds| Some(1e3 / nanoseconds)).named(RATE)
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
    let rates = rates(&run.experiment(SCALING).variant(SHARED)).measured()?;
    let full = rates.on_all_cores();
    let threads = say::name(&full, By::Threads);
    let mut answer = format!(
        "On {threads}, in million operations per second: {}",
        say::contestants(&full, FASTEST)
    );
    let gains = gains(run).interchangeable().0.on_all_cores().filter(|cell| cell.threads > 1);
    let mut verdicts = [
        ("Faster than on one thread", Vec::new()),
        ("Within the noise", Vec::new()),
        ("Slower than on one thread", Vec::new()),
    ];
    for (score, gain) in Scores::of(&gains, By::Contestant).valued() {
        let kind = usize::from(gain.low <= 1.0) + usize::from(gain.high < 1.0);
        verdicts[kind].1.push(format!("{} ({})", score.key, times(gain.value)));
    }
    for (verdict, names) in verdicts.iter().filter(|(_, names)| !names.is_empty()) {
        answer += &format!("\n{verdict} — {}.", names.join(", "));
    }
    let note = "All threads intern into one table. Each point is the geometric mean of filling it and of finding every name in it again.";
    Some(Figure {
        id: "contention-throughput",
        question: "Which interners scale with threads?",
        answer,
        chart: Some(plot::comparison(&rates, By::Threads, note).linear()),
        table: Table::of(&rates, &[By::Contestant, By::Threads]),
    })
}

fn each_contestant(run: &Cells) -> Option<Figure> {
    let rates = rates(&run.experiment(SCALING)).measured()?;
    let (full, bounds) = (rates.on_all_cores(), rates.variant(UNSHARED));
    let of_bound = |cells: &Cells| {
        let share = cells.variant(SHARED).value()? / cells.variant(UNSHARED).value()?;
        let name = say::name(cells, By::Contestant);
        Some(format!("a shared {name} reaches {} of the speed of private ones", percent(share)))
    };
    let shares: Vec<_> = full.groups(By::Contestant).iter().filter_map(of_bound).collect();
    let answer = match shares[..] {
        [] => "No contestant was timed both ways.".to_owned(),
        _ => format!("On {}, {}.", say::name(&full, By::Threads), list(shares)),
    };
    let best = Scores::of(&bounds, By::Contestant).best().map(|(score, _)| score.key.clone());
    let bound = bounds.contestant(best.as_deref().unwrap_or_default());
    let chart = plot::grid(&rates.variant(SHARED), By::Contestant, |cells| {
        plot::line(cells, By::Contestant, By::Threads, &bound)
    });
    let note = best.map(|best| format!("Grey: one private {best} per thread, an upper bound."));
    Some(Figure {
        id: "contention-bounds",
        question: "How close does each contestant come to one private table per thread?",
        answer,
        chart: Some(chart.note(&note.unwrap_or_default())),
        table: Table::of(&rates, &[By::Contestant, By::Variant, By::Threads]),
    })
}

fn speed_up(run: &Cells) -> Option<Figure> {
    let gains = gains(run).filter(|cell| cell.threads > 1).measured()?;
    let full = gains.on_all_cores();
    let answer =
        say::each(&full, By::Metric, |it| say::contestants(it, ["gains most", "gains least"]));
    let setting = format!("Speed on {}, divided by speed on one.", say::name(&full, By::Threads));
    let chart = plot::panels(&full, By::Metric, |cells| {
        plot::dots(cells, By::Contestant).linear().reference(1.0, "no gain")
    });
    Some(Figure {
        id: "contention-speed-up",
        question: "Who gains most from threads, in filling a table and in finding names in it?",
        answer,
        chart: Some(chart.note(&setting)),
        table: Table::of(&gains, &[By::Contestant, By::Threads]),
    })
}

/// One pass of an experiment that varies the names, with the leaders at both ends of its axis.
/// `point` puts an `x` into words.
fn varied(
    cells: &Cells,
    pass: &Metric,
    (id, question): (&'static str, &'static str),
    point: fn(f64) -> String,
) -> Option<Figure> {
    let rates = rates(&cells.metric(pass).variant(SHARED)).measured()?;
    let xs = rates.xs();
    let mut ends = vec![*xs.first()?, *xs.last()?];
    ends.dedup();
    let end = |x: &f64| format!("{} — {}\n", point(*x), say::contestants(&rates.at(*x), FASTEST));
    let start = if pass == FIRST_PASS_NS {
        "starting from an empty table"
    } else {
        "with every name already in the table"
    };
    let setting = format!("operations per second on {}, {start}", say::name(&rates, By::Threads));
    Some(Figure {
        id,
        question,
        answer: format!("In million {setting}:\n{}", ends.iter().map(end).collect::<String>()),
        chart: Some(plot::comparison(&rates, By::X, &format!("Million {setting}."))),
        table: Table::of(&rates, &[By::Contestant, By::X]),
    })
}

fn skew(run: &Cells) -> Option<Figure> {
    let about = ("contention-skew", "What happens as a few names take more of the operations?");
    let mut figure = varied(&run.experiment(SKEW), REPEAT_PASS_NS, about, |x| {
        let kind = if x == 0.0 { "All names equally common" } else { "A few names dominate" };
        format!("{kind} (Zipf exponent {})", number(x))
    })?;
    figure.chart = figure.chart.map(|it| it.note("Source code has a Zipf exponent of about 1."));
    Some(figure)
}

fn hot_names(run: &Cells) -> Option<Figure> {
    let about =
        ("contention-hot-names", "What happens when every thread wants the same few names?");
    varied(&run.experiment(HOT_NAMES), REPEAT_PASS_NS, about, |x| format!("{} names", number(x)))
}

fn overlap(run: &Cells) -> Option<Figure> {
    let about = ("contention-overlap", "Does it matter how many names the threads have in common?");
    varied(&run.experiment(OVERLAP), FIRST_PASS_NS, about, |x| format!("{} in common", percent(x)))
}

fn new_names(run: &Cells) -> Option<Figure> {
    let about = ("contention-new-names", "Who still leads when most names are new?");
    varied(&run.experiment(NEW_NAMES), FIRST_PASS_NS, about, |x| {
        format!("{} new names", percent(x))
    })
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
        let words = if is_gain { ["has most", "has least"] } else { ["has least", "has most"] };
        let ends = say::extremes(&some, By::Contestant, words);
        match (some.is_empty(), none.is_empty()) {
            (true, _) => "None for any contestant.".to_owned(),
            (_, true) => ends,
            _ => format!(
                "None for {}. Of the others, {ends}",
                list(none.iter().map(|it| say::name(it, By::Contestant)))
            ),
        }
    });
    let note = format!(
        "Counted while filling an empty table on {}, as a mean over the workloads. Only this project's \
         tables can count their events.",
        say::name(&cells, By::Threads)
    );
    let chart =
        plot::panels(&cells, By::Metric, |cells| plot::dots(cells, By::Contestant).linear());
    let table = Table::of(&all, &[By::Contestant, By::Threads]);
    let answer =
        if metrics.len() > 1 { answer + "\nThe numbers are per operation." } else { answer };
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
