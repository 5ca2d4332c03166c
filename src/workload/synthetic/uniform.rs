//! The worst case for a cache: no name is more common than another.

use rand::RngExt;

use super::{Length, NameMaker, Parameters, Random, Synthetic};
use crate::workload::Builder;

/// Names drawn with equal chances.
#[derive(Clone, Debug)]
pub struct Uniform {
    /// How many names there are to draw from.
    pub names: usize,
    /// The number of operations.
    pub ops: usize,
    /// The lengths of the names.
    pub length: Length,
}

impl Default for Uniform {
    fn default() -> Self {
        Self { names: 100_000, ops: 1_000_000, length: Length::default() }
    }
}

impl Synthetic for Uniform {
    const KIND: &'static str = "uniform";
    const ABOUT: &'static str = "names drawn with equal chances";

    fn parameters(&mut self) -> Parameters<'_> {
        vec![("names", &mut self.names), ("ops", &mut self.ops), ("length", &mut self.length)]
    }

    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()> {
        self.length.check_room(self.ops, 0)?;
        let names = NameMaker::new(self.length, random).make_many(self.names, random)?;
        for _ in 0..self.ops {
            out.intern(&names[random.random_range(0..names.len())])?;
        }
        Ok(())
    }
}
