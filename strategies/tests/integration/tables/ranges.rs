//! A range or an offset that slicing would refuse is refused, whatever the cache holds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use internlab_strategies::{DefaultInterner, Utf16Interner};

#[test]
fn a_bad_range_panics_as_slicing_does() {
    let (table, source) = (DefaultInterner::new(), "é".repeat(30));
    let mut local = table.local();
    (0..3000).for_each(|turn| _ = local.intern_range(&source, 40..40 + turn % 3 * 2));
    let ranges = [
        (41, 43),
        (40, 43),
        (41, 44),
        (41, 41),
        (1, 3),
        (58, 62),
        (61, 61),
        (44, 42),
        (usize::MAX, 1),
    ];
    for (start, end) in ranges {
        assert!(source.get(start..end).is_none());
        assert!(
            catch_unwind(AssertUnwindSafe(|| local.intern_range(&source, start..end))).is_err()
        );
        let offsets = [40, 40, start as u32, end as u32];
        let column = || local.intern_column(&source, &offsets, &mut Vec::new());
        assert!(catch_unwind(AssertUnwindSafe(column)).is_err(), "{offsets:?}");
    }
    assert!(table.iter().all(|(_, name)| source.starts_with(name)));
}

#[test]
fn a_range_of_utf16_counts_units() {
    let (table, source) = (Utf16Interner::new(), Vec::from_iter(0xD800..0xD840));
    let mut local = table.local();
    for range in (0..60)
        .flat_map(|start| (0..15).map(move |len| start..64.min(start + len)))
        .cycle()
        .take(4000)
    {
        let symbol = local.intern_range(&source, range.clone());
        assert_eq!(local[symbol], source[range]);
    }
    let wrapped = usize::MAX / 2 + 41..usize::MAX / 2 + 43;
    assert!(catch_unwind(AssertUnwindSafe(|| local.intern_range(&source, wrapped))).is_err());
}

#[test]
fn a_column_of_no_names_is_empty() {
    let (table, mut symbols) = (DefaultInterner::new(), Vec::new());
    table.local().intern_column("", &[], &mut symbols);
    table.local().intern_column("text", &[2], &mut symbols);
    assert_eq!((symbols.len(), table.len()), (0, 0));
}
