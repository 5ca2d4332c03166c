//! Threads that race, panic and end.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::sync::{Arc, Barrier};
use std::thread;

use internlab_strategies::{
    Counting, DefaultInterner, Event, Exact, GlobalSymbol, Interner, KeyPolicy, Local,
    LockFreeInterner, Options, Portable, ShardedInterner, Symbol,
};

use super::{numbered, slices};

/// Each thread interns all the names, in one of the three ways, and all must agree.
fn race<I: Interner<Symbol = Symbol> + Sync>(
    table: &I,
    threads: usize,
    names: &[&str],
) -> Vec<Symbol> {
    let start = Barrier::new(threads);
    let work = |way: usize| {
        let (mut local, mut symbols) = (table.local(), Vec::new());
        start.wait();
        match way % 3 {
            0 => symbols.extend(names.iter().map(|name| local.intern(name))),
            1 => symbols.extend(names.iter().map(|name| table.intern(name))),
            _ => local.intern_batch(names, &mut symbols),
        }
        symbols
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..threads).map(|way| scope.spawn(move || work(way))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    results.dedup();
    assert_eq!((results.len(), table.len()), (1, names.len()));
    for (name, symbol) in names.iter().zip(&results[0]) {
        table.with_text(symbol, |text| assert_eq!(text, *name));
    }
    results.remove(0)
}

#[test]
fn racing_writers_agree_and_leave_few_gaps() {
    let names = numbered(6000);
    for_each_design!(Table<> => {
        let table = Table::default();
        let symbols = race(&table, 6, &slices(&names));
        assert!(symbols.iter().all(|symbol| symbol.index() < table.index_bound()));
        assert!(table.index_bound() <= names.len() + 64 * 6);
        assert_eq!(table.iter().count(), names.len());
    });
    race(&LockFreeInterner::<Portable>::default(), 6, &slices(&names));
}

/// Panics at its nth use.
struct Fuse(Exact, AtomicIsize);

impl KeyPolicy for Fuse {
    fn hash(&self, name: &str) -> u64 {
        if self.1.fetch_sub(1, Relaxed) == 0 {
            // Unlike `panic!`, this prints nothing.
            std::panic::resume_unwind(Box::new(()));
        }
        // Few hashes, so that names are displaced and a growth has to hash them again.
        self.0.hash(name) % 16
    }
}

#[test]
fn a_panic_in_the_hasher_leaves_the_table_whole() {
    let names = numbered(150);
    for_each_design!(Table<Fuse> => {
        // From the first insert to the middle of a growth, for each design.
        for uses in [0, 5, 9, 30, 106, 110] {
            let table = Table::from(Options::new().keys(Fuse(Exact::with_seed(1), uses.into())));
            let mut before = Vec::new();
            let work = || names.iter().for_each(|name| before.push(table.intern(name)));
            assert!(catch_unwind(AssertUnwindSafe(work)).is_err());
            assert!(race(&table, 2, &slices(&names)).starts_with(&before));
        }
    });
}

#[test]
fn a_panic_in_a_split_or_in_retain_loses_no_name() {
    let names = numbered(1700);
    // The first segment is split after 1,664 names, and most of them are hashed again.
    let mut table =
        LockFreeInterner::<Fuse>::from(Options::new().keys(Fuse(Exact::with_seed(1), 1700.into())));
    assert!(catch_unwind(AssertUnwindSafe(|| table.extend(&names))).is_err());
    assert_eq!(table.len(), 1664);
    race(&table, 2, &slices(&names));

    let mut table =
        LockFreeInterner::<Fuse>::from(Options::new().keys(Fuse(Exact::with_seed(1), 120.into())));
    table.extend(&names[..100]);
    assert!(
        catch_unwind(AssertUnwindSafe(|| table.retain(|symbol, _| symbol.index() > 9))).is_err()
    );
    assert!(table.iter().map(|(_, name)| name).eq(&names[..100]));
    assert!(table.find("name_0").is_some());
}

#[test]
fn a_thread_locals_destructor_may_intern() {
    struct Farewell(Arc<DefaultInterner>);
    impl Drop for Farewell {
        fn drop(&mut self) {
            self.0.intern("plain");
            self.0.local().intern("handled");
            GlobalSymbol::new("said in a destructor");
        }
    }
    thread_local!(static FAREWELL: RefCell<Option<Farewell>> = const { RefCell::new(None) });

    let table = Arc::new(DefaultInterner::default());
    let farewell = Farewell(table.clone());
    let work = move || {
        let table = farewell.0.clone();
        FAREWELL.set(Some(farewell));
        table.intern("alive");
    };
    thread::spawn(work).join().unwrap();
    assert!(table.iter().map(|(_, text)| text).eq(["alive", "plain", "handled"]));
    assert!(GlobalSymbol::find("said in a destructor").is_some());
}

fn hot_names_take_no_lock<I: Interner + From<Options<'static, Exact>> + Sync>() {
    let table = I::from(Options::new().keys(Exact::with_seed(1)));
    let work = || (0..1000).for_each(|turn| _ = table.intern(["hot", "hotter"][turn % 2]));
    work();
    let before = table.events().unwrap();
    thread::scope(|scope| _ = [scope.spawn(work), scope.spawn(work)]);
    let added = |event| table.events().unwrap().get(event) - before.get(event);
    assert_eq!(
        [Event::LockAcquisition, Event::CasRetry, Event::TextComparison].map(added),
        [0, 0, 2000]
    );
}

#[test]
fn readers_of_hot_names_neither_lock_nor_retry() {
    hot_names_take_no_lock::<ShardedInterner<Exact, Counting>>();
    hot_names_take_no_lock::<LockFreeInterner<Exact, Counting>>();
}

#[test]
fn numbering_does_not_depend_on_other_tables() {
    let next_index = |use_another_table: bool| {
        let (table, other) = (DefaultInterner::new(), DefaultInterner::new());
        let mut writers = [table.local(), table.local(), other.local()];
        let _ = [0, 1, 2].map(|writer| writers[writer].intern(["a", "b", "c"][writer]));
        drop(writers);
        if use_another_table {
            let mut writers = [other.local(), other.local(), other.local()];
            let _ = [0, 1, 2].map(|writer| writers[writer].intern(["x", "y", "z"][writer]));
        }
        table.intern("next").index()
    };
    assert_eq!(next_index(true), next_index(false));
}

#[test]
fn any_number_of_shards_will_do() {
    for shards in [1, 3, 256] {
        race(
            &ShardedInterner::<Exact>::from(Options::new().shards(shards)),
            3,
            &slices(&numbered(3000)),
        );
    }
}
