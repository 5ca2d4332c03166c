//! Any mix, from threads that share no name to threads that share all of them.

use anyhow::ensure;
use rand::RngExt;

use super::{Length, NameMaker, Parameters, Random, Synthetic, parameter};
use crate::workload::limits::{LimitError, MAX_THREADS};
use crate::workload::{Builder, Op};

/// Recorded threads with a share of their names in common.
#[derive(Clone, Debug)]
pub struct Overlap {
    /// The number of threads, which take the operations in turn.
    pub threads: usize,
    /// The share of a thread's names that all threads use.
    pub common: f64,
    /// How many names each thread draws from.
    pub names: usize,
    /// The number of operations.
    pub ops: usize,
    /// The lengths of the names.
    pub length: Length,
}

impl Default for Overlap {
    fn default() -> Self {
        Self { threads: 2, common: 0.5, names: 20_000, ops: 1_000_000, length: Length::default() }
    }
}

impl Synthetic for Overlap {
    const KIND: &'static str = "overlap";
    const ABOUT: &'static str = "threads that have a share of their names in common";

    fn parameters(&mut self) -> Parameters<'_> {
        vec![
            ("threads", &mut self.threads),
            ("common", &mut self.common),
            ("names", &mut self.names),
            ("ops", &mut self.ops),
            ("length", &mut self.length),
        ]
    }

    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()> {
        ensure!(self.threads <= MAX_THREADS, LimitError::Threads);
        let common =
            (parameter::share("common", self.common)? * self.names as f64).round() as usize;
        let private = self.names - common;
        self.length.check_room(self.ops, 0)?;
        // The common names come first, and then those of each thread.
        let names = NameMaker::new(self.length, random)
            .make_many(common + private * self.threads, random)?;
        for thread in (0..self.threads).cycle().take(self.ops) {
            let drawn = random.random_range(0..self.names);
            let index = if drawn < common { drawn } else { drawn + private * thread };
            out.push(&names[index], Op::Intern, Some(thread as u64))?;
        }
        Ok(())
    }
}
