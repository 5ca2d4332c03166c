//! The interns whose symbols are still held, from which resolves and releases take theirs.

use std::collections::VecDeque;

use super::{Op, Workload};

/// The interns of each name that have not been released.
#[derive(Debug, Default)]
pub(super) struct LiveInterns {
    by_name: foldhash::HashMap<Box<str>, Vec<OnThread>>,
    /// How many operations have been looked at. Most workloads only intern, and never need any.
    seen: usize,
}

/// The positions of one thread's interns of a name, oldest first. It is never empty.
#[derive(Debug)]
struct OnThread {
    thread: u16,
    positions: VecDeque<u32>,
}

impl LiveInterns {
    /// Notes the interns that `workload` has gained since the last call.
    pub(super) fn catch_up(&mut self, workload: &Workload) {
        for position in std::mem::replace(&mut self.seen, workload.len())..workload.len() {
            if workload.op(position) == Op::Intern {
                let thread = workload.threads().map_or(0, |threads| threads[position]);
                self.add(workload.name(position), thread, position as u32);
            }
        }
    }

    fn add(&mut self, name: &str, thread: u16, position: u32) {
        let first = || OnThread { thread, positions: [position].into() };
        let Some(holders) = self.by_name.get_mut(name) else {
            self.by_name.insert(name.into(), vec![first()]);
            return;
        };
        match holders.iter_mut().find(|holder| holder.thread == thread) {
            Some(holder) => holder.positions.push_back(position),
            None => holders.push(first()),
        }
    }

    /// The position of the newest intern of `name`.
    pub(super) fn newest(&self, name: &str, thread: u16) -> Option<u32> {
        let holders = self.by_name.get(name)?;
        holders[preferring(thread, holders)].positions.back().copied()
    }

    /// Gives up the oldest intern of `name`, and returns its position.
    pub(super) fn release(&mut self, name: &str, thread: u16) -> Option<u32> {
        let holders = self.by_name.get_mut(name)?;
        let holder = preferring(thread, holders);
        let position = holders[holder].positions.pop_front();
        if holders[holder].positions.is_empty() {
            holders.remove(holder);
            if holders.is_empty() {
                self.by_name.remove(name);
            }
        }
        position
    }
}

/// A symbol may have come from another thread, but only if `thread` has none of its own.
fn preferring(thread: u16, holders: &[OnThread]) -> usize {
    holders.iter().position(|holder| holder.thread == thread).unwrap_or(0)
}
