//! The `engines` study, from the command line to its answers.

use std::fs;

use assert_cmd::prelude::*;
use internlab::results::{Failure, Row, Run, RunWriter, Status};
use tempfile::TempDir;

use crate::internlab;

const UNANSWERED: &str = "is missing or failed";

/// The page of `run` with each row put through `change`.
fn page_of(run: &Run, change: impl Fn(&Row) -> Option<Row>) -> String {
    let folder = TempDir::new().unwrap();
    let mut writer = RunWriter::create(folder.path(), run.info.clone()).unwrap();
    writer.append(run.rows.iter().filter_map(change).collect::<Vec<_>>()).unwrap();
    writer.finish(false).unwrap();
    internlab(folder.path(), "report .").assert().success();
    fs::read_to_string(folder.path().join("index.html")).unwrap()
}

fn questions(page: &str) -> usize {
    page.matches("id=\"engines-").count()
}

#[test]
fn all_twelve_questions_are_answered_from_the_rows() {
    let folder = TempDir::new().unwrap();
    let line = "run --quick --out out --studies engines --strategies godot uniform:ops=3000";
    internlab(folder.path(), line).assert().success();
    let run = Run::read(&folder.path().join("out")).unwrap();
    let page = fs::read_to_string(folder.path().join("out/index.html")).unwrap();

    let failed = |row: &&Row| !matches!(row.status, Status::Ok | Status::Unsupported);
    assert_eq!(run.rows.iter().find(failed), None);
    assert_eq!((questions(&page), page.contains(UNANSWERED)), (12, false));
    assert!(page.contains("79.4% on Node0 to Node99999") && page.contains("has left 0 live bytes"));

    for compared in [
        "copying the same text as UTF-8",
        "if the literal is interned at each call",
        "and hits take",
        "not updating the counter that all shards share",
        "the same total of slots",
    ] {
        assert!(page.contains(compared), "{compared}");
    }

    // Other rows give other answers, a failure costs its own answer, and no rows cost the question.
    let crash = Failure::new(Status::Crashed, "made up");
    let page = page_of(&run, |row| match (&*row.experiment, &*row.variant) {
        ("map-keys", "string-keys") => Some(row.with(&row.metric, 0.001)),
        ("map-keys", _) | ("slot-size", "compact-slots") => Some(row.clone()),
        ("slot-size", _) => Some(row.failed(&row.metric, &crash)),
        ("stored-path", _) | ("case", "preserving") => Some(row.clone()),
        _ => None,
    });
    assert!(page.contains("interning never pays for itself"));
    assert_eq!((questions(&page), page.matches(UNANSWERED).count()), (4, 3));
}
