//! What `docs/research.md` shows: a sweep, a profile and a study of one's own.

use std::fs;

use assert_cmd::prelude::*;
use internlab::results::Run;
use internlab::results::metrics::LIVE_BYTES;
use tempfile::TempDir;

use super::{entries, internlab, run};

#[test]
fn a_sweep_measures_and_charts_the_contestant_at_each_value() {
    let folder = TempDir::new().unwrap();
    let Run { info, rows } =
        run(folder.path(), "new:names=2000 --threads 1 --sweep sharded:shards=256,1");
    assert_eq!(info.plan.studies, ["sweep"]);
    assert_eq!(info.plan.sweeps[0].values, [1, 256]);
    let bytes = |shards| {
        rows.iter()
            .find(|row| row.metric == LIVE_BYTES.key && row.x == Some(shards))
            .unwrap()
            .value
            .unwrap()
    };
    assert!(bytes(256.0) > bytes(1.0) + 255.0 * 64.0, "each shard has a cache line of its own");
    assert!(
        entries(&folder.path().join("out/charts"))
            .iter()
            .any(|chart| chart.starts_with("sweep-time"))
    );
}

#[test]
fn a_profile_prints_its_time_and_writes_nothing() {
    let folder = TempDir::new().unwrap();
    for options in ["", "--pass repeat --pattern lexer --threads 2"] {
        let done = internlab(
            folder.path(),
            &format!("profile lasso new:names=2000 --seconds 0 {options}"),
        )
        .assert()
        .success();
        let line = String::from_utf8_lossy(&done.get_output().stdout);
        assert!(
            line.starts_with("lasso on new:names=2000: ") && line.contains("ns per operation"),
            "{line}"
        );
    }
    let refused =
        internlab(folder.path(), "profile lasso-local new:names=2000 --threads 2").assert().code(2);
    assert!(
        String::from_utf8_lossy(&refused.get_output().stderr).contains("threads cannot share it")
    );
    assert_eq!(entries(folder.path()), [""; 0]);
}

#[test]
fn a_study_from_another_crate_gets_rows_and_a_chart() {
    let folder = TempDir::new().unwrap();
    let line = "run new:names=1000 --quick --rounds 1 --studies name-length --strategies mutex,lasso --out";
    let args: Vec<_> = line.split(' ').chain(folder.path().to_str()).collect();
    let output = crate::example("study", &args);
    assert!(output.status.success(), "{output:?}");
    let rows = Run::read(folder.path()).unwrap().rows;
    assert!(
        rows.len() == 2 * 2 * 5
            && rows.iter().all(|row| row.study == "name-length" && row.value.is_some())
    );
    assert!(folder.path().join("charts/name-length-time.png").exists());
    assert!(
        fs::read_to_string(folder.path().join("index.html"))
            .unwrap()
            .contains("What does a longer name cost?")
    );
}

#[test]
fn the_guide_shows_the_study_that_is_compiled() {
    let example = include_str!("../../../examples/study.rs");
    assert!(
        include_str!("../../../docs/research.md")
            .contains(&example[example.find("use ").unwrap()..])
    );
}
