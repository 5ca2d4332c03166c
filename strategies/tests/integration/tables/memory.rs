//! What the tables allocate, and that they read nothing outside a name.

use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use internlab_strategies::{CaseInsensitiveInterner, DefaultInterner, Symbol};

use super::numbered;
use crate::allocator::{Meter, usage_of};

#[test]
fn symbols_are_four_bytes_and_an_empty_table_is_small() {
    assert_eq!((size_of::<Symbol>(), size_of::<Option<Symbol>>()), (4, 4));
    let mut table = None;
    let usage = usage_of(|| table = Some(Box::new(DefaultInterner::default())));
    assert!(usage.kept_bytes <= 4096, "{usage:?}");
}

#[test]
fn a_hit_and_a_short_lived_handle_allocate_nothing() {
    let table = CaseInsensitiveInterner::default();
    let long = "Long".repeat(50);
    let (symbols, shouted) = ([table.intern("Player"), table.intern(&long)], long.to_uppercase());
    let usage = usage_of(|| {
        assert_eq!([table.intern("PLAYER"), table.intern(&shouted)], symbols);
        assert_eq!(table.local().intern("player"), symbols[0]);
    });
    assert_eq!(usage.allocations, 0);
}

#[test]
fn dropping_a_table_frees_everything() {
    let names: Vec<_> = numbered(3000).into_iter().chain(["x".repeat(10_000)]).collect();
    for_each_design!(Table<> => {
        let usage = usage_of(|| Table::default().intern_batch(&super::slices(&names), &mut Vec::new()));
        assert_eq!(usage.kept_bytes, 0);
    });
}

#[test]
fn memory_bytes_is_what_the_allocator_sees() {
    let names = numbered(20_000);
    for_each_design!(Table<> => {
        let mut table = None;
        let allocated = usage_of(|| table = Some(Table::from_iter(&names))).kept_bytes as usize;
        let reported = table.unwrap().memory_bytes();
        assert!(reported.abs_diff(allocated) < allocated / 20, "{reported} of {allocated}");
    });
}

#[test]
fn racing_growth_does_not_multiply_memory() {
    const THREADS: usize = 64;
    let names: Vec<_> = (0..100_000).map(|number| format!("{number:0100}")).collect();
    let text: usize = names.iter().map(String::len).sum();
    for_each_design!(Table<> => {
        static METER: Meter = Meter::new(Duration::from_millis(2));
        let (table, start) = (Table::default(), Barrier::new(THREADS));
        thread::scope(|scope| {
            for part in names.chunks(names.len().div_ceil(THREADS)) {
                scope.spawn(|| {
                    start.wait();
                    METER.watch(|| part.iter().for_each(|name| _ = table.intern(name)));
                });
            }
        });
        assert_eq!(table.len(), names.len());
        assert!(METER.peak_bytes() < 3 * text + THREADS * 32_768, "{}", METER.peak_bytes());
    });
}

#[test]
fn dead_threads_leave_nothing_behind() {
    static METER: Meter = Meter::new(Duration::ZERO);
    let (table, names) = (DefaultInterner::default(), numbered(1000));
    for name in &names {
        let work = || METER.watch(|| _ = table.local().intern(name));
        thread::scope(|scope| scope.spawn(work).join().unwrap());
    }
    assert!(table.iter().map(|(symbol, _)| symbol.index()).eq(0..names.len()));
    assert!(METER.peak_bytes() < 50 * names.len(), "{}", METER.peak_bytes());
}

/// valgrind hides the AVX-512 back end, so its loads are checked by the processor instead.
#[cfg(unix)]
#[test]
fn names_may_touch_an_unreadable_page() {
    use internlab_strategies::{
        Cached, Exact, IgnoreAsciiCase, KeyPolicy, LockFreeInterner, Portable,
    };

    fn check<K: KeyPolicy + Default>(page: &str) {
        let edges = (0..300).flat_map(|len| [&page[..len], &page[page.len() - len..]]);
        // The short ones are repeated until the cache takes them.
        let names: Vec<_> = edges.clone().chain(edges.take(70).cycle().take(3000)).collect();
        let table = Cached::<LockFreeInterner<K>>::default();
        let (mut local, mut symbols) = (table.local(), Vec::new());
        table.intern_batch(&names, &mut symbols);
        for (&name, symbol) in names.iter().zip(symbols) {
            assert_eq!(
                (local.intern(name), table.find(name), &table[symbol]),
                (symbol, Some(symbol), name)
            );
        }
        for (len, _) in (0..40).flat_map(|len| [(len, "miss"), (len, "hit")]) {
            for range in [0..len, 32..32 + len, page.len() - len..page.len()] {
                let mut symbols = vec![local.intern_range(page, range.clone())];
                local.intern_column(page, &[range.start as u32, range.end as u32], &mut symbols);
                assert_eq!(symbols, [table.intern(&page[range]); 2]);
            }
        }
    }

    // SAFETY: three new pages are mapped, only the middle one is opened and used, and all are
    // unmapped after the last use.
    unsafe {
        let size = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON;
        let pages = libc::mmap(std::ptr::null_mut(), 3 * size, libc::PROT_NONE, flags, -1, 0);
        assert_ne!(pages, libc::MAP_FAILED);
        assert_eq!(libc::mprotect(pages.add(size), size, libc::PROT_READ | libc::PROT_WRITE), 0);
        let page = std::slice::from_raw_parts_mut(pages.add(size).cast::<u8>(), size);
        page.iter_mut().zip((b'a'..=b'z').cycle()).for_each(|(byte, letter)| *byte = letter);
        let page = str::from_utf8(page).unwrap();
        check::<Exact>(page);
        check::<Portable>(page);
        check::<IgnoreAsciiCase>(page);
        libc::munmap(pages, 3 * size);
    }
}
