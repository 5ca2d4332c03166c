//! Godot's text scenes and resources: the names that loading one interns.
//!
//! The file is `[heading key=value …]` lines, each followed by `property = value` lines. The
//! format's own words, such as `node`, `parent` and `Vector2`, are not names.

use super::engines::{NameKind, unescape};
use super::languages::{CPP, GDSCRIPT, block};
use super::literals::{self, StringEnd};
use super::{Cause, Fault, Language, Source, strings};
use crate::workload::Builder;

pub(super) fn scan(source: Source<'_>, out: &mut Builder) -> Result<(), Fault> {
    let mut scene = Scene { source, bytes: source.text.as_bytes(), at: 0, resource_type: "", out };
    while let Some(byte) = scene.next_token() {
        if byte == b'[' { scene.heading()? } else { scene.property()? }
    }
    Ok(())
}

struct Scene<'a> {
    source: Source<'a>,
    bytes: &'a [u8],
    at: usize,
    /// The `type` of the latest heading that had one.
    resource_type: &'a str,
    out: &'a mut Builder,
}

/// What the plain strings of a value are.
#[derive(Clone, Copy)]
enum Strings {
    Text,
    Names(NameKind),
    /// The names of classes.
    Types,
    Code(&'static Language),
}

impl<'a> Scene<'a> {
    /// Steps over white space and comments, and gives the byte after them.
    fn next_token(&mut self) -> Option<u8> {
        loop {
            let is_space = |c: char| c.is_ascii_whitespace() || c == '\u{feff}';
            let rest = self.source.text[self.at..].trim_start_matches(is_space);
            self.at = self.bytes.len() - rest.len();
            if !rest.starts_with(';') {
                return rest.bytes().next();
            }
            self.at = literals::line_end(self.bytes, self.at);
        }
    }

    /// Steps over a word, a number or one other character.
    fn word(&mut self) -> &'a str {
        let (text, start) = (self.source.text, self.at);
        let is_part = |byte: &&u8| literals::is_word_byte(byte) || b"+-.".contains(byte);
        let length = self.bytes[start..].iter().take_while(is_part).count();
        self.at = text.ceil_char_boundary(start + length.max(1));
        &text[start..self.at]
    }

    fn heading(&mut self) -> Result<(), Fault> {
        let start = self.at;
        self.at += 1;
        self.next_token();
        let heading = self.word();
        loop {
            if self.next_token().ok_or((start, Cause::Unclosed("heading")))? == b']' {
                self.at += 1;
                return Ok(());
            }
            let key = self.word();
            if self.next_token() == Some(b'=') {
                self.at += 1;
                self.value(match (heading, key) {
                    (_, "type") => Strings::Types,
                    (
                        _,
                        "name" | "groups" | "node_paths" | "signal" | "method" | "script_class",
                    ) => Strings::Names(NameKind::Whole),
                    (_, "parent" | "owner" | "from" | "to") | ("editable", "path") => {
                        Strings::Names(NameKind::Path)
                    }
                    _ => Strings::Text,
                })?;
            }
        }
    }

    fn property(&mut self) -> Result<(), Fault> {
        let start = self.at;
        let key = if self.bytes[start] == b'"' {
            self.string()?
        } else {
            let stop = memchr::memchr3(b'=', b'\n', b'\r', &self.bytes[start..]);
            self.at = stop.map_or(self.bytes.len(), |stop| start + stop);
            self.source.text[start..self.at].trim_ascii_end()
        };
        if self.next_token() != Some(b'=') {
            return Err((start, Cause::NoProperty));
        }
        self.at += 1;
        NameKind::Whole.add(key, self.out).map_err(|cause| (start, cause))?;
        self.value(match (self.resource_type, key) {
            (_, "script/source") => Strings::Code(&GDSCRIPT),
            ("Shader" | "ShaderInclude", "code") => Strings::Code(&CPP),
            _ => Strings::Text,
        })
    }

    /// One value, with all that its brackets hold.
    fn value(&mut self, strings: Strings) -> Result<(), Fault> {
        let start = self.at;
        let mut depth = 0_usize;
        let mut next_string = strings;
        loop {
            match self.next_token().ok_or((start, Cause::Unclosed("value")))? {
                b'"' => self.add_string(std::mem::replace(&mut next_string, strings))?,
                sign @ (b'&' | b'@' | b'^') => {
                    let kind = if sign == b'^' { NameKind::Path } else { NameKind::Whole };
                    (self.at, next_string) = (self.at + 1, Strings::Names(kind));
                    continue;
                }
                b'(' | b'[' | b'{' => (self.at, depth) = (self.at + 1, depth + 1),
                b')' | b']' | b'}' => (self.at, depth) = (self.at + 1, depth.saturating_sub(1)),
                _ => match self.word() {
                    "NodePath" if self.bytes.get(self.at) == Some(&b'(') => {
                        next_string = Strings::Names(NameKind::Path);
                    }
                    "StringName" if self.bytes.get(self.at) == Some(&b'(') => {
                        next_string = Strings::Names(NameKind::Whole);
                    }
                    _ => {}
                },
            }
            // A type goes on into its brackets, as in `Array[int]([1, 2])`.
            if depth == 0 && !matches!(self.bytes.get(self.at), Some(b'(' | b'[')) {
                return Ok(());
            }
        }
    }

    fn add_string(&mut self, strings: Strings) -> Result<(), Fault> {
        let start = self.at;
        let text = self.string()?;
        let added = match strings {
            Strings::Text => Ok(()),
            Strings::Names(kind) => kind.add(text, self.out),
            Strings::Types => {
                self.resource_type = text;
                NameKind::Whole.add(text, self.out)
            }
            Strings::Code(language) => {
                let code = Source { text: &unescape(text), language, ..self.source };
                super::scan(code, self.out).map_err(|(_, cause)| cause)
            }
        };
        added.map_err(|cause| (start, cause))
    }

    /// The text between the quotes.
    fn string(&mut self) -> Result<&'a str, Fault> {
        let (start, quoting) = (self.at, block(b'"', 1));
        let (end, how) = literals::string_end(self.bytes, start + 1, quoting);
        if self.source.malformed {
            strings::check_encoding(self.bytes, start..end, quoting)?;
        }
        self.at = end;
        match how {
            StringEnd::Closed => Ok(&self.source.text[start + 1..end - 1]),
            StringEnd::Hole | StringEnd::Open => Err((start, Cause::Unclosed("string"))),
        }
    }
}
