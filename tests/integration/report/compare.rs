//! `compare` must pass noise and drift, fail a real regression, and say when it cannot tell.

use internlab::results::judged::PAUSES;
use internlab::results::metrics::MAX_NS;
use internlab::results::{Failure, Origin, Row, Run, Status};
use serde_json::Value;

use super::sample::*;

/// Each process is up to this much off.
const NOISE: f64 = 0.05;

#[track_caller]
fn compare(old: Run, new: Run, options: &[&str], status: i32) -> String {
    let new = Saved::new(new);
    Saved::new(old).command("compare", &[&[new.path().to_str().unwrap()], options].concat(), status)
}

fn is_time(row: &Row) -> bool {
    row.metric.ends_with("_ns")
}

fn slower_hare(run: Run, factor: f64) -> Run {
    scaled(run, factor, |row| row.strategy == "hare" && row.study == "replay")
}

#[test]
fn the_same_code_passes_and_thirty_percent_slower_fails_whatever_the_machine_does() {
    for (seed, drift) in (0..6).zip([1.0, 1.5, 0.6].into_iter().cycle()) {
        let (old, new) = (run(seed, NOISE), scaled(run(seed + 100, NOISE), drift, is_time));
        compare(old.clone(), new.clone(), &[], 0);
        let json: Value =
            serde_json::from_str(&compare(old, slower_hare(new, 1.3), &["--json"], 1)).unwrap();
        assert_eq!(json["verdict"], "regression");
        assert_near(&json["noise"][0]["drift"], drift);
        for change in json["changes"].as_array().unwrap() {
            assert_eq!(change["contestant"], "hare");
            assert!((1.2..1.4).contains(&change["ratio"]["value"].as_f64().unwrap()), "{change}");
        }
    }
}

#[test]
fn the_exit_status_follows_the_threshold() {
    let slowed = || slower_hare(steady(), 1.3);
    assert_says(&compare(steady(), slowed(), &[], 1), &["WORSE   hare", "1.30×"]);
    assert_says(&compare(steady(), slowed(), &["--threshold", "40"], 0), &["No regression"]);
    assert_says(&compare(slowed(), steady(), &[], 0), &["better  hare"]);
}

#[test]
fn a_pause_sampled_at_other_sizes_is_no_regression() {
    // Both runs see a 50 ms resize just before 900,000 names, but only the old one samples there.
    let with_resize = |sampled_at| {
        let mut run = steady();
        run.rows.retain(|row| {
            !(row.experiment == "pauses" && row.strategy == "fox" && row.x == Some(sampled_at))
        });
        run.rows.push(row(PAUSES, "fox", "").at(sampled_at).with(MAX_NS.key, 5e7));
        run
    };
    compare(with_resize(9e5), with_resize(1e6), &[], 0);
    assert_says(&compare(steady(), with_resize(1e6), &[], 1), &["WORSE   fox"]);
}

#[test]
fn when_everything_moved_together_it_says_by_how_much() {
    assert_says(
        &compare(steady(), scaled(steady(), 1.5, is_time), &[], 0),
        &["took 1.50× as long"],
    );
}

#[test]
fn our_own_code_is_never_taken_for_noise_however_much_of_it_changed() {
    let changed = ["hare", "leveret", "fox", "mole"];
    for origin in [Origin::Ours, Origin::EngineModel, Origin::Assembled] {
        let ours = |mut run: Run| {
            changed.iter().for_each(|name| who(&mut run, name).origin = origin);
            run
        };
        let slowed =
            scaled(run(2, 0.02), 3.0, |row| row.threads == 2 && changed.contains(&&*row.strategy));
        assert_says(
            &compare(ours(steady()), ours(slowed), &[], 1),
            &["WORSE   hare", "WORSE   mole"],
        );
    }
}

#[test]
fn a_peer_at_another_version_is_judged_and_is_no_measure_of_noise() {
    let mut new = scaled(run(2, 0.02), 2.0, |row| {
        ["fox", "mole", "snail"].contains(&&*row.strategy) && is_time(row)
    });
    for name in ["fox", "mole", "snail"] {
        who(&mut new, name).crate_version = Some("2.0.0".into());
    }
    let said = compare(steady(), new, &[], 1);
    assert!(said.contains("WORSE   fox") && !said.contains("hare"), "{said}");
}

#[test]
fn every_metric_of_speed_memory_and_pauses_is_judged() {
    let metrics = [
        ("passes", "resolve_ns"),
        ("footprint", "resident_bytes"),
        ("calls", "max_ns"),
        ("pauses", "max_ns"),
        ("frame", "worst_batch_ns"),
    ];
    for (experiment, metric) in metrics {
        let is_hit = |row: &Row| {
            (&*row.strategy, &*row.experiment, &*row.metric) == ("hare", experiment, metric)
        };
        let said = compare(steady(), scaled(run(2, 0.02), 10.0, is_hit), &[], 1);
        assert_says(&said, &["WORSE   hare", &format!(" {experiment}: ")]);
    }
}

#[test]
fn a_new_failure_in_any_study_or_a_missing_contestant_is_a_regression() {
    let failing = |name: &str, status| {
        let mut new = steady();
        let elsewhere = Row { strategy: name.into(), ..Row::new("contention", "skew") };
        new.rows.push(elsewhere.failed("first_pass_ns", &Failure::new(status, "")));
        new
    };
    for status in [Status::Wrong, Status::Crashed] {
        assert_says(&compare(steady(), failing("hare", status), &[], 1), &["BROKEN  hare", "skew"]);
    }
    assert_says(
        &compare(steady(), failing("mole", Status::Crashed), &[], 0),
        &["mole crashed", "the same published version"],
    );
    assert_says(
        &compare(steady(), without(steady(), "hare"), &[], 1),
        &["BROKEN  hare has no rows"],
    );
}

#[test]
fn rows_lost_from_one_experiment_or_thread_count_are_a_regression_that_says_where() {
    type Lost = fn(&Row) -> bool;
    let losses: [(Lost, &str); 2] = [
        (|row| row.study == "memory", "the footprint experiment on 1 thread"),
        (|row| row.threads == 2, "the passes experiment on 2 threads"),
    ];
    for (is_lost, place) in losses {
        let mut new = steady();
        new.rows.retain(|row| row.strategy != "hare" || !is_lost(row));
        assert_says(&compare(steady(), new, &[], 1), &["BROKEN  hare has lost its rows", place]);
    }
}

#[test]
fn a_regression_on_one_workload_is_not_lost_in_the_mean() {
    for metric in ["first_pass_ns", "resident_bytes"] {
        let on = |label: &'static str| {
            move |row: &Row| {
                (&*row.strategy, &*row.metric, &*row.workload) == ("hare", metric, label)
            }
        };
        let large = |run| scaled(run, 100.0, |row| row.metric == "resident_bytes");
        let new = scaled(scaled(run(2, 0.02), 2.0, on("alpha")), 0.5, on("beta"));
        let said = compare(large(steady()), large(new), &[], 1);
        assert_says(&said, &["WORSE   hare", "on alpha"]);
    }
}

#[test]
fn without_peers_neither_the_control_nor_one_round_nor_a_busy_machine_makes_a_regression() {
    let alone = |mut run: Run, rounds| {
        run.rows.retain(|row| ["hare", "nothing"].contains(&&*row.strategy) && row.round < rounds);
        run
    };
    let faster_control = scaled(steady(), 0.7, |row| row.strategy == "nothing");
    compare(alone(steady(), 5), alone(faster_control, 5), &[], 0);

    let mut slowed = slower_hare(steady(), 1.5);
    compare(alone(steady(), 5), alone(slowed.clone(), 5), &[], 1);
    let said = compare(alone(steady(), 1), alone(slowed.clone(), 1), &[], 3);
    assert_says(&said, &["the noise is unknown"]);

    slowed.info.busy = true;
    compare(alone(steady(), 5), alone(slowed.clone(), 5), &[], 3);
    assert_says(&compare(steady(), slowed, &[], 1), &["Regression, though the machine was busy"]);
}

#[test]
fn a_run_against_its_own_first_round_is_no_regression() {
    for seed in 0..3 {
        let (whole, mut first) = (run(seed, NOISE), run(seed, NOISE));
        first.rows.retain(|row| row.round == 0);
        compare(whole.clone(), first.clone(), &[], 0);
        compare(first, whole, &[], 0);
    }
}

#[test]
fn exits_with_3_when_it_cannot_tell() {
    assert_says(&compare(run(1, 0.6), run(2, 0.6), &[], 3), &["Cannot tell", "too noisy"]);
    let mut busy = slower_hare(run(2, 0.6), 10.0);
    busy.info.busy = true;
    assert_says(&compare(run(1, 0.6), busy, &[], 3), &["WORSE   hare", "Cannot tell"]);
    type Change = fn(&mut Run);
    let changes: [(Change, &str); 3] = [
        (|new| new.info.machine.cpu = "Slide rule".into(), "Slide rule"),
        (|new| new.info.busy = true, "busy"),
        (
            |new| new.info.workloads.iter_mut().for_each(|it| it.digest.clear()),
            "no measurement in common",
        ),
    ];
    for (change, reason) in changes {
        let mut new = steady();
        change(&mut new);
        assert_says(&compare(steady(), new, &[], 3), &["Cannot tell", reason]);
    }
}

#[test]
fn a_run_of_format_1_is_compared_on_the_loop_pattern() {
    let mut old = steady();
    old.rows.retain(|row| !["lexer", "dependent"].contains(&&*row.variant));
    old.rows.iter_mut().for_each(|row| row.variant.clear());
    // Format 1 called our interner on papaya a peer, and its settings have changed since.
    who(&mut old, "fox").crate_name = Some("papaya".into());
    let old = Saved::new(old);
    let info = old.read("run.json").replace("\"format_version\": 2", "\"format_version\": 1");
    std::fs::write(old.file("run.json"), info).unwrap();

    let against = |new: Run, status| {
        let new = Saved::new(new);
        old.command("compare", &[new.path().to_str().unwrap()], status)
    };
    let slower_in = |pattern: &str| {
        scaled(steady(), 2.0, |row| row.strategy == "hare" && row.variant == pattern)
    };
    against(slower_in("lexer"), 0);
    assert_says(&against(slower_in("loop"), 1), &["WORSE   hare", "first pass, loop"]);

    let mut crashed = steady();
    let row = crashed.rows.iter_mut().find(|row| row.strategy == "fox").unwrap();
    *row = row.failed(&row.metric, &Failure::new(Status::Crashed, ""));
    assert_says(&against(crashed, 1), &["BROKEN  fox"]);
}
