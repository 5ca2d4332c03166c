//! Finds the identifiers of source code, keywords included, as a lexer would intern them.
//!
//! One loop serves every language. At each place it tries the language's rules, which step over
//! comments and literals; what is left is a word, a number or punctuation. What only some languages
//! need is in `preprocessor`, `javascript`, `jsx` and `engines`.

mod engines;
mod javascript;
mod jsx;
mod languages;
mod literals;
mod preprocessor;
mod scene;
mod strings;

pub(super) use languages::Family;
pub(crate) use languages::{LANGUAGES, Language};

use std::borrow::Cow;

use self::engines::NameLiteral;
use self::languages::{Rule, Token};
use self::literals::{Holes, Quoting};
use self::preprocessor::Spliced;
use super::Builder;
use super::limits::LimitError;

/// Source code, and what is known of it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub text: &'a str,
    pub language: &'a Language,
    /// Whether some of its bytes were not valid in the encoding that it was read in.
    pub malformed: bool,
    /// Whether `<` may open JSX. In a `.ts` file it may not.
    pub jsx: bool,
}

/// The offset at which scanning stopped, and why.
pub(super) type Fault = (usize, Cause);

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Limit(LimitError),
    #[error(
        "the {0} that opens here is never closed, so the code after it would be lost; repair the \
         file, or name its language with --language"
    )]
    Unclosed(&'static str),
    #[error(
        "the text here is not valid in this encoding, so names could be misread; name the file's \
         encoding, as in --encoding windows-1252 or --encoding shift_jis"
    )]
    Encoding,
    #[error("this is neither a `[heading]` nor a `property = value`; repair the scene")]
    NoProperty,
}

/// Adds the identifiers of `source` to `out`.
pub(super) fn scan(source: Source<'_>, out: &mut Builder) -> Result<(), Fault> {
    match source.language.family {
        Family::Scene => scene::scan(source, out),
        Family::C => {
            let spliced = Spliced::new(source);
            let scanned = Scanner::new(Source { text: &spliced.text, ..source }, out).run();
            scanned.map_err(|(at, cause)| (spliced.original_offset(at), cause))
        }
        Family::Plain | Family::JavaScript => Scanner::new(source, out).run(),
    }
}

/// An ASCII byte of an identifier or a number.
const WORD: u8 = 1;
/// The first byte of a rule's opening text.
const OPENS_RULE: u8 = 2;
/// A byte outside ASCII, or punctuation that may open or close a [`Nesting`].
const NOTABLE: u8 = 4;

struct Scanner<'a> {
    source: Source<'a>,
    bytes: &'a [u8],
    classes: [u8; 256],
    /// The language's rules, in order of their first byte.
    rules: Vec<Rule>,
    /// For each byte that opens a rule, the index of the first such rule.
    first_rule: [u8; 256],
    /// What we are inside, innermost last, each with the offset at which it opens.
    nestings: Vec<(usize, Nesting)>,
    /// The prefix of the string that comes next, such as Python's `rf`.
    string_prefix: &'static str,
    /// The strings ahead that hold names, nearest last.
    name_literals: Vec<NameLiteral>,
    directives: preprocessor::Directives,
    history: javascript::History,
    closing_tags: Option<jsx::ClosingTags<'a>>,
    out: &'a mut Builder,
}

#[derive(Clone, Copy, Debug)]
enum Nesting {
    /// A bracket in code, with the end of the token before it.
    Bracket {
        after: usize,
    },
    /// The body of a JavaScript function or class that is a value.
    ValueBody,
    /// Code inside a string.
    Hole(Quoting),
    Jsx(jsx::Part),
}

/// Each method that takes `at` reads what starts there, and returns the offset after it.
impl<'a> Scanner<'a> {
    fn new(source: Source<'a>, out: &'a mut Builder) -> Self {
        let Language { family, dollar_is_letter, rules, .. } = source.language;
        let notable: &[u8] = match family {
            Family::C | Family::Scene => b"",
            Family::JavaScript => b"(){}>",
            Family::Plain => b"()[]{}:!",
        };
        let mut classes = std::array::from_fn(|byte| match byte as u8 {
            b'$' => WORD * u8::from(*dollar_is_letter),
            byte if literals::is_word_byte(&byte) => WORD,
            byte => NOTABLE * u8::from(!byte.is_ascii() || notable.contains(&byte)),
        });
        let mut rules = rules.concat();
        rules.sort_by_key(|(open, _)| open.as_bytes()[0]);
        let mut first_rule = [0; 256];
        for (index, (open, _)) in rules.iter().enumerate().rev() {
            classes[usize::from(open.as_bytes()[0])] |= OPENS_RULE;
            first_rule[usize::from(open.as_bytes()[0])] = index as u8;
        }
        Self {
            source,
            bytes: source.text.as_bytes(),
            classes,
            rules,
            first_rule,
            nestings: Vec::new(),
            string_prefix: "",
            name_literals: Vec::new(),
            directives: preprocessor::Directives::default(),
            history: javascript::History::default(),
            closing_tags: None,
            out,
        }
    }

    fn run(&mut self) -> Result<(), Fault> {
        let bytes = self.bytes;
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let class = self.classes[usize::from(byte)];
            at = if class == 0 {
                at + 1
            } else if let Some(rule) = self.rule_at(at, class) {
                self.token(at, rule)?
            } else if byte.is_ascii_digit() {
                literals::number_end(bytes, at, self.source.language.numbers)
            } else if class & WORD != 0 || !byte.is_ascii() {
                self.word(at)?
            } else {
                self.punctuation(at)?
            };
        }
        let unclosed = |&(at, nesting)| match nesting {
            Nesting::Bracket { .. } | Nesting::ValueBody => None,
            Nesting::Hole(_) => Some((at, Cause::Unclosed("string"))),
            Nesting::Jsx(_) => Some((at, Cause::Unclosed("JSX element"))),
        };
        self.nestings.iter().find_map(unclosed).map_or(Ok(()), Err)
    }

    #[inline(always)]
    fn rule_at(&self, at: usize, class: u8) -> Option<Rule> {
        if class & OPENS_RULE == 0 {
            return None;
        }
        let rest = &self.bytes[at..];
        let rules = self.rules[self.first_rule[usize::from(rest[0])].into()..].iter();
        // Comparing bytes in line is much faster here than calling `memcmp` for each rule.
        let opens =
            |open: &str| open.len() <= rest.len() && open.bytes().zip(rest).all(|(a, &b)| a == b);
        let mut candidates = rules.take_while(|(open, _)| open.as_bytes()[0] == rest[0]);
        candidates.find(|(open, _)| opens(open)).copied()
    }

    #[inline(always)]
    fn word(&mut self, at: usize) -> Result<usize, Fault> {
        let end = at + self.bytes[at..].iter().take_while(|&&byte| self.is_word(byte)).count();
        let next = self.bytes.get(end).copied().unwrap_or(b' ');
        if matches!(next, b'"' | b'\'') && self.take_string_prefix(at, end) {
            return Ok(end);
        }
        if !next.is_ascii() || next == b'\\' {
            return self.unusual_word(at);
        }
        self.add(at, end)?;
        Ok(end)
    }

    /// A word with characters outside ASCII, or with escapes, which stand for their characters.
    fn unusual_word(&mut self, at: usize) -> Result<usize, Fault> {
        let text = self.source.text;
        let has_escapes = self.classes[usize::from(b'\\')] & OPENS_RULE != 0;
        let mut end = self.unicode_word_end(at, at)?;
        let mut name = Cow::from(&text[at..end]);
        while has_escapes && let Some((letter, next)) = literals::escaped_letter(text, end) {
            end = self.unicode_word_end(at, next)?;
            name.to_mut().push(letter);
            name.to_mut().push_str(&text[next..end]);
        }
        if end == at {
            return Ok(text.ceil_char_boundary(at + 1));
        }
        self.out.intern(&name).map_err(|limit| (at, Cause::Limit(limit)))?;
        Ok(end)
    }

    fn is_word(&self, byte: u8) -> bool {
        self.classes[usize::from(byte)] & WORD != 0
    }

    /// Extends the word `at..end`, which may be empty, by Unicode's rules for identifiers.
    fn unicode_word_end(&self, at: usize, mut end: usize) -> Result<usize, Fault> {
        for character in self.source.text[end..].chars() {
            let continues = match character {
                char::REPLACEMENT_CHARACTER => return Err((end, Cause::Encoding)),
                ..='\x7f' => self.is_word(character as u8),
                _ if end == at => unicode_ident::is_xid_start(character),
                _ => unicode_ident::is_xid_continue(character),
            };
            if !continues {
                break;
            }
            end += character.len_utf8();
        }
        Ok(end)
    }

    #[inline(always)]
    fn add(&mut self, at: usize, end: usize) -> Result<(), Fault> {
        self.out.intern(&self.source.text[at..end]).map_err(|limit| (at, Cause::Limit(limit)))
    }

    #[inline(always)]
    fn punctuation(&mut self, at: usize) -> Result<usize, Fault> {
        if self.nestings.is_empty() && self.source.language.family != Family::JavaScript {
            return Ok(at + 1);
        }
        self.nested_punctuation(at)
    }

    fn nested_punctuation(&mut self, at: usize) -> Result<usize, Fault> {
        match (&self.bytes[at..], self.nestings.last().copied()) {
            ([b'{', ..], _) if self.history.value_body_depth == Some(self.nestings.len()) => {
                self.history.value_body_depth = None;
                self.nestings.push((at, Nesting::ValueBody));
            }
            ([b'}', ..], Some((_, Nesting::ValueBody))) => {
                self.nestings.pop();
                self.history.literal_end = at + 1;
            }
            ([b'(' | b'[' | b'{', ..], _) => {
                self.nestings.push((at, Nesting::Bracket { after: self.last_token_end(at) }));
            }
            ([b')' | b']' | b'}', ..], Some((_, Nesting::Bracket { after }))) => {
                self.nestings.pop();
                self.history.before_closed_bracket = after;
                // No body came, so the word was a key, as in `{ id, class: 1 }`.
                self.history.value_body_depth.take_if(|depth| *depth > self.nestings.len());
            }
            (rest, Some((start, Nesting::Hole(quoting)))) => {
                // What follows a `:` or a conversion is a format, which is text.
                let starts_format =
                    matches!(rest, [b':', ..] | [b'!', b'r' | b's' | b'a', b':' | b'}' | b' ', ..]);
                if rest[0] == b'}' || (starts_format && quoting.holes != Holes::Dollar) {
                    self.nestings.pop();
                    return self.string(start, at + 1, quoting);
                }
            }
            (_, Some((_, Nesting::Jsx(part)))) if part.is_closed_at(self.bytes, at) => {
                self.nestings.pop();
                return self.jsx(at + 1);
            }
            _ => {}
        }
        Ok(at + 1)
    }

    fn token(&mut self, at: usize, (open, token): Rule) -> Result<usize, Fault> {
        let bytes = self.bytes;
        let inside = at + open.len();
        match token {
            Token::Operator => Ok(inside),
            Token::LineComment => self.line_comment(at),
            Token::BlockComment => self.comment(at, literals::past(bytes, inside, b"*/")),
            Token::NestedComment => self.comment(at, literals::nested_comment_end(bytes, inside)),
            Token::String(quoting) => self.prefixed_string(at, inside, quoting),
            Token::CharOrLifetime => {
                self.string_prefix = "";
                Ok(literals::char_end(self.source.text, inside).unwrap_or(inside))
            }
            Token::HashedRaw => {
                let end = literals::hashed_raw_end(bytes, inside - 1);
                let end = end.ok_or((at, Cause::Unclosed("string")))?;
                let is_identifier = bytes[inside - 1..end].iter().all(|&byte| byte == b'#');
                Ok(if is_identifier { end } else { self.suffix_end(end) })
            }
            Token::TaggedRaw => self.tagged_raw_string(at, inside),
            Token::QuoteRun => self.quote_run_string(at),
            Token::Directive => self.directive(at),
            Token::HasInclude => self.has_include(at),
            Token::RegexOrDivide => self.regex_or_divide(at),
            Token::Not => self.not(at),
            Token::Definition => self.definition(at, inside),
            Token::EscapedWord => self.unusual_word(at),
            Token::TagOrLess => self.tag_or_less(at),
            Token::NameSign(kind) => Ok(self.name_sign(at, kind)),
            Token::NameType(kind) => self.name_type(at, inside, kind),
        }
    }

    fn line_comment(&mut self, at: usize) -> Result<usize, Fault> {
        let end = literals::line_end(self.bytes, at);
        // `Spliced` leaves such a backslash only where it may be half of a character.
        if self.source.language.family == Family::C
            && end < self.bytes.len()
            && matches!(self.bytes[at..end].trim_ascii_end(), [.., 0x80..=0xff, b'\\'])
        {
            return Err((at, Cause::Encoding));
        }
        self.comment(at, Some(end))
    }

    fn comment(&mut self, at: usize, end: Option<usize>) -> Result<usize, Fault> {
        let end = end.ok_or((at, Cause::Unclosed("comment")))?;
        self.history.before_comment = self.last_token_end(at);
        self.history.comment_end = end;
        Ok(end)
    }

    /// The end of the last token before `at`, looking past white space and comments.
    fn last_token_end(&self, at: usize) -> usize {
        let comment_end = self.history.comment_end;
        match self.bytes[comment_end..at].trim_ascii_end().len() {
            0 => self.history.before_comment,
            length => comment_end + length,
        }
    }
}
