//! Removing names.

use std::collections::HashMap;

use internlab_strategies::{DefaultInterner, Exact, InternError, Interner, Options, Symbol};
use rand::prelude::*;

use super::numbered;

#[test]
fn survivors_keep_their_symbols_and_new_names_take_the_lowest_free_ones() {
    for_each_design!(Table<> => {
        let mut rng = StdRng::seed_from_u64(1);
        let (mut table, mut model) = (Table::default(), Vec::<Option<String>>::new());
        for kept_share in [0.5, 0.99, 0.02, 1.0, 0.0, 0.7, 0.3] {
            let mut known: HashMap<_, _> = model.iter().cloned().zip(0..).collect();
            let (mut local, mut free) = (table.local(), 0);
            for _ in 0..1000 {
                let width = *[1, 1, 1, 20, 300, 1500].choose(&mut rng).unwrap();
                let name = format!("{:width$}", rng.random_range(0..2500));
                let index = *known.entry(Some(name.clone())).or_insert_with(|| {
                    model.push(None);
                    free += model[free..].iter().position(Option::is_none).unwrap();
                    model[free] = Some(name.clone());
                    free
                });
                assert_eq!(local.intern(&name).index(), index);
            }
            drop(local);
            model.iter_mut().for_each(|name| _ = name.take_if(|_| !rng.random_bool(kept_share)));
            table.retain(|symbol, _| model[symbol.index()].is_some());
            for (name, index) in known {
                let (symbol, Some(name)) = (Symbol::from_index(index).unwrap(), name) else { continue };
                assert_eq!(table.resolve(symbol), model[index].as_deref());
                assert_eq!(table.find(&name), model[index].as_ref().map(|_| symbol));
            }
            assert_eq!(table.len(), model.iter().flatten().count());
        }
    });
}

#[test]
fn memory_and_indexes_stay_flat_under_churn() {
    let (mut table, mut sizes) =
        (DefaultInterner::from(Options::new().keys(Exact::with_seed(1))), Vec::new());
    for round in 0..40 {
        let symbols: Vec<_> =
            (0..1000).map(|row| table.intern(&format!("{round:02}/{row}"))).collect();
        sizes.push(table.memory_bytes());
        table.collect_garbage(symbols.iter());
        assert!(table.len() == 1000 && table.index_bound() <= 2048);
    }
    assert!(sizes[20..].iter().max() <= sizes[..10].iter().max(), "{sizes:?}");
}

#[test]
fn removed_names_no_longer_count_against_the_limits() {
    let mut table = DefaultInterner::from(Options::new().name_limit(100));
    table.extend(numbered(100));
    table.retain(|symbol, _| symbol.index() != 7);
    assert_eq!(table.try_intern("one").map(Symbol::index), Ok(7));
    assert_eq!(table.try_intern("two"), Err(InternError::OutOfSymbols));
    table.clear();
    assert!(table.is_empty() && table.find("one").is_none() && table.memory_bytes() < 4096);
    table.extend(numbered(100));
    assert_eq!(table.try_intern("two"), Err(InternError::OutOfSymbols));
}
