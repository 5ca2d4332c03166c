//! The tables at the end of the page: who took part, what went wrong, and where it ran.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::{Cell, Cells};
use crate::chart::tags::Tags;
use crate::chart::text::{count, list, number};
use crate::chart::{Figure, Section, Table, labels, say};
use crate::results::judged::PASSES;
use crate::results::metrics::PASS_METRICS;
use crate::results::{Origin, Role, RunInfo, Status};

pub(super) const SECTION: Section = Section {
    title: "Contestants",
    introduction: "Who took part, what went wrong, and where it all ran.",
    questions: &[contestants, failures, setting],
};

/// Where a figure comes from, and whether it can be relied on.
pub(super) fn source(info: &RunInfo) -> String {
    let doubt = match (info.busy, info.is_provisional()) {
        (true, _) => " Provisional: the machine was busy.",
        (_, true) => " Provisional.",
        _ => "",
    };
    format!("Measured by internlab on {}.{doubt}", machine(info))
}

/// The machine in one line.
pub(super) fn machine(info: &RunInfo) -> String {
    let machine = &info.machine;
    let compiler = info.build.compiler.split(" (").next().unwrap_or_default();
    format!("{}, {}, {}, {compiler}", machine.cpu, count(machine.cores, "core"), machine.os)
}

fn yes_or_no(yes: bool) -> String {
    if yes { "yes" } else { "no" }.to_owned()
}

fn contestants(run: &Cells) -> Option<Figure> {
    let words = [
        "contestant",
        "design",
        "family",
        "crate or library",
        "shared by threads",
        "one per process",
        "frees names",
        "ignores case",
        "finds without adding",
        "counts names",
        "resolves while adding",
    ];
    let mut table = Table::new(&words, &["symbol, bytes", "longest name, bytes"]);
    for who in &run.info.contestants {
        let label = labels::contestant(run.info, &who.name, false);
        let source = [&who.crate_name, &who.crate_version]
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>();
        let can = who.abilities;
        let flags = [
            who.concurrent,
            can.process_wide,
            can.frees_unused || can.collects,
            can.ignores_case,
            can.find,
            can.len,
            can.live_resolve,
        ];
        let sizes = [Some(who.symbol_bytes), can.max_name_bytes]
            .map(|bytes| bytes.map(|bytes| number(bytes as f64)).unwrap_or_default());
        let about = [
            label.text,
            who.summary.clone(),
            labels::family(who.family).to_owned(),
            source.join(" "),
        ];
        table.push_tagged(label.tags, about.into_iter().chain(flags.map(yes_or_no)).chain(sizes));
    }
    let origins = [
        (Origin::Ours, "This project's own strategies"),
        (Origin::Peer, "Published Rust crates"),
        (Origin::Assembled, "Interners that we built on published hash maps"),
        (Origin::Plugin, "C and C++ tables"),
        (Origin::EngineModel, "Our models of game engines"),
        (Origin::Custom, "Registered by you"),
    ];
    let from = |(origin, what): (Origin, &str)| {
        let ranked = run
            .info
            .contestants
            .iter()
            .filter(|who| (who.origin, who.role) == (origin, Role::Contender));
        let names: Vec<_> = ranked.map(|who| &*who.name).collect();
        (!names.is_empty()).then(|| format!("{what} — {}.", names.join(", ")))
    };
    let answer = origins.into_iter().filter_map(from).collect::<Vec<_>>().join("\n");
    Some(Figure {
        id: "abilities",
        question: "What can each contestant do?",
        answer,
        chart: None,
        table,
    })
}

pub(super) fn failures(run: &Cells) -> Option<Figure> {
    let mut table =
        Table::new(&["contestant", "experiment", "workload", "threads", "outcome", "cause"], &[]);
    for who in &run.info.contestants {
        let failure = who
            .conformance_failure
            .as_ref()
            .map(|it| ("conformance suite", say::status(it.status), &it.note));
        let fault = who.known_fault.as_ref().map(|fault| ("anywhere", "has a known fault", fault));
        for (place, what, cause) in failure.into_iter().chain(fault) {
            table.push_tagged(
                Tags::contestant(&who.name),
                [&who.name, place, "", "", what, cause].map(str::to_owned),
            );
        }
    }
    // What a contestant cannot do is in the table of abilities, unless it cost it a workload.
    let is_failure = |cell: &&Cell| match cell.status {
        Status::Ok => false,
        Status::Unsupported => cell.is(PASSES) && PASS_METRICS.contains(&cell.metric),
        _ => true,
    };
    let mut threads = BTreeMap::<_, BTreeSet<_>>::new();
    for cell in run.iter().filter(is_failure) {
        let place = format!("{}: {}", cell.experiment.study, cell.experiment.key);
        let key = (cell.contestant, place, cell.workload, say::status(cell.status), cell.note);
        threads.entry(key).or_default().insert(cell.threads);
    }
    for ((contestant, place, workload, status, note), threads) in threads {
        let named = |name: &str| (!name.is_empty()).then(|| name.to_owned());
        let tags =
            Tags { workload: named(workload), contestant: named(contestant), ..Tags::default() };
        table.push_tagged(
            tags,
            [contestant, &place, workload, &list(threads), status, note].map(str::to_owned),
        );
    }
    let names: BTreeSet<_> = table
        .rows
        .iter()
        .map(|row| row.tags.contestant.as_deref().unwrap_or("a study's own measurement"))
        .collect();
    let answer = match (table.rows.is_empty(), run.info.interrupted) {
        (true, false) => "Nothing.".to_owned(),
        (true, true) => "Nothing, up to the point where the run was interrupted.".to_owned(),
        (false, _) => format!("The table gives each failure or known fault of {}.", list(names)),
    };
    Some(Figure {
        id: "failures",
        question: "What failed or ran out of time?",
        answer,
        chart: None,
        table,
    })
}

fn setting(run: &Cells) -> Option<Figure> {
    let RunInfo { machine: computer, build, plan, .. } = run.info;
    let crates: Vec<_> =
        build.crates.iter().map(|(name, version)| format!("{name} {version}")).collect();
    let facts = [
        ("started", run.info.started.clone()),
        ("seconds", number(run.info.seconds)),
        (
            "plan",
            format!(
                "{}, {}",
                plan.kind.pick("quick", "default", "full"),
                count(plan.rounds as usize, "round")
            ),
        ),
        ("studies", plan.studies.join(", ")),
        ("disturbed rounds measured again", run.info.repeated_rounds.to_string()),
        ("seed", run.info.seed.to_string()),
        ("threads pinned", yes_or_no(run.info.pinned)),
        (
            "memory",
            computer
                .memory_bytes
                .map(|bytes| format!("{} GiB", number(bytes as f64 / f64::from(1 << 30))))
                .unwrap_or_default(),
        ),
        ("huge pages", computer.huge_pages.clone().unwrap_or_else(|| "unknown".to_owned())),
        ("SIMD extensions", computer.cpu_features.join(", ")),
        ("internlab", build.version.clone()),
        ("compiler", format!("{} for {}", build.compiler, build.target)),
        ("flags", build.flags.clone()),
        ("allocator", build.allocator.clone()),
        ("crates", crates.join(", ")),
    ];
    let mut table = Table::new(&["setting", "value"], &[]);
    for (what, was) in facts {
        table.push([what.to_owned(), was]);
    }
    Some(Figure {
        id: "machine",
        question: "Where did it run?",
        answer: machine(run.info) + ".",
        chart: None,
        table,
    })
}
