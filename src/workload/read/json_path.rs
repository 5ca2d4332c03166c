//! The values at a path such as `pod.name`, in JSON that has been checked.
//!
//! A path is keys joined by points, and a key may have points of its own. An array stands for each
//! of its elements, unless the path gives an index.

use std::collections::BTreeSet;

use super::json::JsonString;
use super::summary::{Summary, listed};
use super::text::error_at;
use crate::workload::Builder;

/// How much of a file, and how deep in it, an error looks for paths to suggest.
const SAMPLE_BYTES: usize = 1 << 16;
const SAMPLE_DEPTH: usize = 8;

pub(super) fn read(json: &str, column: &str, out: &mut Builder) -> anyhow::Result<Summary> {
    let path = normalized(column);
    // For each open object and array, what is left of the path inside it, if it is on the path.
    let mut open: Vec<Option<&str>> = Vec::new();
    let (mut documents, mut documents_with_names, mut latest_with_names) = (0, 0, 0);
    walk(json, |at, step, value| {
        let rest = match (step, open.last().copied().flatten()) {
            (Step::Document, _) => {
                documents += 1;
                Some(path.as_str())
            }
            (Step::Key(key), Some(rest)) => after(rest, key),
            (Step::Index(index), Some(rest)) => {
                let first = rest.split('.').next().unwrap_or_default();
                match first.parse::<usize>() {
                    Ok(wanted) => after(rest, first).filter(|_| wanted == index),
                    Err(_) => Some(rest),
                }
            }
            _ => None,
        };
        match value {
            Value::Opens => open.push(rest),
            Value::Closes => open.truncate(open.len() - 1),
            Value::Word(_) | Value::String(_) => {}
        }
        let name = match (value, rest) {
            (Value::Word(word), Some("")) if word != "null" => word.into(),
            (Value::String(string), Some("")) => string.text()?,
            _ => return Ok(()),
        };
        documents_with_names += usize::from(latest_with_names != documents);
        latest_with_names = documents;
        out.intern(&name).map_err(|limit| error_at(json, at, limit))
    })?;
    if documents_with_names == 0 {
        let paths = listed(&sample_paths(json)?);
        return Ok(Summary::new(format!("no value is at `{column}`; the paths include {paths}")));
    }
    let mut summary = Summary::new(format!("read the JSON values at `{column}`"));
    summary.count("skipped {} with no value there", documents - documents_with_names, "record");
    Ok(summary)
}

/// `column` with a point after each key. It may be written as in jq or JSONPath: `.items[].name`.
fn normalized(column: &str) -> String {
    let path = column.trim().replace("[]", "").replace("[*]", "");
    let is_index =
        |part: &str| part.split_once(']').is_some_and(|(n, _)| n.parse::<usize>().is_ok());
    let mut parts = path.split('[');
    let mut path = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        path += &if is_index(part) {
            format!(".{}", part.replacen(']', "", 1))
        } else {
            format!("[{part}")
        };
    }
    let path = path.strip_prefix("$.").unwrap_or(&path).trim_start_matches('.');
    if path.is_empty() { String::new() } else { format!("{path}.") }
}

fn after<'a>(path: &'a str, key: &str) -> Option<&'a str> {
    path.strip_prefix(key)?.strip_prefix('.')
}

/// The paths of the values near the start of `json`.
fn sample_paths(json: &str) -> anyhow::Result<BTreeSet<String>> {
    let (mut paths, mut open) = (BTreeSet::new(), Vec::<String>::new());
    walk(json, |at, step, value| {
        let path = match (step, open.last()) {
            _ if at > SAMPLE_BYTES || open.len() > SAMPLE_DEPTH => String::new(),
            (Step::Key(key), Some(parent)) if !parent.is_empty() => format!("{parent}.{key}"),
            (Step::Key(key), _) => key.to_owned(),
            (_, parent) => parent.cloned().unwrap_or_default(),
        };
        match value {
            Value::Opens => open.push(path),
            Value::Closes => open.truncate(open.len() - 1),
            _ => paths.extend(Some(path).filter(|path| !path.is_empty())),
        }
        Ok(())
    })?;
    Ok(paths)
}

/// How a value is reached from what holds it.
#[derive(Clone, Copy)]
enum Step<'a> {
    Document,
    Key(&'a str),
    Index(usize),
    /// It is no value, but the end of one.
    Out,
}

enum Value<'a> {
    Opens,
    Closes,
    String(JsonString<'a>),
    /// A number, `true`, `false` or `null`.
    Word(&'a str),
}

/// Visits each value with its offset, in order and without recursion.
fn walk<'a>(
    json: &'a str,
    mut visit: impl FnMut(usize, Step<'_>, Value<'a>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let bytes = json.as_bytes();
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let (mut end, mut key, mut indexes) = (0, None, Vec::new());
    while let Some(byte) = bytes.get(end) {
        let at = end;
        end += 1;
        let value = match byte {
            b'{' | b'[' => Value::Opens,
            b'}' | b']' => {
                indexes.pop();
                visit(at, Step::Out, Value::Closes)?;
                continue;
            }
            b'"' => {
                let string = JsonString::at(json, at);
                end = string.end;
                if string.is_key {
                    key = Some(string.text()?);
                    continue;
                }
                Value::String(string)
            }
            _ if is_word(&byte) => {
                end = at + bytes[at..].iter().take_while(is_word).count();
                Value::Word(&json[at..end])
            }
            _ => continue,
        };
        let key = key.take();
        let step = match (&key, indexes.last_mut()) {
            (Some(key), _) => Step::Key(key),
            (None, Some(index)) => Step::Index(std::mem::replace(index, *index + 1)),
            (None, None) => Step::Document,
        };
        if matches!(value, Value::Opens) {
            indexes.push(0);
        }
        visit(at, step, value)?;
    }
    Ok(())
}
