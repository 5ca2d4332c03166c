//! Records what a running program asks of its interner, as a trace that `internlab run` replays.

pub mod limits;
mod local;
mod log;
mod table;
pub mod trace;

use std::borrow::Cow;
use std::io;
use std::ops::{Deref, DerefMut, Index};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::local::LocalRecorder;
use self::log::Log;
use self::trace::Op;
use crate::{Abilities, EventCounts, InternError, Interner, Local};

/// An [`Interner`] that passes each call on to another, and writes it to a trace.
///
/// The methods on this page are recorded. The wrapped table's other methods are reached through
/// `Deref`, and any name that one of them frees, as `retain` does, is recorded as released.
///
/// Calls from all threads go through one lock, which gives the trace its order and makes the
/// program slower while it records.
///
/// ```
/// use internlab_strategies::DefaultInterner;
/// use internlab_strategies::recorder::Recorder;
///
/// # let path = std::env::temp_dir().join(format!("recorder-{:x}.csv", rand::random::<u64>()));
/// let names = Recorder::create(DefaultInterner::default(), &path)?;
/// let player = names.intern("Player");
/// println!("{}", &names[player]);
/// names.finish()?;
///
/// let trace = std::fs::read_to_string(&path)?;
/// assert_eq!(trace, "thread,op,name\n0,intern,Player\n0,resolve,Player\n");
/// # std::fs::remove_file(path)?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Recorder<I> {
    inner: I,
    /// `None` once the trace is finished.
    log: Mutex<Option<Log>>,
    /// Whether the table has been borrowed mutably since it was last checked for freed names.
    may_have_freed: AtomicBool,
}

impl<I: Interner> Recorder<I> {
    /// Starts a trace in a new file, whose name ends in `.csv` or `.tsv` and then `.gz` if it is to
    /// be compressed.
    ///
    /// # Errors
    /// If `path` exists, has another extension, or cannot be written.
    pub fn create(inner: I, path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let log = Log::create(path).map_err(|cause| {
            io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
        })?;
        Ok(Self { inner, log: Mutex::new(Some(log)), may_have_freed: AtomicBool::new(false) })
    }

    /// Completes the file; later calls work but are not recorded. Dropping the recorder does the
    /// same without reporting errors, so call this if it lives in a `static`.
    ///
    /// # Errors
    /// If a write failed, or the trace reached one of the [`limits`] and stopped there.
    pub fn finish(&self) -> io::Result<()> {
        self.inner();
        self.log().take().map_or(Ok(()), Log::finish)
    }

    /// The wrapped interner. Calls made straight to it are not recorded.
    pub fn inner(&self) -> &I {
        // Every call comes through here first, so a freed name is released before it can return,
        // and no thread is inside the table while this one holds the log and searches it.
        if self.may_have_freed.load(Ordering::Acquire) {
            let mut log = self.log();
            if let (Some(log), true) = (log.as_mut(), self.may_have_freed.load(Ordering::Acquire)) {
                log.release_missing(|name| self.inner.find(name).is_some());
            }
            self.may_have_freed.store(false, Ordering::Release);
        }
        &self.inner
    }

    /// As [`Interner::try_intern`].
    ///
    /// # Errors
    /// If a new name would pass one of the table's limits. Nothing is recorded.
    pub fn try_intern(&self, name: &str) -> Result<I::Symbol, InternError> {
        self.inner().try_intern(name).inspect(|_| self.record(Op::Intern, name))
    }

    /// As [`Interner::intern`].
    pub fn intern(&self, name: &str) -> I::Symbol {
        Interner::intern(self, name)
    }

    /// As [`Interner::intern_batch`].
    pub fn intern_batch(&self, names: &[impl AsRef<str>], symbols: &mut Vec<I::Symbol>) {
        symbols.extend(names.iter().map(|name| self.intern(name.as_ref())));
    }

    /// As [`intern_batch`](Self::intern_batch).
    ///
    /// # Errors
    /// If a new name would pass one of the table's limits. The names before it are interned.
    pub fn try_intern_batch(
        &self,
        names: &[impl AsRef<str>],
        symbols: &mut Vec<I::Symbol>,
    ) -> Result<(), InternError> {
        for name in names {
            symbols.push(self.try_intern(name.as_ref())?);
        }
        Ok(())
    }

    /// As [`Interner::find`].
    pub fn find(&self, name: &str) -> Option<I::Symbol> {
        let symbol = self.inner().find(name);
        self.record(Op::Find, name);
        symbol
    }

    /// As [`Interner::with_text`].
    pub fn with_text<R>(&self, symbol: &I::Symbol, read: impl FnOnce(&str) -> R) -> R {
        self.inner().with_text(symbol, |text| {
            self.record(Op::Resolve, text);
            read(text)
        })
    }

    /// Records that the program is done with the symbol from one intern, and drops it.
    pub fn release(&self, symbol: I::Symbol) {
        self.inner().with_text(&symbol, |text| self.record(Op::Release, text));
    }

    /// One thread's handle, whose calls are recorded too.
    pub fn local(&self) -> LocalRecorder<'_, I> {
        LocalRecorder::new(self)
    }

    fn record(&self, op: Op, name: &str) {
        if let Some(log) = self.log().as_mut() {
            log.record(op, name);
        }
    }

    fn log(&self) -> MutexGuard<'_, Option<Log>> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<I: Interner> Deref for Recorder<I> {
    type Target = I;

    fn deref(&self) -> &I {
        self.inner()
    }
}

impl<I: Interner> DerefMut for Recorder<I> {
    fn deref_mut(&mut self) -> &mut I {
        self.inner();
        *self.may_have_freed.get_mut() = true;
        &mut self.inner
    }
}

impl<I: Interner, N: AsRef<str>> Extend<N> for Recorder<I> {
    fn extend<Names: IntoIterator<Item = N>>(&mut self, names: Names) {
        for name in names {
            self.intern(name.as_ref());
        }
    }
}

impl<I: Interner + Index<I::Symbol, Output = str>> Index<I::Symbol> for Recorder<I> {
    type Output = str;

    fn index(&self, symbol: I::Symbol) -> &str {
        let text = &self.inner()[symbol];
        self.record(Op::Resolve, text);
        text
    }
}

impl<I: Interner> Interner for Recorder<I> {
    type Symbol = I::Symbol;

    const ABILITIES: Abilities = I::ABILITIES;

    fn try_intern(&self, name: &str) -> Result<I::Symbol, InternError> {
        self.try_intern(name)
    }

    fn find(&self, name: &str) -> Option<I::Symbol> {
        self.find(name)
    }

    fn with_text<R>(&self, symbol: &I::Symbol, read: impl FnOnce(&str) -> R) -> R {
        self.with_text(symbol, read)
    }

    fn len(&self) -> usize {
        self.inner.len()
    }

    fn local(&self) -> impl Local<Symbol = I::Symbol> {
        self.local()
    }

    fn canonical(name: &str) -> Cow<'_, str> {
        I::canonical(name)
    }

    fn freeze(&mut self) {
        self.inner.freeze();
    }

    fn collect_garbage<'a>(&mut self, live: impl Iterator<Item = &'a I::Symbol>)
    where
        I::Symbol: 'a,
    {
        (**self).collect_garbage(live);
    }

    fn events(&self) -> Option<EventCounts> {
        self.inner.events()
    }
}
