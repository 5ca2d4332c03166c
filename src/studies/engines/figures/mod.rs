//! Godot against Unreal, and the twelve questions on their design choices.

mod godot_strings;
mod godot_table;
mod unreal;

use crate::analysis::memory::held_bytes;
use crate::analysis::{By, Cells, Estimate, Scores};
use crate::chart::say::{self, FASTEST, LEAST, SHORTEST};
use crate::chart::text::{number, times};
use crate::chart::{Chart, Figure, Lines, Panel, Section, Table, labels, plot, table};
use crate::results::judged::{FOOTPRINT, PASSES, PAUSES};
use crate::results::metrics::PASS_METRICS;
use crate::results::{ContestantInfo, Metric, Origin, Variant};

pub(super) const SECTION: Section = Section {
    title: "Game engines",
    introduction: "Godot's StringName is the classic table behind one lock. Unreal's FName pool is the classic \
        sharded one: it is split into shards, each with a lock of its own. Both call a symbol a name. A hit \
        is a look-up that finds its name, and a miss one that does not. Each question below changes one thing \
        in our models, which keep the engines' layouts and locking. The engines themselves were not timed.",
    questions: &[
        head_to_head,
        godot_strings::comparison,
        godot_strings::map_keys,
        godot_strings::utf32,
        godot_table::djb2_spread,
        godot_table::fixed_buckets,
        godot_table::throw_away_names,
        godot_strings::call_sites,
        unreal::hash_bits,
        unreal::slot_size,
        unreal::shards,
        unreal::numbers,
        unreal::case,
    ],
};

fn head_to_head(run: &Cells) -> Option<Figure> {
    let is_model = |who: &ContestantInfo| who.origin == Origin::EngineModel;
    let times = run.experiment(PASSES).metrics(PASS_METRICS).added();
    times.contestants(is_model).measured()?;
    let mut measures: Vec<_> = times
        .groups(By::Threads)
        .into_iter()
        .map(|it| (format!("Time on {}", say::name(&it, By::Threads)), it, FASTEST))
        .collect();
    let bytes = held_bytes(&run.experiment(FOOTPRINT)).threads_near(1).per_name();
    measures.push(("Bytes per name".to_owned(), bytes.clone(), LEAST));
    let pauses = run.experiment(PAUSES);
    let longest = pauses
        .groups(By::Contestant)
        .into_iter()
        .filter_map(|own| Some(own.failure().or(own.greatest().map(|it| it.0))?.at(None)));
    let title = format!("Longest pause up to {} names", number(pauses.xs().pop().unwrap_or(0.0)));
    measures.push((title, run.with(longest), SHORTEST));

    let best = |cells: &Cells| {
        let scores = Scores::of(&cells.contestants(is_model), By::Contestant);
        let is_clear = scores.valued().count() > 1 && scores.leaders().count() == 1;
        scores.best().filter(|_| is_clear).map(|(score, _)| score.key.clone())
    };
    let mut answers = Vec::from_iter(match (best(&times), best(&bytes)) {
        (Some(fast), Some(small)) if fast == small => {
            Some(format!("{fast} is both faster and smaller."))
        }
        (Some(fast), Some(small)) => Some(format!("{fast} is faster, and {small} smaller.")),
        (Some(fast), None) => Some(format!("{fast} is faster.")),
        (None, small) => {
            small.map(|small| format!("{small} is smaller, and neither is clearly faster."))
        }
    });
    let (mut panels, mut table) =
        (Vec::new(), Table::new(&["measure", "contestant", "unit"], &["value"]));
    for (title, cells, words) in measures {
        let Some(models) = cells.contestants(is_model).measured() else { continue };
        answers.push(format!("{title} — {}", say::extremes(&models, By::Contestant, words)));
        let cells = models.and(&cells.contestants(|who| who.is_default));
        panels.push(Panel::new(&title, plot::dots(&cells, By::Contestant).linear()));
        let unit = if words == LEAST { "bytes" } else { "ns" };
        for own in cells.groups(By::Contestant) {
            let who = labels::of(&own, By::Contestant, 0);
            table.push_tagged(
                who.tags,
                [title.clone(), who.text, unit.to_owned(), table::entry(&own)],
            );
        }
    }
    Some(Figure {
        id: "engines-head-to-head",
        question: "Godot or Unreal: which design is faster, and which smaller?",
        answer: answers.join("\n"),
        chart: Some(
            Chart::new(panels)
                .note("Times and bytes are geometric means over the workloads. This project's DefaultInterner is shown for scale."),
        ),
        table,
    })
}

/// A figure whose `answer` is `None` if a row that it needs is missing.
fn figure(
    id: &'static str,
    question: &'static str,
    answer: impl FnOnce() -> Option<String>,
    chart: Option<Chart>,
    table: Table,
) -> Option<Figure> {
    let unanswered = || "A measurement that the answer needs is missing or failed.".to_owned();
    Some(Figure { id, question, answer: answer().unwrap_or_else(unanswered), chart, table })
}

/// How `varied` compares with `base`: `1.30× as long`.
fn as_long(varied: Estimate, base: Estimate) -> String {
    let tie = if varied.ties(base) { " (within noise)" } else { "" };
    format!("{} as long{tie}", times(varied.value / base.value))
}

/// A line for each design.
fn by_design(cells: &Cells) -> Lines {
    plot::lines(cells, By::Variant, By::X)
}

/// A row for each design at each `x`.
fn table(cells: &Cells) -> Table {
    Table::of(cells, &[By::Variant, By::X])
}

/// Ways to pick the values that an answer quotes.
trait Quote: Sized {
    /// The measured `x` that is nearest to `wanted` by ratio, and its cells.
    fn near(&self, wanted: f64) -> Option<(f64, Self)>;

    /// The greatest `x` that was measured, and its cells.
    fn greatest_x(&self) -> Option<(f64, Self)>;

    fn get(&self, variant: &Variant, metric: &Metric) -> Option<Estimate>;
}

impl Quote for Cells<'_> {
    fn near(&self, wanted: f64) -> Option<(f64, Self)> {
        let distance = |x: &f64| (x / wanted).ln().abs();
        let x = self.xs().into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some((x, self.at(x)))
    }

    fn greatest_x(&self) -> Option<(f64, Self)> {
        self.xs().pop().map(|x| (x, self.at(x)))
    }

    fn get(&self, variant: &Variant, metric: &Metric) -> Option<Estimate> {
        self.variant(variant).metric(metric).estimate()
    }
}
