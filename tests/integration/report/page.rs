//! The page and its charts: complete, sound on odd results, and careful with users' text and files.

use std::collections::BTreeSet;
use std::fs;

use internlab::results::metrics::*;
use internlab::results::{Failure, Family, Origin, Row, Run, Status, SweepInfo};
use internlab::workload::HotName;

use super::sample::{Saved, assert_says, row, steady, who, without};
use crate::experiment;

pub const HOSTILE: &str = "=<!--<script>alert(1)</script>\"'&\x1b[2J\u{202e}";

/// A run in which [`HOSTILE`] is a contestant, a workload, a hot name, a note and the processor.
pub fn hostile() -> Run {
    let mut run = steady();
    for row in &mut run.rows {
        row.strategy = row.strategy.replace("hare", HOSTILE);
        row.workload = row.workload.replace("beta", HOSTILE);
        row.note = if row.strategy == "mole" { HOSTILE.into() } else { String::new() };
    }
    run.info.workloads[1].profile.hottest = vec![HotName { name: String::new(), operations: 1 }];
    let (who, workload) = (&mut run.info.contestants[2], &mut run.info.workloads[1]);
    let texts = [
        &mut who.name,
        &mut who.summary,
        &mut who.adoption,
        &mut workload.label,
        &mut workload.profile.hottest[0].name,
    ];
    for text in texts.into_iter().chain([&mut run.info.machine.cpu]) {
        *text = HOSTILE.into();
    }
    run
}

fn charts(saved: &Saved, extension: &str) -> Vec<String> {
    let names = fs::read_dir(saved.file("charts"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> =
        names.filter_map(|name| Some(name.strip_suffix(extension)?.to_owned())).collect();
    names.sort();
    names
}

#[track_caller]
fn assert_sound(saved: &Saved) {
    let (said, page) = (saved.report(&[]), saved.read("index.html"));
    assert!(page.trim_end().ends_with("</html>"));
    let markup = page.split("<script>").next().unwrap();
    for nonsense in ["NaN", " inf", ">inf"] {
        assert_eq!(said.lines().chain(markup.lines()).find(|line| line.contains(nonsense)), None);
    }
}

#[test]
fn every_chart_is_there_as_png_and_svg_and_the_page_needs_no_other_file() {
    let saved = Saved::new(steady());
    assert_sound(&saved);
    assert_eq!(charts(&saved, ".svg"), charts(&saved, ".png"));
    assert!(fs::read(saved.file("charts/ranking.png")).unwrap().starts_with(b"\x89PNG"));
    let page = saved.read("index.html");
    assert_says(
        &page,
        &[
            "Abacus",
            "No other contestant is both faster and smaller than hare (4",
            "fox (",
            "mole (",
        ],
    );
    for link in page.split(" href=\"").skip(1).filter_map(|rest| rest.split('"').next()) {
        let is_within = link
            .strip_prefix('#')
            .is_some_and(|id| id == "top" || page.contains(&format!(" id=\"{id}\"")));
        assert!(is_within || link.starts_with("data:"), "{link}");
    }
}

/// The first answer to the question `id`, without its markup.
fn answer(saved: &Saved, id: &str) -> String {
    let page = saved.read("index.html");
    let figure = page.split_once(&format!(" id=\"{id}\"")).unwrap().1;
    let markup = figure.split_once("class=\"answer\"").unwrap().1.split("</div>").next().unwrap();
    markup.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect()
}

#[test]
fn memory_that_the_counter_cannot_see_is_never_called_small() {
    let mut run = steady();
    for (name, live, resident) in [("hare", 40.0, 42.0), ("fox", 17.0, 52.0), ("snail", 0.0, 60.0)]
    {
        let reading = row(experiment("memory", "growth"), name, "").at(1e6);
        let totals = [
            (LIVE_BYTES, live),
            (PEAK_BYTES, live),
            (RESIDENT_BYTES, resident),
            (ALLOCATIONS_COUNT, live / 1e6),
        ];
        run.rows.extend(totals.map(|(metric, per_name)| reading.with(metric.key, per_name * 1e6)));
    }
    let saved = Saved::new(run);
    saved.report(&[]);
    assert_says(
        &answer(&saved, "memory-growth-each"),
        &[
            "live bytes — The result for hare is 40 bytes. No result for fox and snail (allocator bypassed).",
            "snail needs most (60 bytes",
        ],
    );
}

#[test]
fn each_of_those_who_tie_has_its_own_figure() {
    let saved = Saved::new(steady());
    saved.report(&[]);
    let ranking = saved.json(&[])["ranking"]["entries"].clone();
    let shown = |index: usize| {
        format!(
            "{} ({:.2} ns)",
            ranking[index]["name"].as_str().unwrap(),
            ranking[index]["time_ns"]["value"].as_f64().unwrap()
        )
    };
    assert_eq!(
        answer(&saved, "ranking"),
        format!("{} is fastest, tied with {}.", shown(0), shown(1))
    );
}

#[test]
fn a_comparative_chart_has_the_users_contestant_and_names_one_that_failed() {
    let mut run = steady();
    who(&mut run, "solo").origin = Origin::Custom;
    for row in
        run.rows.iter_mut().filter(|row| row.experiment == "pauses" && row.strategy == "mole")
    {
        *row = Row { x: None, ..row.failed(&row.metric, &Failure::new(Status::TimedOut, "")) };
    }
    let saved = Saved::new(run);
    saved.report(&[]);
    assert_says(
        &saved.read("charts/latency-pauses.svg"),
        &["\nsolo ‡\n", "\nfox\n", "No result for mole (timed out)"],
    );
}

#[test]
fn an_answer_compares_like_with_like_and_names_the_best_rival_and_any_that_does_better() {
    let saved = Saved::new(without(steady(), "leveret"));
    saved.report(&[]);
    assert_says(
        &answer(&saved, "replay-first-pass"),
        &[
            "1 thread — hare is fastest (",
            "The best rival is fox (1",
            "solo does better (",
            "but is single-threaded.",
        ],
    );
    assert_says(&answer(&saved, "replay-one-thread"), &["Yes: the best one is "]);
}

#[test]
fn every_contestant_has_a_colour_of_its_own() {
    let mut run = steady();
    for name in ["hare", "leveret", "fox"] {
        let who = who(&mut run, name);
        (who.origin, who.family) = (Origin::Ours, Family::Cached);
    }
    let saved = Saved::new(run);
    saved.report(&[]);
    let colours = |chart: &str| -> BTreeSet<_> {
        let svg = saved.read(&format!("charts/{chart}.svg"));
        let circles = svg.lines().filter(|line| line.starts_with("<circle"));
        circles.filter_map(|line| Some(line.split_once("fill=\"")?.1[..7].to_owned())).collect()
    };
    assert_eq!(colours("ranking").len(), 5);
    assert_eq!(colours("ranking"), colours("speed-against-memory"));
}

#[test]
fn a_bar_reaches_no_further_than_the_rounds() {
    let mut run = steady();
    for (round, time) in [(0, 10.0), (1, 20.0), (2, 40.0)] {
        let timed = Row { round, threads: 2, ..row(experiment("contention", "skew"), "hare", "") };
        run.rows.push(timed.at(1.0).with(REPEAT_PASS_NS.key, time));
    }
    let saved = Saved::new(run);
    saved.report(&[]);
    let svg = saved.read("charts/contention-skew.svg");
    let ticks: Vec<f64> = svg.lines().filter_map(|line| line.parse().ok()).collect();
    // The rounds are 25 to 100 million operations per second, and the one x is 1.
    assert!(
        ticks.contains(&50.0) && ticks.iter().all(|it| *it == 1.0 || (20.0..=110.0).contains(it)),
        "{ticks:?}"
    );
}

#[test]
fn odd_results_still_give_a_sound_page() {
    let keeps: [fn(&Row) -> bool; 5] = [
        |_| false,
        |row| row.strategy == "fox" && row.threads == 1 && row.round == 0,
        |row| row.strategy == "solo",
        |row| row.strategy == "nothing",
        |row| row.study == "memory",
    ];
    for keep in keeps {
        let mut run = steady();
        run.rows.retain(keep);
        assert_sound(&Saved::new(run));
    }
}

#[test]
fn failures_and_zeros_still_give_a_sound_page() {
    let mut run = steady();
    run.info.interrupted = true;
    for row in &mut run.rows {
        *row = match row.strategy.as_str() {
            "hare" => Row {
                x: None,
                ..row.failed(&row.metric, &Failure::new(Status::Crashed, "signal 9"))
            },
            _ => row.with(&row.metric, if row.study == "replay" { 1.0 } else { 0.0 }),
        };
    }
    let saved = Saved::new(run);
    assert_sound(&saved);
    assert_says(&saved.read("index.html"), &["signal 9", "the run was interrupted"]);
}

#[test]
fn hostile_labels_stay_text() {
    let saved = Saved::new(hostile());
    let said = saved.report(&[]);
    assert_says(&said, &["alert(1)"]);
    let files = ["index.html", "charts/ranking.svg", "charts/replay-first-pass.svg"]
        .map(|name| saved.read(name));
    assert!(files.iter().all(|text| !text.contains("<script>a") && !text.contains("<!--")));
    assert!(files.iter().chain([&said]).all(|text| !text.contains(['\x1b', '\u{202e}'])));
}

#[test]
fn several_runs_stand_side_by_side() {
    let mut other = steady();
    other.info.machine.cpu = "Slide rule".into();
    let (first, second) = (Saved::new(steady()), Saved::new(other));
    let (second_path, out) = (second.path().to_str().unwrap(), first.file("both"));
    first.report(&[second_path, "--out", out.to_str().unwrap()]);
    assert_says(
        &first.read("both/index.html"),
        &["Abacus", "Slide rule", "run-1-ranking", "run-2-ranking", "side-by-side"],
    );
    assert_says(&first.command("report", &["--out", second_path], 2), &["holds a run"]);
}

#[test]
fn replaces_its_own_files_and_no_others() {
    let saved = Saved::new(steady());
    fs::write(saved.file("index.html"), "mine").unwrap();
    assert_says(&saved.command("report", &[], 2), &["index.html", "nothing was replaced"]);
    assert!(saved.read("index.html") == "mine" && !saved.file("charts").exists());

    fs::remove_file(saved.file("index.html")).unwrap();
    saved.report(&[]);
    fs::copy(saved.file("charts/ranking.svg"), saved.file("charts/kept.svg")).unwrap();
    let without_memory: Vec<_> = saved
        .read("results.csv")
        .lines()
        .filter(|line| !line.starts_with("memory"))
        .map(str::to_owned)
        .collect();
    fs::write(saved.file("results.csv"), without_memory.join("\n")).unwrap();
    saved.report(&[]);
    assert!(
        saved.file("charts/kept.svg").exists()
            && !saved.file("charts/speed-against-memory.svg").exists()
    );

    fs::write(
        saved.file("charts/ranking.svg"),
        saved.read("charts/ranking.svg") + "<!-- retouched -->",
    )
    .unwrap();
    saved.command("report", &[], 2);
    assert!(saved.read("charts/ranking.svg").ends_with("<!-- retouched -->"));
}

#[test]
fn damaged_results_give_an_error_and_no_page() {
    let saved = Saved::new(steady());
    let rows = saved.read("results.csv");
    for damaged in
        [rows.replacen(",ok,", ",", 1), rows.replacen("first_pass_ns,", "first_pass_ns,-", 1)]
    {
        fs::write(saved.file("results.csv"), damaged).unwrap();
        assert_says(&saved.command("report", &[], 2), &["results.csv", "damaged"]);
        assert!(!saved.file("index.html").exists());
    }
}

#[test]
fn a_sweep_is_charted_against_its_parameter_and_answered_in_the_terminal() {
    let mut run = steady();
    run.rows.retain(|row| row.strategy == "nothing");
    let (strategy, parameter, label) = ("hare".into(), "ears".into(), "number of ears".into());
    run.info.plan.sweeps = vec![SweepInfo { strategy, parameter, label, values: vec![1, 4, 16] }];
    for (ears, time) in [(1.0, 30.5), (4.0, 10.5), (16.0, 20.5)] {
        let timed =
            Row { variant: "loop".into(), ..row(experiment("sweep", "time"), "hare", "alpha") };
        run.rows.push(timed.at(ears).with(FIRST_PASS_NS.key, time));
        run.rows.push(
            row(experiment("sweep", "memory"), "hare", "alpha")
                .at(ears)
                .with(RESIDENT_BYTES.key, ears * 1e3),
        );
    }
    let saved = Saved::new(run);
    let said = saved.report(&[]);
    assert_says(
        &said,
        &[
            "by number of ears — 4 is fastest (10.0 ns). 1 is slowest (30.0 ns",
            "1 needs least (1 kB). 16 needs most (16 kB",
        ],
    );
    assert!(!said.contains("recommendation"), "{said}");
    for chart in ["time", "memory"] {
        assert_says(
            &saved.read(&format!("charts/sweep-{chart}.svg")),
            &["\nnumber of ears\n", "\n16\n"],
        );
    }
}
