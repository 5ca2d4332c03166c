//! loom runs the shipped tables, with tiny sizes, through their interleavings and weak orderings.

use loom::sync::Arc;
use loom::thread;

use crate::table::Index;
use crate::{Cpu, Design, KeyPolicy, LockFree, OneLock, Shards, Symbol, Table};

/// The same hashes in every run. A name's first byte places it, and its second is its tag.
#[derive(Default)]
struct Placed;

impl KeyPolicy for Placed {
    fn hash(&self, name: &str) -> u64 {
        let bytes = name.as_bytes();
        u64::from(bytes[0] % 4) * 0b101 | u64::from(bytes[1]) << 8
    }

    fn table_hash(&self, _: Cpu, name: &str) -> u64 {
        self.hash(name)
    }

    fn cpu(&self) -> Cpu {
        Cpu::PORTABLE
    }
}

type Model<D> = Table<D, Placed>;

/// Runs `first` and `second` against a table that has `known` names, and then `check`.
///
/// A thread that only reads must be `first`. loom starts with `second`, and if that only reads it
/// finds almost no other order to try.
fn race<D: Design<Index: Send + Sync> + 'static, A: 'static, B: 'static>(
    known: usize,
    first: fn(&Model<D>) -> A,
    second: fn(&Model<D>) -> B,
    check: fn(&Model<D>, A, B),
) {
    let mut model = loom::model::Builder::new();
    // Setting a table up and growing it take so many steps that only one preemption is tried.
    model.preemption_bound.get_or_insert(if D::Index::HITS_LOCK || known == 1 { 2 } else { 1 });
    model.max_branches = 100_000;
    model.check(move || {
        let name = |number: usize| format!("{}{}", number % 4, char::from(b'A' + number as u8));
        let table = Arc::new(Model::<D>::default());
        let before: Vec<_> = (0..known).map(|number| table.intern(&name(number))).collect();
        let shared = table.clone();
        let other = thread::spawn(move || first(&shared));
        let ours = second(&table);
        let theirs = other.join().unwrap();
        // Trying every value that racing threads may have left in the directory would take minutes.
        loom::stop_exploring();
        check(&table, theirs, ours);
        for (number, symbol) in before.into_iter().enumerate() {
            assert_eq!(table.find(&name(number)), Some(symbol));
        }
    });
}

fn intern_and_read<D: Design>(table: &Model<D>, name: &str) -> Symbol {
    let symbol = table.intern(name);
    assert_eq!(&table[symbol], name);
    symbol
}

fn racing_inserts<D: Design<Index: Send + Sync> + 'static>(known: usize) {
    race::<D, _, _>(
        known,
        |table| intern_and_read(table, "0x"),
        |table| intern_and_read(table, "0x"),
        |table, a, b| {
            let names = 1 + usize::from(table.find("0A").is_some());
            assert_eq!((a, table.len(), table.iter().count()), (b, names, names));
        },
    );
    race::<D, _, _>(
        known,
        |table| intern_and_read(table, "0x"),
        |table| intern_and_read(table, "0y"),
        |table, a, b| {
            assert_eq!((table.find("0x"), table.find("0y")), (Some(a), Some(b)));
        },
    );
}

/// `full` names leave room for one more at most, so one of the two threads grows the table.
fn insert_against_growth<D: Design<Index: Send + Sync> + 'static>(full: usize) {
    race::<D, _, _>(
        full,
        |table| intern_and_read(table, "1x"),
        |table| intern_and_read(table, "1x"),
        |table, a, b| {
            assert_eq!((table.find("1x"), a), (Some(b), b));
        },
    );
    race::<D, _, _>(
        full,
        |table| intern_and_read(table, "1x"),
        |table| intern_and_read(table, "3y"),
        |table, a, b| {
            assert_eq!((table.find("1x"), table.find("3y")), (Some(a), Some(b)));
        },
    );
}

fn find_against_growth<D: Design<Index: Send + Sync> + 'static>(full: usize) {
    race::<D, _, _>(
        full,
        |table| table.find(&table[Symbol::from_index(table.len() - 2).unwrap()]),
        |table| table.intern("1x"),
        |_, found, _| assert!(found.is_some()),
    );
}

fn resolve_against_insert<D: Design<Index: Send + Sync> + 'static>() {
    // The new name opens a block and grows the directory.
    race::<D, _, _>(
        2,
        |table| {
            let forged = table.resolve(Symbol::from_index(2).unwrap());
            assert!(matches!(forged, None | Some("0x")));
            table.find("0x").inspect(|&symbol| assert_eq!(&table[symbol], "0x"))
        },
        |table| table.intern("0x"),
        |_, found, symbol| assert!(found.is_none_or(|found| found == symbol)),
    );
}

macro_rules! for_design {
    ($module:ident, $design:ty, full = $full:literal) => {
        mod $module {
            use super::*;

            #[test]
            fn racing_inserts() {
                super::racing_inserts::<$design>(0);
                super::racing_inserts::<$design>(1);
            }

            #[test]
            fn insert_against_growth() {
                super::insert_against_growth::<$design>($full - 1);
                super::insert_against_growth::<$design>($full);
            }

            #[test]
            fn find_against_growth() {
                super::find_against_growth::<$design>($full);
            }

            #[test]
            fn resolve_against_insert() {
                super::resolve_against_insert::<$design>();
            }
        }
    };
}

for_design!(lock_free, LockFree, full = 3);
for_design!(sharded, Shards, full = 4);
for_design!(mutex, OneLock, full = 3);

/// Splits the first segment and then one of its halves, which reuses the first page.
fn split_twice(table: &Model<LockFree>) {
    ["3a", "1b", "2c", "0d"].iter().for_each(|name| _ = table.intern(name));
}

#[test]
fn find_against_a_reused_page() {
    race::<LockFree, _, _>(
        3,
        |table| table.find("1B"),
        split_twice,
        |_, found, ()| assert!(found.is_some()),
    );
}

/// The new name reopens a block with a gap, which moves the survivor's text.
#[test]
fn resolve_against_a_block_that_moves() {
    loom::model(|| {
        let mut table = Model::<LockFree>::default();
        let [removed, kept] = ["0a", "1b"].map(|name| table.intern(name));
        table.retain(|symbol, _| symbol == kept);
        let table = Arc::new(table);
        let shared = table.clone();
        let reader = thread::spawn(move || {
            assert_eq!(&shared[kept], "1b");
            assert!(matches!(shared.resolve(removed), None | Some("2c")));
        });
        assert_eq!(table.intern("2c"), removed);
        reader.join().unwrap();
    });
}
