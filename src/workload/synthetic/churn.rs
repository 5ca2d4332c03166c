//! A server or a stream processor: labels keep arriving, and old ones are never needed again.

use super::{Length, Mixed, Parameters, Random, Synthetic};
use crate::workload::Builder;

/// Rows with a new label among repeats, of which only the latest are held.
#[derive(Clone, Debug)]
pub struct Churn {
    /// The number of rows. Each is an intern and, once it leaves the window, a release.
    pub rows: usize,
    /// One row in this many, at random, has a label that is used only once.
    pub every: usize,
    /// How many of the latest rows the program holds.
    pub window: usize,
    /// How many labels the other rows draw from.
    pub names: usize,
    /// The lengths of the labels.
    pub length: Length,
}

impl Default for Churn {
    fn default() -> Self {
        Self { rows: 2_000_000, every: 6, window: 9_216, names: 1_000, length: Length::default() }
    }
}

impl Synthetic for Churn {
    const KIND: &'static str = "churn";
    const ABOUT: &'static str =
        "new names among repeats, each released when it leaves a sliding window";

    fn parameters(&mut self) -> Parameters<'_> {
        vec![
            ("rows", &mut self.rows),
            ("every", &mut self.every),
            ("window", &mut self.window),
            ("names", &mut self.names),
            ("length", &mut self.length),
        ]
    }

    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()> {
        let Self { rows, every, window, names, length } = *self;
        length.check_room(rows + rows.saturating_sub(window), 0)?;
        let mut labels = Builder::default();
        Mixed { new: 1.0 / every as f64, names, ops: rows, length }.fill(random, &mut labels)?;
        Ok(out.append(&labels.finish("").with_window(window)?)?)
    }
}
