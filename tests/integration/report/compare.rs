//! `compare` must pass noise and drift, and fail a real slowdown.

use internlab::report::Comparison;
use internlab::results::{Failure, Run, Status};

use super::sample::{Saved, assert_says, run, steady};

/// Each process is up to this much off, as on a busy machine.
const NOISE: f64 = 0.05;

fn scaled(mut run: Run, strategy: Option<&str>, factor: f64) -> Run {
    let timings = run.rows.iter_mut().filter(|row| row.study == "replay");
    for row in timings.filter(|row| strategy.is_none_or(|name| row.strategy == name)) {
        row.value = row.value.map(|value| value * factor);
    }
    run
}

fn compare(old: Run, new: Run, options: &[&str], status: i32) -> String {
    let new = Saved::new(new);
    Saved::new(old).command("compare", &[&[new.path().to_str().unwrap()], options].concat(), status)
}

#[test]
fn the_same_code_passes_and_thirty_percent_slower_fails_whatever_the_machine_does() {
    for (seed, drift) in (0..12).zip([1.0, 1.5, 0.6].into_iter().cycle()) {
        let (old, new) = (run(seed, NOISE), scaled(run(seed + 100, NOISE), None, drift));
        let same = Comparison::of(&old, &new, 0.1).unwrap();
        assert!(!same.regressed(), "{same}");
        let slowed = Comparison::of(&old, &scaled(new, Some("fox"), 1.3), 0.1).unwrap();
        let said = slowed.to_string();
        assert!(slowed.regressed(), "{said}");
        assert_eq!(said.matches("SLOWER").count(), said.matches("SLOWER  fox").count(), "{said}");
    }
}

#[test]
fn the_exit_status_follows_the_threshold() {
    let slowed = || scaled(steady(), Some("fox"), 1.3);
    assert_says(&compare(steady(), slowed(), &[], 1), &["SLOWER  fox", "+30.0%"]);
    assert_says(&compare(steady(), slowed(), &["--threshold", "40"], 0), &["No regression"]);
    assert_says(&compare(slowed(), steady(), &[], 0), &["faster  fox"]);
}

#[test]
fn among_few_contestants_one_getting_faster_is_no_regression_of_another() {
    for names in [&["fox"][..], &["fox", "hare"]] {
        let mut few = steady();
        few.rows.retain(|row| names.contains(&row.strategy.as_str()));
        let regressed = |factor| {
            Comparison::of(&few, &scaled(few.clone(), Some("fox"), factor), 0.1)
                .unwrap()
                .regressed()
        };
        assert!(regressed(1.3) && !regressed(0.5));
    }
}

#[test]
fn contention_that_moves_every_lock_is_noise_and_a_new_lock_is_not() {
    let contended = |names: &[&str]| {
        let mut new = run(2, 0.02);
        for row in new
            .rows
            .iter_mut()
            .filter(|row| row.threads == 2 && names.contains(&row.strategy.as_str()))
        {
            row.value = row.value.map(|value| value * 2.0);
        }
        Comparison::of(&steady(), &new, 0.1).unwrap().regressed()
    };
    assert!(contended(&["hare"]) && !contended(&["mole", "snail"]));
}

#[test]
fn a_new_failure_is_a_regression() {
    let mut new = steady();
    let row = new.rows.iter_mut().find(|row| row.strategy == "mole").unwrap();
    *row = row.failed(&row.metric, &Failure::new(Status::Crashed, ""));
    assert_says(&compare(steady(), new.clone(), &[], 1), &["BROKEN  mole"]);

    let mut old = steady();
    for who in old.info.contestants.iter_mut().chain(&mut new.info.contestants) {
        who.crate_version = Some("1.0.0".into());
    }
    assert_says(&compare(old, new, &[], 0), &["mole now", "the same published version"]);
}

#[test]
fn says_when_machines_or_workloads_differ() {
    let mut new = steady();
    new.info.machine.cpu = "Slide rule".into();
    new.info.workloads[1].digest = "other".into();
    assert_says(
        &compare(steady(), new.clone(), &[], 0),
        &["machines differ", "Slide rule", "left out: beta"],
    );
    new.info.workloads.clear();
    assert_says(
        &compare(steady(), new, &[], 2),
        &["no contestant on the same workload", "workloads differ"],
    );
}
