//! What the page's filters know about a table row, a panel or a mark.

use std::fmt;

use askama::filters::{Html, escape};

use crate::printable::printable;

/// The workload, thread count, pattern and contestant that something is about, where it is about only one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags {
    pub workload: Option<String>,
    pub threads: Option<String>,
    pub pattern: Option<String>,
    pub contestant: Option<String>,
}

impl Tags {
    /// The tags of something that is about one contestant.
    pub fn contestant(name: &str) -> Self {
        Self { contestant: Some(name.to_owned()), ..Self::default() }
    }

    /// These tags, with `other`'s where these have none.
    pub fn or(self, other: Self) -> Self {
        Self {
            workload: self.workload.or(other.workload),
            threads: self.threads.or(other.threads),
            pattern: self.pattern.or(other.pattern),
            contestant: self.contestant.or(other.contestant),
        }
    }
}

/// Writes the tags as escaped attributes, each after a space.
impl fmt::Display for Tags {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (key, value) in [
            ("w", &self.workload),
            ("t", &self.threads),
            ("p", &self.pattern),
            ("s", &self.contestant),
        ] {
            if let Some(value) = value {
                let Ok(value) = escape(printable(value), Html);
                write!(out, " data-{key}=\"{value}\"")?;
            }
        }
        Ok(())
    }
}
