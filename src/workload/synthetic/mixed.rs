//! Any mix, from only known names to only new ones.

use rand::RngExt;

use super::{Length, NameMaker, Parameters, Random, Synthetic, parameter};
use crate::workload::Builder;

/// A share of new names among repeats.
#[derive(Clone, Debug)]
pub struct Mixed {
    /// The share of operations that bring a name which is used only once.
    pub new: f64,
    /// How many names the other operations draw from.
    pub names: usize,
    /// The number of operations.
    pub ops: usize,
    /// The lengths of the names.
    pub length: Length,
}

impl Default for Mixed {
    fn default() -> Self {
        Self { new: 0.1, names: 1_000, ops: 1_000_000, length: Length::default() }
    }
}

impl Synthetic for Mixed {
    const KIND: &'static str = "mixed";
    const ABOUT: &'static str = "a share of new names among repeats";

    fn parameters(&mut self) -> Parameters<'_> {
        vec![
            ("new", &mut self.new),
            ("names", &mut self.names),
            ("ops", &mut self.ops),
            ("length", &mut self.length),
        ]
    }

    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()> {
        let new = parameter::share("new", self.new)?;
        self.length.check_room(self.ops, 0)?;
        let mut maker = NameMaker::new(self.length, random);
        let repeated = maker.make_many(self.names, random)?;
        for _ in 0..self.ops {
            if random.random_bool(new) {
                out.intern(maker.make(random)?)?;
            } else {
                out.intern(&repeated[random.random_range(0..repeated.len())])?;
            }
        }
        Ok(())
    }
}
