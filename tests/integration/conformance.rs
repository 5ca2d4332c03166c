//! `check` and `list`, on the built-in contestants and through the example programs.

use std::collections::BTreeMap;
use std::process::{Command, Output};

use internlab::Registry;

use crate::example;

fn internlab(args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_internlab")).args(args).output().unwrap()
}

fn stdout(output: &Output) -> &str {
    str::from_utf8(&output.stdout).unwrap()
}

/// What `check` printed for each contestant: its verdict, and any report on the lines below.
fn verdicts(output: &Output) -> BTreeMap<&str, String> {
    let mut verdicts = Vec::<(&str, String)>::new();
    for line in stdout(output).lines().take_while(|line| !line.is_empty()) {
        match line.split_once(' ').unwrap() {
            ("", report) => verdicts.last_mut().unwrap().1.extend(["\n", report.trim()]),
            (name, verdict) => verdicts.push((name, verdict.trim().to_owned())),
        }
    }
    assert!(!verdicts.is_empty(), "{output:?}");
    verdicts.into_iter().collect()
}

#[test]
fn every_registered_contestant_conforms() {
    let output = internlab(&["check"]);
    let verdicts = verdicts(&output);
    assert!(output.status.success(), "{}", stdout(&output));
    for contestant in Registry::builtin().contestants() {
        let (name, info) = (contestant.name(), contestant.info());
        if !info.role.is_floor() {
            let expected = if info.known_fault.is_some() { "known fault" } else { "ok" };
            assert!(verdicts[name].starts_with(expected), "{name}: {}", verdicts[name]);
        }
    }
}

#[test]
fn each_broken_interner_gets_its_rule_and_a_small_input() {
    let output = example("faulty", &["check"]);
    let mut verdicts = verdicts(&output);
    assert_eq!(output.status.code(), Some(1));
    for name in ["flawless", "fails-on-its-workload"] {
        assert_eq!(verdicts.remove(name).unwrap(), "ok");
    }
    assert!(verdicts.remove("owns-up").unwrap().starts_with("known fault (it stops at NUL)"));
    for (name, verdict, rule, input) in [
        ("trusts-the-hash", "wrong", "collisions", r#"Ck8hrc9e"] { table.intern(name) }"#),
        ("trusts-a-short-hash", "wrong", "crowd", r#""] { table.intern(name) }"#),
        ("races", "wrong", "race", "new names together"),
        ("publishes-early", "wrong", "race", "new names together"),
        ("truncates", "wrong", "lengths", "(256 bytes))"),
        ("stops-at-nul", "wrong", "odd-names", r#"\0"] { table.intern(name) }"#),
        ("forgets-in-growth", "wrong", "growth", "each name of table again"),
        ("shares-its-cache", "wrong", "two-tables", r#"")"#),
        ("reads-past-the-range", "wrong", "odd-names", r#"table_handle.intern_range("")"#),
        ("frees-a-survivor", "wrong", "survivors", "of odd length"),
        ("remembers-the-freed", "wrong", "returning", r#"table.find("1")"#),
        ("trusts-the-address", "wrong", "own-copy", r#""] { table.intern(name) }"#),
        ("panics", "crashed", "odd-names", r#"input: table.intern("\u{80}")"#),
        ("aborts", "crashed", "lengths", "(1001 bytes))"),
        ("hangs", "timed-out", "odd-names", r#"input: table.intern("")"#),
    ] {
        let report = verdicts.remove(name).unwrap();
        assert!(report.starts_with(&format!("{verdict}\nrule:  {rule}: ")), "{name}: {report}");
        assert!(report.ends_with(input) && report.lines().count() <= 8, "{name}: {report}");
    }
    assert!(verdicts.is_empty(), "untested: {verdicts:?}");
}

/// A short run of `program` on `strategies`, and its rows.
fn replay(program: &str, strategies: &str) -> (Output, String) {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    let plan = ["run", "zipf:names=500,ops=50000", "--quick", "--studies=replay", "--threads=1"];
    let output =
        example(program, &[&plan[..], &["--strategies", strategies, "--out", out]].concat());
    assert!(output.status.success(), "{output:?}");
    (output, std::fs::read_to_string(folder.path().join("results.csv")).unwrap())
}

#[test]
fn a_broken_interner_is_not_timed() {
    let (output, rows) = replay("faulty", "flawless,stops-at-nul");
    assert!(String::from_utf8_lossy(&output.stderr).contains("stops-at-nul will not be timed"));
    let rows: Vec<_> = rows.lines().filter(|row| row.contains("stops-at-nul")).collect();
    assert!(rows.iter().any(|row| row.contains("broke the rule `odd-names`")), "{rows:?}");
    assert!(rows.iter().all(|row| !row.contains(",ok,")), "{rows:?}");
}

#[test]
fn a_known_fault_is_shown_and_is_no_failure() {
    let output = example("faulty", &["check", "owns-up"]);
    assert!(output.status.success() && stdout(&output).contains("rule:  odd-names"), "{output:?}");
    assert!(stdout(&output).ends_with("0 passed, 0 failed, 1 with a known fault\n"));
}

#[test]
fn a_private_interner_gets_the_whole_command_line() {
    assert!(stdout(&example("private", &["list"])).contains("what we use today"));
    let (output, rows) = replay("private", "in-house,lasso");
    assert!(stdout(&output).contains("in-house"), "{output:?}");
    assert!(rows.lines().any(|row| row.contains("in-house") && row.contains(",ok,")), "{rows}");
}

#[test]
fn check_takes_names_and_refuses_unknown_ones() {
    let output = internlab(&["check", "lasso-local"]);
    assert_eq!(stdout(&output), "lasso-local  ok\n\n1 passed, 0 failed\n");
    assert!(output.status.success());

    let output = internlab(&["check", "lassoo"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("unknown strategy `lassoo`"));
}

#[test]
fn list_names_everything_that_can_be_asked_for() {
    use internlab::workload::{datasets, synthetic};

    let (registry, output) = (Registry::builtin(), internlab(&["list"]));
    let names = (registry.contestants().iter().map(|contestant| contestant.name()))
        .chain(["djb2", "siphash13"])
        .chain(datasets::ALL.iter().map(|dataset| dataset.name))
        .chain(synthetic::KINDS.iter().map(|kind| kind.name))
        .chain(registry.studies().iter().map(|study| study.name));
    for name in names {
        assert!(stdout(&output).contains(&format!("\n  {name} ")), "{name}");
    }
    let licences = internlab(&["list", "--licences"]);
    assert!(stdout(&licences).contains("Godot Engine") && stdout(&licences).contains("Bitstream"));
}
