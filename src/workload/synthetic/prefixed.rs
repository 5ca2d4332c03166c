//! Paths, URLs and qualified names: a comparison reads far before it finds a difference.

use anyhow::ensure;
use rand::RngExt;

use super::{Length, NameMaker, Parameters, Random, Synthetic};
use crate::workload::Builder;
use crate::workload::limits::{LimitError, MAX_NAME_BYTES};

/// Names that share long prefixes.
#[derive(Clone, Debug)]
pub struct Prefixed {
    /// The length of a prefix, in bytes.
    pub prefix: usize,
    /// How many different prefixes there are.
    pub prefixes: usize,
    /// How many names there are to draw from.
    pub names: usize,
    /// The number of operations.
    pub ops: usize,
    /// The lengths of what follows the prefix.
    pub length: Length,
}

impl Default for Prefixed {
    fn default() -> Self {
        Self { prefix: 64, prefixes: 4, names: 50_000, ops: 500_000, length: Length::default() }
    }
}

impl Synthetic for Prefixed {
    const KIND: &'static str = "prefixed";
    const ABOUT: &'static str = "names that share long prefixes";

    fn parameters(&mut self) -> Parameters<'_> {
        vec![
            ("prefix", &mut self.prefix),
            ("prefixes", &mut self.prefixes),
            ("names", &mut self.names),
            ("ops", &mut self.ops),
            ("length", &mut self.length),
        ]
    }

    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()> {
        ensure!(self.prefix < MAX_NAME_BYTES, LimitError::NameBytes);
        self.length.check_room(self.ops, self.prefix)?;
        let prefixes =
            NameMaker::new(Length::Fixed(self.prefix), random).make_many(self.prefixes, random)?;
        let endings = NameMaker::new(self.length, random).make_many(self.names, random)?;
        let mut name = String::new();
        for _ in 0..self.ops {
            let index = random.random_range(0..endings.len());
            name.clone_from(&prefixes[index % prefixes.len()]);
            name.push_str(&endings[index]);
            out.intern(&name)?;
        }
        Ok(())
    }
}
