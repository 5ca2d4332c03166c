//! The scorecard: the targets, and the cases behind them.

use super::targets::{Bar, Target, counted, is_concurrent_rival, is_default, is_portable, targets};
use super::{NAME, SCALE};
use crate::analysis::{By, Cells, Contest};
use crate::chart::text::{count, interval, list, number, quantity, times};
use crate::chart::{Chart, Figure, Question, Section, Table, plot, say};
use crate::studies::replay::figures::{called, passes};
use crate::studies::replay::{COLUMN, STR_DEPENDENT, STR_LEXER};

pub(super) const SECTION: Section = Section {
    title: "Scorecard",
    introduction: "DefaultInterner against the targets that this project has set for it.",
    questions: &[
        |run| if_asked(run, against_targets),
        |run| if_asked(run, cases),
        |run| if_asked(run, scale),
    ],
};

pub(crate) const QUESTIONS: &[Question] = &[against_targets, cases, scale];

/// Any run has some of the rows, but only one of `internlab scorecard` was made to be held to them.
fn if_asked(run: &Cells, question: Question) -> Option<Figure> {
    run.info.plan.studies.iter().any(|study| study == NAME).then(|| question(run))?
}

fn against_targets(run: &Cells) -> Option<Figure> {
    let targets = targets(run);
    let mut table =
        Table::new(&["target"], &["result (95% interval)", "reach", "verdict", "aim", "verdict"]);
    for Target { target, unit, figure, reach, aim } in &targets {
        let show = |value| quantity(value, *unit);
        let verdict = |bar: Bar| match (figure.is_some(), bar.met, bar.within_noise) {
            (false, ..) => "",
            (_, true, false) => "met",
            (_, true, true) => "met, within noise",
            (_, false, true) => "SHORT, within noise",
            (_, false, false) => "SHORT",
        };
        let bars = [reach, aim].map(|bar| {
            bar.map(|bar| [show(bar.value), verdict(bar).to_owned()]).unwrap_or_default()
        });
        let figure = figure.map_or("not measured".to_owned(), |it| interval(it, show));
        table.push([target.clone(), figure].into_iter().chain(bars.concat()));
    }
    let (measured, unmeasured): (Vec<_>, Vec<_>) = targets
        .iter()
        .filter(|it| it.reach.is_some() || it.aim.is_some())
        .partition(|it| it.figure.is_some() && it.reach.is_some());
    let met = measured.iter().filter(|it| it.reach.is_some_and(|bar| bar.met)).count();
    let unmeasured = match unmeasured.len() {
        0 => String::new(),
        more => format!(" It was not measured against {more} more."),
    };
    Some(Figure {
        id: "scorecard-targets",
        question: "Does DefaultInterner reach its targets?",
        answer: format!(
            "It reaches {met} of {} targets.{unmeasured}\n\
             The column called reach holds each target, and the one called aim a more ambitious one.\n\
             A result of 2× is twice as good as the best rival of each case, as a geometric mean over the cases.\n\
             The lexer and dependent patterns count added time, on short names; the loop pattern counts the whole time.",
            measured.len(),
        ),
        chart: None,
        table,
    })
}

fn cases(run: &Cells) -> Option<Figure> {
    let all = counted(run, &passes(run));
    let rivals = all.contestants(is_concurrent_rival);
    let through = |way| counted(run, &called(run, way).contestants(is_default));
    let others = [
        through(STR_LEXER).and(&through(STR_DEPENDENT)),
        through(COLUMN),
        all.contestants(is_portable),
    ];
    let numbers = [
        "threads",
        "rival, ns",
        "DefaultInterner, ns",
        "lead",
        "lead through intern",
        "lead through intern_column",
        "lead without AVX-512",
    ];
    let mut table = Table::new(&["pattern", "workload", "pass", "best rival"], &numbers);
    let ours =
        all.contestants(is_default).measured()?.split(&[By::Variant, By::Workload, By::Threads]);
    let mut lost = Vec::new();
    for contest @ Contest { own, rival } in
        &ours.iter().flat_map(|it| Contest::all(it, &rivals)).collect::<Vec<_>>()
    {
        let lead = |cells: &Cells| {
            let same =
                cells.iter().find(|it| (it.case(), it.variant) == (own.case(), own.variant))?;
            Some(times(rival.value()? / same.value()?))
        };
        let overall = Contest::lead(run, std::slice::from_ref(contest));
        let words =
            [own.variant, own.workload, own.metric.label, rival.contestant].map(str::to_owned);
        let figures = [
            Some(own.threads.to_string()),
            rival.value().map(number),
            own.value().map(number),
            overall.map(|it| interval(it, times)),
        ];
        table.push(words.into_iter().chain(
            figures.into_iter().chain(others.iter().map(lead)).map(Option::unwrap_or_default),
        ));
        if overall.is_none_or(|lead| lead.value < 1.0) {
            lost.push(format!(
                "{} ({}, {}, {})",
                own.workload,
                own.variant,
                own.metric.label,
                count(own.threads, "thread")
            ));
        }
    }
    (!table.rows.is_empty()).then(|| Figure {
        id: "scorecard-cases",
        question: "How far does DefaultInterner lead in each case?",
        answer: format!("Cases that it loses: {}.", list(lost)),
        chart: None,
        table,
    })
}

fn scale(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(SCALE).contestants(is_default).measured()?;
    Some(Figure {
        id: "scorecard-scale",
        question: "What does a name cost as the number of distinct names grows?",
        answer: say::each(&cells, By::Metric, |cells| {
            say::extremes(cells, By::X, ["names are fastest", "names are slowest"])
        }),
        chart: Some(Chart::of(plot::lines(&cells, By::Metric, By::X))),
        table: Table::of(&cells, &[By::X]),
    })
}
