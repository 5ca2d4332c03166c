//! Finds the identifiers of source code, keywords included, as a lexer would intern them.
//!
//! One loop serves every language. At each place it tries the language's rules, which step over
//! comments and literals; what is left is a word, a number or punctuation.

mod languages;
mod literals;

pub use languages::{LANGUAGES, Language};

use self::languages::{Holes, Quoting, Rule, SCENE_STRING, Token};
use self::literals::TextEnd;
use super::Builder;

/// Where scanning stopped, and why.
pub(super) type Fault = (usize, String);

/// Adds the identifiers of `text` to `out`.
pub(super) fn scan(text: &str, language: &Language, out: &mut Builder) -> Result<(), Fault> {
    let mut classes = [0; 256];
    for (byte, class) in (0..=u8::MAX).zip(&mut classes) {
        if byte.is_ascii_alphanumeric()
            || byte == b'_'
            || (byte == b'$' && language.dollar_is_letter)
        {
            *class = WORD;
        } else if !byte.is_ascii() || b"()[]{}:!".contains(&byte) {
            *class = NOTABLE;
        }
    }
    let rules = language.rules.concat();
    for (open, _) in &rules {
        classes[usize::from(open.as_bytes()[0])] |= OPENS_RULE;
    }
    let mut scanner = Scanner {
        text,
        language,
        rules,
        classes,
        holes: Vec::new(),
        prefix_opens_holes: false,
        no_regex_before: 0,
        out,
    };
    scanner.run()
}

/// An ASCII byte of an identifier or a number.
const WORD: u8 = 1;
/// The first byte of a rule's opening text.
const OPENS_RULE: u8 = 2;
/// A byte outside ASCII, or one that matters inside a string's hole.
const NOTABLE: u8 = 4;

struct Scanner<'a> {
    text: &'a str,
    language: &'a Language,
    rules: Vec<Rule>,
    classes: [u8; 256],
    /// The strings whose holes we are inside, innermost last.
    holes: Vec<Hole>,
    /// Whether the next string follows a prefix such as Python's `f`.
    prefix_opens_holes: bool,
    /// A search for a regular expression's end failed here. Not repeating it keeps us linear.
    no_regex_before: usize,
    out: &'a mut Builder,
}

struct Hole {
    string: Quoting,
    open_brackets: usize,
}

/// Each method that takes `at` reads what starts there, and returns the offset after it.
impl Scanner<'_> {
    fn run(&mut self) -> Result<(), Fault> {
        let bytes = self.text.as_bytes();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let class = self.classes[usize::from(byte)];
            at = if class == 0 {
                at + 1
            } else if let Some(rule) = self.rule_at(at, class) {
                self.token(at, rule)?
            } else if byte.is_ascii_digit() {
                literals::number_end(bytes, at)
            } else if class & WORD != 0 || !byte.is_ascii() {
                self.word(at)?
            } else {
                self.punctuation(at)
            };
        }
        Ok(())
    }

    fn rule_at(&self, at: usize, class: u8) -> Option<Rule> {
        if class & OPENS_RULE == 0 {
            return None;
        }
        let rest = &self.text.as_bytes()[at..];
        // Comparing bytes in line is much faster here than calling `memcmp` for each rule.
        let opens =
            |open: &str| open.len() <= rest.len() && open.bytes().zip(rest).all(|(a, &b)| a == b);
        self.rules.iter().find(|(open, _)| opens(open)).copied()
    }

    fn word(&mut self, at: usize) -> Result<usize, Fault> {
        let bytes = self.text.as_bytes();
        let mut end = at + bytes[at..].iter().take_while(|&&byte| self.is_word(byte)).count();
        let next = bytes.get(end).copied().unwrap_or(b' ');
        if matches!(next, b'"' | b'\'') && self.take_prefix(at, end) {
            return Ok(end);
        }
        if !next.is_ascii() {
            end = self.unicode_word_end(at, end)?;
            if end == at {
                return Ok(self.text.ceil_char_boundary(at + 1));
            }
        }
        self.add(at, &self.text[at..end])?;
        Ok(end)
    }

    fn is_word(&self, byte: u8) -> bool {
        self.classes[usize::from(byte)] & WORD != 0
    }

    /// Extends the word `at..end`, which may be empty, by Unicode's rules for identifiers.
    fn unicode_word_end(&self, at: usize, mut end: usize) -> Result<usize, Fault> {
        for character in self.text[end..].chars() {
            let continues = match character {
                char::REPLACEMENT_CHARACTER => return Err((end, BAD_ENCODING.to_owned())),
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

    fn add(&mut self, at: usize, name: &str) -> Result<(), Fault> {
        self.out.intern(name).map_err(|limit| (at, limit.to_string()))
    }

    fn take_prefix(&mut self, at: usize, end: usize) -> bool {
        let word = &self.text[at..end];
        let prefix = self.language.string_prefixes.iter().find(|p| p.eq_ignore_ascii_case(word));
        self.prefix_opens_holes = prefix.is_some_and(|prefix| prefix.contains(['f', 't']));
        prefix.is_some()
    }

    fn punctuation(&mut self, at: usize) -> usize {
        let Some(hole) = self.holes.last_mut() else { return at + 1 };
        let outermost = hole.open_brackets == 0;
        let ends_code = match self.text.as_bytes()[at..] {
            [b'(' | b'[' | b'{', ..] => {
                hole.open_brackets += 1;
                false
            }
            [closer @ (b')' | b']' | b'}'), ..] => {
                hole.open_brackets = hole.open_brackets.saturating_sub(1);
                closer == b'}'
            }
            // What follows these is a format, which is text.
            [b':', ..] | [b'!', b'r' | b's' | b'a', b':' | b'}', ..] => {
                hole.string.holes == Holes::Braces
            }
            _ => false,
        };
        match self.holes.pop_if(|_| ends_code && outermost) {
            Some(hole) => self.string(at + 1, hole.string),
            None => at + 1,
        }
    }

    fn token(&mut self, at: usize, (open, token): Rule) -> Result<usize, Fault> {
        let bytes = self.text.as_bytes();
        let inside = at + open.len();
        Ok(match token {
            Token::LineComment => literals::line_end(bytes, inside),
            Token::BlockComment => literals::past(bytes, inside, b"*/"),
            Token::NestedComment => literals::nested_comment_end(bytes, inside),
            Token::Text(mut quoting) => {
                if std::mem::take(&mut self.prefix_opens_holes) {
                    quoting.holes = Holes::Braces;
                }
                self.string(inside, quoting)
            }
            Token::CharOrLifetime => literals::char_end(self.text, inside).unwrap_or(inside),
            Token::HashedRaw => literals::hashed_raw_end(bytes, inside - 1),
            Token::TaggedRaw => literals::tagged_raw_end(bytes, inside),
            Token::QuoteRun => literals::quote_run_end(bytes, inside - 3),
            Token::Directive => match literals::directive_without_code(self.text, inside) {
                Some(word) => {
                    self.add(at, word)?;
                    literals::line_end(bytes, inside)
                }
                None => inside,
            },
            Token::RegexOrDivide => self.regex(at).unwrap_or(inside),
            Token::NamesAfter(markers) => {
                let end = self.string(inside, SCENE_STRING);
                if markers.iter().any(|marker| self.text[..at].ends_with(marker)) {
                    self.node_path(inside, end)?;
                }
                end
            }
        })
    }

    /// Steps over a string's text, as far as its end or its next hole.
    fn string(&mut self, at: usize, quoting: Quoting) -> usize {
        match literals::text_end(self.text.as_bytes(), at, quoting) {
            TextEnd::Closed(end) => end,
            TextEnd::Hole(code) => {
                self.holes.push(Hole { string: quoting, open_brackets: 0 });
                code
            }
        }
    }

    fn regex(&mut self, at: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        if at < self.no_regex_before || !literals::expects_operand(&bytes[..at]) {
            return None;
        }
        literals::regex_end(bytes, at + 1).map_err(|stop| self.no_regex_before = stop).ok()
    }

    /// Adds the names of a quoted path such as `../Player/Sprite:position`.
    fn node_path(&mut self, at: usize, end: usize) -> Result<(), Fault> {
        let path = self.text[at..end].trim_end_matches('"');
        if path.contains(char::REPLACEMENT_CHARACTER) {
            return Err((at, BAD_ENCODING.to_owned()));
        }
        let mut names = path.split(['/', ':']).filter(|name| !matches!(*name, "" | "." | ".."));
        names.try_for_each(|name| self.add(at, name))
    }
}

const BAD_ENCODING: &str = "the code here is not valid text, so a name could be misread; name the \
    file's encoding, as in --encoding windows-1252";
