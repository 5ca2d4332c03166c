//! The case that defeats sharding: every thread wants the same few names.

use rand::RngExt;

use super::{Length, NameMaker, Parameters, Random, Synthetic, parameter};
use crate::workload::Builder;

/// A few hot names take most operations.
#[derive(Clone, Debug)]
pub struct Hot {
    /// How many names are hot.
    pub hot: usize,
    /// The share of operations that go to the hot names.
    pub share: f64,
    /// How many other names there are.
    pub names: usize,
    /// The number of operations.
    pub ops: usize,
    /// The lengths of the names.
    pub length: Length,
}

impl Default for Hot {
    fn default() -> Self {
        Self { hot: 4, share: 0.9, names: 10_000, ops: 1_000_000, length: Length::default() }
    }
}

impl Synthetic for Hot {
    const KIND: &'static str = "hot";
    const ABOUT: &'static str = "a few hot names take most operations";

    fn parameters(&mut self) -> Parameters<'_> {
        vec![
            ("hot", &mut self.hot),
            ("share", &mut self.share),
            ("names", &mut self.names),
            ("ops", &mut self.ops),
            ("length", &mut self.length),
        ]
    }

    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()> {
        let share = parameter::share("share", self.share)?;
        self.length.check_room(self.ops, 0)?;
        let mut maker = NameMaker::new(self.length, random);
        let hot = maker.make_many(self.hot, random)?;
        let cold = maker.make_many(self.names, random)?;
        for _ in 0..self.ops {
            let pool = if random.random_bool(share) { &hot } else { &cold };
            out.intern(&pool[random.random_range(0..pool.len())])?;
        }
        Ok(())
    }
}
