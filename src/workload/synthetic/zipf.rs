//! The usual model of identifiers and words: a few are common and most are rare.

use anyhow::ensure;
use rand::RngExt;

use super::{Length, NameMaker, Parameters, Random, Synthetic};
use crate::workload::Builder;

/// Past this, every draw is the first name.
const MAX_SKEW: f64 = 100.0;

/// Names drawn by Zipf's law.
#[derive(Clone, Debug)]
pub struct Zipf {
    /// How many names there are to draw from.
    pub names: usize,
    /// The name of rank `r` is drawn in proportion to `1 / r^skew`.
    pub skew: f64,
    /// The number of operations.
    pub ops: usize,
    /// The lengths of the names.
    pub length: Length,
}

impl Default for Zipf {
    fn default() -> Self {
        Self { names: 100_000, skew: 1.0, ops: 1_000_000, length: Length::default() }
    }
}

impl Synthetic for Zipf {
    const KIND: &'static str = "zipf";
    const ABOUT: &'static str = "names drawn by Zipf's law";

    fn parameters(&mut self) -> Parameters<'_> {
        vec![
            ("names", &mut self.names),
            ("skew", &mut self.skew),
            ("ops", &mut self.ops),
            ("length", &mut self.length),
        ]
    }

    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()> {
        ensure!((0.0..=MAX_SKEW).contains(&self.skew), "`skew` runs from 0 to {MAX_SKEW}");
        self.length.check_room(self.ops, 0)?;
        let names = NameMaker::new(self.length, random).make_many(self.names, random)?;
        let ranks = rand_distr::Zipf::new(names.len() as f64, self.skew)?;
        for _ in 0..self.ops {
            let rank = random.sample(ranks) as usize;
            out.intern(&names[rank.clamp(1, names.len()) - 1])?;
        }
        Ok(())
    }
}
