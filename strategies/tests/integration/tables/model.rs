//! Every way of calling, on both back ends, against a plain map.

use std::collections::HashMap;

use internlab_strategies::{
    Exact, IgnoreAsciiCase, Interner, Local, Portable, Symbol, UnsyncTable,
};
use rand::prelude::*;

/// Names of every length class, with enough repeats that the cache comes into play.
fn trace(seed: u64) -> Vec<String> {
    let mut rng = StdRng::seed_from_u64(seed);
    let name = |rng: &mut StdRng| {
        let longest = *[3, 3, 8, 8, 8, 20, 40, 300].choose(rng).unwrap();
        let len = if rng.random_ratio(1, 400) {
            rng.random_range(0..70_000) >> rng.random_range(0..8)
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

const WAYS: [&str; 5] = ["intern", "range", "batch", "column", "mixed"];

fn intern_all(local: &mut impl Local<Symbol = Symbol>, way: &str, names: &[&str]) -> Vec<Symbol> {
    let (text, mut offsets, mut symbols) = (names.concat(), vec![0], Vec::new());
    names.iter().for_each(|name| offsets.push(offsets[offsets.len() - 1] + name.len() as u32));
    let range = |ends: &[u32]| ends[0] as usize..ends[1] as usize;
    match way {
        "intern" => symbols.extend(names.iter().map(|name| local.intern(name))),
        "range" => {
            symbols.extend(offsets.windows(2).map(|ends| local.intern_range(&text, range(ends))))
        }
        "batch" => local.intern_batch(names, &mut symbols),
        "column" => local.intern_column(&text, &offsets, &mut symbols),
        _ => {
            for (names, way) in names.chunks(300).zip(WAYS[..4].iter().cycle()) {
                symbols.extend(intern_all(local, way, names));
            }
        }
    }
    symbols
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

    let plain = I::default();
    assert!(names.iter().map(|name| plain.intern(name)).eq(expected.iter().copied()));
    let tables = WAYS.map(|way| {
        let table = I::default();
        assert!(intern_all(&mut table.local(), way, names) == expected, "{way}");
        table
    });
    for table in tables.iter().chain([&plain]) {
        assert_eq!((table.len(), table.find("absent")), (first_seen.len(), None));
        for (key, (symbol, spelling)) in &first_seen {
            assert_eq!(table.find(key), Some(*symbol));
            table.with_text(symbol, |text| assert_eq!(text, *spelling));
        }
    }
}

#[test]
fn both_back_ends_give_the_symbols_of_a_plain_map() {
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
fn the_one_thread_table_gives_the_same_symbols() {
    let names = trace(4);
    let (names, shared) = (super::slices(&names), internlab_strategies::DefaultInterner::new());
    let expected = intern_all(&mut shared.local(), "intern", &names);
    for way in WAYS {
        let (mut exact, mut portable) =
            (UnsyncTable::<str>::new(), UnsyncTable::<str, Portable>::new());
        assert!(intern_all(&mut exact, way, &names) == expected, "{way}");
        assert!(intern_all(&mut portable, way, &names) == expected, "{way}");
        assert!(exact.iter().eq(shared.iter()) && portable.iter().eq(shared.iter()));
        assert!(shared.iter().all(|(symbol, name)| exact.find(name) == Some(symbol)));
        assert_eq!((exact.find("absent"), exact.len()), (None, shared.len()));
    }
}

/// From 100,000 names a batch prefetches.
#[test]
fn a_batch_on_a_large_table_gives_the_same_symbols() {
    let names = super::numbered(102_000);
    let (names, table) = (super::slices(&names), internlab_strategies::DefaultInterner::new());
    let (mut local, tail) =
        (table.local(), names[100_500..].iter().flat_map(|&name| [name, names[7], name]));
    let (mut symbols, tail) =
        (intern_all(&mut local, "batch", &names[..101_000]), Vec::from_iter(tail));
    symbols.extend(intern_all(&mut local, "column", &tail));
    let number =
        |name: &&str| name["name_".len()..].parse().ok().and_then(Symbol::from_index).unwrap();
    assert!(names[..101_000].iter().chain(&tail).map(number).eq(symbols));
}

#[test]
fn any_build_hasher_will_do() {
    agrees_with_a_map::<internlab_strategies::LockFreeInterner<std::hash::RandomState>>(
        &super::slices(&trace(3)),
    );
}
