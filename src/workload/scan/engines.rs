//! The string literals that Godot and Unreal intern.

use std::borrow::Cow;
use std::ops::Range;

use super::languages::block;
use super::literals::{self, LOOKAHEAD_BYTES, StringEnd, is_one_of, last_word};
use super::{Cause, Family, Fault, Scanner};
use crate::workload::Builder;

/// The GDScript keywords that an expression follows.
const OPERATOR_WORDS: [&str; 10] =
    ["return", "in", "if", "elif", "else", "while", "match", "and", "or", "not"];

/// What an engine makes of a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NameKind {
    /// One name.
    Whole,
    /// A name for each part of a path such as `../Player/Sprite:position`.
    Path,
}

impl NameKind {
    /// Adds the names of `literal`, which is the text between the quotes.
    pub(super) fn add(self, literal: &str, out: &mut Builder) -> Result<(), Cause> {
        if literal.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Cause::Encoding);
        }
        let is_path = self == Self::Path;
        unescape(literal)
            .split(|character| is_path && matches!(character, '/' | ':'))
            .filter(|&name| !(name.is_empty() || (is_path && matches!(name, "." | ".."))))
            .try_for_each(|name| out.intern(name).map_err(Cause::Limit))
    }
}

/// A string, yet to be reached, that holds names.
#[derive(Clone, Copy, Debug)]
pub(super) struct NameLiteral {
    /// The offset of its opening quote.
    pub quote: usize,
    kind: NameKind,
    place: Place,
    /// Whether it stands in a macro such as `TEXT(…)`.
    is_wrapped: bool,
    /// Where its declaration goes on to another variable, as at the `c` of `FName a("b"), c("d")`.
    next_variable: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    AfterSign,
    /// What a value is made from.
    Initializer,
    /// One of the values of an array.
    Element,
}

impl Scanner<'_> {
    pub(super) fn name_sign(&mut self, at: usize, kind: NameKind) -> usize {
        if matches!(self.bytes.get(at + 1), Some(b'"' | b'\'')) && !self.is_remainder(at) {
            self.name_literals
                .extend(Lookahead::new(self.bytes, at + 1).literal(kind, Place::AfterSign));
        }
        at + 1
    }

    /// After a value on the same line, `%` formats that value.
    fn is_remainder(&self, at: usize) -> bool {
        let (code, gap) = self.bytes[..at].split_at(self.last_token_end(at));
        let word = last_word(code);
        let is_value = matches!(code, [.., b')' | b']' | b'"' | b'\''])
            || !(word.is_empty() || is_one_of(word, &OPERATOR_WORDS));
        self.bytes[at] == b'%' && is_value && memchr::memchr2(b'\n', b'\r', gap).is_none()
    }

    /// The word at `at` starts with the name of a type, which ends at `type_end`.
    pub(super) fn name_type(
        &mut self,
        at: usize,
        type_end: usize,
        kind: NameKind,
    ) -> Result<usize, Fault> {
        let end = self.word(at)?;
        if end == type_end {
            let mut ahead = Lookahead::new(self.bytes, end);
            self.name_literals.extend(if self.source.language.family == Family::C {
                ahead.declared_literal(kind)
            } else {
                ahead.gdscript_initializer().and_then(|place| ahead.literal(kind, place))
            });
        }
        Ok(end)
    }

    /// The literal that opens at `quote`, if it holds names. Any that were passed over are forgotten.
    pub(super) fn take_name_literal(&mut self, quote: usize) -> Option<NameLiteral> {
        let passed = std::iter::from_fn(|| self.name_literals.pop_if(|it| it.quote <= quote));
        passed.last().filter(|literal| literal.quote == quote)
    }

    /// `text` lies between the quotes of `literal`, which ends at `end`.
    pub(super) fn add_name_literal(
        &mut self,
        literal: NameLiteral,
        text: Range<usize>,
        end: usize,
    ) -> Result<(), Fault> {
        let next = literal.next_variable.map(|at| Lookahead::new(self.bytes, at));
        self.name_literals.extend(next.and_then(|mut next| next.declared_literal(literal.kind)));
        let mut ahead = Lookahead::new(self.bytes, end);
        let mut name = Cow::from(&self.source.text[text]);
        if literal.place != Place::AfterSign {
            let is_gdscript = self.source.language.family != Family::C;
            let ends_statement = is_gdscript && ahead.is_at_end_of_line();
            while let Some(more) = (!is_gdscript).then(|| ahead.take_string()).flatten() {
                name.to_mut().push_str(&self.source.text[more]);
            }
            if literal.is_wrapped {
                ahead.take(")");
            }
            // Anything else, such as `+`, makes the string only a part of the name.
            if ahead.take(",") {
                let is_array = literal.place == Place::Element;
                self.name_literals
                    .extend(ahead.literal(literal.kind, literal.place).filter(|_| is_array));
            } else if !ends_statement && ![")", "]", "}", ";"].iter().any(|close| ahead.take(close))
            {
                return Ok(());
            }
        }
        literal.kind.add(&name, self.out).map_err(|cause| (literal.quote, cause))
    }
}

/// Matches the next few tokens without scanning them.
#[derive(Clone)]
struct Lookahead<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Lookahead<'a> {
    fn new(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes: &bytes[..bytes.len().min(at + LOOKAHEAD_BYTES)], at }
    }

    fn skip_space(&mut self) {
        self.at = literals::past_space(self.bytes, self.at);
    }

    fn is_at_end_of_line(&self) -> bool {
        let rest = &self.bytes[self.at..literals::line_end(self.bytes, self.at)];
        matches!(rest.trim_ascii_start(), [] | [b'#', ..])
    }

    /// The place of the text between the quotes.
    fn take_string(&mut self) -> Option<Range<usize>> {
        let start = self.take("\"").then_some(self.at)?;
        let (end, how) = literals::string_end(self.bytes, start, block(b'"', 1));
        self.at = end;
        matches!(how, StringEnd::Closed).then(|| start..end - 1)
    }

    fn take(&mut self, token: &str) -> bool {
        self.skip_space();
        let found = self.bytes[self.at..].starts_with(token.as_bytes());
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn take_word(&mut self) -> bool {
        self.skip_space();
        let start = self.at;
        self.at = literals::word_end(self.bytes, start);
        self.at > start
    }

    /// From the end of a C++ type, the first literal that one of its variables starts with.
    fn declared_literal(&mut self, kind: NameKind) -> Option<NameLiteral> {
        let is_container = self.take(">");
        loop {
            self.take("const ");
            self.take("&");
            let is_variable = self.take_word();
            while is_variable && self.take("::") && self.take_word() {}
            let mut value = self.clone();
            let literal = value.initializer(is_container).and_then(|it| value.literal(kind, it));
            let next_variable = (is_variable && self.skip_initializer()).then_some(self.at);
            if literal.is_some() || next_variable.is_none() {
                return literal.map(|literal| NameLiteral { next_variable, ..literal });
            }
        }
    }

    /// Steps from a variable's name past the comma before the next variable, if there is one.
    fn skip_initializer(&mut self) -> bool {
        let (mut assigns, mut depth) = (false, 0);
        loop {
            self.skip_space();
            let Some(&byte) = self.bytes.get(self.at) else { return false };
            self.at += 1;
            match byte {
                b',' if depth == 0 => return true,
                b'=' if depth == 0 => assigns = true,
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' if depth > 0 => depth -= 1,
                b')' | b']' | b'}' | b';' => return false,
                _ if depth == 0 && !assigns => return false,
                b'"' | b'\'' => {
                    self.at = literals::string_end(self.bytes, self.at, block(byte, 1)).0
                }
                _ => {}
            }
        }
    }

    /// Steps from a variable's name, or a type's, to its first value: `(`, ` = `, `[] = {`.
    fn initializer(&mut self, mut is_array: bool) -> Option<Place> {
        if self.take("[") {
            self.take_word();
            is_array = self.take("]");
        }
        let assigns = self.take("=");
        if is_array {
            return self.take("{").then_some(Place::Element);
        }
        (self.take("{") || self.take("(") || assigns).then_some(Place::Initializer)
    }

    /// The same in GDScript, where the type follows the variable: `(`, ` = `, `] = [`.
    fn gdscript_initializer(&mut self) -> Option<Place> {
        if self.take("]") {
            return (self.take("=") && self.take("[")).then_some(Place::Element);
        }
        (self.take("(") || self.take("=")).then_some(Place::Initializer)
    }

    fn literal(&mut self, kind: NameKind, place: Place) -> Option<NameLiteral> {
        let is_wrapped = (self.take("TEXTVIEW") || self.take("TEXT")) && self.take("(");
        ["L", "u8", "u"].iter().any(|prefix| self.take(prefix));
        self.skip_space();
        let is_quote = matches!(self.bytes.get(self.at), Some(b'"' | b'\''));
        is_quote.then_some(NameLiteral {
            quote: self.at,
            kind,
            place,
            is_wrapped,
            next_variable: None,
        })
    }
}

/// The text that the inside of a string literal stands for.
pub(super) fn unescape(literal: &str) -> Cow<'_, str> {
    let Some((plain, mut rest)) = literal.split_once('\\') else { return literal.into() };
    let mut text = plain.to_owned();
    while let Some(escape) = rest.chars().next() {
        rest = &rest[escape.len_utf8()..];
        let most_digits = match escape {
            'x' => 2,
            'u' => 4,
            'U' => 8,
            _ => 0,
        };
        let digits = rest.bytes().take(most_digits).take_while(u8::is_ascii_hexdigit).count();
        let coded = u32::from_str_radix(&rest[..digits], 16).ok().and_then(char::from_u32);
        text.push(coded.unwrap_or(match escape {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            other => other,
        }));
        let (plain, next) = rest[digits..].split_once('\\').unwrap_or((&rest[digits..], ""));
        text.push_str(plain);
        rest = next;
    }
    text.into()
}
