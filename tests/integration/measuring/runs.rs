//! Whole runs, kept small.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use assert_cmd::prelude::*;
use internlab::results::{Row, Run, Status};
use internlab::results::{judged::FOOTPRINT, metrics::*};
use internlab::studies::hashing::BIAS_SHARE;
use tempfile::TempDir;

use super::{entries, internlab};

fn run(folder: &TempDir, options: &str) -> Run {
    internlab(folder.path(), &format!("run --quick --out out {options}")).assert().success();
    Run::read(&folder.path().join("out")).unwrap()
}

#[test]
fn a_run_saves_every_experiment_of_its_studies_and_a_report() {
    let folder = TempDir::new().unwrap();
    let options = "uniform:names=500,ops=4000,length=10 --threads 1,2 --strategies mutex \
                   --studies replay,memory,latency,contention";
    let Run { info, rows } = run(&folder, options);

    assert_eq!(entries(folder.path()), ["out"], "temporary files are removed");
    assert_eq!(
        entries(&folder.path().join("out")),
        ["charts", "index.html", "results.csv", "run.json"]
    );
    assert!(!info.interrupted && info.build.compiler.starts_with("rustc"));
    assert_eq!(info.contestants[0].crate_version.as_deref(), Some(env!("CARGO_PKG_VERSION")));

    let has_value = |row: &&Row| row.status == Status::Ok;
    let measured: BTreeSet<_> = rows.iter().filter(has_value).map(|row| &*row.experiment).collect();
    let expected = "calls churn empty events footprint frame growth handle hot-names new-names \
                    overlap passes pauses scaling skew timer";
    assert_eq!(measured, expected.split(' ').collect());

    let footprint = |metric| {
        let is_it = |row: &&Row| row.experiment == FOOTPRINT.key && row.metric == metric;
        rows.iter().find(is_it).unwrap().value.unwrap()
    };
    let text = footprint(TEXT_BYTES.key);
    assert_eq!(text, info.workloads[0].profile.distinct_bytes as f64);
    assert!((text..100.0 * text).contains(&footprint(LIVE_BYTES.key)));
    assert!(footprint(LIVE_BYTES.key) <= footprint(PEAK_BYTES.key));
}

#[test]
fn the_hashing_study_tells_a_weak_hash_from_a_strong_one() {
    let folder = TempDir::new().unwrap();
    let rows = run(&folder, "numbered:ops=3000 --strategies nothing --studies hashing").rows;
    let worst_bias = |hasher: &str| {
        let biases = rows.iter().filter(|r| r.metric == BIAS_SHARE.key && r.variant == hasher);
        biases.filter_map(|row| row.value).reduce(f64::max).unwrap()
    };
    assert!(worst_bias("djb2") > 0.9);
    assert!(worst_bias("siphash13") < 0.1);
    assert!(rows.iter().all(|row| row.status == Status::Ok));
}

#[test]
fn a_trace_is_replayed_on_its_own_threads_by_those_who_can() {
    let folder = TempDir::new().unwrap();
    let mut trace = String::from("thread,op,name\n");
    for number in 0..600 {
        let (thread, next) = (number % 3, (number + 1) % 3);
        writeln!(
            trace,
            "{thread},intern,n{number}\n{next},resolve,n{number}\n{next},find,n{}",
            number * 2
        )
        .unwrap();
    }
    fs::write(folder.path().join("trace.csv"), trace).unwrap();
    let rows = run(&folder, "trace.csv --strategies sharded,internity --studies replay").rows;

    let passes = rows.iter().filter(|row| row.metric == FIRST_PASS_NS.key);
    let cases: BTreeSet<_> =
        passes.map(|row| (&*row.strategy, row.threads, row.status.as_str())).collect();
    let expected = [
        ("internity", 1, "unsupported"),
        ("internity", 3, "unsupported"),
        ("sharded", 1, "ok"),
        ("sharded", 3, "ok"),
    ];
    assert_eq!(cases, expected.into());
}

#[test]
fn the_scorecard_names_each_rival_and_judges_each_target() {
    let folder = TempDir::new().unwrap();
    let line =
        "scorecard zipf:names=500,ops=3000 --only speed,memory --rounds 1 --strategies lasso";
    let done = internlab(folder.path(), line).assert().success();
    let card = String::from_utf8_lossy(&done.get_output().stdout);
    let lines_with =
        |words: [&str; 2]| card.lines().filter(|l| words.iter().all(|w| l.contains(w))).count();
    assert_eq!(lines_with(["_pass_ns", " lasso "]), 4, "{card}");
    assert_eq!(lines_with(["local().intern", " 2x "]), 1, "{card}");
    assert_eq!(lines_with(["an empty interner", "4096 B"]), 1, "{card}");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_rows_and_leaves_no_child() {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    let folder = TempDir::new().unwrap();
    let line = "run --full new:names=50000 --out out --strategies mutex --studies replay";
    let mut parent =
        internlab(folder.path(), line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let out = folder.path().join("out");
    // The run and its children are the only processes that work in this folder.
    let home = folder.path().canonicalize().unwrap();
    let is_here = |process: &fs::DirEntry| {
        process.path().join("cwd").read_link().is_ok_and(|cwd| cwd == home)
    };
    let processes = || fs::read_dir("/proc").unwrap().flatten().filter(is_here).count();
    while processes() < 2 || !Run::read(&out).is_ok_and(|run| !run.rows.is_empty()) {
        assert!(parent.try_wait().unwrap().is_none(), "the run ended by itself");
        std::thread::sleep(Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", parent.id())]).assert().success();

    assert_eq!(parent.wait().unwrap().code(), Some(130));
    assert_eq!(processes(), 0);
    assert_eq!(entries(folder.path()), ["out"]);
    let run = Run::read(&out).unwrap();
    assert!(run.info.interrupted && !run.rows.is_empty());
    assert!(run.rows.iter().all(|row| row.status == Status::Ok));
}
