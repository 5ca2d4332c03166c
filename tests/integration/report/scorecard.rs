//! The scorecard's figures and verdicts.

use internlab::results::{Failure, Run, Status};

use super::sample::*;

/// The cells that follow `target` in the scorecard's table.
fn verdict(mut run: Run, target: &str) -> Vec<String> {
    run.info.plan.studies = vec!["scorecard".into()];
    let saved = Saved::new(run);
    saved.report(&[]);
    let page = saved.read("index.html");
    let cells = page.split_once(&format!("<td>{target}\n")).unwrap().1.lines().take(5);
    cells.map(|cell| cell.trim_start_matches("<td>").to_owned()).collect()
}

#[test]
fn the_rival_is_the_best_of_each_case_and_each_verdict_follows_its_bar() {
    // `fox` adds over 2.2 times as much as `hare`. Then `snail` becomes the rival on `beta`.
    let run = scaled(without(steady(), "leveret"), 1.1, |row| row.strategy == "fox");
    let lexer = verdict(run.clone(), "lexer, intern_range");
    assert!(lexer[0].starts_with("2.2") && lexer[0].contains('–'), "{lexer:?}");
    assert_eq!(lexer[1..], ["2.00×", "met", "2.50×", "SHORT"]);

    let run = scaled(run, 0.125, |row| {
        row.strategy == "snail" && row.workload == "beta" && row.variant == "loop"
    });
    let tight = verdict(run.clone(), "loop, intern_range");
    assert!(tight[0].starts_with("1.3"), "{tight:?}");
    assert_eq!(tight[2], "SHORT");
    assert_eq!(verdict(run, "the worst single case")[2], "SHORT");
}

#[test]
fn a_case_that_we_failed_leaves_no_figure() {
    let mut run = steady();
    let row =
        run.rows.iter_mut().find(|row| row.strategy == "hare" && row.variant == "lexer").unwrap();
    *row = row.failed(&row.metric, &Failure::new(Status::Crashed, ""));
    assert_eq!(verdict(run, "lexer, intern_range")[..3], ["not measured", "2.00×", ""]);
}
