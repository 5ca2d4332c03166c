//! A list: one name per line, exactly as written. Blank lines are left out.

use super::Summary;
use super::text::{self, BYTE_ORDER_MARK, error_at};
use crate::workload::Builder;

pub(super) fn read(text: &str, out: &mut Builder) -> anyhow::Result<Summary> {
    let (mut blank, mut padded, mut marked) = (0, 0, 0);
    let has_marks = text.contains(BYTE_ORDER_MARK);
    for_each_line(text, |line| {
        let trimmed = line.trim_ascii();
        if trimmed.is_empty() {
            blank += 1;
            return Ok(());
        }
        padded += usize::from(trimmed.len() < line.len());
        marked += usize::from(has_marks && line.contains(BYTE_ORDER_MARK));
        Ok(out.intern(line)?)
    })?;
    let mut summary = Summary::new("read as a list, one name per line");
    summary.count("left out {}", blank, "blank line");
    summary.count("kept the spaces around {}", padded, "name");
    summary.count("kept a byte-order mark inside {}", marked, "name");
    Ok(summary)
}

/// Hands each line to `read`, unless it is unclear where the lines end.
pub(super) fn for_each_line(
    text: &str,
    mut read: impl FnMut(&str) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if let Some(at) = text.find('\0') {
        return Err(error_at(text, at, text::NUL_BYTE));
    }
    let has_returns = text.contains('\r');
    // Where files that have a mark were joined, one may also follow a last line that had no ending.
    let is_marked = text.starts_with(BYTE_ORDER_MARK);
    for (at, line) in text::lines(text) {
        if has_returns && line.contains('\r') && !line.trim_ascii().is_empty() {
            let cause = "a carriage return inside a line may or may not end a name; give the \
                file one kind of line ending, or quote the name in a CSV trace";
            return Err(error_at(text, at, cause));
        }
        let outcome = if is_marked {
            line.split(BYTE_ORDER_MARK).try_for_each(&mut read)
        } else {
            read(line)
        };
        outcome.map_err(|cause| error_at(text, at, cause))?;
    }
    Ok(())
}

/// Whether `name`, written as a line of a list, would be read back the same.
pub(in crate::workload) fn can_hold(name: &str) -> bool {
    !name.trim_ascii().is_empty()
        && !name.starts_with(BYTE_ORDER_MARK)
        && memchr::memchr3(b'\n', b'\r', 0, name.as_bytes()).is_none()
}
