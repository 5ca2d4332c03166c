//! Turns a program's calls into a trace that can be replayed on an empty table.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::thread::{self, ThreadId};

use super::limits::MAX_THREADS;
use super::trace::{self, Layout, Op, Writer};

#[derive(Debug)]
pub(super) struct Log {
    writer: Writer,
    threads: HashMap<ThreadId, u16, foldhash::fast::RandomState>,
    /// For each name, how many of its interns have not been released. It is never zero.
    held: HashMap<Box<str>, usize, foldhash::fast::RandomState>,
    /// Why nothing more is written.
    stopped: Option<io::Error>,
}

impl Log {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let delimiter = match trace::extension(path).as_deref() {
            Some("csv") => b',',
            Some("tsv") => b'\t',
            _ => {
                let advice = "name a file that ends in .csv or .tsv, with .gz after it if you wish";
                return Err(io::Error::new(io::ErrorKind::InvalidInput, advice));
            }
        };
        let layout = Layout::Trace { delimiter, threads: true, ops: true };
        let writer = Writer::new(File::create_new(path)?, path, layout)?;
        Ok(Self { writer, threads: HashMap::default(), held: HashMap::default(), stopped: None })
    }

    pub(super) fn record(&mut self, op: Op, name: &str) {
        if self.stopped.is_some() {
            return;
        }
        // The table had this name before recording began. A replay's table will not.
        if op.takes_symbol() && !self.held.contains_key(name) {
            self.record(Op::Intern, name);
        }
        match (op, self.held.get_mut(name)) {
            (Op::Intern, None) => drop(self.held.insert(name.into(), 1)),
            (Op::Intern, Some(count)) => *count += 1,
            (Op::Release, Some(1)) => drop(self.held.remove(name)),
            (Op::Release, Some(count)) => *count -= 1,
            _ => {}
        }
        // A program that keeps starting threads reuses numbers rather than pass the limit.
        let next = (self.threads.len() % MAX_THREADS) as u16;
        let thread = *self.threads.entry(thread::current().id()).or_insert(next);
        self.stopped = self.stopped.take().or_else(|| self.writer.write(thread, op, name).err());
    }

    /// Releases every intern of each name that has left the table.
    pub(super) fn release_missing(&mut self, is_in_table: impl Fn(&str) -> bool) {
        let missing = self.held.iter().filter(|(name, _)| !is_in_table(name));
        let mut missing: Vec<_> = missing.map(|(name, &count)| (name.clone(), count)).collect();
        missing.sort_unstable();
        for (name, count) in missing {
            (0..count).for_each(|_| self.record(Op::Release, &name));
        }
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.writer.finish()?;
        let explain = |cause: io::Error| {
            io::Error::new(cause.kind(), format!("the trace stops early: {cause}"))
        };
        self.stopped.map(explain).map_or(Ok(()), Err)
    }
}
