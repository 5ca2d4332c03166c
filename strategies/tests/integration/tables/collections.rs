//! Tables and handles as ordinary Rust values.

use std::sync::Arc;

use internlab_strategies::{DefaultInterner, Interner, LocalInterner, Symbol, UnsyncInterner};

use super::numbered;

#[test]
fn a_clone_has_the_same_symbols_and_a_life_of_its_own() {
    for_each_design!(Table<> => {
        let table = Table::default();
        let mut writers = [table.local(), table.local()];
        numbered(3000).iter().zip(0..).for_each(|(name, turn)| _ = writers[turn % 2].intern(name));
        let copy = table.clone();
        assert!(copy.iter().eq(&table));
        assert!(table.iter().all(|(symbol, name)| copy.find(name) == Some(symbol)));
        assert_eq!(table.resolve(copy.intern("new")), None);
    });
}

#[test]
fn a_table_is_collected_extended_and_iterated() {
    let mut table: DefaultInterner = ["a", "b", "a"].into_iter().collect();
    table.extend(vec![String::from("c")]);
    let mut one: UnsyncInterner = (&table).into_iter().map(|(_, name)| name).collect();
    assert_eq!(format!("{one:?}"), r#"{0: "a", 1: "b", 2: "c"}"#);
    let owned: Vec<(Symbol, String)> = table.into_iter().collect();
    assert!(one.clone().into_iter().eq(owned));
    assert_eq!([one.insert("c").1, one.insert("d").1, one.insert("d").1], [false, true, false]);
}

#[test]
fn a_cleared_one_thread_table_forgets_its_cache_too() {
    let mut names = UnsyncInterner::from_iter(["a", "b"].repeat(2000));
    names.clear();
    assert_eq!((names.find("b"), names.intern("b").index(), names.len()), (None, 0, 1));
}

#[test]
fn a_one_thread_table_keeps_its_symbols_when_shared() {
    let one = UnsyncInterner::from_iter(numbered(3000));
    let shared = DefaultInterner::from(one.clone());
    assert!(one.iter().all(|(symbol, name)| shared.find(name) == Some(symbol)));
    assert_eq!(shared.intern("next").index(), 3000);
}

#[test]
fn exactly_one_of_the_racing_threads_adds_each_name() {
    let (table, names) = (DefaultInterner::new(), numbered(3000));
    let added = || names.iter().filter(|name| table.insert(name).1).count();
    let counts = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(added)).map(|thread| thread.join().unwrap())
    });
    assert_eq!(counts.iter().sum::<usize>(), names.len());
}

#[test]
fn an_owned_handle_keeps_its_table_alive_until_it_is_dropped() {
    let shared = Arc::new(DefaultInterner::new());
    let (weak, mut local) = (Arc::downgrade(&shared), LocalInterner::from(shared));
    let symbol = local.intern("kept");
    let second = local.clone();
    drop(local);
    assert_eq!(std::thread::spawn(move || second[symbol].to_owned()).join().unwrap(), "kept");
    assert!(weak.upgrade().is_none());
}

#[test]
fn references_and_arcs_are_interners() {
    fn intern(table: impl Interner<Symbol = Symbol>) -> Symbol {
        table.intern("name")
    }

    let table = Arc::new(DefaultInterner::new());
    assert_eq!([intern(&*table), intern(table.clone())].map(Some), [table.find("name"); 2]);
}
