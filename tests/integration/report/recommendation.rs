//! The ranking and the recommendation, in words and as JSON.

use internlab::results::judged::PASSES;
use internlab::results::{ContestantInfo, Failure, Origin, Role, Row, Run, Status};
use serde_json::{Value, json};

use super::sample::*;

fn untied() -> Run {
    without(steady(), "leveret")
}

fn entry<'j>(json: &'j Value, name: &str) -> &'j Value {
    json["ranking"]["entries"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

#[test]
fn ranks_by_added_time_and_gives_the_margin_in_each_pattern_and_its_worth() {
    let saved = Saved::new(untied());
    let json = saved.json(&[]);
    let advice = &json["recommendation"];
    assert_eq!(advice["winner"], "hare");
    for (margin, pattern) in [1, 2, 3].into_iter().zip(["lexer", "dependent", "loop"]) {
        assert_near(&entry(&json, "hare")["time_ns_by_pattern"][pattern]["value"], 4.0);
        let margin = &advice["margins"][margin];
        assert_eq!([&margin["pattern"], &margin["over"]], [pattern, "fox"]);
        assert_near(&margin["ratio"]["value"], 2.0);
    }
    // Two million operations of a first pass, at 8 ns against 16 ns and 64 ns.
    assert_near(&advice["worth"]["winner_ns"], 16e6);
    assert_near(&advice["worth"]["others"][0]["extra_ns"], 16e6);
    assert_near(&advice["worth"]["others"][1]["extra_ns"], 112e6);
    let said = saved.report(&[]);
    assert_says(
        &said,
        &[
            "Use hare (DefaultInterner).",
            "ms more with snail.",
            "hare::Table::new();",
            "fastest single-threaded table is solo",
        ],
    );
    assert!(!said.contains("solo ‡") && !said.contains("Provisional"), "{said}");
}

#[test]
fn the_table_and_the_recommendation_agree_on_a_tie() {
    let json = Saved::new(steady()).json(&[]);
    assert_eq!(["hare", "leveret", "fox"].map(|name| &entry(&json, name)["place"]), [1, 1, 3]);
    assert_eq!(json["recommendation"]["tied_with"], json!([json["ranking"]["entries"][1]["name"]]));
    assert_eq!(json["recommendation"]["runner_up"]["over"], "fox");
}

#[test]
fn a_pattern_or_a_workload_can_change_the_winner() {
    let is_weakness =
        |row: &Row| row.strategy == "hare" && row.variant == "dependent" && row.workload == "beta";
    let saved = Saved::new(scaled(untied(), 3.0, is_weakness));
    let cases: [(&[&str], _); 3] = [
        (&["--pattern", "dependent", "--workload", "beta"], "fox"),
        (&["--pattern", "lexer,loop", "--workload", "beta"], "hare"),
        (&["--pattern", "dependent", "--workload", "alpha"], "hare"),
    ];
    for (options, winner) in cases {
        assert_eq!(saved.json(options)["recommendation"]["winner"], winner, "{options:?}");
    }
    assert_says(
        &saved.command("report", &["--workload", "gamma"], 2),
        &["no workload `gamma`", "alpha"],
    );
}

#[test]
fn a_plug_in_is_charged_only_for_what_it_adds_to_the_plug_in_that_does_nothing() {
    let mut run = untied();
    let boundary = ContestantInfo {
        name: "boundary".into(),
        role: Role::Boundary,
        ..who(&mut run, "nothing").clone()
    };
    run.info.contestants.push(boundary);
    who(&mut run, "fox").origin = Origin::Plugin;
    let floors = run.rows.iter().filter(|row| row.strategy == "nothing");
    run.rows.extend(
        floors.map(|row| Row { strategy: "boundary".into(), ..row.clone() }).collect::<Vec<_>>(),
    );
    for row in run
        .rows
        .iter_mut()
        .filter(|row| ["fox", "boundary"].contains(&&*row.strategy) && row.study == PASSES.study)
    {
        row.value = row.value.map(|time| time + 3.0);
    }
    let json = Saved::new(run).json(&[]);
    assert_near(&entry(&json, "fox")["time_ns"]["value"], 8.0);
    assert_near(&entry(&json, "hare")["time_ns"]["value"], 4.0);
}

#[test]
fn each_constraint_rules_out_the_faster_ones_and_says_why() {
    let saved = Saved::new(untied());
    let cases: [(&[&str], &[&str]); 6] = [
        (&["--for-threads", "1"], &["Use solo", "cannot be shared between threads"]),
        (&["--threads", "8"], &["Nothing was timed on 8 threads, so this rests on 2 threads"]),
        (
            &["--max-bytes-per-name", "65"],
            &["Use fox", "Ruled out hare: up to 90 bytes per name (resident)"],
        ),
        (
            &["--frame-budget", "10ms"],
            &["Use fox", "Ruled out hare: 1,000 calls took 18 ms at 1,000,000 names"],
        ),
        (&["--must-ignore-case"], &["Use mole", "Ruled out hare: does not ignore case"]),
        (&["--must-ignore-case", "--max-pause", "1ms"], &["No contestant meets the constraints"]),
    ];
    for (options, phrases) in cases {
        assert_says(&saved.report(options), phrases);
        assert_says(&saved.read("index.html"), &phrases[..1]);
    }
}

#[test]
fn every_pause_counts_with_its_size_unless_the_table_stays_smaller() {
    let saved = Saved::new(untied());
    assert_says(
        &saved.report(&["--max-pause", "1ms"]),
        &["Use fox", "Ruled out hare: a pause of 9 ms at 1,000,000 names"],
    );
    let up_to = |names| saved.report(&["--max-pause", "1ms", "--max-names", names]);
    assert_says(&up_to("100000"), &["Use hare", "Its longest pause was 900 µs at 100,000 names"]);
    assert_says(&up_to("100001"), &["Use fox"]);
    assert_says(&up_to("5000000"), &["Use fox", "measured only up to 1,000,000 names"]);
}

#[test]
fn must_free_is_judged_on_traces_with_releases_and_not_on_a_declaration() {
    let mut run = steady();
    for name in ["hare", "fox"] {
        who(&mut run, name).abilities.collects = true;
    }
    let json = Saved::new(run.clone()).json(&["--must-free"]);
    assert_eq!(json["recommendation"]["winner"], Value::Null);

    let tables =
        [("leveret", 5.0, 15e3), ("hare", 6.0, 15e3), ("snail", 20.0, 5.2e3), ("fox", 30.0, 5.1e3)];
    let saved = Saved::new(with_releases(run, &tables));
    assert_says(
        &saved.report(&[]),
        &["must be freed, use snail", "20 ms with snail and 10 ms more with fox"],
    );
    assert_says(
        &saved.report(&["--must-free"]),
        &[
            "Use snail",
            "Ruled out leveret: does not free names",
            "Ruled out hare: does not free names",
            "1.50× as fast as the next best, fox",
        ],
    );
}

#[test]
fn a_constraint_that_was_not_measured_is_not_met() {
    let mut run = steady();
    run.rows.retain(|row| row.study == "replay");
    assert_says(
        &Saved::new(run).report(&["--max-pause", "1s"]),
        &["No contestant meets", "its pauses were not measured"],
    );
}

#[test]
fn a_fast_contestant_that_cannot_be_trusted_never_wins() {
    fn is_hard(row: &Row) -> bool {
        row.strategy == "hare" && row.workload == "beta" && row.threads == 2
    }
    type Flaw = fn(&mut Run);
    let flaws: [(Flaw, &str); 5] = [
        (|run| run.rows.retain(|row| !is_hard(row)), "not measured in every case"),
        (
            |run| {
                let row = run.rows.iter_mut().find(|row| is_hard(row)).unwrap();
                *row = row.failed(&row.metric, &Failure::new(Status::TimedOut, "after 9 s"));
            },
            "timed out on beta",
        ),
        (
            |run| {
                let elsewhere = Row { strategy: "hare".into(), ..Row::new("contention", "skew") };
                run.rows.push(
                    elsewhere.failed("first_pass_ns", &Failure::new(Status::Wrong, "two symbols")),
                );
            },
            "gave a wrong answer",
        ),
        (
            |run| run.rows.iter_mut().for_each(|row| row.merged_spellings = is_hard(row)),
            "gave one symbol to different names",
        ),
        (
            |run| who(run, "hare").known_fault = Some("a data race".into()),
            "has a known fault (a data race)",
        ),
    ];
    for (flaw, reason) in flaws {
        let mut run = untied();
        flaw(&mut run);
        assert_says(
            &Saved::new(run).report(&[]),
            &["Use fox", &format!("Ruled out hare: {reason}")],
        );
    }
}

#[test]
fn a_busy_machine_is_named_at_the_top_and_makes_the_run_provisional() {
    let mut run = steady();
    run.info.busy = true;
    let saved = Saved::new(run);
    assert_says(saved.report(&[]).lines().next().unwrap(), &["Provisional", "busy"]);
    assert_says(
        saved.read("index.html").split("<h2>").next().unwrap(),
        &["Provisional: the machine was busy"],
    );
    assert_eq!(saved.json(&[])["provisional"], true);
}

#[test]
fn a_users_own_table_is_ranked_and_set_against_the_leader_even_if_it_is_single_threaded() {
    let mut run = untied();
    who(&mut run, "solo").origin = Origin::Plugin;
    who(&mut run, "fox").origin = Origin::Custom;
    let saved = Saved::new(run);
    let sentences = [
        "On 1 thread, solo is in place 1 of 5",
        "0.50× as long as hare",
        "On 1 and 2 threads, fox is in place 2 of 4",
    ];
    assert_says(&saved.report(&[]), &[&sentences[..], &["solo ‡", "Use hare"]].concat());
    assert_says(&saved.read("index.html"), &sentences);
    assert_eq!(saved.json(&[])["one_thread_ranking"]["entries"][0]["name"], "solo");
}

#[test]
fn a_tie_goes_to_the_default_among_our_strategies_but_not_against_a_rival() {
    for (origin, winner) in [(Origin::Ours, "hare"), (Origin::Peer, "leveret")] {
        let mut run = run(1, 0.1);
        run.rows.retain(|row| row.strategy != "hare");
        let copies = run.rows.iter().filter(|row| row.strategy == "leveret");
        let slower = |row: &Row| Row {
            strategy: "hare".into(),
            value: row.value.map(|it| it * 1.005),
            ..row.clone()
        };
        run.rows.extend(copies.map(slower).collect::<Vec<_>>());
        who(&mut run, "leveret").origin = origin;
        assert_eq!(Saved::new(run).json(&[])["recommendation"]["winner"], winner);
    }
}

#[test]
fn the_worth_of_a_pass_leaves_out_the_releases() {
    let mut run = untied();
    run.info.workloads.iter_mut().for_each(|workload| workload.profile.releases = 500_000);
    let json = Saved::new(run).json(&[]);
    assert_eq!(json["recommendation"]["worth"]["operations"], 1_000_000);
    assert_near(&json["recommendation"]["worth"]["winner_ns"], 8e6);
}

#[test]
fn the_terminal_gives_the_cause_of_a_fault_and_explains_only_what_it_shows() {
    let mut run = untied();
    run.rows.retain(|row| row.study == "replay" && row.round == 0);
    run.info.plan.named_contestants = vec!["solo".into()];
    let row = run.rows.iter_mut().find(|row| row.strategy == "fox").unwrap();
    *row = row.failed(&row.metric, &Failure::new(Status::Crashed, "the table is full"));
    let said = Saved::new(run).report(&[]);
    let cause = "fox crashed in the replay study on alpha: the table is full";
    assert_says(&said, &[cause, "‡ Single-threaded."]);
    for absent in ["pause", "bytes per name", "95%"] {
        assert!(!said.contains(absent), "{absent:?} in:\n{said}");
    }
}

#[test]
fn a_lead_over_a_contestant_whose_interval_overlaps_says_so() {
    // `mole` heads the group of `hare`, and `leveret` overlaps only with `hare`.
    let mut run = run(1, 0.0);
    for row in run.rows.iter_mut().filter(|row| row.study == "replay") {
        let scatter = 1.0 + 0.2 * (f64::from(row.round) - 2.0);
        let factor = match &*row.strategy {
            "mole" => 0.3,
            "hare" => scatter,
            "leveret" => 1.03,
            _ => 1.0,
        };
        row.value = row.value.map(|value| value * factor);
    }
    let said = Saved::new(run).report(&[]);
    assert_says(&said, &["the next best, leveret, though noise could explain that."]);
}

#[test]
fn a_study_s_answer_includes_a_single_threaded_table_that_the_user_named() {
    let page = |named: &[&str]| {
        let mut run = untied();
        run.info.plan.named_contestants = named.iter().map(|name| (*name).into()).collect();
        run.rows.retain(|row| row.strategy != "fox");
        let saved = Saved::new(run);
        saved.report(&[]);
        saved.read("index.html")
    };
    assert_says(&page(&["solo"]), &["solo ‡ stalls least"]);
    assert!(!page(&[]).contains("solo ‡ stalls least"));
}
