//! Limits, and symbols that are not the table's own.

use internlab_strategies::{BuildError, DefaultInterner, InternError, Options, Symbol};

use super::numbered;
use crate::allocator::usage_of;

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

#[test]
fn a_refused_handle_allocates_nothing() {
    let table = DefaultInterner::from(Options::new().name_limit(1).names(&["only"]));
    let mut handles = vec![table.local(); 1000];
    let refuse = || assert!(handles.iter_mut().all(|handle| handle.try_intern("more").is_err()));
    assert_eq!((usage_of(refuse).allocations, table.index_bound()), (0, 64));
}

#[test]
fn limits_bound_the_capacity() {
    for_each_design!(Table<> => {
        for options in [Options::new().name_limit(100), Options::new().byte_limit(100)] {
            assert!(Table::from(options.capacity(1_000_000_000)).memory_bytes() < 50_000);
        }
    });
}

#[test]
fn a_batch_that_reaches_a_limit_keeps_the_symbols_before_it() {
    let (table, mut symbols) = (DefaultInterner::from(Options::new().name_limit(100)), Vec::new());
    assert_eq!(
        table.try_intern_batch(&numbered(200), &mut symbols),
        Err(InternError::OutOfSymbols)
    );
    assert!(symbols.iter().map(|symbol| symbol.index()).eq(0..100));
}

#[test]
fn bad_options_are_errors() {
    let error = |options: Options<'_>| options.build::<DefaultInterner>().unwrap_err();
    let twice = BuildError::Duplicate { name: "\"a\"".into(), first: 0, second: 2 };
    assert_eq!(error(Options::new().names(&["a", "b", "a"])), twice);
    assert_eq!(error(Options::new().names(&["ab"]).byte_limit(1)), InternError::OutOfBytes.into());
    assert_eq!(
        error(Options::new().shards(0)).to_string(),
        "`shards` must be from 1 to 65536, and is 0"
    );
    for options in [Options::new().capacity(usize::MAX), Options::new().cache_lines(usize::MAX)] {
        assert!(matches!(error(options), BuildError::OutOfRange { .. }));
    }
}
