//! Random names that never repeat, with a chosen distribution of lengths.

use std::fmt;

use anyhow::{Context, bail, ensure};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use super::{Parameter, Random};
use crate::workload::limits::{self, MAX_NAME_BYTES};

/// One case and no underscore, so that the names stay distinct in a table that folds case or
/// splits off a number.
const ALPHABET: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz012345";
const BITS_PER_LETTER: usize = 5;
const LETTERS_PER_WORD: usize = 12;
/// The standard deviation of a log-normal length's logarithm.
const SPREAD: f64 = 0.5;

/// A distribution of name lengths, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// Always the same: `length=12`.
    Fixed(usize),
    /// Any from the first to the second, both included: `length=4..24`.
    Between(usize, usize),
    /// Around a median, with a tail of long names as in source code: `length=lognormal:12`.
    LogNormal(usize),
}

impl Default for Length {
    fn default() -> Self {
        Self::LogNormal(12)
    }
}

impl Length {
    fn sample(self, random: &mut Random) -> usize {
        match self {
            Self::Fixed(length) => length,
            Self::Between(min, max) => random.random_range(min..=max),
            Self::LogNormal(median) => {
                let factor = (SPREAD * random.sample::<f64, _>(StandardNormal)).exp();
                ((median as f64 * factor).round() as usize).clamp(1, MAX_NAME_BYTES)
            }
        }
    }

    fn max(self) -> usize {
        match self {
            Self::Fixed(max) | Self::Between(_, max) => max,
            Self::LogNormal(_) => MAX_NAME_BYTES,
        }
    }

    fn typical(self) -> usize {
        match self {
            Self::Fixed(length) | Self::LogNormal(length) => length,
            Self::Between(min, max) => min.midpoint(max),
        }
    }

    /// Refuses at once a workload of `count` such names that would pass a limit.
    pub(super) fn check_room(self, count: usize, extra_bytes: usize) -> anyhow::Result<()> {
        Ok(limits::check_size(count, count.saturating_mul(self.typical() + extra_bytes))?)
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(length) => write!(f, "{length}"),
            Self::Between(min, max) => write!(f, "{min}..{max}"),
            Self::LogNormal(median) => write!(f, "lognormal:{median}"),
        }
    }
}

impl Parameter for Length {
    fn set(&mut self, text: &str) -> anyhow::Result<()> {
        let bytes = |text: &str| {
            text.parse().ok().filter(|n| (1..=MAX_NAME_BYTES).contains(n)).with_context(|| {
                format!("expected 12, 4..24 or lognormal:12, with 1 to {MAX_NAME_BYTES} bytes")
            })
        };
        *self = if let Some(median) = text.strip_prefix("lognormal:") {
            Self::LogNormal(bytes(median)?)
        } else if let Some((min, max)) = text.split_once("..") {
            let (min, max) = (bytes(min)?, bytes(max)?);
            ensure!(min <= max, "the shorter length comes first");
            Self::Between(min, max)
        } else {
            Self::Fixed(bytes(text)?)
        };
        Ok(())
    }
}

/// Makes names that are all different, without remembering them: a name starts with a scrambled
/// count of the earlier names of its length.
#[derive(Debug)]
pub struct NameMaker {
    length: Length,
    key: u64,
    made_by_length: Vec<u64>,
    name: String,
}

impl NameMaker {
    /// A maker of names whose lengths follow `length`.
    pub fn new(length: Length, random: &mut Random) -> Self {
        Self { length, key: random.next_u64(), made_by_length: Vec::new(), name: String::new() }
    }

    /// The next name. Once a short length has no names left, the next longer one is used.
    ///
    /// # Errors
    /// If no allowed length has a name left.
    pub fn make(&mut self, random: &mut Random) -> anyhow::Result<&str> {
        let (length, count) = self.claim(self.length.sample(random))?;
        let mut word = scramble(count, self.key.wrapping_mul(length as u64), unique_bits(length));
        self.name.clear();
        for position in 1..=length {
            self.name.push(char::from(ALPHABET[word as usize % ALPHABET.len()]));
            word >>= BITS_PER_LETTER;
            if position % LETTERS_PER_WORD == 0 {
                word = random.next_u64();
            }
        }
        Ok(&self.name)
    }

    /// The next `count` names.
    ///
    /// # Errors
    /// As [`make`](Self::make), or if they would pass a limit.
    pub fn make_many(&mut self, count: usize, random: &mut Random) -> anyhow::Result<Vec<String>> {
        ensure!(count > 0, "there must be at least one name");
        self.length.check_room(count, 0)?;
        (0..count).map(|_| self.make(random).map(str::to_owned)).collect()
    }

    /// The first length from `shortest` up with a name left, and how many it has given.
    fn claim(&mut self, shortest: usize) -> anyhow::Result<(usize, u64)> {
        for length in shortest..=self.length.max() {
            if self.made_by_length.len() <= length {
                self.made_by_length.resize(length + 1, 0);
            }
            let made = &mut self.made_by_length[length];
            if *made < 1 << unique_bits(length) {
                *made += 1;
                return Ok((length, *made - 1));
            }
        }
        bail!("`length={}` has too few different names; allow longer ones", self.length)
    }
}

fn unique_bits(length: usize) -> usize {
    length.min(LETTERS_PER_WORD) * BITS_PER_LETTER
}

/// A permutation of the numbers of `bits` bits: adding, multiplying by an odd number and folding
/// the high half down can each be undone.
fn scramble(mut value: u64, key: u64, bits: usize) -> u64 {
    for _ in 0..3 {
        value = value.wrapping_add(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) & ((1 << bits) - 1);
        value ^= value >> (bits / 2 + 1);
    }
    value
}
