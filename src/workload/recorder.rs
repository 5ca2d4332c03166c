//! Records what a live program asks of its interner.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};

use anyhow::{Context, ensure};
use internlab_strategies::{Abilities, EventCounts, InternError, Interner};

use super::limits::{self, LimitError, MAX_NAME_BYTES, MAX_THREADS};
use super::write::{Columns, Output, output_format};
use super::{Format, Op};

/// The most that a row can need beside its name: a thread, an operation, delimiters and quotes.
const ROW_OVERHEAD: usize = "1023,resolve,\"\"\n".len();

/// An [`Interner`] that passes each call on to another, and writes it to a trace that
/// `internlab run` replays.
///
/// Calls from all threads go through one lock, which gives the trace its order and makes the
/// program slower while it records.
///
/// ```
/// use internlab::workload::Recorder;
/// use internlab_strategies::{DefaultInterner, Interner};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("trace.csv");
/// let names = Recorder::create(DefaultInterner::default(), &path)?;
/// let player = names.intern("Player");
/// names.with_text(&player, |text| println!("{text}"));
/// names.finish()?;
///
/// let trace = std::fs::read_to_string(&path)?;
/// assert_eq!(trace, "thread,op,name\n0,intern,Player\n0,resolve,Player\n");
/// # anyhow::Ok(())
/// ```
#[derive(Debug)]
pub struct Recorder<I> {
    inner: I,
    log: Mutex<Option<Log>>,
}

impl<I> Recorder<I> {
    /// Starts a trace in a new file, whose name ends in `.csv` or `.tsv` and then `.gz` if it is to
    /// be compressed.
    ///
    /// # Errors
    /// If `path` exists, has another extension, or cannot be written.
    pub fn create(inner: I, path: impl AsRef<Path>) -> anyhow::Result<Self> {
        let path = path.as_ref();
        let log = Log::create(path).with_context(|| path.display().to_string())?;
        Ok(Self { inner, log: Mutex::new(Some(log)) })
    }

    /// The wrapped interner. Calls made straight to it are not recorded.
    pub fn inner(&self) -> &I {
        &self.inner
    }

    /// Completes the file; later calls work but are not recorded. Dropping the recorder does the
    /// same without reporting errors, so call this if it lives in a `static`.
    ///
    /// # Errors
    /// If a write failed, or the trace reached one of the [`limits`] and stopped there.
    pub fn finish(&self) -> anyhow::Result<()> {
        let log = self.log.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some(Log { output, stopped, .. }) = log else { return Ok(()) };
        output.finish()?;
        stopped.map_or(Ok(()), |cause| Err(cause.context("the trace stops early")))
    }

    fn record(&self, op: Op, name: &str) {
        let mut log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(log) = log.as_mut().filter(|log| log.stopped.is_none()) {
            log.stopped = log.record(op, name).err();
        }
    }
}

impl<I: Interner> Interner for Recorder<I> {
    type Symbol = I::Symbol;

    const ABILITIES: Abilities = I::ABILITIES;

    fn try_intern(&self, name: &str) -> Result<I::Symbol, InternError> {
        self.inner.try_intern(name).inspect(|_| self.record(Op::Intern, name))
    }

    fn find(&self, name: &str) -> Option<I::Symbol> {
        self.record(Op::Find, name);
        self.inner.find(name)
    }

    fn with_text<R>(&self, symbol: &I::Symbol, read: impl FnOnce(&str) -> R) -> R {
        self.inner.with_text(symbol, |text| {
            self.record(Op::Resolve, text);
            read(text)
        })
    }

    fn len(&self) -> usize {
        self.inner.len()
    }

    fn canonical(name: &str) -> Cow<'_, str> {
        I::canonical(name)
    }

    fn freeze(&mut self) {
        self.inner.freeze();
    }

    fn events(&self) -> Option<EventCounts> {
        self.inner.events()
    }
}

/// The trace so far.
#[derive(Debug)]
struct Log {
    output: Output,
    columns: Columns,
    threads: foldhash::HashMap<ThreadId, u16>,
    interned: foldhash::HashSet<Box<str>>,
    rows: usize,
    stopped: Option<anyhow::Error>,
}

impl Log {
    fn create(path: &Path) -> anyhow::Result<Self> {
        let format = output_format(path)?;
        ensure!(format != Format::List, "a list cannot hold threads; name the file `.csv`");
        let columns = Columns { format, thread: true, op: true };
        let mut output = Output::new(File::create_new(path)?, path);
        columns.write_header(&mut output)?;
        Ok(Self {
            output,
            columns,
            threads: foldhash::HashMap::default(),
            interned: foldhash::HashSet::default(),
            rows: 0,
            stopped: None,
        })
    }

    fn record(&mut self, op: Op, name: &str) -> anyhow::Result<()> {
        if op != Op::Find && !self.interned.contains(name) {
            self.interned.insert(name.into());
            // The table had this name before recording began. A replay's table will not.
            if op == Op::Resolve {
                self.write(Op::Intern, name)?;
            }
        }
        self.write(op, name)
    }

    fn write(&mut self, op: Op, name: &str) -> anyhow::Result<()> {
        ensure!(name.len() <= MAX_NAME_BYTES, LimitError::NameBytes);
        self.rows += 1;
        limits::check_size(self.rows, self.output.written + ROW_OVERHEAD + 2 * name.len())?;
        // A program that keeps starting threads reuses numbers rather than pass the limit.
        let next = (self.threads.len() % MAX_THREADS) as u16;
        let thread = *self.threads.entry(thread::current().id()).or_insert(next);
        Ok(self.columns.write_row(&mut self.output, thread, op, name)?)
    }
}
