//! One thread is stopped in the middle of its work, and the others must finish theirs.

use std::sync::Barrier;
use std::{cell::Cell, thread};

use crate::sync::{AT_CHECKPOINT, Step};
use crate::{LockFreeInterner, Symbol};

fn intern_all(table: &LockFreeInterner, names: &[String]) -> Vec<Symbol> {
    let mut local = table.local();
    names.iter().map(|name| local.intern(name)).collect()
}

/// Stops a thread the `nth` time that it reaches `step`. Meanwhile two others intern its names and
/// many more, through several splits. Then it goes on, and all three must agree.
fn others_finish_while_one_is_stopped_at(step: Step, nth: usize) {
    let names: Vec<_> = (0..20_000).map(|number| format!("name_{number}")).collect();
    let table = LockFreeInterner::new();
    let gate = std::sync::Arc::new(Barrier::new(2));
    thread::scope(|scope| {
        let stopped = scope.spawn(|| {
            let (gate, reached) = (gate.clone(), Cell::new(0));
            let stop = move |at| {
                if at == step && reached.replace(reached.get() + 1) == nth {
                    gate.wait();
                    gate.wait();
                }
            };
            AT_CHECKPOINT.with(|action| assert!(action.set(Box::new(stop)).is_ok()));
            intern_all(&table, &names)
        });
        gate.wait();
        let others = [(); 2].map(|()| scope.spawn(|| intern_all(&table, &names)));
        let [first, second] = others.map(|other| other.join());
        gate.wait();
        let (first, second) = (first.unwrap(), second.unwrap());
        assert_eq!(first, second);
        assert_eq!(first, stopped.join().unwrap());
        for (name, &symbol) in names.iter().zip(&first) {
            assert_eq!((table.find(name), &table[symbol]), (Some(symbol), name.as_str()));
        }
    });
    assert_eq!((table.len(), table.iter().count()), (names.len(), names.len()));
}

#[test]
fn others_finish_while_an_insert_is_stopped() {
    for step in [Step::Staged, Step::Indexed] {
        others_finish_while_one_is_stopped_at(step, 500);
    }
}

/// The stopped thread wakes to find that the page which it was splitting belongs to another segment.
#[test]
fn others_finish_while_a_split_is_stopped() {
    for (step, nth) in [(Step::Sealed, 0), (Step::Sealed, 2), (Step::Copied, 0), (Step::Copied, 2)]
    {
        others_finish_while_one_is_stopped_at(step, nth);
    }
}
