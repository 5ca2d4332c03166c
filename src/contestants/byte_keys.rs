//! `BytesInterner` behind the trait, so that the conformance rules run on keys that are not UTF-8.

use std::ops::Range;

use internlab_strategies::{
    Abilities, BytesInterner, InternError, Interner, Local, LocalInterner, Symbol,
};

/// Turns each name into other bytes on the way in, and back on the way out.
#[derive(Default)]
pub(super) struct ByteKeys(BytesInterner);

/// Swaps `a`, which the rules use most, with 0xFF, and the other small letters with bytes above
/// ASCII. NUL stays. It is its own inverse, and keeps every position.
fn swapped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let swap = |&byte: &u8| match byte {
        b'a' => 0xff,
        0xff => b'a',
        _ if (b'b'..=b'z').contains(&(byte & 0x7f)) => byte ^ 0x80,
        _ => byte,
    };
    bytes.as_ref().iter().map(swap).collect()
}

impl Interner for ByteKeys {
    type Symbol = Symbol;

    const ABILITIES: Abilities = Abilities { collects: true, ..Abilities::ORDINARY };

    fn try_intern(&self, name: &str) -> Result<Symbol, InternError> {
        self.0.try_intern(&swapped(name))
    }

    fn intern_batch(&self, names: &[&str], symbols: &mut Vec<Symbol>) {
        self.0.intern_batch(&Vec::from_iter(names.iter().map(swapped)), symbols);
    }

    fn find(&self, name: &str) -> Option<Symbol> {
        self.0.find(&swapped(name))
    }

    fn with_text<R>(&self, symbol: &Symbol, read: impl FnOnce(&str) -> R) -> R {
        read(&String::from_utf8_lossy(&swapped(&self.0[*symbol])))
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    fn local(&self) -> impl Local<Symbol = Symbol> {
        Handle(self.0.local())
    }

    fn collect_garbage<'a>(&mut self, live: impl Iterator<Item = &'a Symbol>) {
        let live: foldhash::HashSet<_> = live.collect();
        self.0.retain(|symbol, _| live.contains(&symbol));
    }
}

struct Handle<'t>(LocalInterner<'t, BytesInterner>);

impl Local for Handle<'_> {
    type Symbol = Symbol;

    fn try_intern(&mut self, name: &str) -> Result<Symbol, InternError> {
        self.0.try_intern(&swapped(name))
    }

    fn intern(&mut self, name: &str) -> Symbol {
        self.0.intern(&swapped(name))
    }

    fn find(&mut self, name: &str) -> Option<Symbol> {
        self.0.find(&swapped(name))
    }

    fn intern_range(&mut self, source: &str, range: Range<usize>) -> Symbol {
        self.0.intern_range(&swapped(source), range)
    }

    fn intern_column(&mut self, text: &str, offsets: &[u32], symbols: &mut Vec<Symbol>) {
        self.0.intern_column(&swapped(text), offsets, symbols);
    }

    fn intern_batch(&mut self, names: &[&str], symbols: &mut Vec<Symbol>) {
        self.0.intern_batch(&Vec::from_iter(names.iter().map(swapped)), symbols);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_gets_bytes_that_are_not_utf8_and_every_byte_comes_back() {
        assert_eq!(swapped("a\0b"), [0xff, 0, 0xe2]);
        let every_byte = Vec::from_iter(0..=u8::MAX);
        assert_eq!(swapped(swapped(&every_byte)), every_byte);
    }
}
