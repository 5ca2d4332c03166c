//! JSON and JSON Lines: the keys, or the string values, in order.

use anyhow::Context;
use serde::de::IgnoredAny;

use super::error_at;
use crate::workload::Builder;

pub(super) fn read(text: &str, values: bool, out: &mut Builder) -> anyhow::Result<String> {
    for document in serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>() {
        document.context("this is not valid JSON; repair it, or see --format")?;
    }
    // In valid JSON a string is a key exactly when a colon follows. Going by that builds no tree,
    // keeps repeated keys, and allows any depth and any size of number.
    let bytes = text.as_bytes();
    let mut end = 0;
    while let Some(start) = memchr::memchr(b'"', &bytes[end..]).map(|found| end + found) {
        let escaped;
        (end, escaped) = string_end(bytes, start);
        let is_key = bytes[end..].trim_ascii_start().starts_with(b":");
        if is_key == values {
            continue;
        }
        let added = if escaped {
            let name: String = serde_json::from_str(&text[start..end]).map_err(|_| {
                error_at(text, start, "a `\\u` escape is half of a surrogate pair; repair it")
            })?;
            out.intern(&name)
        } else {
            out.intern(&text[start + 1..end - 1])
        };
        added.map_err(|limit| error_at(text, start, limit))?;
    }
    Ok(format!("read JSON {}", if values { "string values" } else { "keys" }))
}

/// The offset just past the string that opens at `start`, and whether it has an escape.
fn string_end(bytes: &[u8], start: usize) -> (usize, bool) {
    let (mut at, mut escaped) = (start + 1, false);
    loop {
        at += memchr::memchr2(b'"', b'\\', &bytes[at..]).expect("the JSON was checked");
        if bytes[at] == b'"' {
            return (at + 1, escaped);
        }
        (at, escaped) = (at + 2, true);
    }
}
