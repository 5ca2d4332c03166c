//! The ways in which a program calls its interner.

use serde::{Deserialize, Serialize};

use super::{Variant, Variants};

/// The work that surrounds the calls of a timed loop.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Pattern {
    /// Compilers, parsers and loaders: scan a name, intern it, and branch on its symbol
    Lexer,
    /// A look-up whose result is used at once: each call waits for the previous symbol
    Dependent,
    /// Bulk work, such as dictionary-encoding a column: nothing but calls
    Loop,
}

impl Pattern {
    /// Every pattern.
    pub const ALL: [Self; 3] = [Self::Lexer, Self::Dependent, Self::Loop];

    /// The patterns, as the variants of an experiment.
    pub const VARIANTS: Variants = Variants::of(
        "pattern",
        &[Self::Lexer.variant(), Self::Dependent.variant(), Self::Loop.variant()],
    );

    /// Its variant in results.
    pub const fn variant(self) -> &'static Variant {
        match self {
            Self::Lexer => &Variant { key: "lexer", label: "lexer" },
            Self::Dependent => &Variant { key: "dependent", label: "dependent" },
            Self::Loop => &Variant { key: "loop", label: "loop" },
        }
    }

    /// The pattern whose variant has the key `key`.
    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|pattern| pattern.variant().key == key)
    }
}
