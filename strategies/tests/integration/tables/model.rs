//! Every way of calling, on both paths, against a plain map.

use std::collections::HashMap;

use internlab_strategies::{Exact, IgnoreAsciiCase, Interner, Local, Portable, Symbol};
use rand::prelude::*;

/// Names of every length class, with enough repeats that the cache comes into play.
fn trace(seed: u64) -> Vec<String> {
    let mut rng = StdRng::seed_from_u64(seed);
    let name = |rng: &mut StdRng| {
        let longest = *[3, 3, 8, 8, 8, 20, 40, 300].choose(rng).unwrap();
        let len = if rng.random_ratio(1, 400) {
            rng.random_range(3900..4200)
        } else {
            rng.random_range(0..=longest)
        };
        (0..len).map(|_| *['a', 'A', 'b', '\0', 'é'].choose(rng).unwrap()).collect::<String>()
    };
    let hot: Vec<_> = (0..40).map(|_| name(&mut rng)).filter(|name| name.len() <= 16).collect();
    (0..12_000)
        .map(|_| {
            if rng.random_ratio(1, 9) {
                name(&mut rng)
            } else {
                hot.choose(&mut rng).unwrap().clone()
            }
        })
        .collect()
}

/// One writer numbers names in order of first sight, so the plain map predicts every symbol.
fn agrees_with_a_map<I: Interner<Symbol = Symbol> + Default>(names: &[&str]) {
    let mut first_seen = HashMap::new();
    let expected: Vec<_> = names
        .iter()
        .map(|&name| {
            let next = Symbol::from_index(first_seen.len()).unwrap();
            first_seen.entry(I::canonical(name)).or_insert((next, name)).0
        })
        .collect();

    let (plain, handled, batched) = (I::default(), I::default(), I::default());
    let (mut local, mut symbols) = (handled.local(), Vec::new());
    assert!(names.iter().map(|name| plain.intern(name)).eq(expected.iter().copied()));
    assert!(names.iter().map(|name| local.intern(name)).eq(expected.iter().copied()));
    batched.intern_batch(names, &mut symbols);
    assert_eq!(symbols, expected);
    for table in [&plain, &handled, &batched] {
        assert_eq!((table.len(), table.find("absent")), (first_seen.len(), None));
        for (key, (symbol, spelling)) in &first_seen {
            assert_eq!(table.find(key), Some(*symbol));
            table.with_text(symbol, |text| assert_eq!(text, *spelling));
        }
    }
}

#[test]
fn the_vector_and_portable_paths_give_the_symbols_of_a_plain_map() {
    let names = trace(1);
    let names = super::slices(&names);
    for_each_design!(Table<Exact> => { agrees_with_a_map::<Table>(&names) });
    for_each_design!(Table<Portable> => { agrees_with_a_map::<Table>(&names) });
}

#[test]
fn ignoring_case_keeps_the_first_spelling() {
    let names = trace(2);
    for_each_design!(Table<IgnoreAsciiCase> => { agrees_with_a_map::<Table>(&super::slices(&names)) });
}

#[test]
fn any_build_hasher_will_do() {
    agrees_with_a_map::<internlab_strategies::LockFreeInterner<std::hash::RandomState>>(
        &super::slices(&trace(3)),
    );
}
