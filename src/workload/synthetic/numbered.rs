//! What a game makes as it spawns objects: names that differ only in their last digits.

use std::fmt::Write;

use rand::RngExt;

use super::{Length, NameMaker, Parameters, Random, Synthetic};
use crate::workload::Builder;

/// A few stems with numbers, like Actor_123.
#[derive(Clone, Debug)]
pub struct Numbered {
    /// How many stems there are.
    pub stems: usize,
    /// How many names there are to draw from, spread evenly over the stems.
    pub names: usize,
    /// The number of operations.
    pub ops: usize,
    /// The lengths of the stems.
    pub length: Length,
}

impl Default for Numbered {
    fn default() -> Self {
        Self { stems: 100, names: 100_000, ops: 1_000_000, length: Length::default() }
    }
}

impl Synthetic for Numbered {
    const KIND: &'static str = "numbered";
    const ABOUT: &'static str = "a few stems with numbers, like Actor_123";

    fn parameters(&mut self) -> Parameters<'_> {
        vec![
            ("stems", &mut self.stems),
            ("names", &mut self.names),
            ("ops", &mut self.ops),
            ("length", &mut self.length),
        ]
    }

    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()> {
        self.length.check_room(self.ops, "_0".len())?;
        let stems = NameMaker::new(self.length, random).make_many(self.stems, random)?;
        let mut name = String::new();
        for _ in 0..self.ops {
            let index = random.random_range(0..self.names);
            name.clear();
            write!(name, "{}_{}", stems[index % stems.len()], index / stems.len())?;
            out.intern(&name)?;
        }
        Ok(())
    }
}
