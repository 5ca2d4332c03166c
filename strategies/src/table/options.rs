//! Making a table.

use super::{Design, Table, Uncached, WithCache};
use crate::key_policy::Keys;
use crate::lookup::CacheSize;
use crate::store::Budget;
use crate::{BuildError, Exact, Key, KeyPolicy, Observer};

/// The names that every design holds.
const MAX_CAPACITY: usize = 1_700_000_000;
const MAX_SHARDS: usize = 1 << 16;
const MAX_CACHE_LINES: usize = 1 << 20;

/// How to make a table.
///
/// ```
/// use internlab_strategies::{DefaultInterner, InternError, Options};
///
/// let names: DefaultInterner = Options::new().capacity(1000).byte_limit(8).build()?;
/// let player = names.try_intern("Player")?;
/// assert_eq!(names.try_intern("Enemy"), Err(InternError::OutOfBytes));
/// assert_eq!(names.try_intern("Player"), Ok(player));
/// # Ok::<(), internlab_strategies::BuildError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options<'a, K = Exact> {
    settings: Settings,
    names: &'a [&'a str],
    keys: K,
}

/// The options that a table keeps.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub(crate) capacity: usize,
    pub(crate) shards: usize,
    pub(super) cache_size: CacheSize,
    pub(super) name_limit: Option<usize>,
    pub(super) byte_limit: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        let shards = if cfg!(loom) { 1 } else { 32 };
        Self {
            capacity: 0,
            shards,
            cache_size: CacheSize::Automatic,
            name_limit: None,
            byte_limit: None,
        }
    }
}

impl Settings {
    pub(super) fn budget(&self) -> Option<Budget> {
        let [names, bytes] =
            [self.name_limit, self.byte_limit].map(|limit| limit.unwrap_or(usize::MAX));
        self.name_limit.or(self.byte_limit).map(|_| Budget::new(names, bytes))
    }

    fn checked(mut self) -> Result<Self, BuildError> {
        // Every name but one has a byte.
        let limits = [self.name_limit, self.byte_limit.map(|bytes| bytes.saturating_add(1))];
        self.capacity = limits.into_iter().flatten().fold(self.capacity, usize::min);
        let check = |option, value, least, most| {
            let in_range = (least..=most).contains(&value);
            in_range.then_some(()).ok_or(BuildError::OutOfRange { option, value, least, most })
        };
        check("capacity", self.capacity, 0, MAX_CAPACITY)?;
        check("shards", self.shards, 1, MAX_SHARDS)?;
        if let CacheSize::Fixed(lines) = self.cache_size {
            check("cache_lines", lines, 0, MAX_CACHE_LINES)?;
        }
        Ok(self)
    }
}

impl Options<'_> {
    /// An empty table with no limits.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<'a, K> Options<'a, K> {
    /// Makes the hash index large enough for this many names at once, or for as many as the limits
    /// allow, so that it need not grow. If more than two threads add names, allow 64
    /// more for each.
    pub fn capacity(mut self, names: usize) -> Self {
        self.settings.capacity = names;
        self
    }

    /// Refuses a new name once the table has this many.
    pub fn name_limit(mut self, names: usize) -> Self {
        self.settings.name_limit = Some(names);
        self
    }

    /// Refuses a new name that would take the total length of all names past `bytes`.
    ///
    /// This also bounds the number of names, and so the table's memory. Both
    /// limits also count the names that other threads are in the middle of adding, so where
    /// threads race at a limit, a new name may be refused a little early.
    pub fn byte_limit(mut self, bytes: usize) -> Self {
        self.settings.byte_limit = Some(bytes);
        self
    }

    /// Gives a sharded table this many shards in place of 32. Other tables ignore it.
    pub fn shards(mut self, shards: usize) -> Self {
        self.settings.shards = shards;
        self
    }

    /// Gives each handle of a cached table this many 32-byte lines, rounded up to a power of two.
    /// Without this, a cache sizes itself and is bypassed while it misses too often.
    pub fn cache_lines(mut self, lines: usize) -> Self {
        self.settings.cache_size = CacheSize::Fixed(lines);
        self
    }

    /// Starts the table with these names, whose indexes are their places in the list. A table
    /// with another type of key converts them.
    pub fn names(self, names: &'a [&'a str]) -> Self {
        Self { names, ..self }
    }

    /// Hashes and compares names with `keys`.
    pub fn keys<L>(self, keys: L) -> Options<'a, L> {
        Options { settings: self.settings, names: self.names, keys }
    }

    /// Makes the table.
    ///
    /// # Errors
    /// If an option is out of range, or the [`names`](Self::names) have a duplicate or pass a limit.
    pub fn build<I: FromOptions<K>>(self) -> Result<I, BuildError> {
        I::from_options(self)
    }
}

/// A table that [`Options::build`] can make with the key policy `K`.
pub trait FromOptions<K>: Sized {
    /// As [`Options::build`].
    ///
    /// # Errors
    /// As there.
    fn from_options(options: Options<'_, K>) -> Result<Self, BuildError>;
}

impl<D: Design, K: KeyPolicy<T>, O: Observer + Default, T: Key + ?Sized> FromOptions<K>
    for Table<D, K, O, T>
{
    fn from_options(Options { settings, names, keys }: Options<'_, K>) -> Result<Self, BuildError> {
        let mut table = Self::empty(Keys::new(keys), settings.checked()?, names.len());
        table.load(
            names.iter().map(|name| T::from_text(name)).enumerate().map(Ok::<_, BuildError>),
        )?;
        Ok(table)
    }
}

/// Panics where [`Options::build`] gives an error.
impl<D: Design, K: KeyPolicy<T>, O: Observer + Default, T: Key + ?Sized> From<Options<'_, K>>
    for Table<D, K, O, T>
{
    #[track_caller]
    fn from(options: Options<'_, K>) -> Self {
        options.build().unwrap_or_else(|error| panic!("{error}"))
    }
}

impl<D: Design, K: KeyPolicy<T> + Default, O: Observer + Default, T: Key + ?Sized> Default
    for Table<D, K, O, T>
{
    fn default() -> Self {
        Self::empty(Keys::new(K::default()), Settings::default(), 0)
    }
}

macro_rules! constructors {
    () => {
        /// An empty table.
        pub fn new() -> Self {
            Self::default()
        }

        /// An empty table that takes `names` names before its hash index grows.
        pub fn with_capacity(names: usize) -> Self {
            Options::default().capacity(names).into()
        }

        /// A table that starts with `names`, as [`Options::names`] describes.
        ///
        /// # Panics
        /// If two of them are the same name.
        pub fn with_names(names: &[&str]) -> Self {
            Options::default().names(names).into()
        }
    };
}

impl<D: Uncached, K: KeyPolicy<T> + Default, O: Observer + Default, T: Key + ?Sized>
    Table<WithCache<D>, K, O, T>
{
    constructors!();
}

/// These fix the other parameters, so that `LockFreeInterner::new()` needs no annotation.
impl<D: Uncached> Table<D> {
    constructors!();
}
