//! `DefaultInterner`'s targets, and how it stands against them.
//!
//! A *case* is a workload, a pass and a number of threads. Its rival is whichever concurrent
//! contestant that is not ours is fastest in that case, in the same run.

use serde::Serialize;

use super::{LONGEST_CALL, TABLE_ALONE};
use crate::analysis::{By, Cell, Cells, Contest, Estimate};
use crate::chart::text::count;
use crate::results::judged::{FOOTPRINT, PASSES};
use crate::results::metrics::*;
use crate::results::{Better, ContestantInfo, Origin, Pattern, Role, Unit};
use crate::studies::memory::EMPTY;
use crate::studies::replay::figures::{called, passes};
use crate::studies::replay::{COLUMN, PLAIN, STR_DEPENDENT, STR_LEXER};

/// A lead of at least this counts as level.
const LEVEL: f64 = 0.95;
/// The lead to reach without AVX-512.
const PORTABLE_LEAD: f64 = 1.7;

/// Workloads whose mean name is longer stand for no lexer and no look-up.
const SHORT_NAME_BYTES: f64 = 32.0;

/// One row of the scorecard.
#[derive(Serialize)]
pub struct Target {
    pub target: String,
    pub unit: Unit,
    /// None if it was not measured, or if we failed a case.
    pub figure: Option<Estimate>,
    pub reach: Option<Bar>,
    pub aim: Option<Bar>,
}

/// A value to attain, and whether the figure does.
#[derive(Clone, Copy, Serialize)]
pub struct Bar {
    pub value: f64,
    pub met: bool,
    /// Whether the figure's interval holds the value.
    pub within_noise: bool,
}

impl Target {
    /// A ratio is a lead, so more of it is better; less of anything else is.
    fn new(
        target: String,
        unit: Unit,
        figure: Option<Estimate>,
        [reach, aim]: [Option<f64>; 2],
    ) -> Self {
        let better = if unit == Unit::Ratio { Better::More } else { Better::Less };
        let bar = |value: f64| Bar {
            value,
            met: figure.is_some_and(|it| {
                if better == Better::More { it.value >= value } else { it.value <= value }
            }),
            within_noise: figure.is_some_and(|it| it.low < value && value < it.high),
        };
        Self { target, unit, figure, reach: reach.map(bar), aim: aim.map(bar) }
    }
}

pub(super) fn is_default(who: &ContestantInfo) -> bool {
    who.is_default
}

pub(super) fn is_portable(who: &ContestantInfo) -> bool {
    who.role == Role::Portable
}

fn is_unsync(who: &ContestantInfo) -> bool {
    who.origin == Origin::Ours && who.role == Role::Contender && !who.concurrent
}

fn is_rival(who: &ContestantInfo) -> bool {
    (who.origin.is_rival() || who.origin == Origin::Custom)
        && matches!(who.role, Role::Contender | Role::AsShipped)
}

pub(super) fn is_concurrent_rival(who: &ContestantInfo) -> bool {
    is_rival(who) && who.concurrent
}

/// `times` as the targets count them: raw in the `loop` pattern, and in the others added, on short names.
pub(super) fn counted<'a>(run: &Cells<'a>, times: &Cells<'a>) -> Cells<'a> {
    let is_loop = |cell: &Cell| cell.variant == Pattern::Loop.variant().key;
    let is_short = |cell: &Cell| {
        run.info
            .workload(cell.workload)
            .is_some_and(|it| it.profile.lengths.mean <= SHORT_NAME_BYTES)
    };
    let added = times.filter(|cell| !is_loop(cell) && is_short(cell)).added_to(&passes(run));
    added.and(&times.filter(is_loop))
}

/// Every target, whether or not `run` measured it.
pub fn targets(run: &Cells) -> Vec<Target> {
    speed(run).into_iter().chain(pauses(run)).chain(memory(run)).collect()
}

fn speed(run: &Cells) -> Vec<Target> {
    let times = counted(run, &passes(run));
    let rivals = times.contestants(is_concurrent_rival);
    let (ours, portable) = (times.contestants(is_default), times.contestants(is_portable));
    let through = |way| counted(run, &called(run, way).contestants(is_default));
    let mut targets = Vec::new();
    let mut add = |title: &str, figure, reach, aim| {
        targets.push(Target::new(title.to_owned(), Unit::Ratio, figure, [reach, aim]))
    };

    let [lexer, dependent, tight] = Pattern::ALL.map(|pattern| ours.variant(pattern.variant()));
    add("lexer, intern_range", lead(&lexer, &rivals), Some(2.0), Some(2.5));
    add("dependent, intern_range", lead(&dependent, &rivals), Some(2.0), Some(2.5));
    add(
        "lexer, intern(&str) on a handle",
        lead(&through(STR_LEXER), &rivals),
        Some(1.5),
        Some(2.0),
    );
    add(
        "dependent, intern(&str) on a handle",
        lead(&through(STR_DEPENDENT), &rivals),
        Some(1.5),
        Some(2.0),
    );
    add("loop, intern_range", lead(&tight, &rivals), Some(2.0), Some(3.0));
    add("loop, intern_column", lead(&through(COLUMN), &rivals), Some(2.5), Some(4.0));
    // A plug-in's plain call crosses into C for each name, so the rivals keep their fastest call.
    add("loop, intern(&str) with no handle", lead(&through(PLAIN), &rivals), None, None);
    add("the worst single case", worst(&ours, &rivals), Some(1.1), Some(1.5));
    for pattern in Pattern::ALL.map(Pattern::variant) {
        let with_vectors = lead(&ours.variant(pattern), &rivals)
            .map(|lead| (lead.value * LEVEL).max(PORTABLE_LEAD));
        add(
            &format!("without AVX-512: {}", pattern.label),
            lead(&portable.variant(pattern), &rivals),
            Some(PORTABLE_LEAD),
            with_vectors,
        );
    }
    add("without AVX-512: the worst single case", worst(&portable, &rivals), Some(1.0), None);
    let alone = times.and(&run.experiment(PASSES).metric(RESOLVE_NS)).threads(1);
    let (unsync, rivals) =
        (alone.contestants(is_unsync), alone.contestants(|who| is_rival(who) && !who.concurrent));
    for pattern in Pattern::ALL.map(Pattern::variant) {
        let title = format!("UnsyncInterner against single-threaded rivals: {}", pattern.label);
        add(
            &title,
            lead(&unsync.metrics(PASS_METRICS).variant(pattern), &rivals),
            Some(1.5),
            Some(2.0),
        );
    }
    add(
        "UnsyncInterner against single-threaded rivals: resolve",
        lead(&unsync.metric(RESOLVE_NS), &rivals),
        Some(LEVEL),
        None,
    );
    targets
}

fn lead<'a>(own: &Cells<'a>, rivals: &Cells<'a>) -> Option<Estimate> {
    Contest::lead(own, &Contest::all(own, rivals))
}

/// The least lead in any one case, unless we failed one.
fn worst<'a>(own: &Cells<'a>, rivals: &Cells<'a>) -> Option<Estimate> {
    let leads: Option<Vec<_>> =
        Contest::all(own, rivals).chunks(1).map(|one| Contest::lead(own, one)).collect();
    leads?.into_iter().min_by(|one, other| one.value.total_cmp(&other.value))
}

fn pauses(run: &Cells) -> Vec<Target> {
    let target = |(millions, threads): (u32, usize)| {
        let cells = run
            .experiment(LONGEST_CALL)
            .metric(MAX_NS)
            .threads(threads)
            .at(f64::from(millions) * 1e6);
        let rivals = cells.contestants(is_concurrent_rival);
        let reach = if millions == 2 {
            rivals.iter().filter_map(Cell::value).reduce(f64::min)
        } else {
            Some(2e6)
        };
        let against = if millions == 2 { ", against the best rival's" } else { "" };
        let title = format!(
            "longest call up to {millions} million names, {}{against}",
            count(threads, "thread")
        );
        Target::new(
            title,
            Unit::Nanoseconds,
            cells.contestants(is_default).estimate(),
            [reach, Some(0.25e6)],
        )
    };
    [(2, 1), (2, 2), (20, 1), (20, 2)].map(target).into()
}

fn memory(run: &Cells) -> Vec<Target> {
    let beyond_text = |cell: &Cell, bytes| {
        Some(bytes - run.info.workload(cell.workload)?.profile.distinct_bytes as f64)
    };
    let alone = run
        .experiment(TABLE_ALONE)
        .metric(RESIDENT_BYTES)
        .threads(1)
        .map(beyond_text)
        .per_name()
        .arithmetic();
    let plugins = alone
        .contestants(|who| is_rival(who) && who.origin == Origin::Plugin)
        .groups(By::Contestant);
    let leanest = plugins
        .iter()
        .filter_map(Cells::estimate)
        .min_by(|one, other| one.value.total_cmp(&other.value));
    let resident = run.experiment(FOOTPRINT).metric(RESIDENT_BYTES);
    let peers =
        resident.contestants(|who| is_concurrent_rival(who) && who.origin != Origin::Plugin);
    let lead = lead(&resident.contestants(is_default), &peers);
    let empty = run.experiment(EMPTY).metric(LIVE_BYTES).at(0.0).contestants(is_default).estimate();
    [
        (
            "bytes per name beyond the text, table alone",
            Unit::Bytes,
            alone.contestants(is_default).estimate(),
            [Some(12.0), Some(10.0)],
        ),
        ("the same for the leanest C++ table", Unit::Bytes, leanest, [None, None]),
        (
            "resident bytes with the caches, against the leanest Rust peer",
            Unit::Ratio,
            lead,
            [Some(1.0), None],
        ),
        ("an empty table", Unit::Bytes, empty, [Some(4096.0), None]),
    ]
    .map(|(title, unit, figure, bars)| Target::new(title.to_owned(), unit, figure, bars))
    .into()
}
