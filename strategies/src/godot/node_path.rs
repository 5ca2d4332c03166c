//! A parsed path to a node, and on to one of its properties.
//!
//! ```text
//! /root/Player:position:x      NodePath ──► count │ absolute │ hash │ names │ subnames
//!  └─ names ─┘ └ subnames ┘
//! ```
//!
//! Invariants: the pointer is null exactly for the empty path; no name or subname is empty, so
//! printing and parsing again gives an equal path.
//!
//! Origin: Godot 4.2's `NodePath`. It hashed a path by XOR of its parts, so that `A/B` collided
//! with `B/A`; ours depends on their order.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use super::{CowString, StringName};

/// Why text is not a [`NodePath`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NodePathError {
    /// Two colons have nothing between them.
    #[error("subname {} of the node path is empty: remove one `:` of `::`", index + 1)]
    EmptySubname {
        /// Which subname, counting from 0.
        index: usize,
    },
}

/// A path of [`StringName`]s, parsed once and shared by its clones.
///
/// ```
/// use internlab_strategies::godot::NodePath;
///
/// let path: NodePath = "../Player//Sprite:texture:".parse()?;
/// assert!(!path.is_absolute());
/// assert_eq!(path.names(), ["..", "Player", "Sprite"]);
/// assert_eq!(path.to_string(), "../Player/Sprite:texture");
/// assert!("Player::x".parse::<NodePath>().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct NodePath(Option<Arc<Record>>);

const _: () = assert!(size_of::<NodePath>() == size_of::<usize>());

#[derive(PartialEq, Eq)]
struct Record {
    hash: u32,
    absolute: bool,
    names: Vec<StringName>,
    subnames: Vec<StringName>,
}

/// Spreads each input bit over the word, so that the next part cannot cancel a small difference.
fn mix(word: u64) -> u64 {
    let product = word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

impl NodePath {
    pub(super) fn new(absolute: bool, names: Vec<StringName>, subnames: Vec<StringName>) -> Self {
        if !absolute && names.is_empty() && subnames.is_empty() {
            return Self(None);
        }
        // The number of names tells `A/B` from `A:B`.
        let shape = (names.len() as u64) << 1 | u64::from(absolute);
        let parts = names.iter().chain(&subnames).map(|part| u64::from(part.hash32()));
        let hash = parts.fold(mix(!shape), |hash, part| mix(hash ^ part)) as u32;
        Self(Some(Arc::new(Record { hash, absolute, names, subnames })))
    }

    /// Whether the path starts with `/`.
    #[inline]
    pub fn is_absolute(&self) -> bool {
        self.0.as_ref().is_some_and(|record| record.absolute)
    }

    /// Whether the path prints as nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The steps from node to node. `.`, `..` and `%X` are names like any other.
    #[inline]
    pub fn names(&self) -> &[StringName] {
        self.0.as_ref().map_or(&[], |record| &record.names)
    }

    /// The steps into the last node's properties.
    #[inline]
    pub fn subnames(&self) -> &[StringName] {
        self.0.as_ref().map_or(&[], |record| &record.subnames)
    }

    /// A cached hash that depends on the order of the parts, or 0 for the empty path.
    #[inline]
    pub fn hash32(&self) -> u32 {
        self.0.as_ref().map_or(0, |record| record.hash)
    }
}

impl TryFrom<&CowString> for NodePath {
    type Error = NodePathError;

    fn try_from(text: &CowString) -> Result<Self, NodePathError> {
        let text = text.strip_suffix(&[':']).unwrap_or(text);
        let mut pieces = text.split(|&c| c == ':');
        let nodes = pieces.next().unwrap_or_default();
        if let Some(index) = pieces.clone().position(<[char]>::is_empty) {
            return Err(NodePathError::EmptySubname { index });
        }
        let names = nodes.split(|&c| c == '/').filter(|name| !name.is_empty());
        Ok(Self::new(
            nodes.starts_with(&['/']),
            names.map(StringName::from_key).collect(),
            pieces.map(StringName::from_key).collect(),
        ))
    }
}

/// Decodes the text to UTF-32 first, as the engine does.
impl FromStr for NodePath {
    type Err = NodePathError;

    fn from_str(text: &str) -> Result<Self, NodePathError> {
        Self::try_from(&CowString::from(text))
    }
}

impl Hash for NodePath {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.hash32());
    }
}

impl fmt::Display for NodePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_absolute() {
            f.write_char('/')?;
        }
        for (index, name) in self.names().iter().enumerate() {
            write!(f, "{}{name}", if index == 0 { "" } else { "/" })?;
        }
        self.subnames().iter().try_for_each(|subname| write!(f, ":{subname}"))
    }
}

impl fmt::Debug for NodePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(f)
    }
}
