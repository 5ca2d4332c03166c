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
            "Comparing equal texts of {} characters takes {} as two names, {} as two strings and {} as a name \
             and a string.\nAt {} characters, two names take {}. Two strings take {} if their first \
             characters differ, and {} if only their last do.",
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
    let chart = plot::grid(&cells, By::Metric, by_design);
    figure(
        "engines-comparison",
        "Godot: what does a name save in a comparison, and what does comparing it with a string cost?",
        answer,
        Some(chart.note("A name is a StringName, and a string is Godot's UTF-32 String. The texts have equal lengths and are in the cache.")),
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
            "With keys of {} characters a look-up takes {} by name, which carries its hash, and {} by string. So interning {verdict}.",
            number(length),
            duration(usual.get(NAME_KEYS, MAP_KEY_NS)?.value),
            duration(usual.get(STRING_KEYS, MAP_KEY_NS)?.value),
        ))
    };
    let mut break_even = plot::lines(&known.and(&new), By::Metric, By::X).linear();
    break_even.y.label = "look-ups".to_owned();
    let chart = Chart::new(vec![
        Panel::new("a look-up", by_design(&cells.metric(MAP_KEY_NS))),
        Panel::new("look-ups that pay for interning", break_even),
    ]);
    figure(
        "engines-map-keys",
        "Godot: how much faster is a map with names as keys, and after how many look-ups has interning paid for itself?",
        answer,
        Some(chart.note("The cost of interning includes dropping the name.")),
        table(&cells),
    )
}

pub fn utf32(run: &Cells) -> Option<Figure> {
    const SIZE_RATIO: &Metric =
        &Metric::new("size_ratio", "size, as a multiple of UTF-8's", Unit::Ratio);
    let cells = run.experiment(UTF32).measured()?;
    let in_utf8 = |cell: &Cell| {
        cells.at(cell.x?).filter(|it| it.variant == cell.variant).metric(UTF8_BYTES).value()
    };
    let size_ratio =
        cells.metric(UTF32_BYTES).map(|cell, bytes| Some(bytes / in_utf8(cell)?)).named(SIZE_RATIO);
    let answer = || {
        let ((length, usual), (longest, long)) = (cells.near(TYPICAL_LENGTH)?, cells.greatest_x()?);
        let ratio = |script| Some(times(size_ratio.at(length).variant(script).value()?));
        let time = |cells: &Cells, metric| Some(duration(cells.metric(metric).value()?));
        let clones = |length, cells: &Cells| {
            Some(format!(
                "Cloning a string of {} characters takes {} by sharing its buffer, {} by copying it as \
                 UTF-32, and {} by copying the same text as UTF-8.",
                number(length),
                time(cells, SHARED_CLONE_NS)?,
                time(cells, UTF32_COPY_NS)?,
                time(cells, UTF8_COPY_NS)?,
            ))
        };
        Some(format!(
            "At {} characters, UTF-32 takes {} as many bytes as UTF-8 in Latin text and {} in Chinese. \
             Reading a character by its position takes {} in UTF-32 and {} in UTF-8.\n{} {}",
            number(length),
            ratio(LATIN)?,
            ratio(CHINESE)?,
            time(&usual, UTF32_INDEX_NS)?,
            time(&usual, UTF8_INDEX_NS)?,
            clones(length, &usual)?,
            clones(longest, &long)?,
        ))
    };
    let timings = |metrics: &[&Metric]| plot::lines(&cells.metrics(metrics), By::Metric, By::X);
    let chart = Chart::new(vec![
        Panel::new("bytes", by_design(&size_ratio).linear()),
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
            "Times are geometric means over the four kinds of text. A UTF-32 buffer has a 16-byte header, and its \
             text is rounded up to a power of two.",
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
        let time = |cells: &Cells, variant| Some(duration(cells.get(variant, CALL_NS)?.value));
        // Runs of format 1 did not measure it.
        let from_literal = time(&name, FROM_LITERAL)
            .map(|time| format!(", {time} if the literal is interned at each call,"));
        Some(format!(
            "Comparing with a literal takes {} with a static name{} and {} if it is decoded to a \
             string and interned at each call. Resolving a path of {} names takes {} if the path is \
             stored, and {} if it is parsed at each call.",
            time(&name, KEPT)?,
            from_literal.unwrap_or_default(),
            time(&name, BUILT)?,
            number(depth),
            time(&usual, KEPT)?,
            time(&usual, BUILT)?,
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
        Some(chart.note("The names are already in the table. A literal is hashed and compared as it is; a path is \
             always decoded to a UTF-32 string first. Each time includes dropping what was made.")),
        table(&both),
    )
}
