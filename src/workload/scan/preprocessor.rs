//! What a C preprocessor does before there are tokens: joining lines, and reading directives.

use std::borrow::Cow;

use super::{Cause, Family, Fault, Scanner, Source, literals};

const BLANKS: [char; 2] = [' ', '\t'];

/// Source code in which each line that ended in a backslash is joined to the next.
pub(super) struct Spliced<'a> {
    pub text: Cow<'a, str>,
    /// For each join, its offset in `text` and the offset at which the original goes on.
    joins: Vec<(usize, usize)>,
}

impl<'a> Spliced<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        let original = source.text;
        let (mut text, mut joins, mut copied) = (String::new(), Vec::new(), 0);
        for backslash in memchr::memchr_iter(b'\\', original.as_bytes()) {
            // Compilers allow blanks after the backslash.
            let rest = original[backslash + 1..].trim_start_matches(BLANKS);
            let next = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(['\n', '\r']));
            let may_be_half_a_character =
                source.malformed && original[..backslash].ends_with(|c: char| !c.is_ascii());
            if let Some(next) = next.filter(|_| !may_be_half_a_character) {
                text.push_str(&original[copied..backslash]);
                copied = original.len() - next.len();
                joins.push((text.len(), copied));
            }
        }
        let text = if copied == 0 { original.into() } else { (text + &original[copied..]).into() };
        Self { text, joins }
    }

    pub(super) fn original_offset(&self, at: usize) -> usize {
        let join = self.joins.iter().rfind(|&&(spliced, _)| spliced <= at);
        join.map_or(at, |(spliced, original)| original + (at - spliced))
    }
}

/// What the directives so far say about the text after them.
#[derive(Default)]
pub(super) struct Directives {
    /// How many `#if`s are open.
    depth: usize,
    /// The end of the latest directive's line.
    line_end: usize,
}

impl Scanner<'_> {
    /// Whether a compiler may never read the text at `at` as tokens, so that a lone quote is no
    /// fault: it is in a directive, or under an `#if`.
    pub(super) fn may_be_prose(&self, at: usize) -> bool {
        self.directives.depth > 0 || at < self.directives.line_end
    }

    pub(super) fn directive(&mut self, at: usize) -> Result<usize, Fault> {
        let text = self.source.text;
        if at < self.directives.line_end {
            return Ok(at + 1);
        }
        let before = &text[self.last_token_end(at)..at];
        let starts_line =
            before.contains(['\n', '\r']) || matches!(&text[..at - before.len()], "" | "\u{feff}");
        if !starts_line {
            return Ok(at + 1);
        }
        self.directives.line_end = literals::line_end(self.bytes, at);
        let (start, end) = self.next_word(at + 1);
        match &text[start..end] {
            "if" | "ifdef" | "ifndef" => self.directives.depth += 1,
            "endif" => self.directives.depth = self.directives.depth.saturating_sub(1),
            "include" | "include_next" | "import" | "embed" => {
                self.add(start, end)?;
                return Ok(self.path_end(end));
            }
            "error" | "warning" | "region" | "endregion" => {
                self.add(start, end)?;
                return self.message_end(end);
            }
            "pragma" => {
                let (kind, kind_end) = self.next_word(end);
                if matches!(&text[kind..kind_end], "mark" | "region" | "endregion") {
                    self.add(start, end)?;
                    self.add(kind, kind_end)?;
                    return self.message_end(kind_end);
                }
            }
            _ => {}
        }
        Ok(at + 1)
    }

    pub(super) fn has_include(&mut self, at: usize) -> Result<usize, Fault> {
        let end = self.word(at)?;
        let bracket = self.past_blanks(end);
        Ok(if self.bytes.get(bracket) == Some(&b'(') { self.path_end(bracket + 1) } else { end })
    }

    /// A block comment is a blank too.
    fn past_blanks(&self, mut at: usize) -> usize {
        loop {
            let rest = self.source.text[at..].trim_start_matches(BLANKS);
            at = self.bytes.len() - rest.len();
            match rest.starts_with("/*").then(|| literals::past(self.bytes, at + 2, b"*/")) {
                Some(Some(end)) => at = end,
                _ => return at,
            }
        }
    }

    fn next_word(&self, at: usize) -> (usize, usize) {
        let start = self.past_blanks(at);
        (start, literals::word_end(self.bytes, start))
    }

    /// Steps over `<path>` or `"path"`, in which a backslash is no escape.
    fn path_end(&self, at: usize) -> usize {
        let open = self.past_blanks(at);
        let close = match self.bytes.get(open) {
            Some(b'<') => b'>',
            Some(b'"') => b'"',
            _ => return at,
        };
        let found = memchr::memchr3(close, b'\n', b'\r', &self.bytes[open + 1..]);
        found.map_or(self.bytes.len(), |found| {
            let stop = open + 1 + found;
            stop + usize::from(self.bytes[stop] == close)
        })
    }

    /// Steps over prose to the end of the line. In C, a comment in it may go on to later lines.
    fn message_end(&self, mut at: usize) -> Result<usize, Fault> {
        let has_comments = self.source.language.family == Family::C;
        let mut quoted = false;
        loop {
            at = match self.bytes[at..] {
                [] | [b'\n' | b'\r', ..] => return Ok(at),
                [b'/', b'/', ..] if !quoted => return Ok(at),
                [b'/', b'*', ..] if has_comments && !quoted => {
                    let end = literals::past(self.bytes, at + 2, b"*/");
                    end.ok_or((at, Cause::Unclosed("comment")))?
                }
                [byte, ..] => {
                    quoted ^= byte == b'"';
                    at + 1
                }
            };
        }
    }
}
