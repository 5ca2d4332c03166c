//! The tables at the end of the page: who took part, what went wrong, and where it ran.

use std::collections::BTreeMap;

use super::cells::Cells;
use super::labels;
use super::section::{Figure, Section};
use super::table::Table;
use crate::chart::tags::Tags;
use crate::chart::text::{count, list, number};
use crate::results::{Origin, Role, RunInfo, Status};

pub const SECTION: Section = Section {
    id: "contestants",
    title: "Contestants",
    introduction: "Who took part, what went wrong, and where it all ran.",
    questions: &[contestants, failures, different_jobs, setting],
};

/// The machine in one line.
pub fn machine(info: &RunInfo) -> String {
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
        "crate",
        "concurrent",
        "process-wide",
        "frees",
        "ignores case",
        "find",
        "len",
        "live resolve",
    ];
    let mut table = Table::new(&words, &["symbol, bytes", "longest name, bytes"]);
    for who in &run.info.contestants {
        let label = labels::contestant(run.info, &who.name);
        let source = [&who.crate_name, &who.crate_version]
            .into_iter()
            .flatten()
            .cloned()
            .collect::<Vec<_>>();
        let can = who.abilities;
        let flags = [
            who.concurrent,
            can.process_wide,
            can.frees_unused,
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
            labels::family(who.family).0.to_owned(),
            source.join(" "),
        ];
        table.push(label.tags, about.into_iter().chain(flags.map(yes_or_no)).chain(sizes));
    }
    let contenders = || run.info.contestants.iter().filter(|who| who.role == Role::Contender);
    let from = |origin| contenders().filter(|who| who.origin == origin).count();
    let answer = format!(
        "Of {}, this project wrote {} and modelled {} on game engines, and {} come from published crates.",
        count(contenders().count(), "contender"),
        from(Origin::Ours),
        from(Origin::EngineModel),
        from(Origin::Peer),
    );
    Some(Figure {
        id: "abilities",
        question: "What can each contestant do?",
        answer,
        chart: None,
        table,
    })
}

/// A row for each contestant, experiment, workload and note among `cells`.
fn notes(cells: &Cells, mut table: Table) -> Table {
    let mut threads = BTreeMap::<_, std::collections::BTreeSet<_>>::new();
    for cell in cells.iter() {
        let key = (
            cell.strategy,
            cell.study,
            cell.experiment,
            cell.workload,
            cell.status.as_str(),
            cell.note,
        );
        threads.entry(key).or_default().insert(cell.threads);
    }
    for ((strategy, study, experiment, workload, status, note), threads) in threads {
        let named = |name: &str| (!name.is_empty()).then(|| name.to_owned());
        let tags = Tags { workload: named(workload), threads: None, strategy: named(strategy) };
        let cells =
            [strategy, &format!("{study}: {experiment}"), workload, &list(threads), status, note];
        table.push(tags, cells.map(str::to_owned));
    }
    table
}

fn failures(run: &Cells) -> Option<Figure> {
    let mut table =
        Table::new(&["contestant", "where", "workload", "threads", "status", "cause"], &[]);
    for who in &run.info.contestants {
        if let Some(failure) = &who.conformance_failure {
            let cells =
                [&who.name, "conformance suite", "", "", failure.status.as_str(), &failure.note];
            table.push(Tags::strategy(&who.name), cells.map(str::to_owned));
        }
    }
    // What a contestant declares that it cannot do is in the table of abilities, unless it cost it a workload.
    let failed = run.filter(|cell| !matches!(cell.status, Status::Ok | Status::Unsupported));
    let table =
        notes(&failed.and(&run.passes().filter(|cell| cell.status == Status::Unsupported)), table);
    let names: std::collections::BTreeSet<_> =
        table.rows.iter().filter_map(|row| row.tags.strategy.as_ref()).collect();
    let answer = match (table.rows.is_empty(), run.info.interrupted) {
        (true, false) => "Nothing.".to_owned(),
        (true, true) => "Nothing, up to the point where the run was interrupted.".to_owned(),
        (false, _) => format!("There are missing values for {}.", list(names)),
    };
    Some(Figure {
        id: "failures",
        question: "What failed or ran out of time?",
        answer,
        chart: None,
        table,
    })
}

fn different_jobs(run: &Cells) -> Option<Figure> {
    let noted = run
        .passes()
        .filter(|cell| !cell.note.is_empty() && cell.status == Status::Ok)
        .measured()?;
    let names: std::collections::BTreeSet<_> = noted.iter().map(|cell| cell.strategy).collect();
    Some(Figure {
        id: "different-jobs",
        question: "Who did a different job?",
        answer: format!("{}, marked † where it applies.", list(names)),
        chart: None,
        table: notes(
            &noted,
            Table::new(&["contestant", "where", "workload", "threads", "status", "how"], &[]),
        ),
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
        ("vector extensions", computer.cpu_features.join(", ")),
        ("internlab", build.version.clone()),
        ("compiler", format!("{} for {}", build.compiler, build.target)),
        ("flags", build.flags.clone()),
        ("allocator", build.allocator.clone()),
        ("crates", crates.join(", ")),
    ];
    let mut table = Table::new(&["what", "was"], &[]);
    for (what, was) in facts {
        table.push(Tags::default(), [what.to_owned(), was]);
    }
    Some(Figure {
        id: "machine",
        question: "Where did it run?",
        answer: machine(run.info) + ".",
        chart: None,
        table,
    })
}
