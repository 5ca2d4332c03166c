//! A workload's operations, dealt out to threads.

use std::borrow::Cow;

use super::os;
use crate::workload::{Op, Workload};

/// One operation of a trace that does more than intern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// Intern the next of [`Part::names`].
    Intern,
    /// Look for the next of [`Part::finds`].
    Find,
    /// Resolve the symbol that this thread got for `names[_]`.
    Resolve(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Find<'w> {
    pub name: &'w str,
    /// Whether this thread has interned the name by then, so that a miss is wrong.
    pub must_hit: bool,
}

/// What one thread does.
#[derive(Debug, Default)]
pub(super) struct Part<'w> {
    /// The names to intern: slices of the workload's one buffer, in trace order.
    pub names: Vec<&'w str>,
    /// For each of `names`, a number that is equal exactly for equal names.
    pub indexes: Cow<'w, [u32]>,
    pub finds: Vec<Find<'w>>,
    /// The order of the operations; empty if the trace only interns.
    pub steps: Vec<Step>,
}

/// One part a thread: its recorded operations if the trace has `threads` threads, or else a
/// contiguous share. `indexes` has a number below `vocabulary` for each operation.
pub(super) fn deal<'w>(
    workload: &'w Workload,
    indexes: &'w [u32],
    vocabulary: usize,
    threads: usize,
) -> Vec<Part<'w>> {
    let mut parts = match workload.threads() {
        Some(owners) if workload.thread_count() == Some(threads) => {
            let mut parts: Vec<_> = (0..threads).map(|_| Part::default()).collect();
            for ((name, &index), &owner) in workload.names().zip(indexes).zip(owners) {
                parts[usize::from(owner)].names.push(name);
                parts[usize::from(owner)].indexes.to_mut().push(index);
            }
            parts
        }
        _ => contiguous_parts(workload, indexes, threads),
    };
    if let Some(ops) = workload.ops() {
        let owners = workload.threads().filter(|_| workload.thread_count() == Some(threads));
        sort_out_steps(&mut parts, ops, owners, vocabulary);
    }
    parts
}

fn contiguous_parts<'w>(
    workload: &'w Workload,
    indexes: &'w [u32],
    threads: usize,
) -> Vec<Part<'w>> {
    let mut all_names = workload.names();
    let bound = |thread| workload.len() * thread / threads;
    let part = |thread| {
        let indexes = &indexes[bound(thread)..bound(thread + 1)];
        let mut names = os::buffer(indexes.len());
        names.extend(all_names.by_ref().take(indexes.len()));
        Part { names, indexes: indexes.into(), ..Part::default() }
    };
    (0..threads).map(part).collect()
}

/// Takes the finds and resolves out of each part's names, and writes the part's steps.
///
/// A replayed thread cannot wait for another, so it interns a name that it is to resolve and has
/// no symbol for yet.
fn sort_out_steps(parts: &mut [Part<'_>], ops: &[Op], owners: Option<&[u16]>, vocabulary: usize) {
    // For now each step only stands for its kind of operation.
    let mut thread = 0;
    for (position, op) in ops.iter().enumerate() {
        match owners {
            Some(owners) => thread = owners[position].into(),
            None => {
                while parts[thread].steps.len() == parts[thread].names.len() {
                    thread += 1;
                }
            }
        }
        parts[thread].steps.push(match op {
            Op::Intern => Step::Intern,
            Op::Find | Op::Release => Step::Find,
            Op::Resolve => Step::Resolve(0),
        });
    }

    // Leaked, because freeing a large block changes how malloc serves the contestant.
    let interned_at = vec![None::<(usize, u32)>; vocabulary].leak();
    for (thread, Part { names, indexes, finds, steps }) in parts.iter_mut().enumerate() {
        let indexes = indexes.to_mut();
        let mut kept = 0;
        for (position, step) in steps.iter_mut().enumerate() {
            let (name, index) = (names[position], indexes[position]);
            let earlier = interned_at[index as usize].filter(|&(by, _)| by == thread);
            match (*step, earlier) {
                (Step::Find, _) => finds.push(Find { name, must_hit: earlier.is_some() }),
                (Step::Resolve(_), Some((_, symbol))) => *step = Step::Resolve(symbol),
                _ => {
                    *step = Step::Intern;
                    interned_at[index as usize] = Some((thread, kept as u32));
                    (names[kept], indexes[kept]) = (name, index);
                    kept += 1;
                }
            }
        }
        names.truncate(kept);
        indexes.truncate(kept);
    }
}

impl Part<'_> {
    pub fn operations(&self) -> usize {
        self.steps.len().max(self.names.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workload::Builder;

    fn trace(operations: &[(u64, Op, &str)]) -> Workload {
        let mut builder = Builder::default();
        for &(thread, op, name) in operations {
            builder.push(name, op, Some(thread)).unwrap();
        }
        builder.finish("trace")
    }

    #[test]
    fn threads_take_contiguous_shares() {
        let workload = Workload::from_names("", ["a", "b", "a", "c", "d"]).unwrap();
        let indexes = workload.vocabulary().indexes;
        let parts = deal(&workload, &indexes, 4, 2);
        assert_eq!(parts[0].names, ["a", "b"]);
        assert_eq!(parts[1].names, ["a", "c", "d"]);
        assert_eq!(*parts[1].indexes, [0, 2, 3]);
    }

    #[test]
    fn recorded_threads_keep_their_operations_and_never_wait_for_a_symbol() {
        use {Op::Find as F, Op::Intern as I, Op::Resolve as R};
        let workload = trace(&[
            (0, I, "a"),
            (0, I, "b"),
            (1, F, "b"),
            (1, R, "b"),
            (0, R, "b"),
            (1, R, "b"),
            (0, F, "a"),
        ]);
        let indexes = workload.vocabulary().indexes;

        let parts = deal(&workload, &indexes, 2, 2);
        assert_eq!(parts[0].steps, [Step::Intern, Step::Intern, Step::Resolve(1), Step::Find]);
        assert_eq!(parts[0].finds, [Find { name: "a", must_hit: true }]);
        assert_eq!(parts[1].steps, [Step::Find, Step::Intern, Step::Resolve(0)]);
        assert_eq!(parts[1].finds, [Find { name: "b", must_hit: false }]);
        assert_eq!((&*parts[1].names, &*parts[1].indexes), (&["b"][..], &[1][..]));

        let alone = deal(&workload, &indexes, 2, 1);
        assert_eq!((alone[0].operations(), &*alone[0].names), (7, &["a", "b"][..]));
    }
}
