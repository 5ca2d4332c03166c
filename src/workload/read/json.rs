//! JSON and JSON Lines: the keys, the string values, or the values at a path, in order.

use std::borrow::Cow;

use anyhow::{bail, ensure};
use serde::de::IgnoredAny;

use super::text::{self, error_at};
use super::{Summary, Text, json_path};
use crate::workload::Builder;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted<'a> {
    Keys,
    Values,
    Path(&'a str),
}

pub(super) fn read(text: Text, wanted: Wanted<'_>, out: &mut Builder) -> anyhow::Result<Summary> {
    let (mut text, is_cut_in_character) = text.into_valid_lines()?;
    blank_comments(&mut text)?;
    let whole = check(&text)?;
    let mut summary = match wanted {
        Wanted::Path(path) => json_path::read(&text[..whole], path, out)?,
        Wanted::Keys | Wanted::Values => read_strings(&text[..whole], wanted, out)?,
    };
    summary.cut_off(is_cut_in_character || whole < text.len());
    Ok(summary)
}

/// Replaces comments and trailing commas with spaces, and leaves every line where it was.
fn blank_comments(text: &mut String) -> anyhow::Result<()> {
    /// The library does not report a comment that is never closed, but it would blank this.
    const END_MARK: &str = "\n0";
    let line_ends = memchr::memchr_iter(text::line_end(text), text.as_bytes());
    let line_ends: Vec<u32> = line_ends.map(|at| at as u32).collect();
    let restore = |bytes: &mut [u8]| line_ends.iter().for_each(|&at| bytes[at as usize] = b'\n');

    let mut bytes = std::mem::take(text).into_bytes();
    bytes.reserve_exact(END_MARK.len());
    bytes.extend(END_MARK.bytes());
    restore(&mut bytes);
    let stripped = json_strip_comments::strip_slice(&mut bytes);
    restore(&mut bytes);
    let is_closed = bytes.ends_with(END_MARK.as_bytes());
    bytes.truncate(bytes.len() - END_MARK.len());
    *text = String::from_utf8(bytes)?;
    if !is_closed {
        let cause = "a comment that opens here or just below is never closed; close it";
        return Err(error_at(text, text.trim_end().len(), cause));
    }
    // A lone `/` is what stops the library, and `check` finds the line of what is around it.
    ensure!(stripped.is_ok() || check(text)? < text.len(), "a `/` opens no comment; remove it");
    Ok(())
}

/// The length of the valid documents. Only a last line that is cut off may follow them.
fn check(text: &str) -> anyhow::Result<usize> {
    let (filled, mut end) = (text.trim_end(), 0);
    loop {
        let line = text::trim_start(&filled[end..]);
        let start = filled.len() - line.len();
        let mut documents = serde_json::Deserializer::from_str(line).into_iter::<IgnoredAny>();
        match documents.next() {
            None => return Ok(text.len()),
            Some(Ok(_)) => end = start + documents.byte_offset(),
            Some(Err(error)) => {
                let is_last_line = text[end..start].contains('\n') && !line.contains('\n');
                let stops_in_number = error.column() >= line.len() && !line.ends_with(['}', ']']);
                if (error.is_eof() || stops_in_number) && end > 0 && is_last_line {
                    return Ok(start);
                }
                let (at, _) =
                    text::lines(line).nth(error.line().saturating_sub(1)).unwrap_or_default();
                let message = error.to_string();
                let message = message.split(" at line ").next().unwrap_or_default();
                let cause =
                    format!("this is not valid JSON ({message}); repair it, or see --format");
                bail!(error_at(text, start + at, cause));
            }
        }
    }
}

/// Going by the quotes builds no tree, keeps repeated keys, and allows any depth.
fn read_strings(text: &str, wanted: Wanted<'_>, out: &mut Builder) -> anyhow::Result<Summary> {
    let (mut end, mut has_keys, mut has_values) = (0, false, false);
    while let Some(found) = memchr::memchr(b'"', &text.as_bytes()[end..]) {
        let string = JsonString::at(text, end + found);
        end = string.end;
        *(if string.is_key { &mut has_keys } else { &mut has_values }) = true;
        if string.is_key == (wanted == Wanted::Keys) {
            out.intern(&string.text()?).map_err(|limit| error_at(text, string.start, limit))?;
        }
    }
    Ok(Summary::new(match wanted {
        Wanted::Keys if !has_keys => "this JSON has no keys; --values takes its string values",
        Wanted::Keys => "read JSON keys",
        _ if !has_values => "this JSON has no string values; without --values its keys are read",
        _ => "read JSON string values",
    }))
}

/// A string in JSON that has been checked.
pub(super) struct JsonString<'a> {
    json: &'a str,
    start: usize,
    pub end: usize,
    pub is_key: bool,
    has_escape: bool,
}

impl<'a> JsonString<'a> {
    /// The string whose opening quote is at `start`.
    pub(super) fn at(json: &'a str, start: usize) -> Self {
        let bytes = json.as_bytes();
        let (mut end, mut has_escape) = (start + 1, false);
        loop {
            end += 1 + memchr::memchr2(b'"', b'\\', &bytes[end..]).expect("the JSON was checked");
            if bytes[end - 1] == b'"' {
                let is_key = bytes[end..].trim_ascii_start().starts_with(b":");
                return Self { json, start, end, is_key, has_escape };
            }
            (end, has_escape) = (end + 1, true);
        }
    }

    pub(super) fn text(&self) -> anyhow::Result<Cow<'a, str>> {
        if !self.has_escape {
            return Ok(self.json[self.start + 1..self.end - 1].into());
        }
        serde_json::from_str(&self.json[self.start..self.end]).map(Cow::Owned).map_err(|_| {
            error_at(self.json, self.start, "a `\\u` escape is half of a surrogate pair; repair it")
        })
    }
}
