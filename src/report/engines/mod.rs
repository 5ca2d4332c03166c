//! The twelve questions on Godot's and Unreal's design choices.

mod godot_strings;
mod godot_table;
mod unreal;

use super::cells::{By, Cells};
use super::section::{Figure, Section};
use super::table::Table;
use crate::analysis::stats::Estimate;
use crate::chart::text::times;
use crate::chart::{Axis, Chart, Lines};
use crate::results::catalog::study;

pub const SECTION: Section = Section {
    id: study::ENGINES,
    title: "Game engines",
    introduction: "Godot's StringName is the classic table behind one lock, and Unreal's FName the classic \
                   sharded one. Each question changes one thing in our models of them, which keep the engines' \
                   layouts and locking. The engines themselves were not timed.",
    questions: &[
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

const DESIGN: By = By::Variant("design");
const NAMES: By = By::X("distinct names");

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
    let tie = if varied.ties(base) { " (a tie)" } else { "" };
    format!("{} as long{tie}", times(varied.value / base.value))
}

impl Cells<'_> {
    /// An experiment's cells, with these variants first. Jobs run in shuffled order, and a
    /// variant's place decides its colour.
    fn engines(&self, experiment: &str, variants: &[&str]) -> Self {
        let mut cells: Vec<_> =
            self.experiment(study::ENGINES, experiment).iter().cloned().collect();
        let place = |variant| variants.iter().position(|&listed| listed == variant);
        cells.sort_by_key(|cell| (place(cell.variant).unwrap_or(usize::MAX), cell.variant));
        self.with(cells)
    }

    /// The values of `x` that were measured, rising.
    fn xs(&self) -> Vec<f64> {
        let mut xs: Vec<_> = self.iter().filter_map(|cell| cell.estimate().and(cell.x)).collect();
        xs.sort_by(f64::total_cmp);
        xs.dedup();
        xs
    }

    fn at(&self, x: f64) -> Self {
        self.filter(|cell| cell.x == Some(x))
    }

    /// The measured `x` that is nearest to `wanted` by ratio, and its cells.
    fn near(&self, wanted: f64) -> Option<(f64, Self)> {
        let distance = |x: &f64| (x / wanted).ln().abs();
        let x = self.xs().into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some((x, self.at(x)))
    }

    /// The greatest `x` that was measured, and its cells.
    fn greatest_x(&self) -> Option<(f64, Self)> {
        self.xs().pop().map(|x| (x, self.at(x)))
    }

    fn get(&self, variant: &str, metric: &str) -> Option<Estimate> {
        self.variant(variant).metric(metric).estimate()
    }

    /// A line for each design, with both axes logarithmic.
    fn by_design(&self, x: By, y: &str) -> Lines {
        self.lines(DESIGN, x, Axis::log, &Axis::log(y))
    }
}
