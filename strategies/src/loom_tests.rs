//! loom runs the shipped tables, with tiny sizes, through their interleavings and weak orderings.

use loom::sync::Arc;
use loom::thread;

use crate::lock_free::LockFree;
use crate::mutex::OneLock;
use crate::sharded::Shards;
use crate::table::Design;
use crate::{Cpu, Interner, KeyPolicy, Symbol, Table};

/// The same hashes in every run. A name's first byte places it, and its second is its tag.
#[derive(Default)]
struct Placed;

impl KeyPolicy for Placed {
    fn hash(&self, name: &str) -> u64 {
        let bytes = name.as_bytes();
        u64::from(bytes[0] % 4) * 0x11 | u64::from(bytes[1]) << 8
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
fn race<D: Design + Send + Sync + 'static, A: 'static, B>(
    known: usize,
    first: fn(&Model<D>) -> A,
    second: fn(&Model<D>) -> B,
    check: fn(&Model<D>, A, B),
) where
    B: 'static,
{
    let mut model = loom::model::Builder::new();
    // A lock-free growth has so many steps that only one preemption can be tried at each.
    model.preemption_bound.get_or_insert(if known > 9 { 1 } else { 2 });
    model.max_branches = 100_000;
    model.check(move || {
        // The first nine share a bucket, so the ninth is displaced.
        let name = |number: usize| {
            format!(
                "{}{}",
                if number < 9 { 0 } else { number % 4 },
                char::from(b'A' + number as u8)
            )
        };
        let table = Arc::new(Model::<D>::default());
        let before: Vec<_> = (0..known).map(|number| table.intern(&name(number))).collect();
        let shared = table.clone();
        let other = thread::spawn(move || first(&shared));
        let ours = second(&table);
        check(&table, other.join().unwrap(), ours);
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

fn racing_inserts<D: Design + Send + Sync + 'static>() {
    race::<D, _, _>(
        0,
        |table| intern_and_read(table, "0x"),
        |table| intern_and_read(table, "0x"),
        |table, a, b| {
            assert_eq!((a, table.len(), table.iter().count()), (b, 1, 1));
        },
    );
    race::<D, _, _>(
        0,
        |table| intern_and_read(table, "0x"),
        |table| intern_and_read(table, "0y"),
        |table, a, b| {
            assert_eq!((table.find("0x"), table.find("0y"), table.len()), (Some(a), Some(b), 2));
        },
    );
}

/// `full` names leave room for one more at most, so one of the two threads grows the table.
fn insert_against_growth<D: Design + Send + Sync + 'static>(full: usize) {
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

/// The name sought is far from its home, so that the first guess does not settle it.
fn find_against_growth<D: Design + Send + Sync + 'static>(full: usize) {
    race::<D, _, _>(
        full,
        |table| table.find(&table[Symbol::from_index((table.len() - 2).min(8)).unwrap()]),
        |table| table.intern("1x"),
        |_, found, _| assert!(found.is_some()),
    );
}

fn resolve_against_insert<D: Design + Send + Sync + 'static>() {
    // The new name opens a block and grows the directory.
    race::<D, _, _>(
        2,
        |table| {
            let guessed = table.resolve(Symbol::from_index(2).unwrap());
            assert!(matches!(guessed, None | Some("0x")));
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
                super::racing_inserts::<$design>();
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

for_design!(lock_free, LockFree, full = 13);
for_design!(sharded, Shards, full = 4);
for_design!(mutex, OneLock, full = 3);
