//! Names in the process-wide table, as the engine has them.
//!
//! Layout: one pointer, null for the empty name. Invariant: all come from one table, so two are
//! equal exactly when their texts are. Origin: Godot 4.2's `StringName` and its `SNAME` macro.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::key::Key;
use super::{CowString, NameRef, NameTable};
use crate::Interner;

static TABLE: LazyLock<NameTable> = LazyLock::new(NameTable::default);

/// An interned name. Comparing two compares pointers, and hashing one reads its cached hash.
///
/// Making one takes the table's lock even if the name exists, so keep it or use
/// [`sname!`](crate::sname). The last drop frees the entry.
///
/// ```
/// use internlab_strategies::godot::{StringName, djb2};
///
/// let jump = StringName::from("jump");
/// assert_eq!(jump, StringName::from("jump")); // pointers
/// assert_eq!(jump, "jump"); // characters
/// assert_eq!(jump.hash32(), djb2("jump"));
/// assert_eq!(jump.to_string(), "jump");
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct StringName(NameRef);

const _: () = assert!(size_of::<StringName>() == size_of::<usize>());

impl StringName {
    /// The name for `text`, which is added if it is new.
    #[inline]
    pub fn new(text: &str) -> Self {
        Self::from_key(text)
    }

    /// The name for a literal, as for a method binding. A new entry points at the text and has no
    /// string of its own. The name is never freed.
    ///
    /// ```
    /// use internlab_strategies::godot::StringName;
    ///
    /// assert_eq!(StringName::from_static(&"_ready"), StringName::new("_ready"));
    /// ```
    pub fn from_static(literal: &'static &'static str) -> Self {
        Self(TABLE.intern_literal(literal))
    }

    /// The name for `text`, if somebody holds it. Never inserts, but takes the lock.
    #[inline]
    pub fn search(text: &str) -> Option<Self> {
        TABLE.find(text).map(Self)
    }

    /// The text. It shares the entry's buffer, or is a new string if the entry has only a literal.
    #[inline]
    pub fn text(&self) -> CowString {
        self.0.text()
    }

    /// The cached [`djb2`](super::djb2) hash, or 0 for the empty name.
    #[inline]
    pub fn hash32(&self) -> u32 {
        self.0.hash32()
    }

    /// Whether this is the empty name, which is null and never stored.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(super) fn from_key(key: &(impl Key + ?Sized)) -> Self {
        Self(TABLE.intern_key(key))
    }
}

/// A `&'static` [`StringName`](crate::godot::StringName) for a literal or a constant. It is
/// interned once per call site, and never freed.
///
/// ```
/// use internlab_strategies::godot::{StringName, sname};
///
/// fn is_attack(action: &StringName) -> bool {
///     action == sname!("fire") // no hashing and no lock after the first call
/// }
/// assert!(is_attack(&"fire".into()));
/// ```
#[macro_export]
macro_rules! sname {
    ($text:expr) => {{
        // Items are not hygienic: a plainer name would hide the caller's constant of that name.
        static __INTERNLAB_SNAME: ::std::sync::LazyLock<$crate::godot::StringName> =
            ::std::sync::LazyLock::new(|| $crate::godot::StringName::from_static(const { &$text }));
        ::std::sync::LazyLock::force(&__INTERNLAB_SNAME)
    }};
}

impl From<&str> for StringName {
    #[inline]
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

/// A new entry shares the string's buffer.
impl From<&CowString> for StringName {
    #[inline]
    fn from(text: &CowString) -> Self {
        Self::from_key(text)
    }
}

/// As [`StringName::text`].
impl From<&StringName> for CowString {
    #[inline]
    fn from(name: &StringName) -> Self {
        name.text()
    }
}

impl FromStr for StringName {
    type Err = Infallible;

    #[inline]
    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::new(text))
    }
}

impl PartialEq<CowString> for StringName {
    #[inline]
    fn eq(&self, text: &CowString) -> bool {
        self.0.has_text(text)
    }
}

impl PartialEq<str> for StringName {
    #[inline]
    fn eq(&self, text: &str) -> bool {
        self.0.has_text(text)
    }
}

impl PartialEq<&str> for StringName {
    #[inline]
    fn eq(&self, text: &&str) -> bool {
        self.0.has_text(*text)
    }
}

impl fmt::Display for StringName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.with_utf8(|text| f.pad(text))
    }
}

impl fmt::Debug for StringName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
