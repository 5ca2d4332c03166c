//! A made-up run whose right answers are known, and a way to put it to the command.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use internlab::results::judged::*;
use internlab::results::metrics::*;
use internlab::results::*;
use internlab::workload::{Profile, Workload};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tempfile::TempDir;

const WORKLOADS: [&str; 2] = ["alpha", "beta"];

/// What the loop costs in each pattern with no interner in it.
const FLOOR_NS: [(Pattern, f64); 3] =
    [(Pattern::Lexer, 2.0), (Pattern::Dependent, 1.0), (Pattern::Loop, 0.5)];

/// Each contestant's name, added nanoseconds per operation, bytes per name, and longest pause at a
/// million names. Only `hare` is ours. `solo` is single-threaded, `mole` ignores case, and `snail`
/// frees names.
const FIGURES: [(&str, f64, f64, f64); 7] = [
    ("nothing", 0.0, 0.0, 1e3),
    ("solo", 2.0, 20.0, 1e6),
    ("hare", 4.0, 90.0, 9e6),
    ("leveret", 4.02, 95.0, 8e6),
    ("fox", 8.0, 60.0, 1e5),
    ("mole", 16.0, 30.0, 3e6),
    ("snail", 32.0, 70.0, 2e6),
];

fn contestant(name: &str) -> ContestantInfo {
    let (origin, role) = match name {
        "nothing" => (Origin::Control, Role::Floor),
        "hare" => (Origin::Ours, Role::Contender),
        _ => (Origin::Peer, Role::Contender),
    };
    ContestantInfo {
        name: name.into(),
        origin,
        role,
        is_default: name == "hare",
        concurrent: name != "solo",
        abilities: AbilitiesInfo {
            frees_unused: name == "snail",
            ignores_case: name == "mole",
            ..Default::default()
        },
        symbol_bytes: 4,
        crate_version: Some("1.0.0".into()),
        adoption: format!("let names = {name}::Table::new();"),
        ..Default::default()
    }
}

/// A million operations on a thousand names.
fn workload(label: &str) -> WorkloadInfo {
    let profile = Profile::of(&Workload::from_names(label, [label, "b", "c", label]).unwrap());
    let profile =
        Profile { operations: 1_000_000, distinct: 1_000, distinct_bytes: 10_000, ..profile };
    WorkloadInfo { label: label.into(), digest: profile.digest.clone(), cut_from: None, profile }
}

pub fn row(experiment: &Experiment, strategy: &str, workload: &str) -> Row {
    Row {
        strategy: strategy.into(),
        workload: workload.into(),
        ..Row::new(experiment.study, experiment.key)
    }
}

/// Five rounds of the passes, each time up to `noise` off, with memory and pauses.
pub fn run(seed: u64, noise: f64) -> Run {
    let mut random = SmallRng::seed_from_u64(seed);
    let mut rows = Vec::new();
    for (name, time, bytes, pause) in FIGURES {
        for (workload, round) in
            WORKLOADS.into_iter().flat_map(|it| (0..5).map(move |round| (it, round)))
        {
            let mut noisy = |value: f64| value * (1.0 + random.random_range(-noise..=noise));
            for (threads, (pattern, floor)) in
                [1, 2].into_iter().flat_map(|it| FLOOR_NS.map(|floor| (it, floor)))
            {
                let pass = Row {
                    threads,
                    round,
                    variant: pattern.variant().key.into(),
                    ..row(PASSES, name, workload)
                };
                let times =
                    [(FIRST_PASS_NS, time * 2.0), (REPEAT_PASS_NS, time / 2.0), (RESOLVE_NS, 1.0)];
                let times = times.into_iter().filter(|_| threads == 1 || name != "solo");
                rows.extend(times.map(|(metric, time)| pass.with(metric.key, noisy(floor + time))));
            }
            rows.push(Row { round, ..row(CALLS, name, workload) }.with(MAX_NS.key, noisy(5e4)));
        }
        if name != "nothing" {
            let footprint = |workload| {
                row(FOOTPRINT, name, workload).at(1e3).with(RESIDENT_BYTES.key, bytes * 1e3)
            };
            rows.extend(WORKLOADS.map(footprint));
            rows.extend(
                [1e4, 1e5, 1e6].map(|size| {
                    row(PAUSES, name, "").at(size).with(MAX_NS.key, pause * size / 1e6)
                }),
            );
            rows.push(row(FRAME, name, "").at(1e6).with(WORST_BATCH_NS.key, 2.0 * pause));
        }
    }
    let info = RunInfo {
        plan: PlanInfo {
            rounds: 5,
            threads: vec![1, 2],
            patterns: Pattern::ALL.into(),
            ..Default::default()
        },
        machine: Machine { cpu: "Abacus".into(), cores: 2, ..Default::default() },
        build: Build { optimized: true, ..Default::default() },
        workloads: WORKLOADS.map(workload).into(),
        contestants: FIGURES.map(|(name, ..)| contestant(name)).into(),
        ..Default::default()
    };
    Run { info, rows }
}

/// A run with little noise.
pub fn steady() -> Run {
    run(1, 0.02)
}

/// `run` with a workload `churn`, in which each of `tables` takes its time and ends at its bytes.
pub fn with_releases(mut run: Run, tables: &[(&str, f64, f64)]) -> Run {
    let mut churn = workload("churn");
    churn.profile.peak_live = Some(100);
    run.info.workloads.push(churn);
    for &(name, time, last_bytes) in tables {
        let whole = row(RELEASES, name, "churn").at(100.0);
        run.rows.extend([
            whole.with(OPERATION_NS.key, time),
            whole.with(RESIDENT_BYTES.key, last_bytes),
        ]);
        let samples = [(3e5, 5e3), (9e5, last_bytes)];
        run.rows.extend(
            samples.map(|(x, bytes)| {
                row(TIMELINE, name, "churn").at(x).with(RESIDENT_BYTES.key, bytes)
            }),
        );
    }
    run
}

/// `run` with the values of the rows that `keep` accepts multiplied by `factor`.
pub fn scaled(mut run: Run, factor: f64, keep: impl Fn(&Row) -> bool) -> Run {
    for row in run.rows.iter_mut().filter(|row| keep(row)) {
        row.value = row.value.map(|value| value * factor);
    }
    run
}

pub fn without(mut run: Run, name: &str) -> Run {
    run.rows.retain(|row| row.strategy != name);
    run.info.contestants.retain(|who| who.name != name);
    run
}

pub fn who<'r>(run: &'r mut Run, name: &str) -> &'r mut ContestantInfo {
    run.info.contestants.iter_mut().find(|who| who.name == name).unwrap()
}

/// A run in a folder of its own.
pub struct Saved(TempDir);

impl Saved {
    pub fn new(run: Run) -> Self {
        let saved = Self(TempDir::new().unwrap());
        let interrupted = run.info.interrupted;
        let mut writer = RunWriter::create(saved.path(), run.info).unwrap();
        writer.append(run.rows).unwrap();
        writer.finish(interrupted).unwrap();
        saved
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    /// Runs `internlab SUBCOMMAND FOLDER ARGUMENTS`, expects `status`, and gives all that it printed.
    pub fn command(&self, subcommand: &str, arguments: &[&str], status: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_internlab"));
        let done = command.arg(subcommand).arg(self.path()).args(arguments).assert().code(status);
        String::from_utf8([&done.get_output().stdout[..], &done.get_output().stderr].concat())
            .unwrap()
    }

    pub fn report(&self, arguments: &[&str]) -> String {
        self.command("report", arguments, 0)
    }

    /// What `report --json` prints, which must be JSON and nothing else.
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.report(&[arguments, &["--json"]].concat())).unwrap()
    }
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64) {
    assert!(
        value.as_f64().is_some_and(|it| (it / expected - 1.0).abs() < 0.05),
        "{value} is not near {expected}"
    );
}
