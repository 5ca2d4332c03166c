//! Symbols of one table that the whole process shares.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::LazyLock;

use crate::{InternError, LockFreeInterner, Symbol};

static TABLE: LazyLock<LockFreeInterner> = LazyLock::new(LockFreeInterner::new);

/// A 4-byte name that knows its text, because all of them share one table.
///
/// The table is never freed, so do not fill it with untrusted input. Names are ordered, printed
/// and serialized as their text; their hashes and indexes differ from run to run.
///
/// ```
/// use internlab_strategies::GlobalSymbol;
///
/// let player = GlobalSymbol::new("Player");
/// assert_eq!(player, GlobalSymbol::from("Player"));
/// assert_eq!(player.as_str(), "Player");
/// assert_eq!(format!("{player}!"), "Player!");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GlobalSymbol(Symbol);

impl GlobalSymbol {
    /// The symbol for `name`, which is added if it is new.
    #[inline]
    pub fn new(name: &str) -> Self {
        Self(TABLE.intern(name))
    }

    /// The symbol for `name`, if it has one. Never inserts.
    #[inline]
    pub fn find(name: &str) -> Option<Self> {
        TABLE.find(name).map(Self)
    }

    /// The name's text.
    #[inline]
    pub fn as_str(self) -> &'static str {
        &LazyLock::force(&TABLE)[self.0]
    }

    /// As [`Symbol::index`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0.index()
    }
}

/// The empty name.
impl Default for GlobalSymbol {
    fn default() -> Self {
        Self::new("")
    }
}

impl FromStr for GlobalSymbol {
    type Err = InternError;

    fn from_str(name: &str) -> Result<Self, InternError> {
        TABLE.try_intern(name).map(Self)
    }
}

/// There is no `Borrow<str>`, because a symbol hashes as its index and not as its text.
impl Deref for GlobalSymbol {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for GlobalSymbol {
    #[inline]
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

macro_rules! conversions {
    (from: $($source:ty),*; into: $($target:ty),*; equals: $($text:ty),*) => {
        $(impl From<$source> for GlobalSymbol {
            #[inline]
            fn from(name: $source) -> Self {
                Self::new(&name)
            }
        })*

        $(impl From<GlobalSymbol> for $target {
            #[inline]
            fn from(symbol: GlobalSymbol) -> Self {
                symbol.as_str().into()
            }
        })*

        $(impl PartialEq<$text> for GlobalSymbol {
            #[inline]
            fn eq(&self, text: &$text) -> bool {
                self.as_str() == &text[..]
            }
        }

        impl PartialEq<GlobalSymbol> for $text {
            #[inline]
            fn eq(&self, symbol: &GlobalSymbol) -> bool {
                symbol == self
            }
        })*
    };
}

conversions!(from: &str, &String, String; into: &'static str, String; equals: str, &str, String);

impl Ord for GlobalSymbol {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for GlobalSymbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for GlobalSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}

impl fmt::Debug for GlobalSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

#[cfg(feature = "serde")]
mod as_text {
    use serde::de::{Error, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{GlobalSymbol, fmt};

    impl Serialize for GlobalSymbol {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_str(self.as_str())
        }
    }

    impl<'de> Deserialize<'de> for GlobalSymbol {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_str(Name)
        }
    }

    /// Interns the text where it lies, with no `String` in between.
    struct Name;

    impl Visitor<'_> for Name {
        type Value = GlobalSymbol;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a name")
        }

        fn visit_str<E: Error>(self, name: &str) -> Result<GlobalSymbol, E> {
            name.parse().map_err(E::custom)
        }
    }
}
