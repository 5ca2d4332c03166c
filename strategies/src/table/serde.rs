//! A whole table as data: a sequence with each name at its symbol's index, and none at a gap.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Design, Table};
use crate::{InternError, KeyPolicy, Observer, Symbol};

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
/// use internlab_strategies::{DefaultInterner, Interner};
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
impl<D, K, O> Serialize for Table<D, K, O> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = |index| self.resolve(Symbol::from_index(index)?);
        let last = (0..self.index_bound()).rfind(|&index| text(index).is_some());
        serializer.collect_seq((0..last.map_or(0, |last| last + 1)).map(text))
    }
}

impl<'de, D: Design, K: KeyPolicy + Default, O: Observer + Default> Deserialize<'de>
    for Table<D, K, O>
{
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        deserializer.deserialize_seq(Loader(PhantomData))
    }
}

struct Loader<T>(PhantomData<T>);

impl<'de, D: Design, K: KeyPolicy + Default, O: Observer + Default> Visitor<'de>
    for Loader<Table<D, K, O>>
{
    type Value = Table<D, K, O>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence of names")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut names: A) -> Result<Self::Value, A::Error> {
        let table = Table::default();
        let mut writer = table.writer();
        let refused = |full| Error::custom(InternError::from(full));
        let mut index = 0;
        while let Some(entry) = names.next_element::<Option<String>>()? {
            match entry {
                None => writer.skip().map_err(refused)?,
                Some(name) => {
                    let first =
                        table.intern_with(Some(&mut writer), &name).map_err(refused)?.index();
                    if first != index {
                        return Err(Error::custom(format!(
                            "the name {name:?} is at both index {first} and index {index}"
                        )));
                    }
                }
            }
            index += 1;
        }
        drop(writer);
        Ok(table)
    }
}
