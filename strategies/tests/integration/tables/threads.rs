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
            let table = Table::from(Options::new().keys(Fuse(Exact::default(), uses.into())));
            let mut before = Vec::new();
            let work = || names.iter().for_each(|name| before.push(table.intern(name)));
            assert!(catch_unwind(AssertUnwindSafe(work)).is_err());
            assert!(race(&table, 2, &slices(&names)).starts_with(&before));
        }
    });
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

fn hot_names_take_no_lock<I: Interner + Default + Sync>() {
    let table = I::default();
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
