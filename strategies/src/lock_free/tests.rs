//! One thread is stopped in the middle of its work, and the others must finish theirs.

use std::sync::Barrier;
use std::{cell::Cell, thread};

use crate::sync::{AT_CHECKPOINT, Step};
use crate::{Interner, Local, LockFreeInterner, Symbol};

fn intern_all(table: &LockFreeInterner, names: &[String]) -> Vec<Symbol> {
    let mut local = table.local();
    names.iter().map(|name| local.intern(name)).collect()
}

/// Stops a thread the `nth` time that it reaches `step`. Meanwhile two others intern its names and
/// many more, through several growths. Then it goes on, and all three must agree.
fn others_finish_while_one_is_stopped_at(step: Step, nth: usize) {
    let names: Vec<_> = (0..8000).map(|number| format!("name_{number}")).collect();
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

#[test]
fn others_finish_while_a_growth_is_stopped() {
    // By then the generations have several parts, and are large enough to be discarded.
    for (step, nth) in
        [(Step::Allocating, 3), (Step::Sealed, 4), (Step::Drafted, 4), (Step::Copied, 3)]
    {
        others_finish_while_one_is_stopped_at(step, nth);
    }
}
