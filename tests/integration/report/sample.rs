//! Made-up runs, and a way to put them to the command.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use internlab::results::catalog::{experiment as e, metric as m, study, variant};
use internlab::results::*;
use internlab::workload::{Profile, Workload};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

pub const WORKLOADS: [&str; 2] = ["alpha", "beta"];

/// Each contestant's name, nanoseconds an operation, bytes a name and longest pause.
const FIGURES: [(&str, f64, f64, f64); 7] = [
    ("nothing", 0.5, 0.0, 1e3),
    ("solo", 2.0, 20.0, 1e6),
    ("hare", 4.0, 90.0, 9e6),
    ("leveret", 4.01, 95.0, 8e6),
    ("fox", 8.0, 60.0, 1e5),
    ("mole", 16.0, 30.0, 3e6),
    ("snail", 32.0, 70.0, 2e6),
];

fn contestant(name: &str) -> ContestantInfo {
    ContestantInfo {
        name: name.into(),
        origin: if name == "hare" { Origin::Ours } else { Origin::Peer },
        role: if name == "nothing" { Role::Floor } else { Role::Contender },
        concurrent: name != "solo",
        abilities: AbilitiesInfo {
            frees_unused: name == "snail",
            ignores_case: name == "mole",
            ..Default::default()
        },
        symbol_bytes: 4,
        adoption: format!("let names = {name}::Table::new();"),
        ..Default::default()
    }
}

fn workload(label: &str) -> WorkloadInfo {
    let profile = Profile::of(&Workload::from_names(label, [label, "b", "c", label]).unwrap());
    WorkloadInfo { label: label.into(), digest: profile.digest.clone(), cut_from: None, profile }
}

/// Three rounds of the passes, each value up to `noise` off, with footprints and longest calls.
pub fn run(seed: u64, noise: f64) -> Run {
    let mut random = SmallRng::seed_from_u64(seed);
    let mut rows = Vec::new();
    for ((name, time, bytes, pause), workload) in
        FIGURES.into_iter().flat_map(|figures| WORKLOADS.map(|workload| (figures, workload)))
    {
        let row = |study, experiment| Row {
            strategy: name.into(),
            workload: workload.into(),
            ..Row::new(study, experiment)
        };
        for (threads, round) in (1..=if name == "solo" { 1 } else { 2 })
            .flat_map(|threads| [0, 1, 2].map(|round| (threads, round)))
        {
            let pass = Row { threads, round, ..row(study::REPLAY, e::PASSES) };
            let time = time * (1.0 + random.random_range(-noise..=noise));
            rows.extend([
                pass.with(m::FIRST_PASS_NS, time * 2.0),
                pass.with(m::REPEAT_PASS_NS, time / 2.0),
            ]);
        }
        rows.push(
            row(study::MEMORY, e::FOOTPRINT).at(100.0).with(m::RESIDENT_BYTES, bytes * 100.0),
        );
        rows.push(row(study::LATENCY, e::CALLS).with(m::MAX_NS, pause));
    }
    let info = RunInfo {
        plan: PlanInfo { rounds: 3, threads: vec![1, 2], ..Default::default() },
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

/// [`steady`], with a few rows of every other experiment in the catalogue.
pub fn every_study() -> Run {
    const BYTES: &[&str] = &[m::LIVE_BYTES, m::ALLOCATIONS_COUNT];
    const PASSES: &[&str] = &[m::FIRST_PASS_NS, m::REPEAT_PASS_NS];
    const HASHERS: &[&str] = &["good", "poor"];
    const TABLES: &[&str] = &["", variant::UNSHARED];
    // The letters say what a row has: a workload, a strategy, an x, two thread counts.
    let experiments: [(_, _, _, &[&str], &[&str]); 25] = [
        (study::REPLAY, e::PASSES, "ws", &[""], &[m::RESOLVE_NS]),
        (study::REPLAY, e::WAYS_OF_CALLING, "ws", &[variant::PLAIN], PASSES),
        (study::REPLAY, e::HANDLE, "s", &[""], &[m::HANDLE_NS]),
        (study::HASHING, e::BY_LENGTH, "x", HASHERS, &[m::HASH_NS]),
        (study::HASHING, e::ON_WORKLOAD, "w", HASHERS, &[m::HASH_NS]),
        (study::HASHING, e::COLLISIONS, "w", &["good", variant::IDEAL], &[m::COLLISIONS_32_PAIRS]),
        (study::HASHING, e::SPREAD, "wx", HASHERS, &[m::LOW_BITS_Z]),
        (study::HASHING, e::AVALANCHE, "x", HASHERS, &[m::BIAS_SHARE]),
        (study::HASHING, e::MATRIX, "ws", HASHERS, PASSES),
        (study::HASHING, e::FLOODING, "sx", &["poor"], &[m::CRAFTED_NS, m::ORDINARY_NS]),
        (study::CONTENTION, e::SCALING, "wst", TABLES, PASSES),
        (study::CONTENTION, e::SKEW, "sx", TABLES, PASSES),
        (study::CONTENTION, e::HOT_NAMES, "sx", TABLES, PASSES),
        (study::CONTENTION, e::OVERLAP, "sx", TABLES, PASSES),
        (study::CONTENTION, e::NEW_NAMES, "sx", TABLES, PASSES),
        (study::CONTENTION, e::EVENTS, "wst", &[""], &[m::PROBES_PER_OP, m::LOCK_WAITS_PER_OP]),
        (study::CONTENTION, e::EVENTS, "wst", &[""], &[m::HOTTEST_LOCK_SHARE]),
        (study::MEMORY, e::FOOTPRINT, "wx", &[""], &[m::TEXT_BYTES]),
        (study::MEMORY, e::FOOTPRINT, "wsx", &[""], BYTES),
        (study::MEMORY, e::GROWTH, "sx", &[""], BYTES),
        (study::MEMORY, e::EMPTY, "sx", &[""], BYTES),
        (study::MEMORY, e::CHURN, "sx", &[""], BYTES),
        (study::LATENCY, e::TIMER, "", &[""], &[m::P50_NS, m::MAX_NS]),
        (study::LATENCY, e::PAUSES, "sx", &[""], &[m::MAX_NS]),
        (study::LATENCY, e::FRAME, "sx", &[""], &[m::WORST_BATCH_NS]),
    ];
    let mut run = steady();
    for (study, experiment, has, variants, metrics) in experiments {
        let workload = if has.contains('w') { WORKLOADS[0] } else { "" };
        let base = Row { workload: workload.into(), ..Row::new(study, experiment) };
        let mut rows: Vec<_> = variants
            .iter()
            .map(|&variant| Row { variant: variant.into(), ..base.clone() })
            .collect();
        let mut vary = |letter, both: fn(Row) -> [Row; 2]| {
            if has.contains(letter) {
                rows = rows.drain(..).flat_map(both).collect();
            }
        };
        vary('s', |row| ["hare", "fox"].map(|name| Row { strategy: name.into(), ..row.clone() }));
        vary('x', |row| [row.at(10.0), row.at(100.0)]);
        vary('t', |row| [Row { threads: 4, ..row.clone() }, row]);
        run.rows.extend(rows.iter().zip(1..).flat_map(|(row, value)| {
            metrics.iter().map(move |metric| row.with(metric, f64::from(value)))
        }));
    }
    run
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
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}
