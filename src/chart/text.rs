//! Numbers, lists and users' labels as the report writes them.

use crate::analysis::Estimate;
use crate::results::Unit;

/// Stands for a quotient whose divisor was zero.
const UNDEFINED: &str = "n/a";

/// `value` to three significant digits, with thousands separated.
pub fn number(value: f64) -> String {
    if !value.is_finite() {
        return UNDEFINED.to_owned();
    }
    let size = value.abs();
    if size >= 999.5 {
        let digits = format!("{size:.0}");
        let groups: Vec<_> =
            digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        return format!("{}{}", if value < 0.0 { "-" } else { "" }, groups.join(","));
    }
    let decimals = if (size - size.round()).abs() <= size * 1e-9 {
        0.0
    } else {
        2.0 - (size * 1.0005).log10().floor()
    };
    format!("{value:.*}", decimals.clamp(0.0, 7.0) as usize)
}

/// `value` in few characters, for an axis or a heat map: `2.5`, `40k`, `1M`.
pub fn brief(value: f64) -> String {
    if value.abs() < 1e4 && value % 100.0 != 0.0 && value.fract() == 0.0 {
        return number(value);
    }
    let suffixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) =
        suffixes.into_iter().find(|(unit, _)| value.abs() >= *unit).unwrap_or((1.0, ""));
    let digits = number(value / unit);
    let digits = if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        &digits
    };
    format!("{digits}{suffix}")
}

/// A ratio: `2.31×`.
pub fn times(ratio: f64) -> String {
    if ratio < 9.995 { format!("{ratio:.2}×") } else { format!("{}×", number(ratio)) }
}

/// A share of one as a percentage.
pub fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.0005 {
        "under 0.1%".to_owned()
    } else if share.is_finite() {
        format!("{}%", (share * 1000.0).round() / 10.0)
    } else {
        UNDEFINED.to_owned()
    }
}

/// Nanoseconds in the unit that suits them.
pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (unit, name) =
        units.into_iter().find(|(unit, _)| nanoseconds >= *unit).unwrap_or((1.0, "ns"));
    format!("{} {name}", number(nanoseconds / unit))
}

/// Bytes in the unit that suits them.
pub fn bytes(bytes: f64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    let (unit, name) = units.into_iter().find(|(unit, _)| bytes >= *unit).unwrap_or((1.0, "bytes"));
    format!("{} {name}", number(bytes / unit))
}

/// `value` with its `unit`.
pub fn quantity(value: f64, unit: Unit) -> String {
    match unit {
        Unit::NanosecondsPerOperation | Unit::Nanoseconds => duration(value),
        Unit::Bytes => bytes(value),
        Unit::Share => percent(value),
        Unit::Ratio => times(value),
        Unit::Count | Unit::PerOperation | Unit::ZScore => number(value),
    }
}

/// `12.3 (11.9–13.0)`: the value first, which is what the page sorts by.
pub fn with_interval(estimate: Estimate) -> String {
    interval(estimate, number)
}

/// The same with each number written by `show`.
pub fn interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(show);
    if low == high { value } else { format!("{value} ({low}–{high})") }
}

/// `1 thread`, `2 threads`.
pub fn count(how_many: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(how_many as f64), if how_many == 1 { "" } else { "s" })
}

/// `a, b and c`, cut short where a sentence would drown in names.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    list_up_to(7, items)
}

/// The same with at most `most` parts, the last of which may be `and 3 others`.
pub fn list_up_to(most: usize, items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > most {
        let others = items.split_off(most - 1).len();
        items.push(format!("{others} others"));
    }
    match items.split_last() {
        None => "none".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let shown = [0.0, 0.01234, 3.456, 9.999, 12.0, 999.7, -1234567.0].map(number);
        assert_eq!(shown, ["0", "0.0123", "3.46", "10.0", "12", "1,000", "-1,234,567"]);
        assert_eq!([0.5, 1024.0, 2500.0, 1e6].map(brief), ["0.5", "1,024", "2.5k", "1M"]);
        assert_eq!([0.0, 0.015, 0.4567, 1.0].map(percent), ["0%", "1.5%", "45.7%", "100%"]);
    }
}
