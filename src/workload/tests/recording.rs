//! Saving, anonymizing and the `Recorder`.

use std::collections::HashSet;
use std::path::Path;

use crate::workload::{Builder, Op, ReadOptions, Recorder, Workload};
use internlab_strategies::DefaultInterner;
use proptest::prelude::*;

use super::{names, seeded};

fn load(path: &Path) -> Workload {
    ReadOptions::default().read_path(path).unwrap().workload
}

fn awkward_name() -> impl Strategy<Value = String> {
    prop_oneof![
        "[a,;\t\" \r\n\0=\\[é\u{feff}]{0,4}",
        "[a-c\"{]{1,2}",
        "name|op|thread|op,name|intern|sep=;|\\|a"
    ]
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn what_is_saved_reads_back_the_same(
        rows in prop::collection::vec((awkward_name(), 0..3_u64, 0..4_usize), 1..6),
        threaded: bool,
        has_ops: bool,
    ) {
        let mut builder = Builder::default();
        for (name, thread, op) in &rows {
            let (op, thread) = (Op::ALL[usize::from(has_ops) * op], threaded.then_some(*thread));
            if op.takes_symbol() {
                builder.push(name, Op::Intern, thread).unwrap();
            }
            builder.push(name, op, thread).unwrap();
        }
        let workload = builder.finish("input");
        let folder = tempfile::tempdir().unwrap();
        for file in ["a.csv", "a.tsv.gz", "a.txt"] {
            let path = folder.path().join(file);
            match workload.save(&path) {
                Ok(()) => prop_assert_eq!(&load(&path), &workload),
                Err(_) => prop_assert!(file == "a.txt" && !path.exists()),
            }
        }
    }
}

#[test]
fn anonymizing_keeps_the_shape_and_changes_every_name() {
    // Each count of one-byte names needs another alphabet, and the last fills them all.
    for single_bytes in [5_u8, 40, 70, 127, 128] {
        let singles = (0..single_bytes).map(|byte| char::from(byte).to_string());
        let words = ["Player", "名前", "Enemy_1", "Player"].map(String::from);
        let original = Workload::from_names("secret", singles.chain(words)).unwrap();
        let anonymous = original.anonymized();
        assert_eq!(anonymous.vocabulary().indexes, original.vocabulary().indexes);
        for (alias, name) in anonymous.names().zip(original.names()) {
            assert!(alias.len() == name.len() && alias != name, "{alias:?} for {name:?}");
        }
        assert_ne!(anonymous.digest(), original.anonymized().digest());
    }
}

#[test]
fn a_recorder_writes_every_threads_calls() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("live.csv.gz");
    let table = DefaultInterner::default();
    let recorder = Recorder::create(table, &path).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let symbol = recorder.local().intern("a,\"b\"");
                recorder.intern_batch(&["", "c"], &mut Vec::new());
                assert_eq!(recorder.find("missing"), None);
                assert_eq!(recorder.with_text(&symbol, str::len), 5);
            });
        }
    });
    drop(recorder);

    let trace = load(&path);
    let (threads, ops) = (trace.threads().unwrap(), trace.ops().unwrap());
    assert_eq!(threads.iter().collect::<HashSet<_>>().len(), 3);
    for thread in 0..3 {
        let calls = trace.names().zip(ops).zip(threads).filter(|&(_, &t)| t == thread);
        let calls: Vec<_> =
            calls.map(|((name, op), _)| format!("{} {name}", op.as_str())).collect();
        assert_eq!(
            calls,
            ["intern a,\"b\"", "intern ", "intern c", "find missing", "resolve a,\"b\""]
        );
    }
}

#[test]
fn a_name_from_before_the_recording_is_interned_before_it_is_resolved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("live.csv");
    let table = DefaultInterner::default();
    let early = table.intern("early");
    let recorder = Recorder::create(table, &path).unwrap();
    recorder.with_text(&early, |_| ());
    recorder.finish().unwrap();
    recorder.intern("late");

    let trace = load(&path);
    assert_eq!(
        (names(&trace), trace.ops().unwrap()),
        (vec!["early"; 2], &[Op::Intern, Op::Resolve][..])
    );
    let again = Recorder::create(DefaultInterner::default(), &path).unwrap_err();
    assert_eq!(again.kind(), std::io::ErrorKind::AlreadyExists);
    assert_eq!(load(&path), trace);
}
