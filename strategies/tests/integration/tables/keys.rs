//! Names that are not `str`, and policies that are not the built-in one.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::Path;

use internlab_strategies::*;
use rand::prelude::*;

#[test]
fn any_bytes_are_a_name() {
    let mut rng = StdRng::seed_from_u64(1);
    let (table, mut one, mut expected) =
        (BytesInterner::new(), UnsyncTable::<[u8]>::new(), HashMap::new());
    let mut local = table.local();
    for _ in 0..20_000 {
        // Runs of one byte, which padding with that byte would make equal.
        let mut name =
            vec![*[0, 1, 2, 32, 0xFF].choose(&mut rng).unwrap(); rng.random_range(0..34)];
        name.extend(rng.random_bool(0.3).then(|| rng.random::<u8>() % 3));
        let next = Symbol::from_index(expected.len()).unwrap();
        let symbol = *expected.entry(name.clone()).or_insert(next);
        assert_eq!([local.intern(&name), table.intern(&name), one.intern(&name)], [symbol; 3]);
        assert_eq!([&table[symbol], &one[symbol]], [&name; 2]);
    }
}

#[test]
fn utf16_of_every_length_comes_back_whole() {
    let (mut table, mut one) =
        (Utf16Interner::with_names(&["é😀"]), UnsyncTable::<[u16]>::with_names(&["é😀"]));
    assert_eq!(table.find(&[0xE9, 0xD83D, 0xDE00]).map(Symbol::index), Some(0));
    let names: Vec<_> = (0..400).chain([40_000]).map(|len| vec![0xD800; len]).collect();
    table.extend(&names);
    one.extend(&names);
    assert!(table.iter().eq(one.iter()));
    table.retain(|symbol, _| symbol.index() > 0);
    assert!(table.iter().map(|(_, name)| name).eq(&names));
}

#[test]
fn paths_are_compared_as_they_are_spelled() {
    let (paths, strings) = (PathInterner::new(), OsStrInterner::new());
    let [plain, doubled] = ["a/b", "a//b"].map(|path| paths.intern(Path::new(path)));
    assert!(plain != doubled && paths[doubled].as_os_str() == "a//b");
    assert_eq!(&strings[strings.intern(OsStr::new("é"))], "é");
}

#[test]
fn a_policy_that_ignores_case_needs_only_its_hash() {
    #[derive(Default)]
    struct ByLength;

    impl KeyPolicy for ByLength {
        const IGNORES_CASE: bool = true;

        fn hash(&self, name: &str) -> u64 {
            name.len() as u64
        }
    }

    let table = LockFreeInterner::<ByLength>::default();
    assert_eq!(["Ab", "aB", "ac"].map(|name| table.intern(name).index()), [0, 0, 1]);
}

#[test]
fn a_given_seed_fixes_the_hash() {
    let hash = |seed| Exact::with_seed(seed).hash("name");
    assert!(hash(1) == hash(1) && hash(1) != hash(2));
}
