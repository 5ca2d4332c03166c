//! Synthetic and bundled workloads, and the profile that describes them.

use crate::workload::synthetic::{self, KINDS};
use crate::workload::{Builder, Op, Profile, Workload, datasets};

use super::{assert_refused, names};

fn profile(spec: &str) -> Profile {
    Profile::of(&synthetic::generate(spec, 1).unwrap())
}

#[test]
fn every_kind_follows_its_seed() {
    for kind in KINDS {
        // Its own default spec, with every count cut down.
        let spec = kind.default_spec().replace("000", "0");
        let digest = |spec: &str, seed| synthetic::generate(spec, seed).unwrap().digest();
        assert_eq!(digest(&spec, 1), digest(&spec, 1), "{spec}");
        assert_ne!(digest(&spec, 1), digest(&spec, 2), "{spec}");
        assert_eq!(digest(&format!("{spec},seed=2"), 1), digest(&spec, 2), "{spec}");
    }
}

#[test]
fn new_names_never_repeat_even_when_they_fill_their_length() {
    let full = profile("new:names=1024,length=2");
    assert_eq!((full.distinct, full.distinct_bytes), (1024, 2048));
    assert_eq!(profile("new:names=2e4,length=lognormal:3").distinct, 20_000);
    assert_refused(synthetic::generate("new:names=1025,length=2", 1), "too few different names");
}

#[test]
fn parameters_have_their_effect() {
    let lengths = profile("uniform:names=1000,ops=10000,length=5..40").lengths;
    assert_eq!((lengths.min, lengths.max), (5, 40));
    assert_eq!(profile("new:names=10000,length=lognormal:20").lengths.median, 20);
    assert!((profile("zipf:names=300,ops=50000,skew=1.2").skew - 1.2).abs() < 0.1);
    assert!(profile("uniform:names=100,ops=50000").skew < 0.1);
    assert!((4700..5300).contains(&profile("mixed:new=0.5,names=1,ops=10000").distinct));
    assert_eq!(profile("hot:hot=2,share=1,ops=1000").distinct, 2);
    assert_eq!(profile("numbered:names=50,ops=1000").numbered_share, 1.0);
    let overlap = profile("overlap:threads=3,common=0.5,names=10,ops=3000");
    assert_eq!((overlap.threads, overlap.distinct), (Some(3), 5 + 3 * 5));
    let prefixed = synthetic::generate("prefixed:prefix=40,prefixes=1,names=9,ops=99", 1).unwrap();
    assert!(prefixed.names().all(|name| name[..40] == names(&prefixed)[0][..40]));
}

#[test]
fn bad_parameters_are_explained() {
    for (spec, wanted) in [
        ("zipf:size=1", "the keys are names, skew, ops, length, seed"),
        ("zipf:names", "not key=value"),
        ("zipf:names=0", "from 1 to"),
        ("zipf:names=1,names=2", "given twice"),
        ("zipf:skew=-1", "`skew` runs from 0"),
        ("zipf:skew=nan", "expected a number"),
        ("hot:share=2", "from 0 to 1"),
        ("new:length=9..3", "shorter length comes first"),
        ("new:names=1e12", "limit"),
        ("new:names=1e8,length=1000", "limit"),
        ("overlap:threads=2000", "limit"),
    ] {
        assert_refused(synthetic::generate(spec, 1), wanted);
    }
}

#[test]
fn a_profile_counts_what_it_says() {
    let names = ["a", "Actor_12", "a", "é", "actor_12", "x_", "a", "ACTOR_12", "é", "b2"];
    let profile = Profile::of(&Workload::from_names("sample", names).unwrap());
    assert_eq!((profile.operations, profile.distinct, profile.distinct_bytes), (10, 7, 31));
    assert_eq!((profile.lengths.mean, profile.lengths.median, profile.lengths.max), (3.5, 2, 8));
    assert_eq!(profile.lengths.histogram.iter().map(|c| c.operations).collect::<Vec<_>>(), [7, 3]);
    let growth: Vec<_> = profile.growth.iter().map(|point| point.distinct).collect();
    assert_eq!(growth, [1, 2, 2, 3, 4, 5, 5, 6, 6, 7]);
    assert_eq!((profile.hottest[0].name.as_str(), profile.hottest[0].operations), ("a", 3));
    let shares = [profile.numbered_share, profile.non_ascii_share, profile.case_variant_share];
    assert_eq!(shares, [3.0 / 7.0, 1.0 / 7.0, 3.0 / 7.0]);
}

#[test]
fn a_profile_quotes_private_names_only_once_they_are_disclosed() {
    let own = Workload::from_names("own", ["Secret"]).unwrap().private();
    let own = own.with_window(1).unwrap().prefix(1);
    assert!(!format!("{:?}", Profile::of(&own)).contains("Secret"));
    assert_eq!(Profile::of(&own.disclosed()).hottest[0].name, "Secret");
}

#[test]
fn prefixes_keep_every_column() {
    let build = |operations: &[(&str, Op, u64)]| {
        let mut builder = Builder::default();
        operations.iter().for_each(|&(name, op, id)| builder.push(name, op, Some(id)).unwrap());
        builder.finish("trace")
    };
    let operations = [("é", Op::Intern, 9), ("", Op::Intern, 4), ("é", Op::Resolve, 4)];
    let whole = build(&operations);
    assert_eq!(whole.prefix(2), build(&operations[..2]));
    assert_eq!(whole.prefix(99), whole);
}

#[test]
fn a_digest_sees_where_names_end_but_not_the_label() {
    let digest = |label, names: [&str; 2]| Workload::from_names(label, names).unwrap().digest();
    assert_eq!(digest("x", ["ab", "c"]), digest("y", ["ab", "c"]));
    assert_ne!(digest("x", ["ab", "c"]), digest("x", ["a", "bc"]));
}

#[test]
fn every_dataset_loads_and_repeats_its_names() {
    for dataset in datasets::ALL {
        let sample = Profile::of(&dataset.load().prefix(50_000));
        assert_eq!((sample.label.as_str(), sample.operations), (dataset.name, 50_000));
        assert!((1000..40_000).contains(&sample.distinct), "{}", dataset.name);
    }
}

#[test]
fn the_traces_between_them_have_every_operation() {
    let traces: Vec<_> = datasets::of_kind(datasets::Kind::Trace).map(|it| it.load()).collect();
    for op in Op::ALL {
        let count = |trace: &Workload| trace.ops().unwrap().iter().filter(|&&it| it == op).count();
        assert!(traces.iter().any(|trace| count(trace) > 1000), "{op:?}");
    }
}
