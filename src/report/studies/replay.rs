//! Every contestant on every workload.

use super::FASTEST;
use crate::chart::text::{duration, list, percent, times};
use crate::chart::{Axis, Chart};
use crate::report::cells::{By, Cell, Cells};
use crate::report::queries::PASSES;
use crate::report::section::{Figure, Section};
use crate::results::Role;
use crate::results::catalog::{experiment, metric, study};

pub const SECTION: Section = Section {
    id: study::REPLAY,
    title: "Replay",
    introduction: "Each contestant interns each workload into an empty table, the first pass, and then again, \
                   the repeat pass. Times are wall time over the operations of all threads. \
                   Answers compare the concurrent contenders.",
    questions: &[first_pass, repeat_pass, other_operations, ways_of_calling, handle, twins],
};

fn first_pass(run: &Cells) -> Option<Figure> {
    pass(
        run,
        metric::FIRST_PASS_NS,
        "replay-first-pass",
        "Who fills an empty table fastest, and where do they lose?",
    )
}

fn repeat_pass(run: &Cells) -> Option<Figure> {
    pass(
        run,
        metric::REPEAT_PASS_NS,
        "replay-repeat-pass",
        "Who is fastest once every name is present, and where do they lose?",
    )
}

fn pass(run: &Cells, metric: &str, id: &'static str, question: &'static str) -> Option<Figure> {
    let cells = run.passes().metric(metric).measured()?;
    Some(Figure {
        id,
        question,
        answer: cells.rivals().each(By::Threads, |cells| {
            cells.scores(By::Strategy).summary(FASTEST, duration) + &losses(cells)
        }),
        chart: Some(cells.panels(By::Threads, |cells| {
            cells.heat(By::Strategy, By::Workload, "ns an operation")
        })),
        table: cells.table(&[By::Strategy, By::Workload, By::Threads]),
    })
}

/// The workloads on which the overall leader is beaten beyond noise.
fn losses(cells: &Cells) -> String {
    let overall = cells.scores(By::Strategy);
    let Some((leader, _)) = overall.valued().next().filter(|_| overall.0.len() > 1) else {
        return String::new();
    };
    let loss = |(workload, cells): (String, Cells)| {
        let scores = cells.scores(By::Strategy);
        let ((winner, best), own) = (scores.valued().next()?, scores.get(&leader.key)?);
        (!own.ties(best)).then(|| {
            format!("on {workload} to {} ({})", winner.label.text, times(own.value / best.value))
        })
    };
    let losses: Vec<_> = cells.groups(By::Workload).into_iter().filter_map(loss).collect();
    format!(
        " {} loses {}.",
        leader.key,
        if losses.is_empty() { "on no workload".to_owned() } else { list(losses) }
    )
}

fn other_operations(run: &Cells) -> Option<Figure> {
    let metrics = [metric::FIND_MISS_NS, metric::RESOLVE_NS, metric::MAP_KEY_NS, metric::DROP_NS];
    let all = run
        .experiment(study::REPLAY, experiment::PASSES)
        .metrics(&metrics)
        .contenders()
        .measured()?;
    let cells = all.on_fewest_threads();
    let axis = |cells: &Cells| {
        Axis::log(if cells.metric(metric::DROP_NS).is_empty() {
            "ns an operation"
        } else {
            "ns a distinct name"
        })
    };
    let note = format!(
        "The geometric mean over the workloads, on {}. A process-wide table is never dropped.",
        cells.threads_in_words()
    );
    Some(Figure {
        id: "replay-other-operations",
        question: "What do a find that misses, a resolve, a symbol as a map key and the final drop cost?",
        answer: cells
            .rivals()
            .each(By::Metric, |cells| cells.scores(By::Strategy).summary(FASTEST, duration)),
        chart: Some(
            cells.panels(By::Metric, |cells| cells.dots(By::Strategy, &axis(cells))).note(&note),
        ),
        table: all.table(&[By::Strategy, By::Threads]),
    })
}

fn ways_of_calling(run: &Cells) -> Option<Figure> {
    const WAY: By = By::Variant("way of calling");
    let others =
        run.experiment(study::REPLAY, experiment::WAYS_OF_CALLING).metrics(&PASSES).measured()?;
    let same_case = |cell: &Cell| {
        others.iter().any(|other| {
            (other.strategy, other.workload, other.threads)
                == (cell.strategy, cell.workload, cell.threads)
        })
    };
    let through_handle = run.passes().filter(same_case);
    let all = run
        .with(through_handle.iter().map(|cell| Cell { variant: "handle", ..cell.clone() }))
        .and(&others);
    let shown = all.contestants(|who| who.is_default).measured().unwrap_or_else(|| all.clone());
    let (name, cells) = shown.groups(By::Strategy).into_iter().next()?;
    let note = format!(
        "{name}, through a thread's own handle, plain intern(&self), and intern_batch; both passes of every workload."
    );
    Some(Figure {
        id: "replay-ways-of-calling",
        question: "Does it matter how the interner is called?",
        answer: cells.each(By::Threads, |cells| cells.scores(WAY).summary(FASTEST, duration)),
        chart: Some(
            cells
                .panels(By::Threads, |cells| cells.dots(WAY, &Axis::linear("ns an operation")))
                .note(&note),
        ),
        table: all.table(&[By::Strategy, WAY, By::Threads]),
    })
}

fn handle(run: &Cells) -> Option<Figure> {
    let cells =
        run.experiment(study::REPLAY, experiment::HANDLE).metric(metric::HANDLE_NS).measured()?;
    Some(Figure {
        id: "replay-handle",
        question: "What does it cost to make a handle, intern one name and drop the handle?",
        answer: cells.contenders().scores(By::Strategy).summary(FASTEST, duration),
        chart: Some(Chart::of(cells.dots(By::Strategy, &Axis::log("ns a handle")))),
        table: cells.table(&[By::Strategy]),
    })
}

fn twins(run: &Cells) -> Option<Figure> {
    let passes = run.passes();
    let originals = passes.groups(By::Strategy);
    let ratios = passes.map(|cell, time| {
        let twin = run.info.contestant(cell.strategy)?.based_on.as_ref()?;
        let (_, originals) = originals.iter().find(|(name, _)| name == twin)?;
        let original = originals.iter().find(|other| {
            (other.workload, other.threads, other.metric)
                == (cell.workload, cell.threads, cell.metric)
        })?;
        Some(time / original.estimate()?.value)
    });
    let ratios = ratios.contestants(|who| who.based_on.is_some()).measured()?;
    let of_role = |role| {
        ratios
            .contestants(|who| who.role == role)
            .groups(By::Strategy)
            .into_iter()
            .filter_map(|(name, cells)| Some((name, cells.value()?)))
    };
    let mut sentences = Vec::new();
    sentences.extend(of_role(Role::Duplicate).map(|(_, ratio)| {
        format!(
            "The same code entered twice differs by {}: smaller gaps are noise.",
            percent((ratio - 1.0).abs())
        )
    }));
    sentences.extend(
        passes
            .contestants(|who| who.role == Role::Floor)
            .value()
            .map(|floor| format!("Doing nothing takes {} an operation.", duration(floor))),
    );
    sentences.extend(of_role(Role::Portable).map(|(name, ratio)| {
        format!("Without the vector path, {name} takes {} as long.", times(ratio))
    }));
    let dearest = of_role(Role::AsShipped).max_by(|one, other| one.1.total_cmp(&other.1));
    sentences.extend(dearest.map(|(name, ratio)| {
        format!("A crate's own defaults cost up to {} ({name}).", times(ratio))
    }));
    let plot = ratios
        .dots(By::Strategy, &Axis::linear("time, as a multiple of its twin's"))
        .reference(1.0, "the same");
    Some(Figure {
        id: "replay-controls",
        question: "What do the controls and second views show?",
        answer: sentences.join(" "),
        chart: Some(Chart::of(plot)),
        table: ratios.named("time over its twin's").table(&[By::Strategy, By::Threads]),
    })
}
