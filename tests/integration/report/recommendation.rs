//! The ranking and the recommendation, as the terminal shows them.

use internlab::results::{Failure, Row, Run, Status};

use super::sample::{Saved, assert_says, steady};

fn without_leveret() -> Run {
    let mut run = steady();
    run.rows.retain(|row| row.strategy != "leveret");
    run
}

#[test]
fn names_the_winner_its_ties_and_its_margin_but_no_control_or_single_threaded_peer() {
    let said = Saved::new(steady()).report(&[]);
    assert_says(
        &said,
        &["1= hare", "1= leveret", " 3 fox", "nothing (control)", "Tied with", "× as fast as fox"],
    );
    assert_says(&said, &["Ruled out solo: single-threaded", "::Table::new();"]);
    let (concurrent, apart) = said.split_once("Single-threaded").unwrap();
    assert!(!concurrent.contains("solo") && apart.contains("1 solo"));
}

#[test]
fn each_constraint_rules_out_the_faster_ones_and_says_why() {
    let saved = Saved::new(steady());
    let cases: [(&[&str], &[&str]); 7] = [
        (&["--for-threads", "1"], &["Use solo"]),
        (&["--threads", "8"], &["Nothing was timed on 8 threads, so this rests on 2 threads"]),
        (
            &["--max-bytes-per-name", "65"],
            &["Use fox", "Ruled out hare: up to 90 resident bytes a name"],
        ),
        (&["--max-pause", "1ms"], &["Use fox", "Ruled out hare: a pause of 9 ms", "fox::Table"]),
        (&["--must-free"], &["Use snail", "Ruled out mole: never frees a name; ignores case"]),
        (&["--must-ignore-case"], &["Use mole", "Ruled out hare: does not ignore case"]),
        (&["--must-free", "--must-ignore-case"], &["No contestant meets the constraints"]),
    ];
    for (options, phrases) in cases {
        assert_says(&saved.report(options), phrases);
        assert_says(&saved.read("index.html"), &phrases[..1]);
    }
}

#[test]
fn a_constraint_that_was_not_measured_is_not_met() {
    let mut run = steady();
    run.rows.retain(|row| row.study == "replay");
    assert_says(
        &Saved::new(run).report(&["--max-pause", "1s"]),
        &["No contestant meets", "the latency study has no figure"],
    );
}

#[test]
fn failing_or_missing_a_case_never_wins() {
    let hard = |row: &Row| row.strategy == "hare" && row.workload == "beta" && row.threads == 2;
    let mut missing = without_leveret();
    missing.rows.retain(|row| !hard(row));
    assert_says(
        &Saved::new(missing).report(&[]),
        &["Use fox", "not ranked: not measured in every case"],
    );

    let mut failed = without_leveret();
    let row = failed.rows.iter_mut().find(|row| hard(row)).unwrap();
    *row = row.failed(&row.metric, &Failure::new(Status::TimedOut, "after 9 s"));
    let saved = Saved::new(failed);
    assert_says(&saved.report(&[]), &["Use fox", "Ruled out hare: timed-out on beta"]);
    assert_says(&saved.read("index.html"), &["after 9 s"]);
}

#[test]
fn a_wrong_answer_in_any_study_takes_a_contestant_out() {
    let mut run = without_leveret();
    let elsewhere = Row { strategy: "hare".into(), ..Row::new("contention", "skew") };
    run.rows.push(elsewhere.failed("first_pass_ns", &Failure::new(Status::Wrong, "two symbols")));
    assert_says(&Saved::new(run).report(&[]), &["Use fox", "not ranked: gave a wrong answer"]);
}

#[test]
fn a_different_job_is_marked_and_not_recommended() {
    let mut run = without_leveret();
    run.rows
        .iter_mut()
        .filter(|row| row.strategy == "hare")
        .for_each(|row| row.note = "merged 3 spellings".into());
    let saved = Saved::new(run);
    assert_says(&saved.report(&[]), &["hare †", "Use fox", "Ruled out hare: did a different job"]);
    assert_says(&saved.read("index.html"), &["merged 3 spellings"]);
}
