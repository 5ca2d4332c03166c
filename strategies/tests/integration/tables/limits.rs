//! Limits, and symbols that are not the table's own.

use internlab_strategies::{DefaultInterner, InternError, Interner, Local, Options, Symbol};

use super::numbered;

#[test]
fn the_name_limit_is_an_error_that_changes_nothing() {
    for_each_design!(Table<> => {
        let table = Table::from(Options::new().name_limit(200));
        let names = numbered(200);
        let symbols: Vec<_> = names.iter().map(|name| table.intern(name)).collect();
        assert_eq!(table.try_intern("more"), Err(InternError::OutOfSymbols));
        assert_eq!(table.local().try_intern("more"), Err(InternError::OutOfSymbols));
        assert_eq!((table.len(), table.iter().count(), table.find("more")), (200, 200, None));
        for (name, symbol) in names.iter().zip(symbols) {
            assert_eq!((table.try_intern(name), &table[symbol]), (Ok(symbol), name.as_str()));
        }
    });
}

#[test]
fn the_byte_limit_is_exact_and_a_refusal_costs_nothing() {
    for_each_design!(Table<> => {
        let table = Table::from(Options::new().byte_limit(10));
        let first = table.intern("123456");
        assert_eq!(table.try_intern("abcde"), Err(InternError::OutOfBytes));
        assert_eq!(table.intern("abcd").index(), 1);
        assert_eq!(table.try_intern("x"), Err(InternError::OutOfBytes));
        assert_eq!((table.intern("123456"), table.len()), (first, 2));
    });
}

#[test]
fn growth_is_not_charged_to_the_limit() {
    let names = numbered(3000);
    let table =
        DefaultInterner::from(Options::new().byte_limit(names.iter().map(String::len).sum()));
    assert!(names.iter().all(|name| table.try_intern(name).is_ok()));
}

#[test]
#[should_panic = "`try_intern` returns this as an error"]
fn intern_panics_at_a_limit() {
    DefaultInterner::from(Options::new().name_limit(0)).intern("x");
}

#[test]
fn a_forged_symbol_gives_nothing_or_one_whole_name() {
    for_each_design!(Table<> => {
        let table = Table::default();
        // Two writers leave a gap between their numbers.
        let (mut first, mut second) = (table.local(), table.local());
        let symbols = [first.intern("one"), second.intern("two")];
        for forged in (0..1000).chain([1 << 20, 1 << 31, u32::MAX as usize - 1]).filter_map(Symbol::from_index) {
            let expected = symbols.iter().position(|&symbol| symbol == forged).map(|place| ["one", "two"][place]);
            assert_eq!(table.resolve(forged), expected);
        }
        assert!(table.iter().eq(symbols.into_iter().zip(["one", "two"])));
    });
    assert_eq!(Symbol::from_index(u32::MAX as usize), None);
}

#[test]
#[should_panic = "not from this interner"]
fn indexing_by_a_foreign_symbol_panics() {
    let foreign = DefaultInterner::default().intern("x");
    let _ = &DefaultInterner::default()[foreign];
}
