use std::sync::Barrier;
use std::thread;

use internlab_strategies::godot::{
    BUCKETS, CowString, Freed, NameTable, RetainedNameTable, StringName, Table, djb2, sname,
};
use internlab_strategies::{Counting, Event, Interner};

use crate::allocator::usage_of;

#[test]
fn the_empty_name_is_null_and_never_stored() {
    let table = NameTable::default();
    let empty = table.intern("");
    assert_eq!((empty.is_empty(), empty.hash32(), table.len()), (true, 0, 0));
    assert_eq!(StringName::search(""), Some(StringName::default()));
}

#[test]
fn the_low_16_bits_choose_the_bucket() {
    let table = NameTable::default();
    let (ez, fy) = (table.intern("Ez"), table.intern("FY"));
    assert_ne!(ez, fy);
    let lengths = table.chain_lengths();
    assert_eq!((lengths.len(), lengths[djb2("Ez") as usize & 0xffff]), (BUCKETS, 2));
}

#[test]
fn a_walk_starts_at_the_newest_and_compares_hashes_first() {
    let table = Table::<Freed, Counting>::with_buckets(1);
    let _names = ["Ez", "FY", "other"].map(|name| table.intern(name));
    let before = table.events().unwrap();
    table.intern("Ez");
    let added = |event| table.events().unwrap().get(event) - before.get(event);
    assert_eq!([Event::Probe, Event::TextComparison, Event::LockAcquisition].map(added), [3, 2, 1]);
}

#[test]
fn any_entry_of_a_chain_can_be_unlinked() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let (table, texts) = (NameTable::with_buckets(1), ["a", "b", "c"]);
        let mut names = texts.map(|text| Some(table.intern(text)));
        for index in order {
            names[index] = None;
            assert_eq!(texts.map(|text| table.find(text)), names);
        }
        assert!(table.is_empty());
    }
}

#[test]
fn a_name_outlives_its_table_and_then_leaves_nothing() {
    let usage = usage_of(|| {
        let (freed, retained) = (NameTable::with_buckets(2), RetainedNameTable::with_buckets(2));
        let names = [freed.intern("kept"), retained.intern("kept")];
        drop([freed.intern("dropped"), retained.intern("dropped")]);
        assert_eq!((freed.len(), retained.len()), (1, 2));
        drop((freed, retained));
        assert!(names.iter().all(|name| name.clone().text() == "kept"));
    });
    assert_eq!(usage.kept_bytes, 0);
}

#[test]
fn names_and_strings_share_a_buffer() {
    let string = CowString::from("shares a buffer");
    let name = StringName::from(&string);
    assert_eq!(CowString::from(&name).as_ptr(), string.as_ptr());
    assert_eq!(name, StringName::new("shares a buffer"));
}

#[test]
fn a_static_name_is_interned_once_and_lives_on() {
    let call_site = || sname!("static name");
    assert_eq!(StringName::search("static name"), None);
    assert!(std::ptr::eq(call_site(), call_site()));
    assert_eq!(StringName::search("static name").as_ref(), Some(call_site()));
}

#[test]
fn an_entry_is_48_bytes_and_a_literal_adds_no_buffer() {
    let _table_exists = StringName::search("any name");
    let entry = 16 + 4 * size_of::<usize>() as isize;
    // A thread allocates when it first waits for a lock, as it may here for another test. That
    // happens only once, so the smaller of two measurements is the name's own.
    let least = |makers: [fn() -> StringName; 2]| {
        let mut name = None;
        let usages = makers.map(|make| {
            name = None;
            usage_of(|| name = Some(make()))
        });
        usages.map(|usage| (usage.allocations, usage.kept_bytes)).into_iter().min().unwrap()
    };
    assert_eq!(
        least([|| sname!("first literal").clone(), || sname!("other literal").clone()]),
        (1, entry)
    );
    assert_eq!(least([|| "first string".into(), || "other string".into()]), (2, entry + 80));
}

#[test]
fn a_literal_is_found_through_every_form_of_its_text() {
    for literal in [&"plain literal", &"littéral 玩家", &""] {
        let (name, string) = (StringName::from_static(literal), CowString::from(*literal));
        assert_eq!(
            [StringName::new(literal), StringName::from(&string)],
            [(); 2].map(|()| name.clone())
        );
        assert!(name == *literal && name == string && name != "another");
        assert_eq!((name.text(), &*name.to_string()), (string, *literal));
    }
}

#[test]
fn a_literal_keeps_an_earlier_entry_alive() {
    let earlier = StringName::new("string, then literal");
    assert_eq!(StringName::from_static(&"string, then literal"), earlier);
    drop(earlier);
    assert!(StringName::search("string, then literal").is_some());
}

#[test]
fn the_macro_hides_none_of_the_callers_names() {
    const NAME: &str = "a constant";
    static TEXT: &str = "a static";
    assert_eq!([sname!(NAME).to_string(), sname!(TEXT).to_string()], [NAME, TEXT]);
}

#[cfg(feature = "serde")]
#[test]
fn names_strings_and_paths_are_saved_as_text() {
    use internlab_strategies::godot::NodePath;

    let json = r#"["saved \"name\"","玩家","/root/Saved:x"]"#;
    let loaded: (StringName, CowString, NodePath) = serde_json::from_str(json).unwrap();
    assert_eq!(loaded.0, StringName::new("saved \"name\""));
    assert_eq!(serde_json::to_string(&loaded).unwrap(), json);
    let error = serde_json::from_str::<NodePath>(r#""a::b""#).unwrap_err();
    assert!(error.to_string().contains("subname 1 of the node path is empty"), "{error}");
}

#[test]
fn a_hit_allocates_nothing() {
    let table = NameTable::default();
    for text in ["fire", "玩家", &"long".repeat(100)] {
        let name = table.intern(text);
        let usage = usage_of(|| {
            assert_eq!(table.intern(text), name.clone());
            assert_eq!(table.find(text).unwrap().text(), text);
            table.with_text(&name, |read| assert_eq!(read, text));
        });
        assert_eq!(usage.allocations, 0, "{text}");
    }
}

#[test]
fn the_last_drop_races_a_new_intern() {
    let (table, start) = (NameTable::default(), Barrier::new(4));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                start.wait();
                for _ in 0..3000 {
                    let name = table.intern("hot");
                    assert_eq!(name.text(), "hot");
                    assert_eq!(table.find("hot"), Some(name));
                }
            });
        }
    });
    assert_eq!((table.len(), table.find("hot")), (0, None));
}
