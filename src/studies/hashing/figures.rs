//! The speed and quality of hash functions, and what they do to a whole table.

use super::*;
use crate::analysis::{By, Cell, Cells, Estimate, Score, Scores};
use crate::chart::say::{self, FASTEST};
use crate::chart::text::{duration, list, number, percent, times};
use crate::chart::{
    Axis, Chart, Dot, Dots, Figure, Heat, Label, Panel, Section, Table, Tile, labels, plot,
};

pub(super) const SECTION: Section = Section {
    title: "Hashing",
    introduction: "Interning a name begins with hashing it. The hash function has to be quick on short names, \
        and to spread real ones evenly. A seeded function differs from table to table, so that nobody can \
        prepare names that collide. The function called internlab is the one in this project's interners.",
    questions: &[choice, by_length, on_workloads, collisions, spread, avalanche, matrix, flooding],
};

/// A random function stays within this many standard deviations.
const BAND: f64 = 3.0;

/// The greatest of many tries leaves the band of one try by luck, so only twice the band counts.
const UNEVEN: f64 = 2.0 * BAND;

/// Why a table should not use the hash function called `name`, if there is a reason.
fn flaw(run: &Cells, name: &str) -> Option<&'static str> {
    let hasher = run.info.hashers.iter().find(|it| it.name == name)?;
    let worst =
        |cells: Cells| cells.filter(|it| it.variant == name).greatest().map_or(0.0, |it| it.1);
    if !hasher.seeded {
        Some("has no seed")
    } else if worst(run.experiment(SPREAD)) > UNEVEN {
        Some("spreads names unevenly")
    } else {
        let collisions = worst(run.experiment(COLLISIONS).metric(COLLISIONS_64_PAIRS));
        (hasher.bits == 64 && collisions > 0.0).then_some("gives different names the same hash")
    }
}

fn choice(run: &Cells) -> Option<Figure> {
    const FASTEST_SHOWN: usize = 4;
    let lengths = run.experiment(BY_LENGTH).measured()?;
    let (speeds, on, what) = match run.experiment(ON_WORKLOAD).measured() {
        Some(speeds) => (speeds, "on the workloads' own names", "real names"),
        None => (lengths.clone(), "over all lengths", "mean"),
    };
    let all = Scores::of(&speeds, By::Variant);
    let mut sound = all.clone();
    sound.all.retain(|score| flaw(run, &score.key).is_none());
    let shown =
        |(score, time): (&Score, Estimate)| format!("{} ({})", score.key, duration(time.value));
    let is_ours =
        |name: &str| run.info.hashers.iter().any(|it| it.name == name && labels::is_our_hasher(it));
    let mut answer = match &sound.leaders().map(shown).collect::<Vec<_>>()[..] {
        [] => "None of these hash functions both has a seed and spreads names evenly.".to_owned(),
        leaders => format!(
            "Use {}: the fastest {on}, of those that have a random seed and spread names evenly.",
            leaders.join(" or ")
        ),
    };
    if sound.leaders().all(|(score, _)| is_ours(&score.key))
        && let Some(published) = sound.valued().find(|(score, _)| !is_ours(&score.key))
    {
        answer +=
            &format!(" It is this project's own; the best published one is {}.", shown(published));
    }
    for (score, time) in all.valued().take(FASTEST_SHOWN) {
        if let Some(flaw) = flaw(run, &score.key) {
            answer += &format!(" {} {flaw}.", shown((score, time)));
        }
    }
    if let Some((best, _)) = Scores::of(&lengths, By::Variant).best()
        && all.leaders().all(|(leader, _)| leader.key != best.key)
    {
        answer += &format!(" When all names have one length, {} is fastest on average.", best.key);
    }

    // The slowest two show what is at stake.
    let ends = all.all.iter().take(FASTEST_SHOWN).chain(all.all.iter().rev().take(2));
    let charted: Vec<_> = ends.chain(sound.all.iter().take(2)).map(|score| &*score.key).collect();
    let charted = lengths.filter(|cell| charted.contains(&cell.variant) || cell.rounds.is_empty());
    let mut lines = plot::lines(&charted, By::Variant, By::X);
    lines.y.label = "ns per hash".to_owned();
    for (series, own) in lines.series.iter_mut().zip(charted.groups(By::Variant)) {
        if let Some(time) = all.get(own.first()?.variant) {
            series.label.text += &format!(" ({what}: {})", duration(time.value));
        }
    }
    let note = format!(
        "The fastest hash functions and the two slowest; lower is better. Each point is for names that all \
         have one length, which lets the processor predict a function's branches. Real names vary in length: \
         in brackets is each function's time {on}."
    );
    Some(Figure {
        id: "hashing-choice",
        question: "Which hash function should an interner use?",
        answer,
        chart: Some(Chart::of(lines).note(&note)),
        table: Table::of(&speeds, &[By::Variant]),
    })
}

fn by_length(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(BY_LENGTH).measured()?;
    let best = Scores::of(&cells, By::Variant).best().map(|(score, _)| score.key.clone())?;
    let bands = [
        ("Up to 16 bytes", 0.0, 16.0),
        ("17 to 64 bytes", 17.0, 64.0),
        ("Over 64 bytes", 65.0, f64::INFINITY),
    ];
    let answers = bands.iter().filter_map(|(name, from, to)| {
        let cells =
            cells.filter(|cell| cell.x.is_some_and(|x| (*from..=*to).contains(&x))).measured()?;
        Some(format!("{name} — {}", say::extremes(&cells, By::Variant, FASTEST)))
    });
    let backdrop = cells.filter(|cell| cell.variant == best);
    let chart =
        plot::grid(&cells, By::Variant, |own| plot::line(own, By::Variant, By::X, &backdrop));
    Some(Figure {
        id: "hashing-by-length",
        question: "How does each hash function's time grow with the length of the name?",
        answer: answers.collect::<Vec<_>>().join("\n"),
        chart: Some(chart.note(&format!(
            "At each point all names have one length. Grey: {best}, the fastest over all lengths."
        ))),
        table: Table::of(&cells, &[By::Variant, By::X]),
    })
}

fn on_workloads(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(ON_WORKLOAD).measured()?;
    Some(Figure {
        id: "hashing-on-workloads",
        question: "Which hash function is fastest on a real mix of lengths?",
        answer: say::extremes(&cells, By::Variant, FASTEST),
        chart: Some(
            Chart::of(plot::heat(&cells, By::Variant, By::Workload))
                .note("Nanoseconds per hash.")
                .note(plot::HEAT_NOTE),
        ),
        table: Table::of(&cells, &[By::Variant]),
    })
}

fn collisions(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(COLLISIONS).measured()?;
    let total = |cells: &Cells| cells.iter().filter_map(Cell::value).sum::<f64>();
    let (mut answers, mut panels) = (Vec::new(), Vec::new());
    for (metric, part) in
        [(COLLISIONS_32_PAIRS, "Low 32 bits"), (COLLISIONS_64_PAIRS, "Whole hash")]
    {
        let cells = cells.metric(metric);
        let ideal = total(&cells.variant(IDEAL));
        let band = ((ideal - BAND * ideal.sqrt()).max(0.0), ideal + BAND * ideal.sqrt());
        let hashers = cells.filter(|cell| cell.variant != IDEAL.key).groups(By::Variant);
        // Pairs come whole, so the band's edge is rounded outwards once a pair is at all likely.
        let most = if ideal > 0.01 { band.1.ceil() } else { 0.0 };
        let beyond = hashers.iter().filter(|own| total(own) > most);
        let beyond = list(
            beyond.map(|own| format!("{} ({})", say::name(own, By::Variant), number(total(own)))),
        );
        let chance =
            if ideal < 0.01 { "fewer than 0.01".to_owned() } else { format!("{ideal:.2}") };
        answers.push(format!(
            "{part} — A random function would give {chance} colliding pairs over all workloads. The functions that give clearly more: {beyond}."
        ));
        let dot = |own: &Cells| {
            let failure = own.failure().map(|cell| say::status(cell.status).to_owned());
            let value = failure.map_or(Ok(Estimate::exact(total(own))), Err);
            Dot::new(labels::of(own, By::Variant, 0), value).band(band)
        };
        let dots = Dots::new(plot::axis(&cells), hashers.iter().map(dot)).linear();
        panels.push(Panel::new(part, dots.reference(ideal, "random")));
    }
    let note = "Totals over the workloads. Grey: three standard deviations around a random function. A 32-bit function counts the same pairs in both panels.";
    Some(Figure {
        id: "hashing-collisions",
        question: "Do the workloads' names collide more often than they would by chance?",
        answer: answers.join("\n"),
        chart: Some(Chart::new(panels).note(note)),
        table: Table::of(&cells, &[By::Variant, By::Workload]),
    })
}

fn spread(run: &Cells) -> Option<Figure> {
    let all = run.experiment(SPREAD).measured()?;
    let groups = all.split(&[By::Metric, By::Variant]).into_iter();
    let worst = run.with(groups.filter_map(|own| Some(own.greatest()?.0.clone())));
    let answer = say::each(&worst, By::Metric, |cells| {
        let uneven = |cell: &Cell| {
            let z = cell.value().filter(|z| *z > UNEVEN)?;
            Some(format!("{} ({} on {})", cell.variant, number(z), cell.workload))
        };
        format!(
            "The functions that are uneven, by more than {UNEVEN} standard deviations: {}.",
            list(cells.iter().filter_map(uneven))
        )
    });
    let chart = plot::panels(&worst, By::Metric, |cells| {
        let dot = |own: &Cells| {
            Some(Dot::new(labels::of(own, By::Variant, 0), Ok(own.estimate()?)).band((0.0, UNEVEN)))
        };
        let axis = Axis::log("standard deviations from chance");
        Dots::new(axis, cells.groups(By::Variant).iter().filter_map(dot))
            .reference(UNEVEN, "uneven from here")
    });
    let note = "A chi-squared test of the buckets' loads, on each function's worst workload and table size. Grey: what the worst of that many tests can show by chance.";
    Some(Figure {
        id: "hashing-spread",
        question: "Do the low and the high bits of the hash spread names evenly over the buckets?",
        answer,
        chart: Some(chart.note(note)),
        table: Table::of(&worst, &[By::Variant, By::Workload, By::X]),
    })
}

fn avalanche(run: &Cells) -> Option<Figure> {
    const BITS: usize = 64;
    const MOST_BYTES: usize = 32;
    /// Well above what sampling alone gives.
    const BIASED: f64 = 0.125;
    let cells = run.experiment(AVALANCHE).measured()?;
    let bytes = (cells.xs().pop()? as usize / BITS + 1).min(MOST_BYTES);
    let chart = plot::panels(&cells, By::Variant, |cells| {
        let mut tiles = vec![vec![Tile::default(); BITS]; bytes];
        for (pair, bias) in cells.iter().filter_map(|cell| Some((cell.x? as usize, cell.value()?)))
        {
            if let Some(row) = tiles.get_mut(pair / BITS) {
                row[pair % BITS].shade = bias;
            }
        }
        let numbered =
            |count| (0..count).map(|number: usize| Label::plain(&number.to_string())).collect();
        Heat { rows: numbered(bytes), columns: numbered(BITS), tiles }
    });
    let mut table =
        Table::new(&[labels::heading(&cells, By::Variant)], &["worst bias", "biased pairs"]);
    let (mut sound, mut biased) = (Vec::new(), Vec::new());
    for own in cells.groups(By::Variant) {
        let Some((&Cell { variant, .. }, worst)) = own.greatest() else { continue };
        let share = own.iter().filter(|cell| cell.value() > Some(BIASED)).count() as f64
            / (bytes * BITS) as f64;
        table.push([variant.to_owned(), percent(worst), percent(share)]);
        if share == 0.0 {
            sound.push(variant)
        } else {
            biased.push(format!("{variant} ({})", percent(share)))
        }
    }
    Some(Figure {
        id: "hashing-avalanche",
        question: "Does changing any input byte flip each output bit half the time?",
        answer: format!(
            "Yes — {}.\nNo — {}. In brackets is the share of the pairs of an input byte and an output bit that are biased.",
            list(sound),
            list(biased)
        ),
        chart: Some(
            chart.note(
                "A row is an input byte and a column an output bit. White: the bit flips half the time, as it should, so a blank panel is perfect. Darkest: it flips always or never.",
            ),
        ),
        table,
    })
}

fn matrix(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(MATRIX).measured()?;
    Some(Figure {
        id: "hashing-matrix",
        question: "How much does the hash function matter to a whole table?",
        answer: say::each(&cells, By::Contestant, |cells| {
            say::extremes(cells, By::Variant, FASTEST)
        }),
        chart: Some(
            plot::panels(&cells, By::Metric, |cells| {
                plot::heat(cells, By::Variant, By::Contestant)
            })
            .note("Nanoseconds per operation, for this project's tables with each hash function.")
            .note(plot::HEAT_NOTE),
        ),
        table: Table::of(&cells, &[By::Contestant, By::Variant]),
    })
}

fn flooding(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(FLOODING).measured()?;
    let chart = plot::panels(&cells, By::Metric, |names| {
        let mut lines = plot::lines(names, By::Variant, By::X);
        lines.y = plot::axis(&cells);
        lines
    });
    let answer = say::each(&cells, By::Variant, |cells| {
        let answer = || {
            let names = cells.xs().pop()?;
            let time = |metric| cells.filter(|cell| cell.x == Some(names)).metric(metric).value();
            let (crafted, ordinary) = (time(CRAFTED_NS)?, time(ORDINARY_NS)?);
            let (names, time, ratio) =
                (number(names), duration(crafted), times(crafted / ordinary));
            Some(format!(
                "{names} crafted names take {time} each, {ratio} as long as ordinary ones."
            ))
        };
        answer().unwrap_or_else(|| {
            format!("{}.", cells.failure().map_or("not measured", |it| say::status(it.status)))
        })
    });
    let tables =
        list(cells.groups(By::Contestant).iter().map(|own| say::name(own, By::Contestant)));
    Some(Figure {
        id: "hashing-flooding",
        question: "What do names crafted to collide do to a hash function with no seed?",
        answer,
        chart: Some(chart.note(&format!("The time to intern one name into the {tables} table."))),
        table: Table::of(&cells, &[By::Variant, By::Contestant, By::X]),
    })
}
