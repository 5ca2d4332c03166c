//! JavaScript's `/`, whose meaning depends on the token before it.

use super::literals::{self, is_one_of, last_word};
use super::{Cause, Fault, Scanner};

/// The keywords that an expression follows.
const OPERATOR_WORDS: [&str; 14] = [
    "return",
    "typeof",
    "instanceof",
    "case",
    "default",
    "in",
    "new",
    "void",
    "delete",
    "throw",
    "else",
    "do",
    "yield",
    "await",
];
/// The keywords whose `(…)` a statement follows.
const CONDITION_WORDS: [&str; 4] = ["if", "while", "for", "with"];

/// TypeScript's keywords that a type follows.
const CAST_WORDS: [&str; 2] = ["as", "satisfies"];

/// What looking back through the text cannot tell.
#[derive(Default)]
pub(super) struct History {
    pub comment_end: usize,
    /// The end of the last token before the latest comment.
    pub before_comment: usize,
    /// The end of the last token before the brackets that closed last.
    pub before_closed_bracket: usize,
    /// The end of the latest regular expression, JSX element, or function or class that is a value.
    pub literal_end: usize,
    /// After the keyword of such a function or class, the depth of nesting at which its body opens.
    pub value_body_depth: Option<usize>,
    /// A search for a regular expression's end failed here. Not repeating it keeps us linear.
    no_regex_before: usize,
}

impl Scanner<'_> {
    pub(super) fn regex_or_divide(&mut self, at: usize) -> Result<usize, Fault> {
        if at < self.history.no_regex_before || !self.expects_operand(at) {
            return Ok(at + 1);
        }
        let (end, closed) = regex_end(self.bytes, at + 1);
        if self.source.malformed && literals::depends_on_encoding(&self.bytes[at..end], b"/[]") {
            return Err((at, Cause::Encoding));
        }
        if !closed {
            self.history.no_regex_before = end;
            return Ok(at + 1);
        }
        self.history.literal_end = end;
        Ok(end)
    }

    /// A `!` within a line changes nothing, like a comment: it is `!value` before an operand, and
    /// TypeScript's `value!` after one. At the start of a line it is always the former.
    pub(super) fn not(&mut self, at: usize) -> Result<usize, Fault> {
        let gap = &self.bytes[self.last_token_end(at).max(self.history.comment_end)..at];
        let starts_line = gap.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
        if starts_line { Ok(at + 1) } else { self.comment(at, Some(at + 1)) }
    }

    /// The word at `at` starts with `function` or `class`, which ends at `keyword_end`.
    pub(super) fn definition(&mut self, at: usize, keyword_end: usize) -> Result<usize, Fault> {
        let code = &self.bytes[..self.last_token_end(at)];
        if literals::word_end(self.bytes, keyword_end) == keyword_end
            && (value_follows(code) || code.ends_with(b":") || code.ends_with(b"=>"))
            && self.expects_operand(at)
        {
            self.history.value_body_depth = Some(self.nestings.len());
        }
        self.word(at)
    }

    /// Whether an expression may start at `at`, rather than an operator.
    pub(super) fn expects_operand(&self, at: usize) -> bool {
        let code = &self.bytes[..self.last_token_end(at)];
        let before_bracket = &self.bytes[..self.history.before_closed_bracket];
        match code {
            [] | [0xef, 0xbb, 0xbf] => true,
            _ if code.len() == self.history.literal_end => false,
            [.., b')'] => {
                ends_in_keyword(before_bracket, &CONDITION_WORDS)
                    || before_bracket.ends_with(b"for await")
            }
            [.., b'}'] => !value_follows(before_bracket),
            [.., last, b'>'] if *last != b'=' => !ends_in_cast(code),
            [.., b'+', b'+'] | [.., b'-', b'-'] | [.., b']' | b'"' | b'\'' | b'`'] => false,
            [.., b'.'] => code.ends_with(b"..."),
            _ => last_word(code).is_empty() || ends_in_operator_word(code),
        }
    }
}

/// Whether `code` ends in one of `keywords`, and not in a property of that name.
fn ends_in_keyword(code: &[u8], keywords: &[&str]) -> bool {
    let word = last_word(code);
    let before = code[..code.len() - word.len()].trim_ascii_end();
    // A point at the end of the line above may be a comment's full stop.
    let is_property = before.len() + word.len() == code.len()
        && matches!(before, [.., b'.' | b'#'])
        && !before.ends_with(b"...");
    is_one_of(word, keywords) && !is_property
}

fn ends_in_operator_word(code: &[u8]) -> bool {
    // `of` is a keyword only after the variable of a `for`.
    let is_for_of = |before: &[u8]| {
        matches!(before, [.., b']' | b'}'])
            || !(last_word(before).is_empty() || ends_in_keyword(before, &OPERATOR_WORDS))
    };
    ends_in_keyword(code, &OPERATOR_WORDS) || code.strip_suffix(b" of").is_some_and(is_for_of)
}

/// Whether the `>` that `code` ends in closes the type of a cast, as in `size as Bytes<Disk>`.
fn ends_in_cast(code: &[u8]) -> bool {
    let mut code = &code[code.len().saturating_sub(literals::LOOKAHEAD_BYTES)..];
    let mut open_arguments = 0;
    loop {
        let word = last_word(code);
        let (step, change) = match code {
            _ if open_arguments == 0 && ends_in_keyword(code, &CAST_WORDS) => return true,
            _ if !word.is_empty() => (word.len(), 0),
            [.., b'=', b'>'] if open_arguments > 0 => (2, 0),
            [.., b'=', b'>'] => return false,
            [.., b'>'] => (1, 1),
            [.., b'<'] if open_arguments > 0 => (1, -1),
            [.., byte] if open_arguments > 0 || b" \t\r\n.|&[]".contains(byte) => (1, 0),
            _ => return false,
        };
        (code, open_arguments) = (&code[..code.len() - step], open_arguments + change);
    }
}

/// Whether a value follows `code`, and not a statement. A `{` there opens an object, not a block.
fn value_follows(code: &[u8]) -> bool {
    match code {
        [.., b'=' | b'(' | b'[' | b',' | b'?' | b'+' | b'-' | b'*' | b'/' | b'|' | b'&'] => true,
        _ => {
            ends_in_keyword(code, &["return", "typeof", "yield", "await", "in"])
                || ends_in_keyword(code, &CAST_WORDS)
        }
    }
}

/// The end of a regular expression and its flags, or else of its line; and whether it was closed.
fn regex_end(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let mut in_class = false;
    while let Some(byte) = bytes.get(at).filter(|byte| !matches!(byte, b'\n' | b'\r')) {
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return (literals::word_end(bytes, at), true),
            _ => {}
        }
    }
    (at.min(bytes.len()), false)
}
