//! A workload made ready, once, for the many child processes that will replay it.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::{NamedTempFile, TempPath};

use super::child::Interrupted;
use crate::workload::{Op, Workload};

/// How much work a measurement is, which sets its time-out and its share of the progress bar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// The operations.
    pub operations: usize,
    /// The bytes of their names, repeats included.
    pub bytes: usize,
    /// The distinct names that are interned.
    pub distinct: usize,
}

/// A workload in temporary files, with the answers that a run is checked against. Dropping it
/// deletes the files.
#[derive(Debug)]
pub struct Prepared {
    pub(crate) label: String,
    pub(crate) size: Size,
    /// The bytes of the distinct names that are interned.
    pub(crate) distinct_bytes: usize,
    pub(crate) longest_name: usize,
    pub(crate) recorded_threads: Option<usize>,
    pub(crate) has_finds: bool,
    pub(crate) has_resolves: bool,
    vocabulary: usize,
    snapshot: TempPath,
    indexes: TempPath,
}

impl Prepared {
    /// Writes `workload` where child processes can load it.
    ///
    /// # Errors
    /// If the temporary directory cannot take it, or the user has pressed Ctrl-C.
    pub fn new(workload: &Workload) -> Result<Self> {
        Interrupted::check()?;
        let vocabulary = workload.vocabulary();
        let mut interned = vec![workload.ops().is_none(); vocabulary.names.len()];
        for (&op, &index) in workload.ops().unwrap_or_default().iter().zip(&vocabulary.indexes) {
            interned[index as usize] |= op == Op::Intern;
        }
        let lengths = vocabulary.names.iter().map(|name| name.len());
        let kept = lengths.clone().zip(&interned).filter(|(_, kept)| **kept).map(|(len, _)| len);
        let has = |op| workload.ops().is_some_and(|ops| ops.contains(&op));

        let indexes = NamedTempFile::with_prefix("internlab-")
            .map(NamedTempFile::into_temp_path)
            .and_then(|path| {
                std::fs::write(&path, bytemuck::cast_slice(&vocabulary.indexes)).map(|()| path)
            })
            .with_context(|| format!("cannot write to {}", std::env::temp_dir().display()))?;
        Ok(Self {
            label: workload.label().to_owned(),
            size: Size {
                operations: workload.len(),
                bytes: workload.text_bytes(),
                distinct: kept.clone().count(),
            },
            distinct_bytes: kept.sum(),
            longest_name: lengths.max().unwrap_or(0),
            recorded_threads: workload.thread_count(),
            has_finds: has(Op::Find),
            has_resolves: has(Op::Resolve),
            vocabulary: vocabulary.names.len(),
            snapshot: workload.snapshot()?,
            indexes,
        })
    }

    /// What a child needs in order to load the workload, while `self` lives.
    pub(crate) fn file(&self) -> WorkloadFile {
        WorkloadFile {
            snapshot: self.snapshot.to_path_buf(),
            indexes: self.indexes.to_path_buf(),
            vocabulary: self.vocabulary,
            distinct: self.size.distinct,
        }
    }
}

/// Where a child finds a [`Prepared`] workload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WorkloadFile {
    snapshot: PathBuf,
    indexes: PathBuf,
    /// The number of different indexes.
    pub(super) vocabulary: usize,
    /// How many of them are interned.
    pub(super) distinct: usize,
}

impl WorkloadFile {
    /// Loads the workload.
    ///
    /// # Panics
    /// If the file is gone, which the parent sees as a crash.
    pub fn load(&self) -> Workload {
        Workload::from_snapshot(&self.snapshot).expect("the parent keeps the workload's file")
    }

    /// For each operation, a number that is equal exactly for equal names.
    pub(super) fn load_indexes(&self, operations: usize) -> Vec<u32> {
        let mut indexes = vec![0; operations];
        File::open(&self.indexes)
            .and_then(|mut file| file.read_exact(bytemuck::cast_slice_mut(&mut indexes)))
            .expect("the parent keeps the workload's file");
        indexes
    }
}
