//! What holds for any bytes at all.

use proptest::prelude::*;
use proptest::sample::select;

use super::seeded;
use crate::workload::{Format, LANGUAGES, Language, ReadOptions};

/// What opens, closes or changes a token in some language or format, split at spaces.
const PIECES: &str = "\" ' ` \\ / // /* */ # ## $ $$ @ & ^ % { } {{ ( ) [ ] < > </ /> <a <a> ! : ; \
    , . = 1 1. a é 名 \u{feff} r r# R\" f\" ${ \"\"\" \\N{ if of return #if #error #include \
    \\u0061 \\u{ as function class __has_include( FName FName( TEXT( NodePath( [node type= script/source= name op intern \"a\":";

fn piece() -> impl Strategy<Value = Vec<u8>> {
    let known: Vec<_> = PIECES.split(' ').chain([" ", "\n", "\r\n", "\t", "\\\n"]).collect();
    prop_oneof![
        12 => select(known).prop_map(Vec::from),
        1 => any::<u8>().prop_map(|byte| vec![byte]),
    ]
}

fn pieces(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(piece(), count).prop_map(|pieces| pieces.concat())
}

fn every_reader() -> Vec<ReadOptions> {
    let scanner = |&language: &&'static Language| ReadOptions {
        language: Some(language),
        ..ReadOptions::default()
    };
    let others = [(Format::Json, "a"), (Format::List, "-1"), (Format::Csv, "a")];
    let others = others.into_iter().flat_map(|(format, column)| {
        [None, Some(column.into())].map(|column| ReadOptions { column, ..super::options(format) })
    });
    LANGUAGES.iter().map(scanner).chain(others).collect()
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_reader_panics(bytes in pieces(0..14)) {
        for options in every_reader() {
            if let Ok(loaded) = options.read_stream(&bytes[..]) {
                prop_assert!(loaded.workload.len() <= bytes.len());
            }
        }
    }
}

/// This thread's own time, which other work on the machine hardly changes.
#[cfg(unix)]
fn cpu_seconds(work: impl FnOnce()) -> f64 {
    let now = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call only fills in `time`.
        unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    };
    let start = now();
    work();
    now() - start
}

#[cfg(unix)]
proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(60) })]

    /// An input 32 times as long takes 1,024 times as long where a search is repeated.
    #[test]
    fn no_reader_takes_more_than_linear_time(
        (start, first, second) in (pieces(0..3), pieces(1..4), pieces(1..3)),
    ) {
        for options in every_reader() {
            let time = |repeats| {
                let bytes = [&start[..], &first.repeat(repeats), &second.repeat(repeats)].concat();
                cpu_seconds(|| drop(options.read_stream(&bytes[..])))
            };
            // Noise can spoil a few tries, and a repeated search spoils them all.
prop_assert!((0..25).any(|_| time(32 * 128) < 200.0 * time(128)), "{options:?}");
        }
    }
}
