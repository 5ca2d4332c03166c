//! Where each kind of comment and literal ends.
//!
//! Each function takes the whole text and an offset inside the token, and returns the offset after
//! it. A token that is never closed ends with the text.

use memchr::{memchr2, memmem};

use super::languages::{Escape, Holes, Quoting};

/// The longest tag that C++ allows a raw string.
const MAX_RAW_TAG: usize = 16;
/// Directives that are followed by prose.
const MESSAGES: [&str; 4] = ["error", "warning", "region", "endregion"];
/// Directives that may be followed by `<path>`.
const INCLUDES: [&str; 3] = ["include", "include_next", "import"];
/// The JavaScript keywords after which `/` opens a regular expression.
const OPERATOR_WORDS: [&str; 12] = [
    "return", "typeof", "case", "in", "of", "void", "delete", "throw", "else", "do", "yield",
    "await",
];

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

fn run_of(wanted: u8, bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == wanted).count()
}

pub(super) fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |found| at + found)
}

pub(super) fn past(bytes: &[u8], at: usize, close: &[u8]) -> usize {
    memmem::find(&bytes[at..], close).map_or(bytes.len(), |found| at + found + close.len())
}

pub(super) fn nested_comment_end(bytes: &[u8], mut at: usize) -> usize {
    let mut depth = 1_usize;
    while depth > 0 && at < bytes.len() {
        (depth, at) = match bytes[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// A number with its suffix and separators: `0xFFu8`, `1'000`, `1.e5`, `1.f`.
pub(super) fn number_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at += bytes[at..].iter().take_while(|byte| is_word_byte(byte)).count();
        match &bytes[at..] {
            [b'\'', digit, ..] if digit.is_ascii_hexdigit() => at += 1,
            [b'.', b'e' | b'E', b'0'..=b'9' | b'+' | b'-', ..] => at += 1,
            [b'.', b'f' | b'F', rest @ ..] if !rest.first().is_some_and(is_word_byte) => at += 1,
            _ => return at,
        }
    }
}

pub(super) enum TextEnd {
    Closed(usize),
    /// Code starts here, and the string goes on after it.
    Hole(usize),
}

pub(super) fn text_end(bytes: &[u8], mut at: usize, quoting: Quoting) -> TextEnd {
    let Quoting { close, escape, multiline, holes } = quoting;
    let quote = close.as_bytes()[0];
    while at < bytes.len() {
        at += match bytes[at..] {
            [b'\\', b'\r', b'\n', ..] if escape == Escape::Backslash => 3,
            [b'\\', b'{', ..] if holes == Holes::Braces => 1,
            [b'\\', ..] if escape == Escape::Backslash => 2,
            [a, b, ..] if escape == Escape::Doubled && a == quote && b == quote => 2,
            [a, ..] if a == quote && bytes[at..].starts_with(close.as_bytes()) => {
                return TextEnd::Closed(at + close.len());
            }
            [b'\n' | b'\r', ..] if !multiline => return TextEnd::Closed(at),
            [b'{', b'{', ..] if holes == Holes::Braces => 2,
            [b'{', ..] if holes == Holes::Braces => return TextEnd::Hole(at + 1),
            [b'$', b'{', ..] if holes == Holes::Dollar => return TextEnd::Hole(at + 2),
            _ => 1,
        };
    }
    TextEnd::Closed(bytes.len())
}

/// The end of a Rust character, or `None` for a lifetime.
pub(super) fn char_end(text: &str, at: usize) -> Option<usize> {
    let first = text[at..].chars().next()?;
    let after = at + first.len_utf8();
    if first == '\\' {
        Some(past(text.as_bytes(), text.len().min(after + 1), b"'"))
    } else {
        text[after..].starts_with('\'').then_some(after + 1)
    }
}

/// `at` is just after the `r`. For a raw identifier, only the `#` is stepped over.
pub(super) fn hashed_raw_end(bytes: &[u8], at: usize) -> usize {
    let hashes = run_of(b'#', &bytes[at..]);
    let quote = at + hashes;
    if bytes.get(quote) != Some(&b'"') {
        return quote;
    }
    past(bytes, quote + 1, &[b"\"", &bytes[at..quote]].concat())
}

pub(super) fn tagged_raw_end(bytes: &[u8], at: usize) -> usize {
    match bytes[at..].iter().take(MAX_RAW_TAG + 1).position(|&byte| byte == b'(') {
        Some(tag) => past(bytes, at + tag, &[b")", &bytes[at..at + tag], b"\""].concat()),
        // In C this is a macro `R` and then a plain string.
        None => at - 1,
    }
}

/// `at` is the first quote.
pub(super) fn quote_run_end(bytes: &[u8], at: usize) -> usize {
    let inside = at + run_of(b'"', &bytes[at..]);
    past(bytes, inside, &bytes[at..inside])
}

/// The word after the `#` before `at`, if the rest of its line is not code.
pub(super) fn directive_without_code(text: &str, at: usize) -> Option<&str> {
    const BLANKS: [char; 2] = [' ', '\t'];
    let before = text[..at - 1].trim_end_matches(BLANKS);
    if !(before.is_empty() || before.ends_with(['\n', '\r'])) {
        return None;
    }
    let rest = text[at..].trim_start_matches(BLANKS);
    let (word, rest) = rest.split_at(rest.bytes().take_while(is_word_byte).count());
    let has_path = INCLUDES.contains(&word) && rest.trim_start_matches(BLANKS).starts_with('<');
    (has_path || MESSAGES.contains(&word)).then_some(word)
}

/// Whether JavaScript that ends in `before` needs an operand next. After `<` and `}` the slash is
/// more often part of a JSX tag.
pub(super) fn expects_operand(before: &[u8]) -> bool {
    let before = before.trim_ascii_end();
    let word =
        &before[before.len() - before.iter().rev().take_while(|b| is_word_byte(b)).count()..];
    match before {
        [.., b'+', b'+'] | [.., b'-', b'-'] => false,
        // TypeScript's `value!`.
        [.., operand, b'!'] => !is_word_byte(operand) && !b")]".contains(operand),
        [.., last] if word.is_empty() => b"(,=:[&|?{;+-*%>~^/".contains(last),
        _ => word.is_empty() || OPERATOR_WORDS.iter().any(|known| known.as_bytes() == word),
    }
}

/// The end of a regular expression and its flags, or else the end of the line that lacks one.
pub(super) fn regex_end(bytes: &[u8], mut at: usize) -> Result<usize, usize> {
    let mut in_class = false;
    while let Some(byte) = bytes.get(at).filter(|byte| !matches!(byte, b'\n' | b'\r')) {
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => {
                return Ok(at + bytes[at..].iter().take_while(|byte| is_word_byte(byte)).count());
            }
            _ => {}
        }
    }
    Err(at)
}
