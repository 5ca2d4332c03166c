//! The one way that names enter a workload, and so the place where the limits hold.

use super::limits::{self, LimitError, MAX_NAME_BYTES, MAX_THREADS};
use super::live::LiveInterns;
use super::{Op, Workload};

/// Why an operation cannot be added to a workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OperationError {
    /// It would pass one of the [`limits`].
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// It resolves a name whose symbol nobody holds.
    #[error(
        "this resolves a name that no earlier row interns, or that has been released since; \
         record from the start of the program, or add the intern"
    )]
    NothingToResolve,
    /// It releases a name more often than the name was interned.
    #[error(
        "this releases a name more often than earlier rows intern it; record from the start of \
         the program, and write an intern for each copy of a symbol"
    )]
    NothingToRelease,
}

/// Collects operations into a [`Workload`].
#[derive(Debug, Default)]
pub struct Builder {
    workload: Workload,
    /// The caller's id of each thread, and our number for it.
    thread_numbers: foldhash::HashMap<u64, u16>,
    live: LiveInterns,
}

impl Builder {
    /// Adds an intern of `name` on no particular thread.
    ///
    /// # Errors
    /// If that passes one of the [`limits`].
    #[inline]
    pub fn intern(&mut self, name: &str) -> Result<(), LimitError> {
        self.push_columns(name, Op::Intern, None)
    }

    /// Adds an operation. `thread` is any number that tells threads apart; where only some
    /// operations have one, the others go to the first thread.
    ///
    /// # Errors
    /// If that passes one of the [`limits`], or takes a symbol that no earlier intern holds.
    #[inline]
    pub fn push(&mut self, name: &str, op: Op, thread: Option<u64>) -> Result<(), OperationError> {
        let thread = thread.map(|id| self.thread_number(id)).transpose()?;
        if op.takes_symbol() {
            self.live.catch_up(&self.workload);
            let source = if op == Op::Release {
                self.live.release(name, thread.unwrap_or(0)).ok_or(OperationError::NothingToRelease)
            } else {
                self.live.newest(name, thread.unwrap_or(0)).ok_or(OperationError::NothingToResolve)
            }?;
            self.push_columns(name, op, thread)?;
            self.workload.symbol_sources.push(source);
            return Ok(());
        }
        Ok(self.push_columns(name, op, thread)?)
    }

    #[inline]
    fn push_columns(&mut self, name: &str, op: Op, thread: Option<u16>) -> Result<(), LimitError> {
        if name.len() > MAX_NAME_BYTES {
            return Err(LimitError::NameBytes);
        }
        let index = self.workload.len();
        limits::check_size(index + 1, self.workload.text.len() + name.len())?;

        let Workload { text, ends, threads, ops, .. } = &mut self.workload;
        text.push_str(name);
        ends.push(text.len() as u32);
        if thread.is_some() || threads.is_some() {
            threads.get_or_insert_with(|| vec![0; index]).push(thread.unwrap_or(0));
        }
        if op != Op::Intern || ops.is_some() {
            ops.get_or_insert_with(|| vec![Op::Intern; index]).push(op);
        }
        Ok(())
    }

    /// Adds all the operations of `other`.
    ///
    /// # Errors
    /// If that passes one of the [`limits`].
    pub fn append(&mut self, other: &Workload) -> Result<(), OperationError> {
        let is_plain = |workload: &Workload| workload.threads.is_none() && workload.ops.is_none();
        if !is_plain(&self.workload) || !is_plain(other) {
            return other
                .operations()
                .try_for_each(|(name, op, thread)| self.push(name, op, thread.map(u64::from)));
        }
        let Workload { text, ends, .. } = &mut self.workload;
        limits::check_size(ends.len() + other.len(), text.len() + other.text.len())?;
        ends.extend(other.ends.iter().map(|end| text.len() as u32 + end));
        text.push_str(&other.text);
        Ok(())
    }

    /// Leaves the operations so far, which must all be interns, on no particular thread.
    pub(super) fn forget_threads(&mut self) {
        self.workload.threads = None;
    }

    fn thread_number(&mut self, id: u64) -> Result<u16, LimitError> {
        let next = self.thread_numbers.len();
        if next == MAX_THREADS && !self.thread_numbers.contains_key(&id) {
            return Err(LimitError::Threads);
        }
        Ok(*self.thread_numbers.entry(id).or_insert(next as u16))
    }

    /// The workload of all operations so far.
    pub fn finish(self, label: &str) -> Workload {
        self.workload.with_label(label)
    }
}
