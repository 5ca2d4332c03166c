//! What each part of Unreal's pool buys: questions 8 to 12.

use super::{Quote, as_long, by_design, figure, table};
use crate::analysis::{By, Cell, Cells};
use crate::chart::text::{count, duration, number, percent, times};
use crate::chart::{Chart, Figure, Panel, Table, plot, say};
use crate::results::metrics::*;
use crate::results::{Metric, Unit};
use crate::studies::engines::*;

const BYTES_PER_NAME: &Metric = &Metric::new("bytes_per_name", "bytes per name", Unit::Count);

/// The live bytes of `cells`, or the resident ones if those are all there is, for each name.
fn bytes_per_name<'a>(cells: &Cells<'a>) -> Cells<'a> {
    let bytes = cells.metric(LIVE_BYTES).measured().unwrap_or_else(|| cells.metric(RESIDENT_BYTES));
    bytes.map(|cell, bytes| Some(bytes / cell.x?)).named(BYTES_PER_NAME)
}

pub fn hash_bits(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(HASH_BITS).measured()?;
    let answer = || {
        let (load, fullest) = cells.greatest_x()?;
        let change = |metric, without| {
            let [from, to] = [without, BOTH_BITS].map(|bits| fullest.get(bits, metric));
            Some(format!("from {} to {}", number(from?.value), number(to?.value)))
        };
        Some(format!(
            "With {} of the slots in use, a few bits of the hash in each slot take the entries read {} on a \
             miss, and {} on a hit. More bits in each entry's header then take the texts compared {} on a \
             miss, and {} on a hit.",
            percent(load),
            change(MISS_ENTRY_READS_PER_OP, HEADER_BITS)?,
            change(HIT_ENTRY_READS_PER_OP, HEADER_BITS)?,
            change(MISS_TEXT_COMPARISONS_PER_OP, SLOT_BITS)?,
            change(HIT_TEXT_COMPARISONS_PER_OP, SLOT_BITS)?,
        ))
    };
    let in_a_miss = |metric| {
        let shown =
            cells.metric(metric).filter(|cell| cell.rounds.iter().all(|&steps| steps > 0.0));
        by_design(&shown)
    };
    let chart = Chart::new(vec![
        Panel::new("entries read", in_a_miss(MISS_ENTRY_READS_PER_OP)),
        Panel::new("texts compared", in_a_miss(MISS_TEXT_COMPARISONS_PER_OP)),
    ]);
    figure(
        "engines-hash-bits",
        "Unreal: what does it save to keep bits of the hash in each slot and in each entry?",
        answer,
        Some(chart.note(
            "Looking for absent names, as every insert does. A slot of the table points to an entry, which is a \
             header and the text. Bits in the header cannot save reading the entry, so the lines for entries \
             read coincide in pairs. A header always holds the length.",
        )),
        table(&cells),
    )
}

pub fn slot_size(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(SLOT_SIZE).measured()?;
    let (bytes, pauses) = (bytes_per_name(&cells), cells.metric(MAX_NS));
    let answer = || {
        let (names, largest) = cells.greatest_x()?;
        // Bytes per name jump at each resize, so one size could flatter either design.
        let last_doubling = bytes.filter(|cell| cell.x.is_some_and(|x| x > names / 2.0));
        let size = |slots| Some(number(last_doubling.variant(slots).value()?));
        let pause = |slots| Some(duration(pauses.variant(slots).greatest()?.1));
        let time = |pass| {
            Some(as_long(largest.get(HASHED_SLOTS, pass)?, largest.get(COMPACT_SLOTS, pass)?))
        };
        Some(format!(
            "Up to {} names, a pool takes {} bytes per name with 8-byte slots and {} with 4-byte \
             slots. Its longest pause is {} with 8-byte slots and {} with 4-byte slots. With 8-byte \
             slots, inserts take {} and hits take {}.",
            number(names),
            size(HASHED_SLOTS)?,
            size(COMPACT_SLOTS)?,
            pause(HASHED_SLOTS)?,
            pause(COMPACT_SLOTS)?,
            time(FIRST_PASS_NS)?,
            time(REPEAT_PASS_NS)?,
        ))
    };
    let chart = Chart::new(vec![
        Panel::new("memory", by_design(&bytes)),
        Panel::new("longest call in each doubling", by_design(&pauses)),
    ]);
    let shown = bytes.and(&cells.metrics(&[MAX_NS, FIRST_PASS_NS, REPEAT_PASS_NS]));
    figure(
        "engines-slot-size",
        "Unreal: would 8-byte slots that keep the hash be better than its 4-byte slots?",
        answer,
        Some(chart.note("Bytes per name jump at each resize, so the answer gives their mean over the last doubling of the names.")),
        table(&shown),
    )
}

/// `cells` as if measured on a workload called `workload`, to tell two experiments apart in a table.
fn on<'a>(cells: &Cells<'a>, workload: &'a str) -> Cells<'a> {
    cells.with(cells.iter().map(|cell| Cell { workload, ..cell.clone() }))
}

pub fn shards<'a>(run: &Cells<'a>) -> Option<Figure> {
    const ENGINE_SHARDS: f64 = 16.0;
    /// Times within this factor count as the same.
    const CLOSE: f64 = 1.1;
    const SLOW_HIT_NS: &Metric =
        &Metric::new("slow_hit_ns", "upper quartile", Unit::NanosecondsPerOperation);
    let [many, hot] = [SHARDS, SHARDS_HOT].map(|experiment| run.experiment(experiment));
    let both = on(&many, "10,000 names").and(&on(&hot, "2 names")).measured()?;
    // A contended time jumps between two levels as the system moves the threads between near and
    // far cores, and the median of a few rounds jumps with it. The upper quartile stays put.
    let hits = |cells: &Cells<'a>| cells.metric(REPEAT_PASS_NS).quantile(0.75).named(SLOW_HIT_NS);
    let (many, hot) = (hits(&many), hits(&hot));
    let answer = || {
        let hit = |shards| many.at(shards).variant(WRITE_LOCK).value();
        let best = many.xs().into_iter().filter_map(hit).reduce(f64::min)?;
        let enough =
            many.xs().into_iter().find(|it| hit(*it).is_some_and(|time| time <= CLOSE * best))?;
        let usual = many.near(ENGINE_SHARDS)?.0;
        let against_unreal = |variant, change| {
            let time = |cells: &Cells| {
                let time = |variant| cells.at(usual).variant(variant).value();
                let ratio = time(variant)? / time(WRITE_LOCK)?;
                let is_close = (CLOSE.recip()..CLOSE).contains(&ratio);
                Some(format!(
                    "{} as long",
                    if is_close { "about".to_owned() } else { times(ratio) }
                ))
            };
            Some(format!(
                "\nWith {} shards, {change} makes a hit take {} on 10,000 names, and {} on 2 names.",
                number(usual),
                time(&many)?,
                time(&hot)?,
            ))
        };
        Some(format!(
            "On {} and 10,000 names, it takes {} to bring a hit within {} of its best time.{}{}",
            say::name(&many, By::Threads),
            count(enough as usize, "shard"),
            percent(CLOSE - 1.0),
            against_unreal(READ_FIRST, "trying the read lock before the write lock")?,
            against_unreal(UNCOUNTED_HITS, "not updating the counter that all shards share")
                .unwrap_or_default(),
        ))
    };
    let chart = plot::panels(&hits(&both), By::Workload, |cells| {
        let mut lines = by_design(cells).linear();
        lines.y.label = "ns per hit".to_owned();
        lines
    });
    // Runs of format 1 lack this variant, and gave every shard the same slots.
    let slots = match many.variant(UNCOUNTED_HITS).measured() {
        Some(_) => "The pool has the same total of slots for every number of shards.",
        None => {
            "In this run more shards also had more slots, so part of their gain is a lower load factor."
        }
    };
    let note = format!(
        "Wall time on {}, divided by the hits of all threads. Each point is the upper quartile of its \
         repeated measurements, which depends less than the median on where the system puts the threads. \
         {slots} More cores may need more shards.",
        say::name(&both, By::Threads)
    );
    let shown =
        hits(&both).and(&both.metrics(&[REPEAT_PASS_NS, HOTTEST_SHARD_SHARE, LOCK_WAITS_PER_OP]));
    figure(
        "engines-shards",
        "Unreal: how many shards are enough, and what do the write lock and the shared counter cost a hit?",
        answer,
        Some(chart.note(&note)),
        Table::of(&shown, &[By::Workload, By::Variant, By::X]),
    )
}

/// Both passes and the bytes per name, of designs whose time and memory were measured.
fn times_and_bytes<'a>(cells: &Cells<'a>) -> Cells<'a> {
    cells.metrics(&[FIRST_PASS_NS, REPEAT_PASS_NS]).and(&bytes_per_name(cells))
}

pub fn numbers(run: &Cells) -> Option<Figure> {
    let [numbered, rare] =
        [NUMBERS, NUMBERS_RARE].map(|experiment| times_and_bytes(&run.experiment(experiment)));
    let both = on(&numbered, "Actor_0 and up").and(&on(&rare, "Godot's API")).measured()?;
    let answer = || {
        let compared =
            |cells: &Cells, pass| Some(as_long(cells.get(SPLIT, pass)?, cells.get(WHOLE, pass)?));
        Some(format!(
            "{} names from Actor_0 up take {} bytes each with the number split off, and {} without. \
             With the split, adding them takes {}. On the names of Godot's API, where numbers are rare, a hit takes {}.",
            number(numbered.greatest_x()?.0),
            number(numbered.get(SPLIT, BYTES_PER_NAME)?.value),
            number(numbered.get(WHOLE, BYTES_PER_NAME)?.value),
            compared(&numbered, FIRST_PASS_NS)?,
            compared(&rare, REPEAT_PASS_NS)?,
        ))
    };
    let question =
        "Unreal: what does it save to store Actor_12 as the text Actor and the number 12?";
    figure(
        "engines-numbers",
        question,
        answer,
        None,
        Table::of(&both, &[By::Workload, By::Variant, By::X]),
    )
}

pub fn case(run: &Cells) -> Option<Figure> {
    let [api, growth] = [CASE, CASE_GROWTH].map(|experiment| run.experiment(experiment));
    let (cells, growth) = (times_and_bytes(&api).measured()?, bytes_per_name(&growth));
    let answer = || {
        let pair = |cells: &Cells, metric| {
            cells.get(PRESERVING, metric).zip(cells.get(FIRST_SPELLING, metric))
        };
        let memory = |cells: &Cells| {
            pair(cells, BYTES_PER_NAME).map(|(on, off)| times(on.value / off.value))
        };
        let time = |pass| pair(&cells, pass).map(|(on, off)| as_long(on, off));
        let ((names, largest), (on, off)) = (growth.greatest_x()?, pair(&api, SYMBOL_BYTES)?);
        Some(format!(
            "A symbol takes {} bytes with case preserved, and {} without. Preserving case makes the \
             pool {} as large on Godot's API, and {} as large at {} random names. On Godot's API, the \
             first pass then takes {} and a hit {}.",
            number(on.value),
            number(off.value),
            memory(&cells)?,
            memory(&largest)?,
            number(names),
            time(FIRST_PASS_NS)?,
            time(REPEAT_PASS_NS)?,
        ))
    };
    let time = |pass| plot::dots(&cells.metric(pass), By::Variant).linear();
    let chart = Chart::new(vec![
        Panel::new("first pass", time(FIRST_PASS_NS)),
        Panel::new("repeat pass", time(REPEAT_PASS_NS)),
        Panel::new("memory", by_design(&growth)),
    ]);
    figure(
        "engines-case",
        "Unreal: what does it cost to preserve the case of each spelling?",
        answer,
        Some(chart.note(
            "The passes are over Godot's API, and the memory is for random names. A preserving pool \
             finds a known spelling without lower-casing it, and has 1,024 shards in each of two sets.",
        )),
        table(&cells.and(&api.metric(SYMBOL_BYTES))),
    )
}
