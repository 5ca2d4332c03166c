//! How contestants, thread counts and metrics are named and coloured, the same everywhere.

use plotters::style::RGBColor;

use super::Label;
use super::palette::{BLUE, DISTINCT, GREEN, GREY, ORANGE, SERIES, VERMILION};
use super::tags::Tags;
use super::text::{brief, count, number};
use crate::analysis::{By, Cells};
use crate::results::{
    ContestantInfo, Family, HasherInfo, Metric, Origin, Pattern, Role, RunInfo, Unit,
};

/// Each sign that can follow a contestant's name, and its meaning.
type Sign = (&'static str, &'static str);
const MERGES: Sign = (
    " †",
    "Merged names that are spelt differently, as ignoring case does, so it did a different job.",
);
const SINGLE_THREADED: Sign = (" ‡", "Single-threaded.");
const FAULTY: Sign = (" §", "Has a known fault, and is never recommended.");

/// What the signs in `texts` mean.
pub fn explain_signs<'t>(texts: impl IntoIterator<Item = &'t str> + Clone) -> String {
    let is_used = |(sign, _): &Sign| texts.clone().into_iter().any(|text| text.contains(sign));
    let used = [MERGES, SINGLE_THREADED, FAULTY].into_iter().filter(is_used);
    used.map(|(sign, meaning)| format!("{} {meaning}", sign.trim())).collect::<Vec<_>>().join(" ")
}

pub fn family(family: Family) -> &'static str {
    match family {
        Family::GlobalLock => "one lock",
        Family::Sharded => "sharded locks",
        Family::LockFree => "lock-free hits",
        Family::Cached => "per-thread cache",
        Family::SingleThreaded => "single-threaded",
        Family::Engine => "engine model",
        Family::Other => "other",
    }
}

/// Whose work a contestant is, in a word or two.
pub fn origin(who: &ContestantInfo) -> &'static str {
    match who.origin {
        Origin::Plugin if !who.is_brought() => "C++ library",
        Origin::Ours | Origin::Control => "this project",
        Origin::Peer | Origin::Assembled => "Rust crate",
        Origin::EngineModel => "engine model",
        Origin::Custom | Origin::Plugin => "you",
    }
}

/// The families of this project's concurrent strategies, and the colour of the first of each.
pub(super) const FAMILIES: [(Family, RGBColor); 4] = [
    (Family::GlobalLock, ORANGE),
    (Family::Sharded, BLUE),
    (Family::LockFree, GREEN),
    (Family::Cached, VERMILION),
];

/// The strategy that stands for one of this project's families: `DefaultInterner`, or else the first.
pub(super) fn first_of(info: &RunInfo, family: Family) -> Option<&ContestantInfo> {
    let is_member = |who: &&ContestantInfo| {
        (who.origin, who.role, who.family) == (Origin::Ours, Role::Contender, family)
    };
    info.contestants.iter().filter(is_member).min_by_key(|who| !who.is_default)
}

/// Every ranked contestant of a run has a colour of its own, and the others are grey.
fn colour(info: &RunInfo, who: &ContestantInfo) -> RGBColor {
    let of_family = |&(family, colour): &(Family, _)| {
        (who.family == family && first_of(info, family)?.name == who.name).then_some(colour)
    };
    if let Some(colour) = FAMILIES.iter().find_map(of_family) {
        return colour;
    }
    // Those that are likeliest to share a comparative chart get the colours that differ most.
    let order = |it: &ContestantInfo| {
        let origins = [Origin::Custom, Origin::Plugin, Origin::Assembled, Origin::Peer];
        (
            !it.concurrent,
            origins.iter().position(|origin| *origin == it.origin).unwrap_or(origins.len()),
        )
    };
    let mut ranked: Vec<_> =
        info.contestants.iter().filter(|it| it.role == Role::Contender).collect();
    ranked.sort_by_key(|it| order(it));
    let place = ranked.iter().position(|it| it.name == who.name);
    place.map_or(GREY, |place| DISTINCT[place % DISTINCT.len()])
}

pub fn is_our_hasher(hasher: &HasherInfo) -> bool {
    hasher.name == env!("CARGO_PKG_NAME")
}

pub fn contestant(info: &RunInfo, name: &str, merged_spellings: bool) -> Label {
    let mut label = Label { tags: Tags::contestant(name), ..Label::new(name, GREY) };
    let Some(who) = info.contestant(name) else { return label };
    label.text += match who.role {
        Role::Floor | Role::Boundary | Role::Duplicate => " (control)",
        Role::Portable | Role::AsShipped | Role::Adapter => " (variant)",
        Role::Contender => "",
    };
    label.colour = colour(info, who);
    label.bold = who.origin == Origin::Ours && who.role == Role::Contender;
    let signs = [
        merged_spellings.then_some(MERGES),
        (!who.concurrent).then_some(SINGLE_THREADED),
        who.known_fault.as_ref().and(Some(FAULTY)),
    ];
    label.text.extend(signs.into_iter().flatten().map(|(sign, _)| sign));
    label
}

/// The label of `cells`, which are group number `index` of a grouping `by` some column.
pub fn of(cells: &Cells, by: By, index: usize) -> Label {
    let mut label = Label::new("", SERIES[index % SERIES.len()]);
    let Some(cell) = cells.first() else { return label };
    match by {
        By::Contestant => {
            let merged = cells.iter().any(|cell| cell.merged_spellings);
            label = contestant(cells.info, cell.contestant, merged);
        }
        By::Workload => {
            label.text = by.key(cell);
            label.tags.workload = cells.info.workload(cell.workload).map(|_| by.key(cell));
        }
        By::Threads => {
            let is_over = cells.info.is_oversubscribed(cell.threads);
            label.text =
                count(cell.threads, "thread") + if is_over { " (oversubscribed)" } else { "" };
            label.tags.threads = Some(by.key(cell));
        }
        By::Metric => label.text = cell.metric.label.to_owned(),
        By::Variant => {
            label.text = cell.experiment.variants.label(cell.variant).to_owned();
            label.tags.pattern = Pattern::from_key(cell.variant).map(|_| by.key(cell));
            let declared = cell.experiment.variants.declared;
            if let Some(place) = declared.iter().position(|variant| variant.key == cell.variant) {
                label.colour = SERIES[place % SERIES.len()];
            }
            let hashers = &cells.info.hashers;
            if let Some(place) = hashers.iter().position(|hasher| hasher.name == cell.variant) {
                label.bold = is_our_hasher(&hashers[place]);
                label.colour =
                    if label.bold { VERMILION } else { DISTINCT[place % DISTINCT.len()] };
            }
        }
        By::X => {
            let shown = |x: f64| if x.fract() == 0.0 { number(x) } else { brief(x) };
            label.text = cell.x.map(shown).unwrap_or_default();
        }
    }
    label
}

/// What the column `by` of `cells` is called.
pub fn heading(cells: &Cells, by: By) -> &'static str {
    let experiments = || cells.iter().map(|cell| cell.experiment);
    match by {
        By::Workload => "workload",
        By::Contestant => "contestant",
        By::Threads => "threads",
        By::Metric => "measure",
        By::Variant => experiments().next().map_or("", |it| it.variants.heading),
        By::X => experiments().find_map(|it| it.x).map_or("", |x| x.label),
    }
}

/// What the values of `cells` are: `first pass, ns per operation`. `metric` is None for several.
pub fn quantity(cells: &Cells, metric: Option<&Metric>) -> String {
    let unit = match metric.or(cells.first().map(|cell| cell.metric)).map(|metric| metric.unit) {
        Some(Unit::NanosecondsPerOperation) if cells.is_added => "ns added per operation",
        Some(Unit::NanosecondsPerOperation) => "ns per operation",
        Some(Unit::Bytes) if metric.is_none() => "bytes",
        Some(Unit::Ratio) if metric.is_none() => "ratio",
        Some(Unit::ZScore) => "z-score",
        _ => "",
    };
    let per = match metric.map(|metric| metric.unit) {
        _ if cells.is_per_name => " per name",
        Some(Unit::PerOperation) => " per operation",
        _ => "",
    };
    let parts = [metric.map_or("", |metric| metric.label), unit];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ") + per
}
