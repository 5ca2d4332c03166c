//! Two published parsers, unchanged. Each is compiled once and reaches its interner through a
//! pointer, so that every interner is timed inside the very same machine code.

use std::fmt;
use std::hint::black_box;
use std::ops::Range;

use anyhow::Result;
use piccolo::compiler::{StringInterner, parse_chunk};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

/// An interner, which gives the bits of a name's symbol.
pub trait Names {
    /// A name that the parser has copied to a buffer of its own.
    fn intern(&mut self, name: &[u8]) -> u64;

    /// A name that is still in the source.
    fn intern_range(&mut self, source: &str, range: Range<usize>) -> u64 {
        self.intern(source[range].as_bytes())
    }
}

impl<F: FnMut(&[u8]) -> u64> Names for F {
    fn intern(&mut self, name: &[u8]) -> u64 {
        self(name)
    }
}

/// Parses one file.
pub type Parser = fn(&str, &mut dyn Names) -> Result<()>;

/// piccolo's Lua parser interns every identifier and string, and builds a syntax tree.
pub fn lua(source: &str, names: &mut dyn Names) -> Result<()> {
    black_box(parse_chunk(source.as_bytes(), LuaNames(names))?);
    Ok(())
}

struct LuaNames<'a>(&'a mut dyn Names);

#[derive(Clone)]
struct LuaName(#[expect(dead_code, reason = "the syntax tree keeps it")] u64);

/// The parser reads a name's text only to word an error.
impl AsRef<[u8]> for LuaName {
    fn as_ref(&self) -> &[u8] {
        b""
    }
}

impl StringInterner for LuaNames<'_> {
    type String = LuaName;

    fn intern(&mut self, name: &[u8]) -> LuaName {
        LuaName(self.0.intern(name))
    }
}

/// serde_json reads a document, and each key's symbol is kept.
pub fn json(source: &str, names: &mut dyn Names) -> Result<()> {
    let mut keys = JsonKeys { source, names, symbols: Vec::new() };
    keys.deserialize(&mut serde_json::Deserializer::from_str(source))?;
    black_box(keys.symbols);
    Ok(())
}

struct JsonKeys<'a> {
    source: &'a str,
    names: &'a mut dyn Names,
    symbols: Vec<u64>,
}

impl<'de> DeserializeSeed<'de> for &mut JsonKeys<'_> {
    type Value = ();

    fn deserialize<D: serde::Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_any(self)
    }
}

macro_rules! skip {
    ($($method:ident($($value:ty)?)),*) => {
        $(fn $method<E: Error>(self $(, _: $value)?) -> Result<(), E> {
            Ok(())
        })*
    };
}

impl<'de> Visitor<'de> for &mut JsonKeys<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    skip!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));
    skip!(visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key::<&str>()? {
            let start = key.as_ptr().addr() - self.source.as_ptr().addr();
            self.symbols.push(self.names.intern_range(self.source, start..start + key.len()));
            members.next_value_seed(&mut *self)?;
        }
        Ok(())
    }
}
