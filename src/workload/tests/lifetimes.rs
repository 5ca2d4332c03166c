//! Releases: in traces, from a window, and in the synthetic workloads.

use crate::workload::{Format, Op, Profile, Workload, synthetic};

use super::{assert_refused, options, read};

fn trace(rows: &str) -> Workload {
    read(&options(Format::Csv), format!("thread,op,name\n{}", rows.replace(' ', "\n")))
}

#[test]
fn a_release_gives_up_its_own_threads_oldest_intern_before_any_other() {
    let whole = trace(
        "0,intern,a 1,intern,a 1,intern,a 1,resolve,a 1,release,a 1,release,a 1,resolve,a 1,release,a",
    );
    assert_eq!(whole.symbol_sources(), [2, 1, 2, 0, 0]);
    assert_eq!(whole.prefix(5).symbol_sources(), [2, 1]);
    assert_eq!(whole.anonymized().symbol_sources(), whole.symbol_sources());
}

#[test]
fn a_symbol_that_nobody_holds_is_refused_with_its_line() {
    for (rows, wanted) in [
        ("find,a\nrelease,a\nintern,a", "line 3: this releases a name more often"),
        ("intern,a\nrelease,a\n\nrelease,a", "line 5: this releases a name more often"),
        ("intern,a\nrelease,a\nresolve,a", "line 4: this resolves a name"),
    ] {
        let text = format!("op,name\n{rows}");
        assert_refused(options(Format::Csv).read_stream(text.as_bytes()), wanted);
    }
}

#[test]
fn a_window_releases_the_oldest_row_on_the_thread_that_made_it() {
    let plain = trace("0,intern,a 1,intern,b 1,release,b 1,find,c 1,resolve,a");
    assert_eq!(
        plain.with_window(1).unwrap(),
        trace("0,intern,a 1,intern,b 0,release,a 1,find,c 1,intern,a 1,release,b")
    );
    assert_eq!(plain.with_window(2).unwrap(), trace("0,intern,a 1,intern,b 1,find,c 1,resolve,a"));
}

#[test]
fn churn_holds_no_more_than_its_window() {
    let profile =
        Profile::of(&synthetic::generate("churn:rows=6000,window=60,names=1", 1).unwrap());
    assert_eq!((profile.operations, profile.releases), (11_940, 5_940));
    assert!((900..1100).contains(&profile.distinct));
    assert!((10..30).contains(&profile.peak_live.unwrap()));
}

#[test]
fn unloading_a_level_leaves_only_the_engines_names() {
    let spec = "levels:levels=3,names=100,common=0.2,engine=10,play=500";
    let workload = synthetic::generate(spec, 1).unwrap();
    let profile = Profile::of(&workload);
    let interns = workload.ops().unwrap().iter().filter(|&&op| op == Op::Intern).count();
    assert_eq!(interns - profile.releases, 10);
    assert_eq!((profile.distinct, profile.peak_live), (10 + 20 + 3 * 80, Some(110)));
    assert!(profile.finds > 300 && profile.resolves > 300);
}
