//! The page and its charts: complete, sound on odd results, and careful with users' text and files.

use std::fs;

use internlab::results::{Failure, Row, Run, Status};

use super::sample::{Saved, assert_says, every_study, steady};

pub const HOSTILE: &str = "=<script>alert(1)</script>\"'&\x1b[2J\u{202e}";

/// A run in which [`HOSTILE`] is a contestant, a workload, a hot name, a note and the processor.
pub fn hostile() -> Run {
    let mut run = steady();
    for row in &mut run.rows {
        row.strategy = row.strategy.replace("hare", HOSTILE);
        row.workload = row.workload.replace("beta", HOSTILE);
        row.note = if row.strategy == "mole" { HOSTILE.into() } else { String::new() };
    }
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
fn every_study_gets_its_charts_as_png_and_svg() {
    let saved = Saved::new(every_study());
    assert_sound(&saved);
    let drawn = charts(&saved, ".svg");
    assert_eq!(drawn, charts(&saved, ".png"));
    let counts = [
        ("replay", 5),
        ("hashing", 7),
        ("contention", 6),
        ("why", 3),
        ("memory", 6),
        ("latency", 3),
    ];
    for (section, count) in counts {
        assert_eq!(
            drawn.iter().filter(|name| name.starts_with(section)).count(),
            count,
            "{drawn:?}"
        );
    }
    assert!(fs::read(saved.file("charts/ranking.png")).unwrap().starts_with(b"\x89PNG"));
    assert_says(
        &saved.read("index.html"),
        &["Abacus", "Nothing is both faster and smaller than", "fox (", "mole ("],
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
fn failures_and_zeros_in_every_study_still_give_a_sound_page() {
    let mut run = every_study();
    run.info.interrupted = true;
    for row in &mut run.rows {
        *row = match row.strategy.as_str() {
            "hare" => Row {
                x: None,
                ..row.failed(&row.metric, &Failure::new(Status::Crashed, "signal 9"))
            },
            _ => row.with(&row.metric, 0.0),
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
    assert!(files.iter().all(|text| !text.contains("<script>a")));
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
        &["Abacus", "Slide rule", "run-1-ranking.svg", "run-2-ranking.svg", "side-by-side.svg"],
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
    fs::write(saved.file("results.csv"), saved.read("results.csv") + "replay,cut off").unwrap();
    assert_says(&saved.command("report", &[], 2), &["results.csv", "damaged"]);
    assert!(!saved.file("index.html").exists());
}
