//! What the adapters promise beyond the conformance rules, which the harness checks.

use std::hash::{BuildHasherDefault, DefaultHasher};

use internlab_strategies::peers::{InternmentArc, Papaya};
use internlab_strategies::{Interner, Local};

use crate::allocator::usage_of;

#[test]
fn a_long_lived_papaya_handle_does_not_keep_outgrown_tables() {
    fn check<I: Interner + Default>() {
        let names: Vec<_> = (0..20_000).map(|n| format!("name{n}")).collect();
        let (pinned, unpinned) = (I::default(), I::default());
        let mut handle = pinned.local();
        let with_handle = usage_of(|| names.iter().for_each(|name| _ = handle.intern(name)));
        let without = usage_of(|| names.iter().for_each(|name| _ = unpinned.intern(name)));
        assert!(with_handle.kept_bytes <= without.kept_bytes + 4096, "{with_handle:?} {without:?}");
    }
    // With random seeds, the two maps would resize at different names.
    type Unseeded = BuildHasherDefault<DefaultHasher>;
    check::<Papaya<Unseeded, false>>();
    check::<Papaya<Unseeded, true>>();
}

#[test]
fn arc_intern_frees_a_name_with_its_last_symbol() {
    let symbols = ["Player", "Player"].map(|name| InternmentArc.intern(name));
    assert_eq!(InternmentArc.len(), 1);
    drop(symbols);
    assert_eq!(InternmentArc.len(), 0);
}
