//! A whole table as data: a sequence with each name at its symbol's index, and none at a gap.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{BuildError, Design, Key, KeyPolicy, Observer, Symbol, Table, UnsyncTable};

/// A symbol is saved as its index.
impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(self.index() as u32)
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        let index = u32::deserialize(deserializer)?;
        Self::from_index(index as usize)
            .ok_or_else(|| Error::custom(format!("no symbol has the index {index}")))
    }
}

/// Saves the names, so that a loaded table gives each the same symbol. Limits are not saved.
///
/// ```
/// use internlab_strategies::DefaultInterner;
///
/// let names = DefaultInterner::default();
/// let player = names.intern("Player");
/// let saved = serde_json::to_string(&names)?;
/// assert_eq!(saved, r#"["Player"]"#);
///
/// let loaded: DefaultInterner = serde_json::from_str(&saved)?;
/// assert_eq!(loaded.find("Player"), Some(player));
/// # Ok::<(), serde_json::Error>(())
/// ```
impl<D: Design, K, O, T: Key + Serialize + ?Sized> Serialize for Table<D, K, O, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = |index| self.resolve(Symbol::from_index(index)?);
        let last = (0..self.index_bound()).rfind(|&index| text(index).is_some());
        serializer.collect_seq((0..last.map_or(0, |last| last + 1)).map(text))
    }
}

impl<'de, D: Design, K: KeyPolicy<T> + Default, O: Observer + Default, T: Key + ?Sized>
    Deserialize<'de> for Table<D, K, O, T>
where
    T::Owned: Deserialize<'de>,
{
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        deserializer.deserialize_seq(Loader(PhantomData))
    }
}

struct Loader<I>(PhantomData<I>);

/// An error of the format, into which the table's own errors convert.
struct Failure<E>(E);

impl<E: Error> From<BuildError> for Failure<E> {
    fn from(error: BuildError) -> Self {
        Self(match error {
            BuildError::Duplicate { name, first, second } => {
                E::custom(format!("the name {name} is at both index {first} and index {second}"))
            }
            error => E::custom(error),
        })
    }
}

impl<'de, D: Design, K: KeyPolicy<T> + Default, O: Observer + Default, T: Key + ?Sized> Visitor<'de>
    for Loader<Table<D, K, O, T>>
where
    T::Owned: Deserialize<'de>,
{
    type Value = Table<D, K, O, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence of names")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut names: A) -> Result<Self::Value, A::Error> {
        let entries = std::iter::from_fn(|| names.next_element::<Option<T::Owned>>().transpose());
        let names = entries.enumerate().filter_map(|(index, entry)| {
            Some(entry.transpose()?.map(|name| (index, name)).map_err(Failure))
        });
        let mut table = Table::default();
        table.load(names).map_err(|Failure(error)| error)?;
        Ok(table)
    }
}

/// The same form as a shared table's, so that either loads what the other saved.
impl<T: Key + Serialize + ?Sized, K> Serialize for UnsyncTable<T, K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_seq((0..self.len()).map(|index| self.resolve(Symbol::from_index(index)?)))
    }
}

/// A gap is an error, since this table has none.
impl<'de, T: Key + ?Sized, K: KeyPolicy<T> + Default> Deserialize<'de> for UnsyncTable<T, K>
where
    T::Owned: Deserialize<'de>,
{
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        let names = Vec::<Option<T::Owned>>::deserialize(deserializer)?;
        if let Some(gap) = names.iter().position(Option::is_none) {
            return Err(Error::custom(format!(
                "index {gap} has no name, which only a shared table allows"
            )));
        }
        Self::starting_with(names.into_iter().flatten()).map_err(Error::custom)
    }
}
