//! The speed and quality of hash functions, and what they do to a whole table.

use super::FASTEST;
use crate::analysis::stats::Estimate;
use crate::chart::palette::{BLUE, INK};
use crate::chart::tags::Tags;
use crate::chart::text::{duration, list, number, percent, times};
use crate::chart::{Axis, Chart, Dot, Dots, Heat, Label, Panel, Tile};
use crate::report::cells::{By, Cell, Cells};
use crate::report::queries::PASSES;
use crate::report::section::{Figure, Section};
use crate::report::table::Table;
use crate::results::catalog::{experiment, metric, study, variant};

pub const SECTION: Section = Section {
    id: study::HASHING,
    title: "Hashing",
    introduction: "Every intern begins with a hash. It has to be quick on short names, and to spread real ones.",
    questions: &[by_length, on_workloads, collisions, spread, avalanche, matrix, flooding],
};

const HASHER: By = By::Variant("hasher");

/// A random function stays within this many standard deviations.
const BAND: f64 = 3.0;

fn by_length(run: &Cells) -> Option<Figure> {
    const LENGTH: By = By::X("bytes in a name");
    let cells =
        run.experiment(study::HASHING, experiment::BY_LENGTH).metric(metric::HASH_NS).measured()?;
    let overall = cells.scores(HASHER);
    let best = overall.valued().next().map_or("", |(score, _)| &score.key);
    let bands = [
        ("Up to 16 bytes", 0.0, 16.0),
        ("17 to 64 bytes", 17.0, 64.0),
        ("Longer", 65.0, f64::INFINITY),
    ];
    let answers = bands.iter().filter_map(|(name, from, to)| {
        let cells =
            cells.filter(|cell| cell.x.is_some_and(|x| (*from..=*to).contains(&x))).measured()?;
        Some(format!("{name} — {}", cells.scores(HASHER).summary(FASTEST, duration)))
    });
    let chart = cells.small_multiples(HASHER, LENGTH, Axis::log, &Axis::log("ns a hash"), |_| {
        cells.variant(best)
    });
    Some(Figure {
        id: "hashing-by-length",
        question: "How does the cost of a hash grow with the name?",
        answer: answers.collect::<Vec<_>>().join("\n"),
        chart: Some(chart.note(&format!("Grey: {best}, the fastest over all lengths."))),
        table: cells.table(&[HASHER, LENGTH]),
    })
}

fn on_workloads(run: &Cells) -> Option<Figure> {
    let cells = run
        .experiment(study::HASHING, experiment::ON_WORKLOAD)
        .metric(metric::HASH_NS)
        .measured()?;
    Some(Figure {
        id: "hashing-on-workloads",
        question: "Which hash is fastest on a real mix of lengths?",
        answer: cells.scores(HASHER).summary(FASTEST, duration),
        chart: Some(Chart::of(cells.heat(HASHER, By::Workload, "ns a hash"))),
        table: cells.table(&[HASHER, By::Workload]),
    })
}

fn collisions(run: &Cells) -> Option<Figure> {
    let metrics = [metric::COLLISIONS_32_PAIRS, metric::COLLISIONS_64_PAIRS];
    let cells =
        run.experiment(study::HASHING, experiment::COLLISIONS).metrics(&metrics).measured()?;
    let total = |cells: &Cells| {
        cells.iter().filter_map(Cell::estimate).map(|pairs| pairs.value).sum::<f64>()
    };
    let mut answers = Vec::new();
    let mut panels = Vec::new();
    for (metric, part) in metrics.into_iter().zip(["Low 32 bits", "Whole hash"]) {
        let ideal = total(&cells.metric(metric).variant(variant::IDEAL));
        let band = ((ideal - BAND * ideal.sqrt()).max(0.0), ideal + BAND * ideal.sqrt());
        let hashers =
            cells.metric(metric).filter(|cell| cell.variant != variant::IDEAL).groups(HASHER);
        // Pairs come whole, so the band's edge is rounded outwards once a pair is at all likely.
        let most = if ideal > 0.01 { band.1.ceil() } else { 0.0 };
        let beyond = hashers.iter().filter(|(_, cells)| total(cells) > most);
        let beyond = list(beyond.map(|(name, cells)| format!("{name} ({})", number(total(cells)))));
        answers.push(format!("{part} — chance gives {ideal:.2} colliding pairs over all workloads. Beyond its band: {beyond}."));
        let dot = |(name, cells): &(String, Cells)| Dot {
            label: Label::new(name, BLUE),
            value: cells.failure().map_or(Ok(Estimate::exact(total(cells))), |cell| {
                Err(cell.status.as_str().to_owned())
            }),
            band: Some(band),
        };
        let dots = Dots::new(
            Axis::linear(&format!("colliding pairs, {}", part.to_lowercase())),
            hashers.iter().map(dot),
        );
        panels.push(Panel::new(part, dots.reference(ideal, "random")));
    }
    Some(Figure {
        id: "hashing-collisions",
        question: "Do the workloads' names collide more than chance would have them?",
        answer: answers.join("\n"),
        chart: Some(Chart::new(panels).note("Grey: three standard deviations around a random function. The whole of a 32-bit hash is its low 32 bits.")),
        table: cells.table(&[HASHER, By::Workload]),
    })
}

fn spread(run: &Cells) -> Option<Figure> {
    let cells = run
        .experiment(study::HASHING, experiment::SPREAD)
        .metrics(&[metric::LOW_BITS_Z, metric::HIGH_BITS_Z])
        .measured()?;
    let worst = |cells: &Cells| -> Vec<_> {
        let of_hasher = |(name, cells): (String, Cells)| {
            cells.greatest().map(|(cell, z)| (name, cell.workload.to_owned(), z))
        };
        cells.groups(HASHER).into_iter().filter_map(of_hasher).collect()
    };
    // The greatest of many tries leaves the band of one try by luck, so only twice the band counts.
    let answer = cells.each(By::Metric, |cells| {
        let uneven = worst(cells).into_iter().filter(|(.., z)| *z > 2.0 * BAND);
        let uneven =
            list(uneven.map(|(name, workload, z)| format!("{name} ({} on {workload})", number(z))));
        format!("Clearly more uneven than chance, above {}: {uneven}.", 2.0 * BAND)
    });
    let chart = cells.panels(By::Metric, |cells| {
        let dot = |(name, _, z): (String, String, f64)| Dot {
            label: Label::new(&name, BLUE),
            value: Ok(Estimate::exact(z)),
            band: Some((0.0, BAND)),
        };
        Dots::new(Axis::log("worst z-score"), worst(cells).into_iter().map(dot))
            .reference(BAND, "random")
    });
    Some(Figure {
        id: "hashing-spread",
        question: "Do the low and the high bits share names out evenly?",
        answer,
        chart: Some(chart.note("Chi-squared of the buckets' loads, on the hasher's worst workload and table size. Grey: where one try of a random function stays.")),
        table: cells.table(&[HASHER, By::Workload, By::X("bits")]),
    })
}

fn avalanche(run: &Cells) -> Option<Figure> {
    const BITS: usize = 64;
    const MOST_BYTES: usize = 32;
    /// Well above what sampling alone gives.
    const BIASED: f64 = 0.125;
    let cells = run
        .experiment(study::HASHING, experiment::AVALANCHE)
        .metric(metric::BIAS_SHARE)
        .measured()?;
    let bytes =
        (cells.at_last_x().iter().find_map(|cell| cell.x)? as usize / BITS + 1).min(MOST_BYTES);
    let chart = cells.panels(HASHER, |cells| {
        let mut tiles = vec![vec![Tile::default(); BITS]; bytes];
        for (cell, bias) in
            cells.iter().filter_map(|cell| Some((cell.x? as usize, cell.estimate()?.value)))
        {
            if let Some(row) = tiles.get_mut(cell / BITS) {
                row[cell % BITS].shade = bias;
            }
        }
        let numbered =
            |count| (0..count).map(|number: usize| Label::new(&number.to_string(), INK)).collect();
        Heat {
            rows: numbered(bytes),
            columns: numbered(BITS),
            tiles,
            caption: "input byte down, output bit across".to_owned(),
        }
    });
    let mut table = Table::new(&[HASHER.heading()], &["worst bias", "biased pairs"]);
    let (mut sound, mut biased) = (Vec::new(), Vec::new());
    for (name, cells) in cells.groups(HASHER) {
        let biases: Vec<_> =
            cells.iter().filter_map(Cell::estimate).map(|bias| bias.value).collect();
        let Some((_, worst)) = cells.greatest() else { continue };
        let share =
            biases.iter().filter(|bias| **bias > BIASED).count() as f64 / (bytes * BITS) as f64;
        table.push(Tags::default(), [name.clone(), number(worst), percent(share)]);
        if share == 0.0 {
            sound.push(name)
        } else {
            biased.push(format!("{name} ({})", percent(share)))
        }
    }
    Some(Figure {
        id: "hashing-avalanche",
        question: "Does every input byte reach every output bit?",
        answer: format!(
            "Yes for {}. Pairs of byte and bit with a bias above {BIASED}: {}.",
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
    let cells = run.experiment(study::HASHING, experiment::MATRIX).metrics(&PASSES).measured()?;
    Some(Figure {
        id: "hashing-matrix",
        question: "How much does the hash matter to a whole table?",
        answer: cells.each(By::Strategy, |cells| cells.scores(HASHER).summary(FASTEST, duration)),
        chart: Some(
            cells.panels(By::Metric, |cells| cells.heat(HASHER, By::Strategy, "ns an operation")),
        ),
        table: cells.table(&[By::Strategy, HASHER]),
    })
}

fn flooding(run: &Cells) -> Option<Figure> {
    const NAMES: By = By::X("names");
    let cells = run
        .experiment(study::HASHING, experiment::FLOODING)
        .metrics(&[metric::CRAFTED_NS, metric::ORDINARY_NS])
        .measured()?;
    let answer = cells.each(HASHER, |cells| {
        let last = cells.filter(|cell| cell.estimate().is_some()).at_last_x();
        let [crafted, ordinary] =
            [metric::CRAFTED_NS, metric::ORDINARY_NS].map(|metric| last.metric(metric).value());
        match (crafted.zip(ordinary), last.iter().next()) {
            (Some((crafted, ordinary)), Some(cell)) => {
                format!(
                    "{} crafted names take {} each, {} as long as ordinary ones.",
                    NAMES.key(cell),
                    duration(crafted),
                    times(crafted / ordinary)
                )
            }
            _ => format!(
                "no value: {}.",
                cells.failure().map_or("not measured", |cell| cell.status.as_str())
            ),
        }
    });
    let strategies = list(cells.groups(By::Strategy).into_iter().map(|(name, _)| name));
    let chart = cells.overlaid(HASHER, By::Metric, NAMES, Axis::log, &Axis::log("ns a name"));
    Some(Figure {
        id: "hashing-flooding",
        question: "What do crafted collisions do to an unseeded hash?",
        answer,
        chart: Some(chart.note(&format!("Interned by {strategies}."))),
        table: cells.table(&[HASHER, By::Strategy, NAMES]),
    })
}
