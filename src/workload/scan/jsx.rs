//! JSX: the names of tags and attributes count, and so does code in braces. Text does not.

use memchr::memmem;

use super::{Cause, Fault, Nesting, Scanner, literals};

/// The part of an element that the scanner is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    OpeningTag,
    Children,
    ClosingTag,
    /// `{code}`, in a tag or among children.
    Code,
    /// The `<Row>` of `<Table<Row> />`, which is code too.
    TypeArguments,
}

impl Part {
    /// Whether this is code that the byte at `at` ends.
    pub(super) fn is_closed_at(self, bytes: &[u8], at: usize) -> bool {
        match self {
            Self::Code => bytes[at] == b'}',
            Self::TypeArguments => bytes[at] == b'>' && bytes[at - 1] != b'=',
            Self::OpeningTag | Self::Children | Self::ClosingTag => false,
        }
    }
}

/// The offset of the last closing tag of each name.
pub(super) type ClosingTags<'a> = foldhash::HashMap<&'a [u8], usize>;

impl Scanner<'_> {
    pub(super) fn tag_or_less(&mut self, at: usize) -> Result<usize, Fault> {
        if matches!(self.nestings.last(), Some((_, Nesting::Jsx(Part::TypeArguments)))) {
            self.nestings.push((at, Nesting::Jsx(Part::TypeArguments)));
        } else if self.bytes[at..].starts_with(b"<<") {
            return Ok(at + 2);
        } else if self.source.jsx && self.expects_operand(at) && self.is_tag(at) {
            self.nestings.push((at, Nesting::Jsx(Part::OpeningTag)));
            return self.jsx(at + 1);
        }
        Ok(at + 1)
    }

    /// Tells a tag from type parameters, as in `<T extends Row>(row: T) => row`.
    fn is_tag(&mut self, at: usize) -> bool {
        let bytes = self.bytes;
        let (name, rest) = tag_name(&bytes[literals::past_space(bytes, at + 1)..]);
        match rest {
            [b'>', ..] if name.is_empty() => true,
            // Only a tag is ever closed.
            [b'>', ..] => {
                let all = || {
                    let tag = |at| (tag_name(&bytes[at + 2..]).0, at);
                    memmem::find_iter(bytes, b"</").map(tag).collect()
                };
                self.closing_tags.get_or_insert_with(all).get(name).is_some_and(|&last| last > at)
            }
            _ if name.is_empty() || name.ends_with(b":") || name == b"const" => false,
            [b'/' | b'{' | b'<', ..] => true,
            _ => match tag_name(rest) {
                (b"extends", after) => matches!(after, [b'=' | b'>' | b'/', ..]),
                (attribute, _) => !attribute.is_empty(),
            },
        }
    }

    /// Reads tags and text, until code starts or the outermost element ends.
    pub(super) fn jsx(&mut self, mut at: usize) -> Result<usize, Fault> {
        while at < self.bytes.len() {
            at = match self.nestings.last() {
                Some((_, Nesting::Jsx(Part::OpeningTag | Part::ClosingTag))) => self.in_tag(at)?,
                Some((_, Nesting::Jsx(Part::Children))) => self.in_children(at)?,
                _ => break,
            };
        }
        Ok(at)
    }

    fn in_tag(&mut self, at: usize) -> Result<usize, Fault> {
        let bytes = self.bytes;
        match bytes[at..] {
            [b'/', b'/', ..] => return self.line_comment(at),
            [b'/', b'*', ..] => return self.comment(at, literals::past(bytes, at + 2, b"*/")),
            [quote @ (b'"' | b'\''), ..] => {
                return literals::past(bytes, at + 1, &[quote])
                    .ok_or((at, Cause::Unclosed("string")));
            }
            [b'{', ..] => self.nestings.push((at, Nesting::Jsx(Part::Code))),
            [b'<', ..] => {
                let is_value = bytes[..self.last_token_end(at)].ends_with(b"=");
                let part = if is_value { Part::OpeningTag } else { Part::TypeArguments };
                self.nestings.push((at, Nesting::Jsx(part)));
            }
            [b'>', ..] => {
                let is_empty = bytes[..self.last_token_end(at)].ends_with(b"/");
                match self.nestings.pop() {
                    Some((start, Nesting::Jsx(Part::OpeningTag))) if !is_empty => {
                        self.nestings.push((start, Nesting::Jsx(Part::Children)));
                    }
                    _ => self.history.literal_end = at + 1,
                }
            }
            [byte, ..] if self.is_word(byte) || !byte.is_ascii() => return self.jsx_name(at),
            _ => {}
        }
        Ok(at + 1)
    }

    /// A name may have hyphens, as in `aria-label`.
    fn jsx_name(&mut self, at: usize) -> Result<usize, Fault> {
        let mut end = self.unicode_word_end(at, at)?;
        if end == at {
            return Ok(self.source.text.ceil_char_boundary(at + 1));
        }
        while self.bytes.get(end) == Some(&b'-') {
            end = self.unicode_word_end(at, end + 1)?;
        }
        self.add(at, end)?;
        Ok(end)
    }

    fn in_children(&mut self, at: usize) -> Result<usize, Fault> {
        let Some(found) = memchr::memchr2(b'<', b'{', &self.bytes[at..]) else {
            return Ok(self.bytes.len());
        };
        let at = at + found;
        if self.bytes[at] == b'{' {
            if self.source.malformed && !self.bytes[at - 1].is_ascii() {
                return Err((at, Cause::Encoding));
            }
            self.nestings.push((at, Nesting::Jsx(Part::Code)));
            return Ok(at + 1);
        }
        let rest = self.bytes[at + 1..].trim_ascii_start();
        if rest.starts_with(b"/") && !matches!(rest, [_, b'/' | b'*', ..]) {
            if let Some((_, children)) = self.nestings.last_mut() {
                *children = Nesting::Jsx(Part::ClosingTag);
            }
        } else {
            self.nestings.push((at, Nesting::Jsx(Part::OpeningTag)));
        }
        Ok(at + 1)
    }
}

/// The name at the start of `bytes`, such as `Menu.Item`, and what follows. Neither has spaces first.
fn tag_name(bytes: &[u8]) -> (&[u8], &[u8]) {
    let bytes = bytes.trim_ascii_start();
    let is_letter = |byte: &u8| literals::is_word_byte(byte) || !byte.is_ascii();
    let length = match bytes {
        [first, ..] if is_letter(first) && !first.is_ascii_digit() => {
            bytes.iter().take_while(|byte| is_letter(byte) || b".-:".contains(byte)).count()
        }
        _ => 0,
    };
    (&bytes[..length], bytes[length..].trim_ascii_start())
}
