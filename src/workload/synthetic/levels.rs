//! A game: a level's names arrive together, are used for a while, and die together.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Length, NameMaker, Parameters, Random, Synthetic, parameter};
use crate::workload::{Builder, Op};

/// Levels that are loaded, played and unloaded in turn.
#[derive(Clone, Debug)]
pub struct Levels {
    /// The number of levels.
    pub levels: usize,
    /// How many names each level loads.
    pub names: usize,
    /// The share of a level's names that every level loads again, as common assets are.
    pub common: f64,
    /// How many names the engine interns first and holds to the end.
    pub engine: usize,
    /// How many times play uses a name in each level. Half are an intern whose symbol is released
    /// at once, a quarter are finds, and a quarter are resolves.
    pub play: usize,
    /// The lengths of the names.
    pub length: Length,
}

impl Default for Levels {
    fn default() -> Self {
        let length = Length::default();
        Self { levels: 12, names: 20_000, common: 0.25, engine: 5_000, play: 60_000, length }
    }
}

impl Synthetic for Levels {
    const KIND: &'static str = "levels";
    const ABOUT: &'static str = "levels of a game that are loaded, played and unloaded";

    fn parameters(&mut self) -> Parameters<'_> {
        vec![
            ("levels", &mut self.levels),
            ("names", &mut self.names),
            ("common", &mut self.common),
            ("engine", &mut self.engine),
            ("play", &mut self.play),
            ("length", &mut self.length),
        ]
    }

    fn fill(&self, random: &mut Random, out: &mut Builder) -> anyhow::Result<()> {
        let common = (parameter::share("common", self.common)? * self.names as f64) as usize;
        let per_level = 2 * self.names + self.play * 3 / 2;
        self.length.check_room(self.engine + self.levels.saturating_mul(per_level), 0)?;

        let mut maker = NameMaker::new(self.length, random);
        let engine = maker.make_many(self.engine, random)?;
        engine.iter().try_for_each(|name| out.intern(name))?;
        let mut level = maker.make_many(self.names, random)?;
        for _ in 0..self.levels {
            level.iter().try_for_each(|name| out.intern(name))?;
            for _ in 0..self.play {
                let names = if random.random() { &engine } else { &level };
                let name = names.choose(random).expect("there is at least one name");
                let ops: &[Op] = match random.random_range(0..4) {
                    0 => &[Op::Find],
                    1 => &[Op::Resolve],
                    _ => &[Op::Intern, Op::Release],
                };
                ops.iter().try_for_each(|&op| out.push(name, op, None))?;
            }
            level.iter().try_for_each(|name| out.push(name, Op::Release, None))?;
            for name in &mut level[common..] {
                maker.make(random)?.clone_into(name);
            }
        }
        Ok(())
    }
}
