use internlab_strategies::unreal::{
    EntryId, HardCoded, MAX_LENGTH, MAX_NUMBER, Name, NamePool, PoolOptions, PreservedName,
    PreservingNamePool,
};
use internlab_strategies::{InternError, Interner};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::text;
use crate::allocator::usage_of;
use crate::seeded;

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

#[test]
fn a_number_is_split_off_only_if_it_prints_the_same() {
    for (text, number) in [
        ("Foo", None),
        ("Foo_0", Some(0)),
        ("Foo_123", Some(123)),
        ("Foo_1_2", Some(2)),
        ("Foo__3", Some(3)),
        ("玩家_4", Some(4)),
        ("None_5", Some(5)),
        ("Foo_2147483646", Some(MAX_NUMBER)),
        ("Foo_2147483647", None),
        ("Foo_4294967297", None),
        ("Foo_10000000001", None),
        ("Foo_01", None),
        ("Foo_00", None),
        ("Foo_", None),
        ("Foo_-1", None),
        ("Foo7", None),
        ("_7", None),
        ("7", None),
    ] {
        assert_eq!((name(text).number(), &*name(text).to_string()), (number, text));
    }
    assert_ne!(name("Foo_0"), name("Foo"));
    assert_eq!(name("Foo").with_number(9), Some(name("Foo_9")));
    assert_eq!(name("Foo").with_number(MAX_NUMBER + 1), None);
}

#[test]
fn numbered_names_share_an_entry_unless_splitting_is_off() {
    for (split_numbers, entries) in [(true, 1), (false, 50)] {
        let options = PoolOptions { split_numbers, ..PoolOptions::default() };
        let pool = NamePool::with_options(options).unwrap();
        (0..50).for_each(|number| _ = pool.intern(&format!("Actor_{number}")));
        assert_eq!(pool.len(), HardCoded::ALL.len() + entries);
        assert_eq!(pool.find("Actor_50").is_some(), split_numbers);
    }
}

#[test]
fn none_is_id_zero_in_any_case() {
    for text in ["", "None", "none", "NONE"] {
        assert_eq!((name(text), name(text).comparison_id()), (Name::default(), EntryId::NONE));
        assert_eq!(Name::find(text), Some(Name::NONE));
        assert!(PreservedName::new(text).unwrap().is_none());
    }
    assert!(!name("None_0").is_none());
    assert_eq!(format!("{} {}", name("NONE"), PreservedName::new("NONE").unwrap()), "None NONE");
}

#[test]
fn hard_coded_names_lead_to_their_ids_and_back() {
    for &hard_coded in HardCoded::ALL {
        assert_eq!(Name::find(hard_coded.as_str()), Some(hard_coded.into()));
        assert_eq!(PreservedName::from(hard_coded).to_hard_coded(), Some(hard_coded));
    }
    assert_eq!(name("IntProperty_1").to_hard_coded(), None);
    assert_eq!(name("SoftCoded").to_hard_coded(), None);
}

#[test]
fn only_ascii_case_is_ignored() {
    assert_eq!(name("éA"), name("éa"));
    assert_ne!(name("é"), name("É"));
    // As UTF-16 these differ as `A` and `a` do, in one byte.
    assert_ne!(name("\u{4100}"), name("\u{6100}"));
    assert_ne!(name("\u{141}"), name("\u{161}"));
}

#[test]
fn id_order_and_lexical_order_are_separate() {
    let mut names = ["order_10", "Ordinal", "ORDER_2", "Oracle", "Orçun", "order"].map(name);
    assert!(names[1] < names[3] && names[2] < names[0]);
    names.sort_by(Name::lexical_cmp);
    assert_eq!(names, ["Oracle", "order", "order_2", "order_10", "Ordinal", "Orçun"].map(name));
}

#[test]
fn a_name_over_the_limit_is_an_error_and_changes_nothing() {
    let pool = NamePool::default();
    for (piece, units) in [("x", 1), ("玩", 1), ("😀", 2)] {
        let longest = piece.repeat(MAX_LENGTH / units);
        assert_eq!(text(&pool, &pool.intern(&longest)), longest);
        let (before, too_long) = (pool.stats(), longest + piece);
        let error = InternError::NameTooLong { length: 1024, limit: 1023 };
        assert_eq!(pool.try_intern(&too_long), Err(error));
        assert_eq!((pool.find(&too_long), pool.stats()), (None, before));
    }
}

#[test]
fn hits_and_case_folding_allocate_nothing() {
    fn check(pool: impl Interner<Symbol: std::fmt::Debug>) {
        for lower in ["door", "door_12", "porte dérobée", &"x".repeat(1023), &"玩x".repeat(511)]
        {
            let upper = lower.to_ascii_uppercase();
            let name = pool.intern(lower);
            let usage = usage_of(|| {
                assert_eq!(pool.find(&upper).as_ref(), Some(&name));
                assert_eq!(pool.intern(&upper), pool.intern(lower));
                pool.with_text(&name, |text| assert_eq!(text, lower));
            });
            assert_eq!(usage.allocations, 0, "{lower}");
        }
    }
    check(NamePool::default());
    check(PreservingNamePool::default());
}

#[cfg(feature = "serde")]
#[test]
fn names_are_saved_as_text() {
    let json = r#"["Saved_7","SAVED_7","None"]"#;
    let loaded: (Name, PreservedName, Name) = serde_json::from_str(json).unwrap();
    assert_eq!((loaded.0, loaded.2), (name("saved_7"), Name::NONE));
    assert_eq!(serde_json::to_string(&loaded).unwrap(), json);
    let error = serde_json::from_value::<Name>("x".repeat(1024).into()).unwrap_err();
    assert!(error.to_string().contains("limit of 1023"), "{error}");
}

fn texts() -> impl Strategy<Value = String> {
    let pieces = select(&["a", "A", "_", "_1", "0", "7", "é", "😀", "\0", "None", "214748364"]);
    vec(pieces, 1..5).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded::cases(128))]

    #[test]
    fn a_name_prints_as_it_parsed(text in texts()) {
        prop_assert_eq!(&text.parse::<PreservedName>().unwrap().to_string(), &text);
        let printed = name(&text).to_string();
        prop_assert!(printed.eq_ignore_ascii_case(&text));
        prop_assert_eq!(name(&printed), name(&text));
    }

    #[test]
    fn names_are_equal_when_their_canonical_forms_are(a in texts(), b in texts()) {
        for b in [b, a.to_ascii_uppercase(), format!("{a}0")] {
            let same = NamePool::canonical(&a) == NamePool::canonical(&b);
            prop_assert_eq!(name(&a) == name(&b), same);
            prop_assert_eq!(name(&a).lexical_cmp(&name(&b)).is_eq(), same);
        }
    }
}
