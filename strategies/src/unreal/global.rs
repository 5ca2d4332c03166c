//! Names in a process-wide pool, as the engine has them.
//!
//! Layout: exactly a [`PoolName`]. Invariant: each case mode has one pool, which is never dropped,
//! so every name can print itself. Origin: Unreal's `FName`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::{CaseMode, EntryId, FirstSpelling, HardCoded, PoolName, PoolStats, Preserving};
use crate::{InternError, Interner};

/// An 8-byte name that ignores ASCII case, and prints in the first spelling that was stored.
///
/// ```
/// use internlab_strategies::unreal::Name;
///
/// let door: Name = "Door_0".parse()?;
/// assert_eq!(door, "dOOR_0".parse()?);
/// assert_ne!(door, "Door".parse()?);
/// assert_eq!("Door_01".parse::<Name>()?.number(), None);
/// assert_eq!(Name::default().to_string(), "None");
/// assert!("x".repeat(1024).parse::<Name>().is_err());
/// # Ok::<(), internlab_strategies::InternError>(())
/// ```
pub type Name = GlobalName<FirstSpelling>;

/// A 12-byte name that ignores ASCII case, but prints as it was written.
///
/// ```
/// use internlab_strategies::unreal::PreservedName;
///
/// let (first, second) = (PreservedName::new("Door")?, PreservedName::new("DOOR")?);
/// assert_eq!(first, second);
/// assert_eq!(format!("{first} {second}"), "Door DOOR");
/// # Ok::<(), internlab_strategies::InternError>(())
/// ```
pub type PreservedName = GlobalName<Preserving>;

const _: () = assert!(size_of::<Name>() == 8 && size_of::<PreservedName>() == 12);

/// A name in the process-wide pool of its case mode: a [`Name`] or a [`PreservedName`].
///
/// `Ord` is the order of ids, which is quick but depends on the order of interning. For
/// alphabetical order, use [`lexical_cmp`](Self::lexical_cmp).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GlobalName<C: CaseMode>(PoolName<C>);

impl<C: CaseMode> GlobalName<C> {
    /// `None`, the default. Empty text is `None` too.
    pub const NONE: Self = Self(PoolName::NONE);

    /// The name for `text`, which is added if it is new.
    ///
    /// # Errors
    /// If the text is over [`MAX_LENGTH`](super::MAX_LENGTH), or the pool is full.
    #[inline]
    pub fn new(text: &str) -> Result<Self, InternError> {
        C::global_pool().try_intern(text).map(Self)
    }

    /// The name for `text`, if the pool has its entry. Never inserts.
    #[inline]
    pub fn find(text: &str) -> Option<Self> {
        C::global_pool().find(text).map(Self)
    }

    /// Whether this is `None`, in any case and with no number.
    #[inline]
    pub fn is_none(self) -> bool {
        self.0.is_none()
    }

    /// The 12 of `Actor_12`.
    #[inline]
    pub fn number(self) -> Option<u32> {
        self.0.number()
    }

    /// As [`PoolName::with_number`].
    #[inline]
    pub fn with_number(self, number: u32) -> Option<Self> {
        self.0.with_number(number).map(Self)
    }

    /// The entry that all spellings and numbers of this name share.
    #[inline]
    pub fn comparison_id(self) -> EntryId {
        self.0.comparison_id()
    }

    /// The entry that this name prints from.
    #[inline]
    pub fn display_id(self) -> EntryId {
        self.0.display_id()
    }

    /// Which hard-coded name this equals, if any.
    #[inline]
    pub fn to_hard_coded(self) -> Option<HardCoded> {
        C::global_pool().to_hard_coded(self.0)
    }

    /// Hands the text to `read`, without allocating.
    #[inline]
    pub fn with_text<R>(self, read: impl FnOnce(&str) -> R) -> R {
        C::global_pool().with_text(&self.0, read)
    }

    /// As [`Pool::lexical_cmp`](super::Pool::lexical_cmp). It fits `sort_by`.
    pub fn lexical_cmp(&self, other: &Self) -> Ordering {
        C::global_pool().lexical_cmp(self.0, other.0)
    }

    /// What the process-wide pool holds.
    pub fn pool_stats() -> PoolStats {
        C::global_pool().stats()
    }
}

impl<C: CaseMode> From<HardCoded> for GlobalName<C> {
    #[inline]
    fn from(name: HardCoded) -> Self {
        Self(C::global_pool().hard_coded(name))
    }
}

impl<C: CaseMode> FromStr for GlobalName<C> {
    type Err = InternError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, InternError> {
        Self::new(text)
    }
}

impl<C: CaseMode> fmt::Display for GlobalName<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|text| f.pad(text))
    }
}

impl<C: CaseMode> fmt::Debug for GlobalName<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|text| text.fmt(f))
    }
}
