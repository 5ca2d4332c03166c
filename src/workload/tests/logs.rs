//! Logs and dumps that were written for another purpose, read with `--column`.

use super::{assert_refused, names, options, read};
use crate::workload::limits::MAX_THREADS;
use crate::workload::{Format, Op, ReadOptions};

fn column(column: &str) -> ReadOptions {
    ReadOptions { column: Some(column.into()), ..ReadOptions::default() }
}

#[track_caller]
fn assert_reads(options: &ReadOptions, text: impl AsRef<[u8]>, wanted: &str, summary: &str) {
    let loaded = options.read_stream(text.as_ref()).unwrap();
    assert_eq!(names(&loaded.workload).join(" "), wanted);
    assert!(loaded.summary.contains(summary), "{}", loaded.summary);
}

#[test]
fn a_json_path_goes_through_objects_and_arrays() {
    let log = r#"{"pod": {"name": "a", "tags": ["x", "y"]}, "name": "no"}
        {"pod": [{"name": "b"}, {"name": 7}, {"name": null}], "other": {"pod": {"name": "no"}}}
        {"pod.name": "c"}
        {"pod": {}}"#;
    for path in ["pod.name", ".pod[].name", "$.pod[*].name"] {
        assert_reads(&column(path), log, "a b 7 c", "skipped 1 record with no value there");
    }
    assert_reads(&column("pod.tags"), log, "x y", "");
    assert_reads(&column("pod.tags[1]"), log, "y", "");
    assert_refused(column("pod.nam").read_stream(log.as_bytes()), "`pod.name`, `pod.tags`");
}

#[test]
fn json_may_have_comments_and_trailing_commas() {
    let json = "/* \"no\": 1 */ {\"a\": \"http://x\", // \"no\": 2\n \"b\": [1, ], }";
    assert_reads(&options(Format::Json), json, "a b", "");
    assert_refused(options(Format::Json).read_stream(&b"{\"a\": 1}\n/* open"[..]), "never closed");
}

#[test]
fn a_last_line_is_skipped_and_counted_wherever_it_is_cut_off() {
    let (whole, last) = ("{\"a\": \"x\"}\n", "{\"a\": \"é\\n//\", \"b\": [-1.5, true]}");
    for cut in 1..last.len() {
        let log = [whole.as_bytes(), &last.as_bytes()[..cut]].concat();
        assert_reads(&column("a"), log, "x", "1 last line that is cut off");
    }
    for last in ["2", "2,", "2,\"b"] {
        let log = format!("time,name\n1,a\n{last}");
        assert_reads(&options(Format::Csv), log, "a", "1 last line that is cut off");
    }
    let damaged = "{\"a\": 1}\n{\"b\": \n{\"c\": 2}\n";
    assert_refused(options(Format::Json).read_stream(damaged.as_bytes()), "not valid JSON");
}

#[test]
fn a_numbered_field_is_taken_from_either_end() {
    let dump = "\nmain.o:\n0040 T _start\n     U malloc\n";
    assert_reads(&column("-1"), dump, "_start malloc", "skipped 1 title");
    assert_reads(&column("3"), dump, "_start", "skipped 2 lines with too few fields");
    assert_refused(column("0").read_stream(dump.as_bytes()), "numbered from 1");
}

#[test]
fn a_logs_own_columns_are_not_the_traces() {
    let log = "thread,op,table\n1,find,a\nmain,drop,b\n2,drop,\n";
    assert_reads(&column("table"), log, "a b", "ignored `thread`, `op`; skipped 1 row");
    let rows: String = (0..=MAX_THREADS).map(|thread| format!("{thread},a\n")).collect();
    let crowded = read(&column("table"), format!("thread,table\n{rows}"));
    assert_eq!((crowded.len(), crowded.threads()), (MAX_THREADS + 1, None));
    assert_refused(column("tabel").read_stream(log.as_bytes()), "`thread`, `op`, `table`");
    let numbered = ReadOptions { format: Some(Format::Csv), ..column("1") };
    assert_refused(numbered.read_stream(log.as_bytes()), "takes a heading");
}

#[test]
fn a_traces_operations_are_found_under_any_heading() {
    let trace = read(&column("symbol"), "TID,call,symbol\n1,intern,a\n2,release,a\n");
    assert_eq!(trace.ops(), Some(&[Op::Intern, Op::Release][..]));
    assert_eq!(trace.thread_count(), Some(2));
}

#[test]
fn the_suggested_header_works() {
    for rows in ["a\nb\n", "7\ta\n", "intern;a\n", "a,main,intern,12\n", "12,3,intern,a\n"] {
        let error = options(Format::Csv).read_stream(rows.as_bytes()).unwrap_err().to_string();
        let header = error.rsplit('`').nth(1).unwrap();
        let trace = read(&options(Format::Csv), format!("{header}\n{rows}"));
        assert_eq!(trace.len(), rows.lines().count(), "{error}");
    }
}

#[test]
fn an_option_that_does_not_apply_is_refused() {
    for (options, wanted) in [
        (ReadOptions { values: true, ..options(Format::Csv) }, "--values"),
        (ReadOptions { values: true, ..column("a") }, "--values"),
        (ReadOptions { format: Some(Format::Source), ..column("a") }, "--column"),
        (ReadOptions { no_ignore: true, ..options(Format::List) }, "--no-ignore"),
    ] {
        assert_refused(options.read_stream(&b"a"[..]), &format!("{wanted} does not apply"));
    }
}

#[test]
fn what_may_be_a_mistake_is_named_in_the_summary() {
    assert_reads(&options(Format::Csv), "thraed,op,name\n1,intern,a\n", "a", "ignored `thraed`");
    assert_reads(&options(Format::List), "a\u{feff}b\n", "a\u{feff}b", "mark inside 1 name");
}
