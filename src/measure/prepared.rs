//! A workload made ready, once, for the many child processes that will replay it.
//!
//! The file holds the columns exactly as the timed loops read them, so that a child only maps it.
//! Only the program that wrote it reads it, so it is not a format and has no version.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use memmap2::{Mmap, MmapOptions};
use serde::{Deserialize, Serialize};

use super::names::{NameList, Names};
use crate::process::interrupt::Interrupted;
use crate::process::shared_file::SharedFile;
use crate::workload::{Op, Workload};

/// How much work a measurement is, which sets its time-out and its share of the progress bar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// The operations.
    pub operations: usize,
    /// The bytes of their names, repeats included.
    pub bytes: usize,
    /// The distinct names that are interned.
    pub distinct: usize,
}

/// A workload in a temporary file, with the answers that a run is checked against.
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
    location: WorkloadFile,
    _file: SharedFile,
}

impl Prepared {
    /// Writes `workload` where child processes can load it, without its releases: a program that
    /// keeps every symbol has no use for them.
    pub(crate) fn new(workload: &Workload) -> Result<Self> {
        Self::write(workload, false)
    }

    /// The same with its releases, for [`Measurement`](super::Measurement)s of lifetimes.
    pub(crate) fn with_releases(workload: &Workload) -> Result<Self> {
        Self::write(workload, true)
    }

    fn write(workload: &Workload, releases: bool) -> Result<Self> {
        Interrupted::check()?;
        let vocabulary = workload.vocabulary();
        let op = |position| workload.op(position);
        let kept = || (0..workload.len()).filter(|&at| releases || op(at) != Op::Release);
        let has = |wanted| workload.ops().is_some() && kept().any(|at| op(at) == wanted);
        let (has_finds, has_resolves, has_releases) =
            (has(Op::Find), has(Op::Resolve), has(Op::Release));

        let mut names = NameList::with_capacity(workload.len(), workload.text_bytes());
        let mut interned = vec![false; vocabulary.names.len()];
        for position in kept() {
            names.push(workload.name(position));
            interned[vocabulary.indexes[position] as usize] |= op(position) == Op::Intern;
        }
        let indexes: Vec<_> = kept().map(|at| vocabulary.indexes[at]).collect();
        let threads: Vec<_> =
            workload.threads().map_or(Vec::new(), |of| kept().map(|at| of[at]).collect());
        let ops: Vec<_> = kept()
            .take_while(|_| has_finds || has_resolves || has_releases)
            .map(|at| op(at) as u8)
            .collect();
        let sources = if releases { workload.symbol_sources() } else { &[] };
        let blanked = names.blanked().unwrap_or_default();
        // Wider elements first, so that every column is aligned.
        let columns: [&[u8]; _] = [
            bytemuck::cast_slice(&names.starts),
            bytemuck::cast_slice(&indexes),
            bytemuck::cast_slice(sources),
            bytemuck::cast_slice(&threads),
            &ops,
            names.source.as_bytes(),
            &blanked,
        ];
        let save = || -> io::Result<SharedFile> {
            let mut shared = SharedFile::new()?;
            columns.iter().try_for_each(|column| shared.file.write_all(column))?;
            Ok(shared)
        };
        let file = save().with_context(|| format!("cannot write to {:?}", std::env::temp_dir()))?;

        let lengths = vocabulary.names.iter().map(|name| name.len());
        let stored = lengths.clone().zip(&interned).filter(|(_, is)| **is).map(|(bytes, _)| bytes);
        let (operations, distinct) = (indexes.len(), stored.clone().count());
        let mut end = 0;
        Ok(Self {
            label: workload.label().to_owned(),
            size: Size { operations, bytes: names.source.len() - operations, distinct },
            distinct_bytes: stored.sum(),
            longest_name: lengths.max().unwrap_or(0),
            recorded_threads: workload.thread_count(),
            has_finds,
            has_resolves,
            location: WorkloadFile {
                path: file.path(),
                columns: columns.map(|column| {
                    end += column.len();
                    end - column.len()..end
                }),
                vocabulary: vocabulary.names.len(),
                distinct,
                recorded_threads: workload.thread_count(),
            },
            _file: file,
        })
    }

    /// What a child needs in order to load the workload, while `self` lives.
    pub fn file(&self) -> WorkloadFile {
        self.location.clone()
    }

    /// How much work it is.
    pub fn size(&self) -> Size {
        self.size
    }
}

/// Where a child finds a [`Prepared`] workload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorkloadFile {
    path: PathBuf,
    columns: [Range<usize>; 7],
    /// The number of different indexes.
    pub(super) vocabulary: usize,
    /// How many of them are interned.
    pub(super) distinct: usize,
    pub(super) recorded_threads: Option<usize>,
}

impl WorkloadFile {
    /// Maps the workload into memory, which leaves the heap as it was.
    ///
    /// # Panics
    /// If the [`Prepared`] workload has been dropped.
    pub fn load(&self) -> Loaded {
        // SAFETY: the file is private to this run, which wrote it whole and never changes it.
        let map = |file: File| unsafe { MmapOptions::new().populate().map(&file) };
        let bytes = File::open(&self.path).and_then(map).expect("the parent keeps the file");
        Loaded { bytes, file: self.clone() }
    }
}

/// A [`Prepared`] workload in memory.
#[derive(Debug)]
pub struct Loaded {
    bytes: Mmap,
    pub(super) file: WorkloadFile,
}

/// The columns of a [`Loaded`] workload. Each has an entry per operation, or is empty.
pub(super) struct Columns<'w> {
    pub names: Names<'w>,
    /// A number that is equal exactly for equal names, counted in order of first appearance.
    pub indexes: &'w [u32],
    /// As [`Workload::symbol_sources`].
    pub symbol_sources: &'w [u32],
    pub threads: &'w [u16],
    ops: &'w [u8],
}

impl Columns<'_> {
    pub fn only_interns(&self) -> bool {
        self.ops.is_empty()
    }

    pub fn op(&self, position: usize) -> Op {
        let is_it = |op: &Op| self.ops.get(position) == Some(&(*op as u8));
        [Op::Find, Op::Resolve, Op::Release].into_iter().find(is_it).unwrap_or(Op::Intern)
    }
}

impl Loaded {
    /// The name of each operation, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.columns().names.iter()
    }

    /// Each name once, in order of first appearance.
    pub fn distinct_names(&self) -> Vec<&str> {
        let Columns { names, indexes, .. } = self.columns();
        let mut distinct = Vec::new();
        for (position, &index) in indexes.iter().enumerate() {
            distinct.extend((index as usize == distinct.len()).then(|| names.get(position)));
        }
        distinct
    }

    pub(super) fn columns(&self) -> Columns<'_> {
        let [starts, indexes, sources, threads, ops, source, blanked] =
            self.file.columns.clone().map(|range| &self.bytes[range]);
        let scanned = if blanked.is_empty() { source } else { blanked };
        let source = str::from_utf8(source).expect("written from a string");
        Columns {
            names: Names { source, scanned, starts: bytemuck::cast_slice(starts) },
            indexes: bytemuck::cast_slice(indexes),
            symbol_sources: bytemuck::cast_slice(sources),
            threads: bytemuck::cast_slice(threads),
            ops,
        }
    }
}
