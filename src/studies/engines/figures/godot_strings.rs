//! What Godot's strings, names and paths cost to use: questions 1, 2, 3 and 7.

use super::{Quote, by_design, figure, table};
use crate::analysis::{By, Cell, Cells};
use crate::chart::text::{duration, number, times};
use crate::chart::{Chart, Figure, Panel, plot};
use crate::results::metrics::*;
use crate::results::{Metric, Unit};
use crate::studies::engines::*;

/// The length that answers quote, or the nearest that was measured.
const TYPICAL_LENGTH: f64 = 12.0;

pub fn comparison(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(COMPARISON).measured()?;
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
    let chart = plot::overlaid(&cells, By::Metric, By::Variant, By::X);
    figure(
        "engines-comparison",
        "Godot: what does a name save in a comparison, and what does comparing it with a string cost?",
        answer,
        Some(chart.note("Strings are UTF-32. The texts have equal lengths and are in the cache.")),
        table(&cells),
    )
}

pub fn map_keys(run: &Cells) -> Option<Figure> {
    const KNOWN_NAME_USES: &Metric = &Metric::new("known_uses", "known name", Unit::Count);
    const NEW_NAME_USES: &Metric = &Metric::new("new_uses", "new name", Unit::Count);
    let cells = run.experiment(MAP_KEYS).measured()?;
    let saving = |cells: &Cells| {
        let saved =
            cells.get(STRING_KEYS, MAP_KEY_NS)?.value - cells.get(NAME_KEYS, MAP_KEY_NS)?.value;
        (saved > 0.0).then_some(saved)
    };
    let uses = |metric, label| {
        let costs = cells.variant(NAME_KEYS).metric(metric);
        costs.map(|cell, cost| Some(cost / saving(&cells.at(cell.x?))?)).named(label)
    };
    let (known, new) = (uses(KNOWN_NAME_NS, KNOWN_NAME_USES), uses(NEW_NAME_NS, NEW_NAME_USES));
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
    let mut break_even = plot::lines(&known.and(&new), By::Metric, By::X).linear();
    break_even.y.label = "look-ups".to_owned();
    let chart = Chart::new(vec![
        Panel::new("a look-up", by_design(&cells.metric(MAP_KEY_NS))),
        Panel::new("uses that pay for interning", break_even),
    ]);
    figure(
        "engines-map-keys",
        "Godot: what does the cached hash save in a map, and after how many uses has interning paid for itself?",
        answer,
        Some(chart.note("The cost of interning includes dropping the name.")),
        table(&cells),
    )
}

pub fn utf32(run: &Cells) -> Option<Figure> {
    const SWELLING: &Metric =
        &Metric::new("swelling", "size, as a multiple of UTF-8's", Unit::Ratio);
    let cells = run.experiment(UTF32).measured()?;
    let in_utf8 = |cell: &Cell| {
        cells.at(cell.x?).filter(|it| it.variant == cell.variant).metric(UTF8_BYTES).value()
    };
    let swelling =
        cells.metric(UTF32_BYTES).map(|cell, bytes| Some(bytes / in_utf8(cell)?)).named(SWELLING);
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
    let timings = |metrics: &[&Metric]| plot::lines(&cells.metrics(metrics), By::Metric, By::X);
    let chart = Chart::new(vec![
        Panel::new("bytes", by_design(&swelling).linear()),
        Panel::new("indexing", timings(&[UTF32_INDEX_NS, UTF8_INDEX_NS])),
        Panel::new(
            "a clone",
            timings(&[SHARED_CLONE_NS, UTF8_COPY_NS, UTF32_COPY_NS, WRITTEN_CLONE_NS]),
        ),
    ]);
    figure(
        "engines-utf32",
        "Godot: what does UTF-32 cost in bytes and gain in indexing, and what does copy-on-write save?",
        answer,
        Some(chart.note(
            "Times are geometric means over the scripts. A buffer is a header and a power of two.",
        )),
        table(&cells),
    )
}

pub fn call_sites(run: &Cells) -> Option<Figure> {
    const NAME_NS: &Metric = &Metric::new("name_ns", "name", Unit::NanosecondsPerOperation);
    const PATH_NS: &Metric = &Metric::new("path_ns", "path", Unit::NanosecondsPerOperation);
    const TYPICAL_DEPTH: f64 = 4.0;
    let name = run.experiment(STATIC_NAME);
    let path = run.experiment(STORED_PATH);
    let both = path.named(PATH_NS).and(&name.named(NAME_NS)).measured()?;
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
        Panel::new("comparing with a name", plot::dots(&name, By::Variant).linear()),
        Panel::new("resolving a path", by_design(&path)),
    ]);
    figure(
        "engines-call-sites",
        "Godot: what do a static name and a stored path save over building them at each call?",
        answer,
        Some(chart.note("Building includes decoding to UTF-32 and dropping; the names are already in the table.")),
        table(&both),
    )
}
