//! Declared symbols, the process-wide symbol, capacity, serde and parallel interning.

use internlab_strategies::{
    CaseInsensitiveInterner, Counting, DefaultInterner, Event, Exact, GlobalSymbol,
    LockFreeInterner, Options, symbols,
};

use super::{numbered, slices};

symbols! {
    mod keyword {
        /// Starts a function.
        FN = "fn",
        SelfType = "Self",
        EMPTY = "",
    }
}

#[test]
fn declared_symbols_are_those_of_a_table_that_starts_with_them() {
    for_each_design!(Table<> => {
        let table = Table::with_names(keyword::NAMES);
        assert_eq!(["fn", "Self", ""].map(|name| table.intern(name)), [keyword::FN, keyword::SelfType, keyword::EMPTY]);
        assert_eq!(table.intern("other").index(), 3);
    });
}

#[test]
#[should_panic = "\"SELF\" is listed twice"]
fn a_name_may_not_be_declared_twice() {
    CaseInsensitiveInterner::with_names(&["self", "SELF"]);
}

#[test]
fn a_table_does_not_grow_within_its_capacity() {
    let names = numbered(5000);
    let rehashed = |capacity| {
        let table = LockFreeInterner::<Exact, Counting>::from(
            Options::new().keys(Exact::with_seed(1)).capacity(capacity),
        );
        table.intern_batch(&slices(&names), &mut Vec::new());
        table.events().unwrap().get(Event::ByteRehashed)
    };
    assert!(rehashed(0) > 0);
    assert_eq!(rehashed(names.len()), 0);
}

#[test]
fn global_symbols_are_shared_by_threads_and_ordered_by_text() {
    let zebra = GlobalSymbol::new("zebra");
    let [other_zebra, ant] =
        std::thread::spawn(|| ["zebra", "ant"].map(GlobalSymbol::new)).join().unwrap();
    assert_eq!(zebra, other_zebra);
    assert!(ant < zebra && ant.index() != zebra.index());
    assert_eq!(format!("{ant:>4} {ant:?}"), " ant \"ant\"");
    assert_eq!(GlobalSymbol::find("never interned"), None);
    assert!(
        ant == "ant" && *"ant" == ant && ant.starts_with('a') && GlobalSymbol::default().is_empty()
    );
    assert_eq!((String::from(ant).into(), "ant".parse()), (ant, Ok(ant)));
}

#[cfg(feature = "serde")]
mod serde {
    use internlab_strategies::Symbol;

    use super::*;

    #[test]
    fn a_table_with_gaps_keeps_its_symbols() {
        let table = DefaultInterner::default();
        let mut writers = [table.local(), table.local(), table.local()];
        let symbols: Vec<_> = numbered(500)
            .iter()
            .zip((0..3).cycle())
            .map(|(name, writer)| writers[writer].intern(name))
            .collect();
        let saved = serde_json::to_string(&(&table, &symbols)).unwrap();
        assert!(saved.contains("null"));
        for_each_design!(Table<> => {
            let (loaded, loaded_symbols): (Table, Vec<Symbol>) = serde_json::from_str(&saved).unwrap();
            assert_eq!((loaded_symbols, loaded.len()), (symbols.clone(), 500));
            assert!(loaded.iter().eq(table.iter()));
            assert!(table.iter().all(|(symbol, name)| loaded.find(name) == Some(symbol)));
            assert_eq!(table.resolve(loaded.intern("new")), None);
        });
    }

    #[test]
    fn the_saved_form_is_fixed() {
        let table: DefaultInterner = serde_json::from_str(r#"["a",null,"b"]"#).unwrap();
        let saved = serde_json::to_string(&(&table, table.find("b"), GlobalSymbol::new("c\n")));
        assert_eq!(saved.unwrap(), r#"[["a",null,"b"],2,"c\n"]"#);
        assert_eq!(serde_json::from_str::<GlobalSymbol>(r#""c\n""#).unwrap().as_str(), "c\n");
    }

    #[test]
    fn every_kind_of_table_is_saved_in_that_form() {
        use internlab_strategies::{BytesInterner, UnsyncInterner};

        let one: UnsyncInterner = serde_json::from_str(r#"["a","b"]"#).unwrap();
        assert_eq!(serde_json::to_string(&one).unwrap(), r#"["a","b"]"#);
        let error = serde_json::from_str::<UnsyncInterner>(r#"["a",null,"b"]"#).unwrap_err();
        assert!(error.to_string().contains("index 1 has no name"), "{error}");
        let bytes: BytesInterner = serde_json::from_str("[null,[255,0]]").unwrap();
        assert_eq!(bytes.find(b"\xFF\0").map(Symbol::index), Some(1));
        assert_eq!(serde_json::to_string(&bytes).unwrap(), "[null,[255,0]]");
    }

    #[test]
    fn a_damaged_table_is_an_error() {
        let error = serde_json::from_str::<DefaultInterner>(r#"["a","b","a"]"#).unwrap_err();
        assert!(error.to_string().contains(r#""a" is at both index 0 and index 2"#), "{error}");
        assert!(serde_json::from_str::<Symbol>("4294967295").is_err());
    }
}

#[cfg(feature = "rayon")]
mod parallel {
    use super::*;

    #[test]
    fn symbols_are_those_of_one_thread_whatever_the_thread_count() {
        let vocabulary = numbered(3000);
        let names: Vec<_> =
            (0..70_000).map(|turn| vocabulary[turn * turn % (turn / 24 + 50)].as_str()).collect();
        let calls = [&names[..10], &names[..700], &[], &names[..], &["last"]];
        let sequential = DefaultInterner::with_names(&["first"]);
        let expected =
            calls.map(|names| names.iter().map(|name| sequential.intern(name)).collect::<Vec<_>>());
        for threads in [1, 2, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let table = DefaultInterner::with_names(&["first"]);
            assert_eq!(
                pool.install(|| calls.map(|names| table.par_intern(names).unwrap())),
                expected
            );
            assert!(table.iter().eq(sequential.iter()));
            assert_eq!(table.len(), sequential.len());
        }
    }

    #[test]
    fn several_rounds_fill_the_gaps_of_removed_names_as_one_thread_would() {
        let vocabulary = numbered(40_000);
        let names: Vec<_> =
            (0..200_000).map(|turn| &vocabulary[turn * 31 % (turn / 8 + 9)]).collect();
        let mut table: DefaultInterner = vocabulary[..30_000].iter().collect();
        table.retain(|symbol, _| symbol.index() % 5 == 0);
        let (sequential, mut expected) = (table.clone(), Vec::new());
        sequential.intern_batch(&names, &mut expected);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        assert!(pool.install(|| table.par_intern(&names)) == Ok(expected));
    }

    /// So many names that the helpers forget their placeholders, with repeats within a share, between
    /// shares and between rounds, and some too long for the cache.
    #[test]
    fn helpers_may_start_afresh() {
        let name = |turn: usize| match turn % 8 {
            0 => format!("hot_{}", turn % 56),
            1 => format!("{:030}", turn / 20_000),
            2 => format!("name_{}", turn.saturating_sub(20_003)),
            _ => format!("name_{turn}"),
        };
        let names: Vec<_> = (0..220_000).map(name).collect();
        let mut expected = Vec::new();
        DefaultInterner::default().intern_batch(&names, &mut expected);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        assert!(pool.install(|| DefaultInterner::default().par_intern(&names)) == Ok(expected));
    }

    /// Rounds grow while few names are new, so the second meets far more than it expects.
    #[test]
    fn a_long_round_may_meet_only_new_names() {
        let new = numbered(60_000);
        let names: Vec<_> =
            new[..5].iter().cycle().take(40_000).chain(&new).chain(&new[..30_000]).collect();
        let mut expected = Vec::new();
        DefaultInterner::default().intern_batch(&names, &mut expected);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        assert!(pool.install(|| DefaultInterner::default().par_intern(&names)) == Ok(expected));
    }

    #[test]
    fn a_limit_that_a_later_share_reaches_is_exact() {
        let table = DefaultInterner::from(Options::new().name_limit(30_000));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        assert!(pool.install(|| table.par_intern(&numbered(40_000))).is_err());
        assert_eq!((table.len(), table.find("name_29999").is_some()), (30_000, true));
    }

    #[test]
    fn a_limit_is_an_error() {
        let table = DefaultInterner::from(Options::new().name_limit(500));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let result = pool.install(|| table.par_intern(&slices(&numbered(1000))));
        assert_eq!(result, Err(internlab_strategies::InternError::OutOfSymbols));
        assert_eq!((table.len(), table.index_bound()), (500, 512));
    }

    #[test]
    fn earlier_writers_do_not_make_the_symbols_depend_on_the_thread() {
        let names = numbered(40_000);
        let symbols = |threads| {
            let table = DefaultInterner::default();
            let mut writers = [table.local(), table.local()];
            let _ = [writers[0].intern("a"), writers[1].intern("b")];
            drop(writers);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| table.par_intern(&slices(&names))).unwrap()
        };
        let alone = symbols(1);
        assert_eq!((alone[0].index(), alone[63].index()), (1, 128));
        assert_eq!(symbols(3), alone);
    }
}
