//! Nothing but inserts and growth.

use super::{Length, NameMaker, Parameters, Random, Synthetic};
use crate::workload::Builder;

/// Every name is new.
#[derive(Clone, Debug)]
pub struct AllNew {
    /// The number of names, and so of operations.
    pub names: usize,
    /// The lengths of the names.
    pub length: Length,
}

impl Default for AllNew {
    fn default() -> Self {
        Self { names: 2_000_000, length: Length::default() }
    }
}

impl Synthetic for AllNew {
    const KIND: &'static str = "new";
    const ABOUT: &'static str = "every name is new";

    fn parameters(&mut self) -> Parameters<'_> {
        vec![("names", &mut self.names), ("length", &mut self.length)]
    }

    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()> {
        self.length.check_room(self.names, 0)?;
        let mut maker = NameMaker::new(self.length, random);
        for _ in 0..self.names {
            out.intern(maker.make(random)?)?;
        }
        Ok(())
    }
}
