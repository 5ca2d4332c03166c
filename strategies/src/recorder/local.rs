//! The handle of a [`Recorder`].

use std::ops::{Deref, Range};

use super::Recorder;
use crate::{InternError, Interner, Local};

/// One thread's handle on a [`Recorder`], to which it dereferences. Its calls are recorded.
#[derive(Debug)]
pub struct LocalRecorder<'a, I>(&'a Recorder<I>);

impl<'a, I: Interner> LocalRecorder<'a, I> {
    pub(super) fn new(recorder: &'a Recorder<I>) -> Self {
        Self(recorder)
    }

    /// As [`Local::intern`].
    pub fn intern(&mut self, name: &str) -> I::Symbol {
        self.0.intern(name)
    }

    /// As [`Local::intern_range`].
    pub fn intern_range(&mut self, source: &str, range: Range<usize>) -> I::Symbol {
        Local::intern_range(self, source, range)
    }

    /// As [`intern_range`](Self::intern_range).
    ///
    /// # Errors
    /// If a new name would pass one of the table's limits.
    pub fn try_intern_range(
        &mut self,
        source: &str,
        range: Range<usize>,
    ) -> Result<I::Symbol, InternError> {
        self.0.try_intern(&source[range])
    }

    /// As [`intern_column`](Self::intern_column).
    ///
    /// # Errors
    /// If a new name would pass one of the table's limits. The names before it are interned.
    pub fn try_intern_column(
        &mut self,
        text: &str,
        offsets: &[u32],
        symbols: &mut Vec<I::Symbol>,
    ) -> Result<(), InternError> {
        for ends in offsets.windows(2) {
            symbols.push(self.try_intern_range(text, ends[0] as usize..ends[1] as usize)?);
        }
        Ok(())
    }

    /// As [`Local::intern_column`].
    pub fn intern_column(&mut self, text: &str, offsets: &[u32], symbols: &mut Vec<I::Symbol>) {
        Local::intern_column(self, text, offsets, symbols);
    }
}

impl<I> Deref for LocalRecorder<'_, I> {
    type Target = Recorder<I>;

    fn deref(&self) -> &Recorder<I> {
        self.0
    }
}

impl<I: Interner> Local for LocalRecorder<'_, I> {
    type Symbol = I::Symbol;

    fn try_intern(&mut self, name: &str) -> Result<I::Symbol, InternError> {
        self.0.try_intern(name)
    }

    fn find(&mut self, name: &str) -> Option<I::Symbol> {
        self.0.find(name)
    }
}
