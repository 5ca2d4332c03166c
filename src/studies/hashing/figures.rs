//! The speed and quality of hash functions, and what they do to a whole table.

use super::*;
use crate::analysis::{By, Cell, Cells, Estimate, Scores};
use crate::chart::say::{self, FASTEST};
use crate::chart::text::{duration, list, number, percent, times};
use crate::chart::{
    Axis, Chart, Dot, Dots, Figure, Heat, Label, Panel, Section, Table, Tile, labels, plot,
};

pub(super) const SECTION: Section = Section {
    title: "Hashing",
    introduction: "Interning a name begins with hashing it. The hash function has to be quick on short names, \
        and to spread real ones evenly. A seeded function differs from table to table, so that nobody can \
        prepare names that collide. The function called internlab is the one in this project's strategies.",
    questions: &[choice, by_length, on_workloads, collisions, spread, avalanche, matrix, flooding],
};

/// A random function stays within this many standard deviations.
const BAND: f64 = 3.0;

/// The greatest of many tries leaves the band of one try by luck, so only twice the band counts.
const UNEVEN: f64 = 2.0 * BAND;

fn choice(run: &Cells) -> Option<Figure> {
    const SHOWN: usize = 4;
    let lengths = run.experiment(BY_LENGTH).measured()?;
    let speeds = run.experiment(ON_WORKLOAD).measured();
    let (speeds, on) =
        speeds.map_or((lengths.clone(), "over all lengths"), |it| (it, "on these workloads"));
    let (spreads, whole_collisions) =
        (run.experiment(SPREAD), run.experiment(COLLISIONS).metric(COLLISIONS_64_PAIRS));
    let hasher = |name: &str| run.info.hashers.iter().find(|it| it.name == name);
    let is_uneven = |name: &str| {
        let worst = |cells: &Cells| {
            cells.filter(|cell| cell.variant == name).greatest().map_or(0.0, |it| it.1)
        };
        worst(&spreads) > UNEVEN
            || (worst(&whole_collisions) > 0.0 && hasher(name).is_some_and(|it| it.bits == 64))
    };
    let is_seeded = |name: &str| hasher(name).is_some_and(|it| it.seeded);
    let sound = speeds.filter(|cell| is_seeded(cell.variant) && !is_uneven(cell.variant));
    let (all, sound) = (Scores::of(&speeds, By::Variant), Scores::of(&sound, By::Variant));
    let leaders =
        sound.leaders().map(|(score, time)| format!("{} ({})", score.key, duration(time.value)));
    let mut answer = match &leaders.collect::<Vec<_>>()[..] {
        [] => "None of these hash functions is both seeded and even.".to_owned(),
        leaders => format!(
            "Use {}: the fastest {on} of those that have a random seed and spread names evenly.",
            leaders.join(" or ")
        ),
    };
    let is_published = |name: &str| hasher(name).is_some_and(|it| !labels::is_our_hasher(it));
    if let Some((score, time)) = sound.valued().find(|(score, _)| is_published(&score.key))
        && sound.leaders().all(|(leader, _)| leader.key != score.key)
    {
        answer +=
            &format!(" The best from another project is {} ({}).", score.key, duration(time.value));
    }
    let faster = all.valued().take_while(|(score, _)| sound.get(&score.key).is_none());
    for (score, time) in faster.take(SHOWN) {
        let flaw = if is_seeded(&score.key) {
            "spreads names unevenly or makes them collide"
        } else {
            "has no seed"
        };
        answer += &format!(" {} takes {}, but {flaw}.", score.key, duration(time.value));
    }
    // The slowest two show what is at stake.
    let ends =
        all.all.iter().take(SHOWN).chain(all.all.iter().rev().take(2)).chain(sound.all.first());
    let shown: Vec<_> = ends.map(|score| &*score.key).collect();
    let shown = lengths.filter(|cell| shown.contains(&cell.variant) || cell.rounds.is_empty());
    let note = format!("The {SHOWN} fastest {on}, and the 2 slowest. Lower is better.");
    Some(Figure {
        id: "hashing-choice",
        question: "Which hash function should a table use?",
        answer,
        chart: Some(Chart::of(plot::lines(&shown, By::Variant, By::X)).note(&note)),
        table: Table::of(&speeds, &[By::Variant]),
    })
}

fn by_length(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(BY_LENGTH).measured()?;
    let best = Scores::of(&cells, By::Variant).best().map(|(score, _)| score.key.clone())?;
    let bands = [
        ("Up to 16 bytes", 0.0, 16.0),
        ("17 to 64 bytes", 17.0, 64.0),
        ("Longer", 65.0, f64::INFINITY),
    ];
    let answers = bands.iter().filter_map(|(name, from, to)| {
        let cells =
            cells.filter(|cell| cell.x.is_some_and(|x| (*from..=*to).contains(&x))).measured()?;
        Some(format!("{name} — {}", say::extremes(&cells, By::Variant, FASTEST)))
    });
    let chart =
        plot::grid(&cells, By::Variant, By::X, |_| cells.filter(|cell| cell.variant == best));
    Some(Figure {
        id: "hashing-by-length",
        question: "How does the cost of each hash function grow with the name?",
        answer: answers.collect::<Vec<_>>().join("\n"),
        chart: Some(chart.note(&format!("Grey: {best}, the fastest over all lengths."))),
        table: Table::of(&cells, &[By::Variant, By::X]),
    })
}

fn on_workloads(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(ON_WORKLOAD).measured()?;
    Some(Figure {
        id: "hashing-on-workloads",
        question: "Which hash function is fastest on a real mix of lengths?",
        answer: say::extremes(&cells, By::Variant, FASTEST),
        chart: Some(Chart::of(plot::heat(&cells, By::Variant, By::Workload))),
        table: Table::of(&cells, &[By::Variant, By::Workload]),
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
            "{part} — Chance gives {chance} colliding pairs over all workloads. Clearly more than that: {beyond}."
        ));
        let dot = |own: &Cells| {
            let failure = own.failure().map(|cell| say::status(cell.status).to_owned());
            let value = failure.map_or(Ok(Estimate::exact(total(own))), Err);
            Dot::new(labels::of(own, By::Variant, 0), value).band(band)
        };
        let dots = Dots::new(plot::axis(&cells), hashers.iter().map(dot)).linear();
        panels.push(Panel::new(part, dots.reference(ideal, "random")));
    }
    let note = "Grey: three standard deviations around a random function. The whole of a 32-bit hash is its low 32 bits.";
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
            "Over {UNEVEN} standard deviations more uneven than chance: {}.",
            list(cells.iter().filter_map(uneven))
        )
    });
    let chart = plot::panels(&worst, By::Metric, |cells| {
        let dot = |own: &Cells| {
            Some(Dot::new(labels::of(own, By::Variant, 0), Ok(own.estimate()?)).band((0.0, BAND)))
        };
        let axis = Axis::log("standard deviations from chance");
        Dots::new(axis, cells.groups(By::Variant).iter().filter_map(dot)).reference(BAND, "random")
    });
    let note = "A chi-squared test of the buckets' loads, on each function's worst workload and table size. Grey: where one try of a random function stays.";
    Some(Figure {
        id: "hashing-spread",
        question: "Do the low and the high bits share names out evenly?",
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
        let caption = "input byte down, output bit across".to_owned();
        Heat { rows: numbered(bytes), columns: numbered(BITS), tiles, caption }
    });
    let mut table =
        Table::new(&[labels::heading(&cells, By::Variant)], &["worst bias", "biased pairs"]);
    let (mut sound, mut biased) = (Vec::new(), Vec::new());
    for own in cells.groups(By::Variant) {
        let Some((&Cell { variant, .. }, worst)) = own.greatest() else { continue };
        let share = own.iter().filter(|cell| cell.value() > Some(BIASED)).count() as f64
            / (bytes * BITS) as f64;
        table.push([variant.to_owned(), number(worst), percent(share)]);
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
            "Yes for {}. Not for these, with the share of byte and bit pairs that are biased: {}.",
            list(sound),
            list(biased)
        ),
        chart: Some(
            chart.note(
                "White: the bit flips half the time, as it should. Darkest: always or never.",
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
        chart: Some(plot::panels(&cells, By::Metric, |cells| {
            plot::heat(cells, By::Variant, By::Contestant)
        })),
        table: Table::of(&cells, &[By::Contestant, By::Variant]),
    })
}

fn flooding(run: &Cells) -> Option<Figure> {
    let cells = run.experiment(FLOODING).measured()?;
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
        chart: Some(
            plot::overlaid(&cells, By::Variant, By::Metric, By::X)
                .note(&format!("Interned by {tables}.")),
        ),
        table: Table::of(&cells, &[By::Variant, By::Contestant, By::X]),
    })
}
