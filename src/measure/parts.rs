//! A workload's operations, divided among threads.

use std::borrow::Cow;

use super::names::{NameList, Names};
use super::prepared::{Columns, Loaded};
use crate::workload::Op;

/// One operation of a trace that does more than intern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, u32)]
pub(crate) enum Step {
    /// Intern the next of [`Part::names`].
    Intern,
    /// Look for the next of [`Part::finds`].
    Find,
    /// Resolve the symbol that this thread got for `names[_]`.
    Resolve(u32),
}

/// What one thread does.
#[derive(Debug, Default)]
pub(crate) struct Part<'w> {
    /// The names to intern, in trace order.
    pub names: Names<'w>,
    /// For each of `names`, a number that is equal exactly for equal names.
    pub indexes: Cow<'w, [u32]>,
    pub finds: Names<'w>,
    /// For each of `finds`, whether this thread has interned the name by then.
    pub must_hit: Vec<bool>,
    /// The order of the operations; empty if the trace only interns.
    pub steps: Vec<Step>,
}

impl<'w> Part<'w> {
    pub(super) fn operations(&self) -> usize {
        self.steps.len().max(self.names.len())
    }

    /// The interns at `positions` of a trace that does nothing else.
    pub(super) fn of_interns(
        names: Names<'w>,
        indexes: &'w [u32],
        positions: std::ops::Range<usize>,
    ) -> Self {
        Self {
            names: names.slice(positions.clone()),
            indexes: indexes[positions].into(),
            ..Self::default()
        }
    }
}

/// One part per thread: its recorded operations if the trace has `threads` threads, or else a
/// contiguous share.
pub(super) fn divide(workload: &Loaded, threads: usize) -> Vec<Part<'_>> {
    let columns = &workload.columns();
    let count = columns.names.len();
    let share = |thread: usize| count * thread / threads..count * (thread + 1) / threads;
    let as_recorded = threads > 1 && workload.file.recorded_threads == Some(threads);
    if columns.only_interns() && !as_recorded {
        return (0..threads)
            .map(|thread| Part::of_interns(columns.names, columns.indexes, share(thread)))
            .collect();
    }

    // Both are leaked, because freeing a large block changes how malloc serves the contestant.
    let positions = Vec::from_iter(0..count as u32).leak();
    let interned_at = vec![None; workload.file.vocabulary].leak();
    let owner = |position: &u32| usize::from(columns.threads[*position as usize]);
    if as_recorded {
        positions.sort_unstable_by_key(|position| (owner(position), *position));
    }
    let part = |thread| {
        let own = || {
            positions.partition_point(|at| owner(at) < thread)
                ..positions.partition_point(|at| owner(at) <= thread)
        };
        gather(
            columns,
            &positions[if as_recorded { own() } else { share(thread) }],
            thread,
            interned_at,
        )
    };
    (0..threads).map(part).collect()
}

/// Copies the operations at `positions` into a part for `thread`. `interned_at` says of each name
/// which thread last interned it, and as which of its names.
///
/// A replayed thread cannot wait for another, so it interns a name that it is to resolve and has
/// no symbol for yet.
fn gather(
    columns: &Columns<'_>,
    positions: &[u32],
    thread: usize,
    interned_at: &mut [Option<(usize, u32)>],
) -> Part<'static> {
    let positions = positions.iter().map(|&position| position as usize);
    let (count, bytes) =
        (positions.len(), positions.clone().map(|at| columns.names.range(at).len()).sum());
    let [mut names, mut finds] = [(); 2].map(|()| NameList::with_capacity(count, bytes));
    let (mut indexes, mut must_hit) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let mut steps = Vec::with_capacity(count);
    for position in positions {
        let (name, index) = (columns.names.get(position), columns.indexes[position]);
        let earlier = interned_at[index as usize].filter(|&(by, _)| by == thread);
        steps.push(match (columns.op(position), earlier) {
            (Op::Find, _) => {
                finds.push(name);
                must_hit.push(earlier.is_some());
                Step::Find
            }
            (Op::Resolve, Some((_, symbol))) => Step::Resolve(symbol),
            (Op::Release, _) => unreachable!("only the measurements of lifetimes get releases"),
            (Op::Intern | Op::Resolve, _) => {
                interned_at[index as usize] = Some((thread, indexes.len() as u32));
                names.push(name);
                indexes.push(index);
                Step::Intern
            }
        });
    }
    if columns.only_interns() {
        steps.clear();
    }
    Part { names: names.leak(), indexes: indexes.into(), finds: finds.leak(), must_hit, steps }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::Prepared;
    use crate::workload::{Builder, Workload};

    fn texts(names: Names<'_>) -> Vec<&str> {
        names.iter().collect()
    }

    #[test]
    fn threads_take_contiguous_shares() {
        let workload = Workload::from_names("", ["a", "b", "a", "c", "d"]).unwrap();
        let loaded = Prepared::new(&workload).unwrap().file().load();
        let parts = divide(&loaded, 2);
        assert_eq!(texts(parts[0].names), ["a", "b"]);
        assert_eq!(texts(parts[1].names), ["a", "c", "d"]);
        assert_eq!(*parts[1].indexes, [0, 2, 3]);
    }

    #[test]
    fn recorded_threads_keep_their_operations_and_never_wait_for_a_symbol() {
        use {Op::Find as F, Op::Intern as I, Op::Resolve as R};
        let mut builder = Builder::default();
        let operations = [
            (0, I, "a"),
            (0, I, "b"),
            (1, F, "b"),
            (1, R, "b"),
            (0, R, "b"),
            (1, R, "b"),
            (0, F, "a"),
            (0, Op::Release, "a"),
        ];
        for (thread, op, name) in operations {
            builder.push(name, op, Some(thread)).unwrap();
        }
        let loaded = Prepared::new(&builder.finish("trace")).unwrap().file().load();

        let parts = divide(&loaded, 2);
        assert_eq!(parts[0].steps, [Step::Intern, Step::Intern, Step::Resolve(1), Step::Find]);
        assert_eq!((texts(parts[0].finds), &*parts[0].must_hit), (vec!["a"], &[true][..]));
        assert_eq!(parts[1].steps, [Step::Find, Step::Intern, Step::Resolve(0)]);
        assert_eq!((texts(parts[1].finds), &*parts[1].must_hit), (vec!["b"], &[false][..]));
        assert_eq!((texts(parts[1].names), &*parts[1].indexes), (vec!["b"], &[1][..]));

        let alone = divide(&loaded, 1);
        assert_eq!((alone[0].operations(), texts(alone[0].names)), (7, vec!["a", "b"]));
    }
}
