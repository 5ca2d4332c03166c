//! A test as data, so that it can be sent to another process, shrunk and printed.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// Calls on two tables that start empty. At the end, every name is resolved once more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Script(pub(super) Vec<Step>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Step {
    /// Makes `call` for each of `names`.
    Call { table: Which, through: Through, call: Call, names: Vec<String> },
    /// Finds, interns and resolves every name that the table has been given.
    Recheck(Which),
    /// Drops both tables' handles, and perhaps more.
    Drop(Dropped),
    /// Threads intern the same new names together, in a table of their own.
    Race { threads: usize, names: usize },
    /// Interns this many new names in a table of their own, and resolves them.
    Crowd { names: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Which {
    First,
    Second,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Through {
    Table,
    Handle,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Call {
    Intern,
    TryIntern,
    InternBatch,
    /// Each name twice: with other text after it, and at the end of its source.
    InternRange,
    InternColumn,
    Find,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Dropped {
    Handles,
    /// Some symbols of a table that frees names. If it collects, it is then told to.
    Symbols(Which, Lengths),
    /// The table and its symbols; a new table takes its place.
    Table(Which),
}

/// Picks names by a rule that still holds for each when a script is shrunk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Lengths {
    Any,
    Odd,
    Even,
}

impl Lengths {
    pub(super) fn include(self, name: &str) -> bool {
        self == Self::Any || name.len().is_multiple_of(2) == (self == Self::Even)
    }
}

/// Every way to intern a name.
pub(super) const WAYS: [(Through, Call); 8] = [
    (Through::Table, Call::Intern),
    (Through::Handle, Call::Intern),
    (Through::Table, Call::InternBatch),
    (Through::Handle, Call::InternBatch),
    (Through::Handle, Call::InternRange),
    (Through::Handle, Call::InternColumn),
    (Through::Table, Call::TryIntern),
    (Through::Handle, Call::TryIntern),
];

/// The name numbered `number`: as near to `length` bytes as it can be, and unlike every other.
pub(super) fn numbered(number: usize, length: usize) -> String {
    let scrambled = (number as u128 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
    let mut name = format!("{number:x}.{scrambled:032x}");
    name.truncate(length.max(name.len() - 32));
    name
}

/// A name as a Rust literal, without its middle if it is long.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(name) = self;
        if name.len() <= 48 {
            return write!(f, "{name:?}");
        }
        let start = &name[..name.floor_char_boundary(24)];
        let end = &name[name.ceil_char_boundary(name.len() - 8)..];
        write!(f, "{start:?}..{end:?} ({} bytes)", name.len())
    }
}

impl Display for Which {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["table", "other_table"][*self as usize])
    }
}

/// The most names of a step, and steps of a script, that are printed.
const SHOWN: usize = 8;

impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call { table, through, call, names } => {
                let handle = if *through == Through::Handle { "_handle" } else { "" };
                let mut shown: Vec<_> =
                    names.iter().take(SHOWN).map(|name| Quoted(name).to_string()).collect();
                if names.len() > SHOWN {
                    shown.push(format!("and {} more", names.len() - SHOWN));
                }
                let list = shown.join(", ");
                let method = match call {
                    Call::InternBatch => {
                        return write!(f, "{table}{handle}.intern_batch([{list}])");
                    }
                    Call::InternColumn => {
                        return write!(f, "{table}{handle}.intern_column([{list}])");
                    }
                    Call::InternRange => "intern_range",
                    Call::Intern => "intern",
                    Call::TryIntern => "try_intern",
                    Call::Find => "find",
                };
                match names.len() {
                    1 => write!(f, "{table}{handle}.{method}({list})"),
                    _ => write!(f, "for name in [{list}] {{ {table}{handle}.{method}(name) }}"),
                }
            }
            Self::Recheck(table) => write!(f, "find and intern each name of {table} again"),
            Self::Drop(Dropped::Handles) => f.write_str("drop the handles"),
            Self::Drop(Dropped::Symbols(table, lengths)) => {
                let lengths = ["any", "odd", "even"][*lengths as usize];
                write!(f, "free the names of {table} that are of {lengths} length")
            }
            Self::Drop(Dropped::Table(table)) => write!(f, "{table} = Default::default()"),
            Self::Race { threads, names } => {
                write!(f, "{threads} threads intern the same {names} new names together")
            }
            Self::Crowd { names } => write!(f, "intern {names} different names"),
        }
    }
}

impl Script {
    /// A line for each step, as far as anyone would read.
    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.0.iter().take(SHOWN).map(Step::to_string).collect();
        match self.0.len() {
            0 => lines.push("make an empty table, and drop it".to_owned()),
            steps if steps > SHOWN => lines.push(format!("and {} more steps", steps - SHOWN)),
            _ => {}
        }
        lines
    }
}
