//! Hands a loaded workload to a child process through a temporary file.
//!
//! The file is the six lengths, then the label and the columns as they lie in memory. Only the
//! binary that wrote it reads it, so it is not a format and has no version.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::Context;
use tempfile::{NamedTempFile, TempPath};

use super::{Op, Workload};

impl Workload {
    /// Writes a file for [`from_snapshot`](Self::from_snapshot). Dropping the path deletes it.
    ///
    /// # Errors
    /// If the temporary directory cannot take the file.
    pub fn snapshot(&self) -> anyhow::Result<TempPath> {
        let [text, ends, threads, ops] = self.columns();
        let sources = bytemuck::cast_slice(&self.symbol_sources);
        let parts = [self.label.as_bytes(), &text, &ends, &threads, &ops, sources];
        let write = || -> io::Result<TempPath> {
            let mut file = NamedTempFile::with_prefix("internlab-")?;
            file.write_all(bytemuck::cast_slice(&parts.map(<[u8]>::len)))?;
            parts.iter().try_for_each(|part| file.write_all(part))?;
            Ok(file.into_temp_path())
        };
        write().with_context(|| format!("cannot write to {}", std::env::temp_dir().display()))
    }

    /// Loads a [`snapshot`](Self::snapshot). Each column is read straight into its final place, so
    /// no freed memory is left for a contestant to reuse.
    ///
    /// # Errors
    /// If the file is missing or cut short.
    pub fn from_snapshot(path: &Path) -> anyhow::Result<Self> {
        read(path).with_context(|| format!("cannot load the workload in {}", path.display()))
    }
}

fn read(path: &Path) -> anyhow::Result<Workload> {
    let file = &mut File::open(path)?;
    let mut lengths = [0_usize; 6];
    file.read_exact(bytemuck::cast_slice_mut(&mut lengths))?;
    let [label, text, ends, threads, ops, sources] = lengths;
    let to_op = |byte: u8| Op::ALL[usize::from(byte)];
    Ok(Workload {
        label: String::from_utf8(read_column(file, label)?)?,
        text: String::from_utf8(read_column(file, text)?)?,
        ends: read_column(file, ends)?,
        threads: non_empty(read_column(file, threads)?),
        // `Op` is one byte, so this reuses the allocation.
        ops: non_empty(read_column(file, ops)?.into_iter().map(to_op).collect()),
        symbol_sources: read_column(file, sources)?,
        is_private: false,
    })
}

fn read_column<T: bytemuck::Pod>(file: &mut File, bytes: usize) -> io::Result<Vec<T>> {
    let mut column = vec![T::zeroed(); bytes / size_of::<T>()];
    file.read_exact(bytemuck::cast_slice_mut(&mut column))?;
    Ok(column)
}

fn non_empty<T>(column: Vec<T>) -> Option<Vec<T>> {
    (!column.is_empty()).then_some(column)
}
