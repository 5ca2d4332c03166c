//! What Godot's strings, names and paths cost to use: questions 1, 2, 3 and 7.

use super::{DESIGN, figure};
use crate::chart::text::{duration, number, times};
use crate::chart::{Axis, Chart, Panel};
use crate::report::cells::{By, Cell, Cells};
use crate::report::section::Figure;
use crate::results::catalog::metric::MAP_KEY_NS;
use crate::results::engines::{experiment, metric::*, variant::*};

const LENGTH: By = By::X("characters");
/// The length that answers quote, or the nearest that was measured.
const TYPICAL_LENGTH: f64 = 12.0;

pub fn comparison(run: &Cells) -> Option<Figure> {
    let variants = [NAME_WITH_NAME, STRING_WITH_STRING, NAME_WITH_STRING, NAME_WITH_UTF8];
    let cells = run.engines(experiment::COMPARISON, &variants).measured()?;
    let answer = || {
        let ((typical, usual), (longest, long)) =
            (cells.near(TYPICAL_LENGTH)?, cells.greatest_x()?);
        let time =
            |cells: &Cells, variant, metric| Some(duration(cells.get(variant, metric)?.value));
        Some(format!(
            "Equal texts of {} characters compare in {} as two names, {} as two strings and {} as a \
             name and a string; at {} characters names take {}, and strings {} if they differ at \
             the start or {} if at the end.",
            number(typical),
            time(&usual, NAME_WITH_NAME, EQUAL_NS)?,
            time(&usual, STRING_WITH_STRING, EQUAL_NS)?,
            time(&usual, NAME_WITH_STRING, EQUAL_NS)?,
            number(longest),
            time(&long, NAME_WITH_NAME, LATE_DIFFERENCE_NS)?,
            time(&long, STRING_WITH_STRING, EARLY_DIFFERENCE_NS)?,
            time(&long, STRING_WITH_STRING, LATE_DIFFERENCE_NS)?,
        ))
    };
    let chart =
        cells.overlaid(By::Metric, DESIGN, LENGTH, Axis::log, &Axis::log("ns a comparison"));
    figure(
        "engines-comparison",
        "Godot: what does a name save in a comparison, and what does comparing it with a string cost?",
        answer,
        Some(chart.note("Strings are UTF-32. The texts have equal lengths and are in the cache.")),
        cells.table(&[By::Variant("comparing"), LENGTH]),
    )
}

pub fn map_keys(run: &Cells) -> Option<Figure> {
    let cells = run.engines(experiment::MAP_KEYS, &[NAME_KEYS, STRING_KEYS]).measured()?;
    let saving = |cells: &Cells| {
        let saved =
            cells.get(STRING_KEYS, MAP_KEY_NS)?.value - cells.get(NAME_KEYS, MAP_KEY_NS)?.value;
        (saved > 0.0).then_some(saved)
    };
    let uses = |metric, label| {
        let costs = cells.variant(NAME_KEYS).metric(metric);
        costs.map(|cell, cost| Some(cost / saving(&cells.at(cell.x?))?)).named(label)
    };
    let (known, new) = (uses(KNOWN_NAME_NS, "known name"), uses(NEW_NAME_NS, "new name"));
    let answer = || {
        let (length, usual) = cells.near(TYPICAL_LENGTH)?;
        let after = |uses: &Cells| Some(number(uses.at(length).value()?.ceil()));
        let verdict = match saving(&usual) {
            Some(_) => format!(
                "has paid for itself after {} look-ups, or {} if the name is new to the table",
                after(&known)?,
                after(&new)?
            ),
            None => "never pays for itself".to_owned(),
        };
        Some(format!(
            "With keys of {} characters a look-up takes {} by name and {} by string, so interning {verdict}.",
            number(length),
            duration(usual.get(NAME_KEYS, MAP_KEY_NS)?.value),
            duration(usual.get(STRING_KEYS, MAP_KEY_NS)?.value),
        ))
    };
    let break_even =
        known.and(&new).lines(By::Metric, LENGTH, Axis::log, &Axis::linear("look-ups"));
    let chart = Chart::new(vec![
        Panel::new("a look-up", cells.metric(MAP_KEY_NS).by_design(LENGTH, "ns")),
        Panel::new("uses that pay for interning", break_even),
    ]);
    figure(
        "engines-map-keys",
        "Godot: what does the cached hash save in a map, and after how many uses has interning paid for itself?",
        answer,
        Some(chart.note("The cost of interning includes dropping the name.")),
        cells.table(&[By::Variant("map"), LENGTH]),
    )
}

pub fn utf32(run: &Cells) -> Option<Figure> {
    const SCRIPT: By = By::Variant("script");
    let cells = run.engines(experiment::UTF32, &[LATIN, CYRILLIC, CHINESE, EMOJI]).measured()?;
    let in_utf8 = |cell: &Cell| cells.at(cell.x?).get(cell.variant, UTF8_BYTES);
    let swelling = cells.metric(UTF32_BYTES).map(|cell, bytes| Some(bytes / in_utf8(cell)?.value));
    let answer = || {
        let ((length, usual), (longest, long)) = (cells.near(TYPICAL_LENGTH)?, cells.greatest_x()?);
        let ratio = |script| Some(times(swelling.at(length).variant(script).value()?));
        let time = |cells: &Cells, metric| Some(duration(cells.metric(metric).value()?));
        Some(format!(
            "At {} characters UTF-32 takes {} the bytes of UTF-8 in Latin and {} in Chinese, indexes \
             in {} against {}, and is shared in {} against {} for a copy ({} against {} at {} characters).",
            number(length),
            ratio(LATIN)?,
            ratio(CHINESE)?,
            time(&usual, UTF32_INDEX_NS)?,
            time(&usual, UTF8_INDEX_NS)?,
            time(&usual, SHARED_CLONE_NS)?,
            time(&usual, UTF32_COPY_NS)?,
            time(&long, SHARED_CLONE_NS)?,
            time(&long, UTF32_COPY_NS)?,
            number(longest),
        ))
    };
    let timings = |lines: &[(&str, &'static str)]| {
        let named = lines.iter().map(|&(metric, label)| cells.metric(metric).named(label));
        let cells = named.fold(run.with([]), |all, line| all.and(&line));
        cells.lines(By::Metric, LENGTH, Axis::log, &Axis::log("ns"))
    };
    let clones = [
        (SHARED_CLONE_NS, "shared"),
        (UTF8_COPY_NS, "UTF-8 copy"),
        (UTF32_COPY_NS, "UTF-32 copy"),
        (WRITTEN_CLONE_NS, "shared, written"),
    ];
    let chart = Chart::new(vec![
        Panel::new(
            "bytes",
            swelling.lines(SCRIPT, LENGTH, Axis::log, &Axis::linear("times UTF-8's")),
        ),
        Panel::new("indexing", timings(&[(UTF32_INDEX_NS, "UTF-32"), (UTF8_INDEX_NS, "UTF-8")])),
        Panel::new("a clone", timings(&clones)),
    ]);
    figure(
        "engines-utf32",
        "Godot: what does UTF-32 cost in bytes and gain in indexing, and what does copy-on-write save?",
        answer,
        Some(chart.note(
            "Times are geometric means over the scripts. A buffer is a header and a power of two.",
        )),
        cells.table(&[SCRIPT, LENGTH]),
    )
}

pub fn call_sites(run: &Cells) -> Option<Figure> {
    const DEPTH: By = By::X("names in the path");
    const TYPICAL_DEPTH: f64 = 4.0;
    let name = run.engines(experiment::STATIC_NAME, &[KEPT, BUILT]);
    let path = run.engines(experiment::STORED_PATH, &[KEPT, BUILT]);
    let both = name.named("name_ns").and(&path.named("path_ns")).measured()?;
    let answer = || {
        let (depth, usual) = path.near(TYPICAL_DEPTH)?;
        let against = |cells: &Cells| {
            let (kept, built) = (cells.get(KEPT, CALL_NS)?.value, cells.get(BUILT, CALL_NS)?.value);
            Some(format!(
                "{} against {} ({})",
                duration(kept),
                duration(built),
                times(built / kept)
            ))
        };
        Some(format!(
            "Set against building it at each call, a static name is compared in {}, and a stored \
             path of {} names is resolved in {}.",
            against(&name)?,
            number(depth),
            against(&usual)?,
        ))
    };
    let chart = Chart::new(vec![
        Panel::new("comparing with a name", name.dots(DESIGN, &Axis::linear("ns a call"))),
        Panel::new("resolving a path", path.by_design(DEPTH, "ns a call")),
    ]);
    figure(
        "engines-call-sites",
        "Godot: what do a static name and a stored path save over building them at each call?",
        answer,
        Some(chart.note("Building includes decoding to UTF-32 and dropping; the names are already in the table.")),
        both.table(&[DESIGN, DEPTH]),
    )
}
