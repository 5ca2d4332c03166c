//! A list: one name a line, exactly as written. Blank lines are left out.

use anyhow::ensure;

use super::{counted, error_at, header, text};
use crate::workload::Builder;

pub(super) fn read(text: &str, out: &mut Builder) -> anyhow::Result<String> {
    if let Some(at) = text.find('\0') {
        return Err(error_at(text, at, text::NUL_BYTE));
    }
    let has_returns = text.contains('\r');
    let (mut blank, mut padded) = (0, 0);
    for (at, line) in text::lines(text) {
        let trimmed = line.trim_ascii();
        if trimmed.is_empty() {
            blank += 1;
        } else if has_returns && line.contains('\r') {
            let cause = "a carriage return inside a line may or may not end a name; give the \
                file one kind of line ending, or quote the name in a CSV trace";
            return Err(error_at(text, at, cause));
        } else {
            padded += usize::from(trimmed.len() < line.len());
            out.intern(line).map_err(|limit| error_at(text, at, limit))?;
        }
    }
    let mut account = "read as a list, one name a line".to_owned();
    if blank > 0 {
        account += &format!("; left out {}", counted(blank, "blank line"));
    }
    if padded > 0 {
        account += &format!("; kept the spaces around {}", counted(padded, "name"));
    }
    Ok(account)
}

/// Refuses text that is probably a trace or JSON, whose lines would be nonsense as names.
pub(in crate::workload) fn check_not_another_format(text: &str) -> anyhow::Result<()> {
    let text = text.trim_start();
    ensure!(
        !header::starts_a_trace(text),
        "it has the header of a trace; pass --format csv, or --format list to take each line as a name"
    );
    let opens_json = text.starts_with(['{', '['])
        && text.trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']).starts_with('"');
    ensure!(
        !opens_json,
        "it starts like JSON; pass --format json, or --format list to take each line as a name"
    );
    Ok(())
}

/// Whether `name`, written as a line of a list, would be read back the same.
pub(in crate::workload) fn can_hold(name: &str) -> bool {
    !name.trim_ascii().is_empty()
        && !name.starts_with('\u{feff}')
        && memchr::memchr3(b'\n', b'\r', 0, name.as_bytes()).is_none()
}
