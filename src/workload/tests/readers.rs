//! Lists, traces and JSON as people really save them.

use std::io::{Read, Write};

use crate::workload::limits::{MAX_NAME_BYTES, MAX_THREADS};
use crate::workload::{Format, Op, ReadOptions};
use flate2::{Compression, write::GzEncoder};

use super::{assert_refused, names, options, read};

const LIST: &str = "Player\ncafé\n a b \nPlayer\n";
const TRACE: &str = "thread,op,name\n7,intern,Player\n3,find,café\n3,resolve,Player\n";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The ways in which any text file may be saved.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let (start, rest) = text.as_bytes().split_at(5);
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\n\n \n").into(),
        text.strip_suffix('\n').unwrap().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        text.replace('\n', "\n\u{feff}").into(),
        [gzip(start), gzip(rest)].concat(),
    ]
}

#[test]
fn how_a_file_is_saved_makes_no_difference() {
    let json = "{\"café\": 1}\n{\"b\": 2}\n";
    for (format, text) in [(Format::List, LIST), (Format::Csv, TRACE), (Format::Json, json)] {
        for form in saved_forms(text) {
            assert_eq!(read(&options(format), form), read(&options(format), text));
        }
    }
}

#[test]
fn a_list_keeps_names_exactly() {
    assert_eq!(names(&read(&ReadOptions::default(), LIST)), ["Player", "café", " a b ", "Player"]);
}

#[test]
fn a_trace_keeps_threads_and_operations() {
    let trace = read(&options(Format::Csv), TRACE);
    assert_eq!(names(&trace), ["Player", "café", "Player"]);
    assert_eq!(trace.threads(), Some(&[0, 1, 1][..]));
    assert_eq!(trace.ops(), Some(&[Op::Intern, Op::Find, Op::Resolve][..]));
}

#[test]
fn a_mark_where_traces_were_joined_is_no_part_of_a_name() {
    let joined = "\u{feff}name\na\n\u{feff}name\nb\n\u{feff}c\n\"\u{feff}d\"\n";
    assert_eq!(names(&read(&options(Format::Csv), joined)), ["a", "b", "c", "\u{feff}d"]);
    let quoted = "name,op\na,intern\n\u{feff}\"b,c\",intern\n";
    assert_eq!(names(&read(&options(Format::Csv), quoted)), ["a", "b,c"]);
}

#[test]
fn threads_may_be_hexadecimal() {
    let trace = read(&options(Format::Csv), "thread,name\n7f3a,a\nab12,b\n7f3a,c\n");
    assert_eq!(trace.threads(), Some(&[0, 1, 0][..]));
}

#[test]
fn how_a_trace_is_laid_out_makes_no_difference() {
    let forms = [
        TRACE.replace(',', ";"),
        TRACE.replace(',', ", "),
        TRACE.replace(',', "\t"),
        TRACE.replace("thread,op,name", " Thread , OP ,\"Name\""),
        TRACE.replace("Player", "\"Player\"").replace("intern", "Intern"),
        TRACE.replace('7', "main").replace('3', "worker"),
        TRACE.replace('\n', ",\n"),
        TRACE.replace('\n', ",\n").replacen(",\n", "\n", 1),
        TRACE.replace("3,find", "thread,op,name\n3,find"),
        format!("Level 3, second try\n,,\n{TRACE},,\n"),
        format!("sep=;\n{}", TRACE.replace(',', ";")),
    ];
    for form in forms {
        assert_eq!(
            read(&options(Format::Csv), &form),
            read(&options(Format::Csv), TRACE),
            "{form}"
        );
    }
}

#[test]
fn the_name_column_may_be_called_something_else() {
    let options = ReadOptions { column: Some("Symbol".into()), ..ReadOptions::default() };
    assert_eq!(names(&read(&options, "name,symbol\nx,a\ny,b\n")), ["a", "b"]);
}

#[test]
fn a_doubtful_trace_is_refused_with_its_line() {
    for (text, wanted) in [
        ("a\nb\n", "line 1: no column is called `name`"),
        ("0,intern,a\n1,find,name\n", "add the header line `thread,op,name`"),
        ("a\nname\nb\n", "line 2: this may be the header"),
        ("name,Name\na,b\n", "line 1: two columns"),
        ("name\na\nmap<k,v>\n", "line 3: the row has 2 fields"),
        ("name\na\nb,\n", "line 3: the row has 2 fields"),
        ("name\r\na\r\n\"b\r\nc\r\n", "line 3: a quote is not closed"),
        ("name\n\"a\"b\n", "line 2: a quote is not closed"),
        ("thread,name\n1,a\n2\n", "line 3: the row ends before its name"),
        ("thread,name\n1, a\n2, b\n", "every name has a space"),
        ("thread, name\n1, \"a,b\"\n", "line 2: a quote must come right after"),
        ("thread,name\n1,\n2,\n", "the name is empty in every row"),
        ("thread,name\n1,a\nTotal,1\n", "line 3: the thread \"Total\""),
        ("thread,name\n,a\n", "line 2: the thread is empty"),
        ("op,name\nadd,a\n", "line 2: the op is \"add\""),
        ("op,name\nfind,a\n\nresolve,a\nintern,a\n", "line 4: this resolves a name"),
        ("name\n", "no names found"),
    ] {
        assert_refused(options(Format::Csv).read_stream(text.as_bytes()), wanted);
    }
}

#[test]
fn a_doubtful_list_is_refused() {
    let whole = gzip(LIST.as_bytes());
    for (bytes, wanted) in [
        (&b"a\ncaf\xe9\n"[..], "line 2: this is not valid UTF-8"),
        (b"\xff\xfea\0\x00\xd8", "line 1: this is not valid UTF-16LE"),
        (b"a\0\n\0b\0", "--encoding utf-16le"),
        (b"a\nb\rc\n", "line 2: a carriage return"),
        (TRACE.as_bytes(), "--format csv"),
        (b"[{\"a\": 1}]", "--format json"),
        (b" \n", "it is empty"),
        (&whole[..whole.len() - 3], "cut off"),
    ] {
        assert_refused(ReadOptions::default().read_stream(bytes), wanted);
    }
}

#[test]
fn another_encoding_can_be_named() {
    let options =
        ReadOptions { encoding: Some(encoding_rs::WINDOWS_1252), ..ReadOptions::default() };
    assert_eq!(names(&read(&options, b"caf\xe9")), ["café"]);
}

#[test]
fn json_gives_keys_or_values_in_order() {
    let json = r#"{"b": "x:", "a" : [{"b": 1e999, "b": "\"y\\"}], "\u00e9": ""} ["z"]"#;
    assert_eq!(names(&read(&options(Format::Json), json)), ["b", "a", "b", "b", "é"]);
    let values = ReadOptions { values: true, ..ReadOptions::default() };
    assert_eq!(names(&read(&values, json)), ["x:", "\"y\\", "", "z"]);

    let deep = "{\"a\":".repeat(10_000) + "0" + &"}".repeat(10_000);
    assert_eq!(read(&options(Format::Json), deep).len(), 10_000);
    assert_refused(options(Format::Json).read_stream(&b"{\"a\": 1,\n\"b\": "[..]), "line 2");
    assert_refused(options(Format::Json).read_stream(&br#"{"\ud800": 1}"#[..]), "surrogate");
}

#[test]
fn limits_are_exact() {
    let longest = "a".repeat(MAX_NAME_BYTES);
    assert_eq!(read(&ReadOptions::default(), &longest).text_bytes(), MAX_NAME_BYTES);
    let too_long = format!("a\n{longest}a");
    assert_refused(
        ReadOptions::default().read_stream(too_long.as_bytes()),
        "line 2: a name is longer",
    );

    let rows =
        |threads: usize| (0..threads).map(|thread| format!("{thread},a\n")).collect::<String>();
    let trace = |threads| {
        options(Format::Csv).read_stream(format!("thread,name\n{}", rows(threads)).as_bytes())
    };
    assert_eq!(trace(MAX_THREADS).unwrap().workload.thread_count(), Some(MAX_THREADS));
    assert_refused(trace(MAX_THREADS + 1), "limit of 1024 threads");
}

#[test]
fn an_endless_line_is_refused_early() {
    let mut endless = std::io::repeat(b'a').take(u64::MAX);
    assert_refused(ReadOptions::default().read_stream(&mut endless), "line 1: a name is longer");
    assert!(u64::MAX - endless.limit() < 32 << 20);
}

#[test]
fn gzip_that_swells_within_the_limits_is_read_whole() {
    let line = "a".repeat(MAX_NAME_BYTES) + "\n";
    let workload = read(&ReadOptions::default(), gzip(line.as_bytes()).repeat(20));
    assert_eq!((workload.len(), workload.text_bytes()), (20, 20 * MAX_NAME_BYTES));
}
