//! Where each kind of comment and literal ends.
//!
//! Each function takes the whole text and an offset inside the token, and returns the offset after
//! it, or `None` if the text ends first.

use memchr::{memchr2, memmem};

/// The longest tag that C++ allows a raw string.
const MAX_RAW_TAG: usize = 16;
/// How far ahead a token is looked for. A bound keeps the scan linear.
pub(super) const LOOKAHEAD_BYTES: usize = 400;
/// The keywords that Python lets a number run into, as in `1if ready else 0`.
const AFTER_NUMBERS: [&str; 8] = ["and", "else", "for", "if", "in", "is", "not", "or"];

/// What a point after digits means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Numbers {
    /// Letters after it are a field or a method: `pair.0.f`, `1.max(2)`.
    DigitAfterPoint,
    /// Letters after the first are part of the number: `1.e5`, `1.j`, but `1.5.toFixed()`.
    OnePoint,
    /// The number takes every point, letter and digit separator: `0x1.ffp2`, `1'000.f`.
    Preprocessor,
}

/// How a string literal goes on after its opening quote.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quoting {
    pub quote: u8,
    /// How many quotes in a row close it.
    pub count: usize,
    pub escape: Escape,
    pub multiline: bool,
    pub holes: Holes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Escape {
    None,
    Backslash,
    /// The same, and Python's `\N{character name}`, whose braces are no hole.
    BackslashAndNamed,
    /// The closing quote is written twice.
    Doubled,
}

/// How code is written inside a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holes {
    None,
    /// `${code}`.
    Dollar,
    /// `{code:format}`, with `{{` for a brace.
    Braces,
    /// The same with this many braces, where fewer are text.
    BraceRun(usize),
}

pub(super) fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

pub(super) fn word_end(bytes: &[u8], at: usize) -> usize {
    at + bytes[at..].iter().take_while(|byte| is_word_byte(byte)).count()
}

/// The word that `bytes` end in, which may be empty.
pub(super) fn last_word(bytes: &[u8]) -> &[u8] {
    let is_letter = |byte: &&u8| is_word_byte(byte) || !byte.is_ascii();
    &bytes[bytes.len() - bytes.iter().rev().take_while(is_letter).count()..]
}

pub(super) fn is_one_of(word: &[u8], words: &[&str]) -> bool {
    words.iter().any(|known| known.as_bytes() == word)
}

pub(super) fn run_of(wanted: u8, bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == wanted).count()
}

pub(super) fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |found| at + found)
}

pub(super) fn past(bytes: &[u8], at: usize, close: &[u8]) -> Option<usize> {
    memmem::find(&bytes[at..], close).map(|found| at + found + close.len())
}

/// Looks ahead, past white space and C's comments.
pub(super) fn past_space(bytes: &[u8], mut at: usize) -> usize {
    let bytes = &bytes[..bytes.len().min(at + LOOKAHEAD_BYTES)];
    loop {
        at = bytes.len() - bytes[at..].trim_ascii_start().len();
        at = match bytes[at..] {
            [b'/', b'/', ..] => line_end(bytes, at),
            [b'/', b'*', ..] => past(bytes, at + 2, b"*/").unwrap_or(bytes.len()),
            _ => return at,
        };
    }
}

pub(super) fn nested_comment_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 1_usize;
    while depth > 0 {
        (depth, at) = match bytes[at..] {
            [] => return None,
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

/// `start` is the first digit. The digits after a point or a sign may be left for the next call.
pub(super) fn number_end(bytes: &[u8], start: usize, numbers: Numbers) -> usize {
    let mut end = word_end(bytes, start);
    match numbers {
        Numbers::DigitAfterPoint => end,
        Numbers::Preprocessor => loop {
            match &bytes[end..] {
                [b'.', ..] => {}
                [b'\'', digit, ..] if digit.is_ascii_hexdigit() => {}
                _ => return end,
            }
            end = word_end(bytes, end + 1);
        },
        Numbers::OnePoint => {
            let is_whole = bytes[start..end].iter().all(|byte| matches!(byte, b'0'..=b'9' | b'_'));
            let is_tail = match bytes[..start] {
                [.., b'0'..=b'9' | b'.', b'e' | b'E', b'+' | b'-'] => true,
                [.., last] => last == b'.',
                [] => false,
            };
            if is_whole && !is_tail && bytes.get(end) == Some(&b'.') {
                end = word_end(bytes, end + 1);
            }
            let letters = bytes[start..end].iter().rev().take_while(|b| b.is_ascii_lowercase());
            let suffix = end - letters.count();
            if suffix < end && is_one_of(&bytes[suffix..end], &AFTER_NUMBERS) {
                suffix
            } else {
                end
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum StringEnd {
    Closed,
    /// Code starts here, and the string goes on after it.
    Hole,
    /// The line or the text ends here, with the string still open.
    Open,
}

pub(super) fn string_end(bytes: &[u8], mut at: usize, quoting: Quoting) -> (usize, StringEnd) {
    let Quoting { quote, count, escape, multiline, holes } = quoting;
    let backslash = matches!(escape, Escape::Backslash | Escape::BackslashAndNamed);
    loop {
        let is_plain =
            |&&byte: &&u8| byte != quote && !matches!(byte, b'\\' | b'\n' | b'\r' | b'{');
        at += bytes[at..].iter().take_while(is_plain).count();
        at += match (&bytes[at..], holes) {
            ([], _) => return (at, StringEnd::Open),
            ([b'\n' | b'\r', ..], _) if !multiline => return (at, StringEnd::Open),
            ([b'\\', b'\r', b'\n', ..], _) if backslash => 3,
            ([b'\\', b'N', b'{', ..], _) if escape == Escape::BackslashAndNamed => 3,
            ([b'\\', b'{', ..], Holes::Braces) => 1,
            ([b'\\', b'$', b'{', ..], Holes::Dollar) => 3,
            ([b'\\', _, ..], _) if backslash => 2,
            ([b'{', b'{', ..], Holes::Braces) => 2,
            ([b'{', ..], Holes::Braces) => return (at + 1, StringEnd::Hole),
            ([b'{', ..], Holes::Dollar) if bytes[at - 1] == b'$' => {
                return (at + 1, StringEnd::Hole);
            }
            (rest @ [b'{', ..], Holes::BraceRun(wanted)) => match run_of(b'{', rest) {
                run if run >= wanted => return (at + run, StringEnd::Hole),
                run => run,
            },
            ([a, b, ..], _) if escape == Escape::Doubled && [*a, *b] == [quote; 2] => 2,
            (rest, _) => match run_of(quote, &rest[..count.min(rest.len())]) {
                run if run == count => return (at + count, StringEnd::Closed),
                run => run.max(1),
            },
        };
    }
}

/// The character of an identifier that is written `\u00e9`, `\U000000e9` or `\u{e9}` at `at`, and
/// the end of that escape.
pub(super) fn escaped_letter(text: &str, at: usize) -> Option<(char, usize)> {
    let (digits, end) = match &text.as_bytes()[at..] {
        [b'\\', b'u', b'{', ..] => {
            let close = word_end(text.as_bytes(), at + 3);
            text[close..].starts_with('}').then_some((at + 3..close, close + 1))?
        }
        [b'\\', b'u', ..] => (at + 2..at + 6, at + 6),
        [b'\\', b'U', ..] => (at + 2..at + 10, at + 10),
        _ => return None,
    };
    let letter = char::from_u32(u32::from_str_radix(text.get(digits)?, 16).ok()?)?;
    (letter == '$' || unicode_ident::is_xid_continue(letter)).then_some((letter, end))
}

/// The end of a Rust character, or `None` for a lifetime.
pub(super) fn char_end(text: &str, at: usize) -> Option<usize> {
    const LONGEST: usize = r"\u{10_FFFF}'".len();
    let first = text[at..].chars().next()?;
    let after = at + first.len_utf8();
    if first == '\\' {
        let nearby = &text.as_bytes()[..text.len().min(at + LONGEST)];
        past(nearby, nearby.len().min(after + 1), b"'")
    } else {
        text[after..].starts_with('\'').then_some(after + 1)
    }
}

/// `at` is just after the `r`. For a raw identifier, only the `#` is stepped over.
pub(super) fn hashed_raw_end(bytes: &[u8], at: usize) -> Option<usize> {
    let quote = at + run_of(b'#', &bytes[at..]);
    if bytes.get(quote) != Some(&b'"') {
        return Some(quote);
    }
    past(bytes, quote + 1, &[b"\"", &bytes[at..quote]].concat())
}

/// The text that closes the C++ raw string whose tag starts at `at`, if a tag does.
pub(super) fn raw_string_close(bytes: &[u8], at: usize) -> Option<Vec<u8>> {
    let ends_tag = |byte: &u8| b"() \\\t\r\n".contains(byte);
    let end = at + bytes[at..].iter().take(MAX_RAW_TAG + 1).position(ends_tag)?;
    (bytes[end] == b'(').then(|| [b")", &bytes[at..end], b"\""].concat())
}

/// Whether the end of `literal` depends on its encoding. In Shift-JIS, GBK and Big5 the second byte
/// of a character may be a backslash, a backquote or a bracket. `stops` end or interrupt it.
pub(super) fn depends_on_encoding(literal: &[u8], stops: &[u8]) -> bool {
    const FIRST_TRAILING_BYTE: u8 = 0x40;
    (1..literal.len()).filter(|&at| !literal[at - 1].is_ascii()).any(|at| {
        let backslashes = run_of(b'\\', &literal[at..]);
        let next = literal.get(at + backslashes).filter(|next| stops.contains(next));
        next.is_some_and(|&next| backslashes > 0 || next >= FIRST_TRAILING_BYTE)
    })
}
