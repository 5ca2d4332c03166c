//! Workloads: the names that contestants are given, in the order that they arrive.
//!
//! A [`Workload`] comes from a user's files, from the [`datasets`] built into the binary, or from
//! a [`synthetic`] generator. Whatever its origin it keeps within [`limits`].

mod anonymize;
mod builder;
pub mod datasets;
mod format;
pub(crate) mod label;
mod live;
mod profile;
mod read;
mod scan;
pub mod synthetic;
#[cfg(test)]
mod tests;
mod vocabulary;
mod window;
mod write;

pub use builder::{Builder, OperationError};
pub(crate) use format::Format;
pub use internlab_strategies::recorder::trace::Op;
pub use internlab_strategies::recorder::{Recorder, limits};
pub use profile::{GrowthPoint, HotName, LengthClass, Lengths, Profile};
pub(crate) use read::{ReadOptions, ReadOutcome};
pub(crate) use scan::{LANGUAGES, Language};
pub use vocabulary::Vocabulary;
pub(crate) use write::output_format;

use xxhash_rust::xxh3::Xxh3;

/// A sequence of names, kept end to end in one buffer, as a lexer would hand them over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Workload {
    label: String,
    text: String,
    ends: Vec<u32>,
    threads: Option<Vec<u16>>,
    ops: Option<Vec<Op>>,
    symbol_sources: Vec<u32>,
    is_private: bool,
}

impl Workload {
    /// A workload that interns `names` in order.
    ///
    /// # Errors
    /// If the names pass one of the [`limits`].
    pub fn from_names(
        label: &str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> anyhow::Result<Self> {
        let mut builder = Builder::default();
        for name in names {
            builder.intern(name.as_ref())?;
        }
        Ok(builder.finish(label))
    }

    /// What results and reports call this workload.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The same operations under another label.
    #[must_use]
    pub fn with_label(self, label: &str) -> Self {
        Self { label: label.to_owned(), ..self }
    }

    /// Whether the names are a user's own, so that its [`Profile`] must not quote any.
    pub fn is_private(&self) -> bool {
        self.is_private
    }

    /// The same workload, with names that must stay out of results and reports.
    #[must_use]
    pub fn private(self) -> Self {
        Self { is_private: true, ..self }
    }

    /// The same workload, with names that results and reports may quote.
    #[must_use]
    pub fn disclosed(self) -> Self {
        Self { is_private: false, ..self }
    }

    /// The number of operations.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no operations.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The bytes of all operations' names together, repeats included.
    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    /// The name of each operation, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.text[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    /// The thread of each operation, if the trace recorded threads. They are numbered from 0 in
    /// the order that they first appear.
    pub fn threads(&self) -> Option<&[u16]> {
        self.threads.as_deref()
    }

    /// How many threads the trace recorded, if it recorded any.
    pub fn thread_count(&self) -> Option<usize> {
        self.threads()?.iter().max().map(|&last| usize::from(last) + 1)
    }

    /// The kind of each operation, if any is not an intern.
    pub fn ops(&self) -> Option<&[Op]> {
        self.ops.as_deref()
    }

    /// For each resolve and release in turn, the position of the intern whose symbol it takes.
    /// That intern comes earlier, has the same name, and has not been released by then.
    ///
    /// A release takes the oldest such intern and a resolve the newest, from its own thread if
    /// that has any.
    pub fn symbol_sources(&self) -> &[u32] {
        &self.symbol_sources
    }

    /// Whether any operation is a release.
    pub fn has_releases(&self) -> bool {
        self.ops().is_some_and(|ops| ops.contains(&Op::Release))
    }

    /// The name of the operation at `position`.
    ///
    /// # Panics
    /// If there is no such operation.
    pub fn name(&self, position: usize) -> &str {
        let start = position.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start as usize..self.ends[position] as usize]
    }

    /// The kind of the operation at `position`.
    pub(crate) fn op(&self, position: usize) -> Op {
        self.ops().map_or(Op::Intern, |ops| ops[position])
    }

    /// Each operation's name, kind and recorded thread.
    fn operations(&self) -> impl Iterator<Item = (&str, Op, Option<u16>)> {
        self.names().enumerate().map(|(index, name)| {
            (name, self.op(index), self.threads().map(|threads| threads[index]))
        })
    }

    /// The first `operations` operations, or all of them if there are fewer.
    #[must_use]
    pub fn prefix(&self, operations: usize) -> Self {
        let kept = operations.min(self.len());
        let ends = self.ends[..kept].to_vec();
        let ops = self.ops().map(|ops| &ops[..kept]);
        let sources = ops.unwrap_or_default().iter().filter(|op| op.takes_symbol()).count();
        Self {
            label: self.label.clone(),
            text: self.text[..ends.last().map_or(0, |&end| end as usize)].to_owned(),
            ends,
            threads: self.threads().map(|threads| threads[..kept].to_vec()),
            ops: ops.filter(|ops| ops.iter().any(|&op| op != Op::Intern)).map(<[Op]>::to_vec),
            symbol_sources: self.symbol_sources[..sources].to_vec(),
            is_private: self.is_private,
        }
    }

    /// Sixteen hex digits that stand for the names, threads and operations, but not the label.
    pub fn digest(&self) -> String {
        let mut hasher = Xxh3::new();
        let ops: Vec<_> = self.ops().unwrap_or_default().iter().map(|&op| op as u8).collect();
        let threads = bytemuck::cast_slice(self.threads().unwrap_or_default());
        for column in [self.text.as_bytes(), bytemuck::cast_slice(&self.ends), threads, &ops] {
            hasher.update(&(column.len() as u64).to_le_bytes());
            hasher.update(column);
        }
        format!("{:016x}", hasher.digest())
    }
}
