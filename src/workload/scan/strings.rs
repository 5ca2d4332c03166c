//! String literals, with their prefixes, suffixes and the code inside them.

use super::languages::block;
use super::literals::{self, Escape, Holes, Quoting, StringEnd};
use super::{Cause, Fault, Nesting, Scanner};

impl Scanner<'_> {
    /// Whether the word `at..end`, which a quote follows, is part of that string.
    pub(super) fn take_string_prefix(&mut self, at: usize, end: usize) -> bool {
        let word = &self.source.text[at..end];
        let mut prefixes = self.source.language.string_prefixes.iter();
        self.string_prefix = prefixes.find(|known| known.eq_ignore_ascii_case(word)).unwrap_or(&"");
        !self.string_prefix.is_empty()
    }

    /// The string whose opening quote is `at..inside`.
    pub(super) fn prefixed_string(
        &mut self,
        at: usize,
        inside: usize,
        mut quoting: Quoting,
    ) -> Result<usize, Fault> {
        let prefix = std::mem::take(&mut self.string_prefix);
        if prefix.contains(['f', 't']) {
            quoting.holes = Holes::Braces;
            if !prefix.contains('r') {
                quoting.escape = Escape::BackslashAndNamed;
            }
        }
        self.string(at, inside, quoting)
    }

    /// Steps from `at` to the end or the next hole of the string that opens at `start`.
    pub(super) fn string(
        &mut self,
        start: usize,
        at: usize,
        quoting: Quoting,
    ) -> Result<usize, Fault> {
        let (end, how) = literals::string_end(self.bytes, at, quoting);
        if self.source.malformed {
            check_encoding(self.bytes, at..end, quoting)?;
        }
        match how {
            StringEnd::Hole => {
                self.nestings.push((start, Nesting::Hole(quoting)));
                Ok(end)
            }
            StringEnd::Open if !quoting.multiline && self.may_be_prose(start) => Ok(end),
            StringEnd::Open => Err((start, Cause::Unclosed("string"))),
            StringEnd::Closed => {
                if let Some(literal) = self.take_name_literal(start) {
                    self.add_name_literal(literal, at..end - quoting.count, end)?;
                }
                Ok(self.suffix_end(end))
            }
        }
    }

    pub(super) fn suffix_end(&self, at: usize) -> usize {
        let end = literals::word_end(self.bytes, at);
        let is_suffix = self.source.language.is_string_suffix;
        if end > at && is_suffix(&self.source.text[at..end]) { end } else { at }
    }

    pub(super) fn tagged_raw_string(&mut self, at: usize, inside: usize) -> Result<usize, Fault> {
        let Some(close) = literals::raw_string_close(self.bytes, inside) else {
            // In C this is a macro `R` and then a plain string.
            self.add(at, inside - 1)?;
            return Ok(inside - 1);
        };
        let end = literals::past(self.bytes, inside, &close);
        end.map(|end| self.suffix_end(end)).ok_or((at, Cause::Unclosed("string")))
    }

    pub(super) fn quote_run_string(&mut self, at: usize) -> Result<usize, Fault> {
        let dollars = literals::run_of(b'$', &self.bytes[at..]);
        let quotes = literals::run_of(b'"', &self.bytes[at + dollars..]);
        if quotes < 3 {
            return Ok(at + dollars);
        }
        let holes = if dollars == 0 { Holes::None } else { Holes::BraceRun(dollars) };
        let quoting = Quoting { escape: Escape::None, holes, ..block(b'"', quotes) };
        self.string(at, at + dollars + quotes, quoting)
    }
}

/// Refuses a part of a string that another encoding would end in another place.
pub(super) fn check_encoding(
    bytes: &[u8],
    part: std::ops::Range<usize>,
    quoting: Quoting,
) -> Result<(), Fault> {
    let Quoting { quote, escape, multiline, holes, .. } = quoting;
    let has_backslashes = matches!(escape, Escape::Backslash | Escape::BackslashAndNamed);
    let stops = [
        (quote, has_backslashes || quote == b'`'),
        (b'\n', !multiline),
        (b'\r', !multiline),
        (b'$', holes == Holes::Dollar),
        (b'{', !matches!(holes, Holes::None | Holes::Dollar)),
    ];
    let stops: Vec<u8> =
        stops.iter().filter_map(|&(stop, counts)| counts.then_some(stop)).collect();
    if literals::depends_on_encoding(&bytes[part.clone()], &stops) {
        return Err((part.start, Cause::Encoding));
    }
    Ok(())
}
