//! Whole runs, kept small.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use assert_cmd::prelude::*;
use internlab::Registry;
use internlab::results::judged::{FOOTPRINT, PASSES, RELEASES};
use internlab::results::metrics::*;
use internlab::results::{Experiment, Metric, Row, Run, Status};

use tempfile::TempDir;

use super::{entries, internlab, run};
use crate::experiment;

fn rows_of<'r>(
    run: &'r Run,
    experiment: &Experiment,
    metric: &Metric,
    contestant: &str,
) -> impl Iterator<Item = &'r Row> {
    let wanted = [experiment.study, experiment.key, metric.key, contestant];
    run.rows
        .iter()
        .filter(move |row| [&row.study, &row.experiment, &row.metric, &row.strategy] == wanted)
}

/// The value in the first of those rows.
fn value(run: &Run, experiment: &Experiment, metric: &Metric, contestant: &str) -> f64 {
    rows_of(run, experiment, metric, contestant).next().unwrap().value.unwrap()
}

#[test]
fn one_tiny_run_fills_every_experiment_and_answers_every_question() {
    let (folder, registry) = (TempDir::new().unwrap(), Registry::builtin());
    // The scorecard has a command of its own.
    let studies: Vec<_> =
        registry.studies().iter().filter(|study| study.name != "scorecard").collect();
    let names: Vec<_> = studies.iter().map(|study| study.name).collect();
    let options = format!(
        "uniform:names=500,ops=4000,length=10 --threads 1,2 --strategies cached-lock-free,mutex,godot,lasso-local \
         --sweep sharded:shards=1,16 --studies {}",
        names.join(",")
    );
    let run = run(folder.path(), &options);

    assert_eq!(entries(folder.path()), ["out"], "temporary files are removed");
    assert_eq!(
        entries(&folder.path().join("out")),
        ["charts", "index.html", "results.csv", "run.json"]
    );
    assert!(!run.info.interrupted && run.info.build.compiler.starts_with("rustc"));
    assert_eq!(run.info.contestants[0].crate_version.as_deref(), Some(env!("CARGO_PKG_VERSION")));

    let with_values = run.rows.iter().filter(|row| row.status == Status::Ok);
    let filled: BTreeSet<_> =
        with_values.map(|row| (&*row.study, &*row.experiment, &*row.metric)).collect();
    let experiments = studies.iter().flat_map(|study| study.experiments);
    let declared =
        experiments.flat_map(|of| of.metrics.iter().map(|metric| (of.study, of.key, metric.key)));
    let is_measurable =
        |&(_, _, metric): &_| cfg!(target_os = "linux") || metric != RESIDENT_BYTES.key;
    let unfilled: Vec<_> =
        declared.filter(is_measurable).filter(|key| !filled.contains(key)).collect();
    assert_eq!(unfilled, []);

    let cells = internlab::analysis::Cells::of(&run, registry.experiments());
    for study in &studies {
        for (number, question) in study.figures.questions.iter().enumerate() {
            assert!(
                question(&cells).is_some_and(|figure| !figure.answer.is_empty()),
                "question {number} of {}",
                study.name
            );
        }
    }

    let patterns: BTreeSet<_> =
        rows_of(&run, PASSES, FIRST_PASS_NS, "nothing").map(|row| &*row.variant).collect();
    assert_eq!(patterns, ["lexer", "dependent", "loop"].into());

    let (text, live) =
        (value(&run, FOOTPRINT, TEXT_BYTES, ""), value(&run, FOOTPRINT, LIVE_BYTES, "mutex"));
    assert_eq!(text, run.info.workloads[0].profile.distinct_bytes as f64);
    assert!(
        (text..100.0 * text).contains(&live) && live <= value(&run, FOOTPRINT, PEAK_BYTES, "mutex")
    );

    let avalanche = experiment("hashing", "avalanche");
    let worst_bias = |hasher: &str| {
        let biases = rows_of(&run, avalanche, avalanche.metrics[0], "");
        biases
            .filter(|row| row.variant == hasher)
            .filter_map(|row| row.value)
            .reduce(f64::max)
            .unwrap()
    };
    assert!(worst_bias("djb2") > 0.9 && worst_bias("siphash13") < 0.1);
}

#[test]
fn tables_that_free_level_off_under_churn_and_the_others_keep_growing() {
    let folder = TempDir::new().unwrap();
    let options = "churn:rows=60000,every=2,window=500,names=100 --studies lifetimes --strategies cached-lock-free,internment-arc,lasso";
    let run = run(folder.path(), options);
    let most = |contestant| value(&run, RELEASES, LIVE_BYTES, contestant);
    assert!(most("lasso") > 30_000.0 * 8.0, "it keeps every name");
    for freeing in ["cached-lock-free", "internment-arc"] {
        assert!(most(freeing) < most("lasso") / 3.0, "{freeing}: {} bytes", most(freeing));
    }
    assert!(value(&run, RELEASES, TEXT_BYTES, "") < 500.0 * 40.0);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_counter_cannot_see_is_not_reported_as_small() {
    let folder = TempDir::new().unwrap();
    // ustr takes the memory for its text straight from the system's allocator.
    let run = run(
        folder.path(),
        "new:names=2000 --threads 1 --studies memory --strategies ustr,lasso,godot",
    );
    let growth = experiment("memory", "growth");
    let last = |metric, contestant| rows_of(&run, growth, metric, contestant).last().unwrap();
    assert_eq!(last(LIVE_BYTES, "ustr").status, Status::Unsupported);
    for (metric, contestant) in
        [(RESIDENT_BYTES, "ustr"), (LIVE_BYTES, "lasso"), (LIVE_BYTES, "godot")]
    {
        assert!(last(metric, contestant).value.is_some(), "{contestant}");
    }
}

#[test]
fn only_the_patterns_and_rounds_that_were_asked_for_are_measured() {
    let folder = TempDir::new().unwrap();
    let line = "run new:names=1000 --out out --threads 1 --studies replay --strategies lasso --pattern dependent --rounds 2";
    internlab(folder.path(), line).assert().success();
    let run = Run::read(&folder.path().join("out")).unwrap();
    let rounds: Vec<_> =
        rows_of(&run, PASSES, RESOLVE_NS, "lasso").map(|row| (&*row.variant, row.round)).collect();
    assert_eq!(rounds, [("dependent", 0), ("dependent", 1)]);
    assert_eq!(rows_of(&run, PASSES, FIRST_PASS_NS, "lasso").count(), 2);
}

#[test]
fn a_shared_folder_holds_no_path_and_none_of_the_users_names_unless_asked() {
    for (option, is_shown) in [("", false), ("--show-names", true)] {
        let folder = TempDir::new().unwrap();
        let list = folder.path().join("names.txt");
        fs::write(&list, "project_nightingale\nother\n".repeat(600)).unwrap();
        run(
            folder.path(),
            &format!("{} --threads 1 --studies replay --strategies lasso {option}", list.display()),
        );
        let read = |file| fs::read_to_string(folder.path().join("out").join(file)).unwrap();
        let all = ["run.json", "results.csv", "index.html"].map(read).concat();
        assert_eq!(all.contains("nightingale"), is_shown);
        assert!(!all.contains(folder.path().to_str().unwrap()));
    }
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
    let rows = run(folder.path(), "trace.csv --strategies sharded,internity --studies replay").rows;

    let passes =
        rows.iter().filter(|row| row.metric == FIRST_PASS_NS.key && row.strategy != "nothing");
    let cases: BTreeSet<_> =
        passes.map(|row| (&*row.strategy, row.threads, row.status.as_str())).collect();
    let expected = [
        ("internity", 1, "unsupported"),
        ("internity", 3, "unsupported"),
        ("sharded", 1, "ok"),
        ("sharded", 3, "ok"),
    ];
    assert_eq!(cases, expected.into());

    fs::remove_dir_all(folder.path().join("out")).unwrap();
    let rows =
        run(folder.path(), "trace.csv --strategies sharded --studies replay --threads 1").rows;
    assert!(rows.iter().all(|row| row.threads == 1));
}

#[test]
fn the_scorecard_saves_the_rows_for_a_verdict_on_each_target() {
    let folder = TempDir::new().unwrap();
    let line = "scorecard zipf:names=500,ops=3000 --only speed,memory --rounds 1 --strategies lasso,lasso-local --out out --json";
    let done = internlab(folder.path(), line).assert().success();
    let card: serde_json::Value = serde_json::from_slice(&done.get_output().stdout).unwrap();
    let targets = card["targets"].as_array().unwrap();
    let titled = |words: &str| {
        targets.iter().find(|it| it["target"].as_str().unwrap().contains(words)).expect(words)
    };
    for words in [
        "lexer, intern_range",
        "intern(&str)",
        "intern_column",
        "AVX-512",
        "UnsyncInterner",
        "table alone",
    ] {
        assert!(titled(words)["figure"]["value"].is_number(), "{words}: {card:#}");
    }
    assert_eq!(titled("an empty table")["reach"]["met"], true);
    assert!(titled("longest call")["figure"].is_null(), "that part was not asked for");
    assert_eq!(Run::read(&folder.path().join("out")).unwrap().info.plan.studies, ["scorecard"]);
}
