//! Making a table.

use super::{Context, Design, Table};
use crate::store::{Budget, Store};
use crate::{Exact, Interner, KeyPolicy, Local, Observer};

/// How to make a table. Each of our interners is made `from` these.
///
/// ```
/// use internlab_strategies::{DefaultInterner, InternError, Interner, Options};
///
/// let names = DefaultInterner::from(Options::new().capacity(1000).byte_limit(8));
/// let player = names.try_intern("Player")?;
/// assert_eq!(names.try_intern("Enemy"), Err(InternError::OutOfBytes));
/// assert_eq!(names.try_intern("Player"), Ok(player));
/// # Ok::<(), InternError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options<'a, K = Exact> {
    capacity: usize,
    name_limit: Option<usize>,
    byte_limit: Option<usize>,
    names: &'a [&'a str],
    keys: K,
}

impl Options<'_> {
    /// An empty table with no limits.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<'a, K> Options<'a, K> {
    /// Makes the index large enough for this many names at once, so that it need not grow. Each
    /// writer past the second takes up to 64 of them.
    pub fn capacity(self, names: usize) -> Self {
        Self { capacity: names, ..self }
    }

    /// Refuses a new name once the table has this many.
    pub fn name_limit(self, names: usize) -> Self {
        Self { name_limit: Some(names), ..self }
    }

    /// Refuses a new name that would take the total length of all names past `bytes`.
    ///
    /// The empty name aside, each name has a byte, so this bounds the table's memory too. Both
    /// limits also count the names that other threads are in the middle of adding, so where
    /// threads race at a limit, a new name may be refused a little early.
    pub fn byte_limit(self, bytes: usize) -> Self {
        Self { byte_limit: Some(bytes), ..self }
    }

    /// Starts the table with these names, whose indexes are their places in the list. Making the
    /// table panics if two of them are the same name, or if they pass a limit.
    pub fn names(self, names: &'a [&'a str]) -> Self {
        Self { names, ..self }
    }

    /// Hashes and compares names with `keys`.
    pub fn keys<L>(self, keys: L) -> Options<'a, L> {
        let Self { capacity, name_limit, byte_limit, names, .. } = self;
        Options { capacity, name_limit, byte_limit, names, keys }
    }
}

impl<D: Design, K: KeyPolicy, O: Observer + Default> From<Options<'_, K>> for Table<D, K, O> {
    fn from(options: Options<'_, K>) -> Self {
        let Options { capacity, name_limit, byte_limit, names, keys } = options;
        let budget = name_limit.or(byte_limit).map(|_| {
            Budget::new(name_limit.unwrap_or(usize::MAX), byte_limit.unwrap_or(usize::MAX))
        });
        let context =
            Context { cpu: keys.cpu(), store: Store::new(budget), keys, observer: O::default() };
        let table = Self { index: D::with_capacity(capacity.max(names.len())), context };
        let mut local = table.local();
        for (place, name) in names.iter().enumerate() {
            assert!(local.intern(name).index() == place, "the name {name:?} is listed twice");
        }
        drop(local);
        table
    }
}

impl<D: Design, K: KeyPolicy + Default, O: Observer + Default> Default for Table<D, K, O> {
    fn default() -> Self {
        Options::default().into()
    }
}

impl<D: Design> Table<D> {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty table that takes `names` names before its index grows.
    pub fn with_capacity(names: usize) -> Self {
        Options::new().capacity(names).into()
    }

    /// A table that starts with `names`, as [`Options::names`] describes.
    pub fn with_names(names: &[&str]) -> Self {
        Options::new().names(names).into()
    }
}
