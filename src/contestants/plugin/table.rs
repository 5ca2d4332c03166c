//! A plug-in's table as an [`Interner`], with the timed loops that were compiled into the plug-in.
//!
//! Every `unsafe` block here relies on the plug-in to keep the contract of `internlab.h`. One that
//! does not ends a child process, and gets a failed row.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::slice;
use std::sync::atomic::Ordering::Relaxed;

use internlab_strategies::{Abilities, InternError, Interner, Local};

use super::abi::{Calls, Name, Pointer, Symbol, Trace, pattern_number};
use crate::measure::loops::{Answers, HeldStep, Loops, OpenLoops};
use crate::measure::names::Names;
use crate::measure::parts::Part;
use crate::results::Pattern;

pub(super) struct PluginTable<S> {
    calls: &'static Calls,
    table: Pointer,
    /// The table is promised no longer name. No timed loop gets a workload that has one.
    max_name_bytes: usize,
    symbol: PhantomData<S>,
}

// SAFETY: only a table that declares itself concurrent is entered as one that threads may share.
unsafe impl<S> Sync for PluginTable<S> {}

impl<S: Symbol> PluginTable<S> {
    pub fn new(calls: &'static Calls, max_name_bytes: Option<usize>) -> Self {
        assert_eq!(calls.symbol_bytes, size_of::<S>());
        let max_name_bytes = max_name_bytes.unwrap_or(usize::MAX);
        // SAFETY: it takes no arguments.
        Self { calls, table: unsafe { (calls.create)() }, max_name_bytes, symbol: PhantomData }
    }

    #[inline]
    fn admit(&self, name: &str) -> Result<Name, InternError> {
        let (length, limit) = (name.len(), self.max_name_bytes);
        if length > limit {
            Err(InternError::NameTooLong { length, limit })
        } else {
            Ok(name.into())
        }
    }

    fn handle(&self) -> Handle<'_, S> {
        // SAFETY: the table is live, and the handle borrows it.
        Handle { owner: self, handle: unsafe { (self.calls.open_handle)(self.table) } }
    }
}

impl<S> Drop for PluginTable<S> {
    fn drop(&mut self) {
        // SAFETY: the table is live, and its handles are gone.
        unsafe { (self.calls.destroy)(self.table) }
    }
}

fn interned<S: Symbol>(bits: u64) -> Result<S, InternError> {
    Ok(S::from_bits(bits).expect("`intern` gave the symbol with all bits set, which is reserved"))
}

impl<S: Symbol> Interner for PluginTable<S> {
    type Symbol = S;

    const ABILITIES: Abilities = Abilities { len: false, ..Abilities::ORDINARY };

    #[inline]
    fn try_intern(&self, name: &str) -> Result<S, InternError> {
        // SAFETY: the table and the name are live.
        interned(unsafe { (self.calls.intern)(self.table, self.admit(name)?) })
    }

    fn find(&self, name: &str) -> Option<S> {
        // SAFETY: the table and the name are live.
        S::from_bits(unsafe { (self.calls.find)(self.table, self.admit(name).ok()?) })
    }

    fn with_text<R>(&self, symbol: &S, read: impl FnOnce(&str) -> R) -> R {
        // SAFETY: the table lends that many bytes. An empty name may have a null pointer.
        let bytes = unsafe {
            let name = (self.calls.resolve)(self.table, (*symbol).into().get());
            if name.size == 0 { &[] } else { slice::from_raw_parts(name.text, name.size) }
        };
        read(&String::from_utf8_lossy(bytes))
    }

    fn len(&self) -> usize {
        0
    }

    fn local(&self) -> impl Local<Symbol = S> {
        self.handle()
    }

    fn canonical(name: &str) -> Cow<'_, str> {
        if super::IGNORES_CASE.load(Relaxed) {
            name.to_ascii_lowercase().into()
        } else {
            name.into()
        }
    }
}

struct Handle<'t, S> {
    owner: &'t PluginTable<S>,
    handle: Pointer,
}

impl<S> Drop for Handle<'_, S> {
    fn drop(&mut self) {
        // SAFETY: the handle and its table are live.
        unsafe { (self.owner.calls.close_handle)(self.handle) }
    }
}

/// Lets `write` fill `count` more elements of `array`.
///
/// # Safety
/// `write` must initialise that many at the pointer that it is given.
unsafe fn append<T>(array: &mut Vec<T>, count: usize, write: impl FnOnce(*mut T)) {
    array.reserve(count);
    // SAFETY: there is room, and the caller fills it.
    unsafe {
        write(array.as_mut_ptr().add(array.len()));
        array.set_len(array.len() + count);
    }
}

impl<S: Symbol> Local for Handle<'_, S> {
    type Symbol = S;

    #[inline]
    fn try_intern(&mut self, name: &str) -> Result<S, InternError> {
        // SAFETY: the handle and the name are live.
        interned(unsafe { (self.owner.calls.handle_intern)(self.handle, self.owner.admit(name)?) })
    }

    fn find(&mut self, name: &str) -> Option<S> {
        self.owner.find(name)
    }

    fn intern_batch(&mut self, names: &[&str], symbols: &mut Vec<S>) {
        let (call, count) = (self.owner.calls.intern_batch, names.len());
        // SAFETY: `abi` checks that a `&str` is a `Name`. The call writes a symbol for each.
        unsafe {
            append(symbols, count, |to| call(self.handle, names.as_ptr().cast(), count, to.cast()))
        }
    }

    fn intern_column(&mut self, text: &str, offsets: &[u32], symbols: &mut Vec<S>) {
        // Without an early exit, so that it is vectorised.
        let ascending =
            offsets.array_windows().fold(true, |so_far, [start, end]| so_far & (start <= end));
        assert!(ascending && offsets.last().is_none_or(|&end| end as usize <= text.len()));
        let (call, count) = (self.owner.calls.intern_column, offsets.len().saturating_sub(1));
        // SAFETY: every name is inside `text`. The call writes a symbol for each.
        unsafe {
            append(symbols, count, |to| {
                call(self.handle, text.as_ptr(), offsets.as_ptr(), count, to.cast())
            });
        }
    }
}

/// The header's copies of the timed loops. They cross the boundary once for all their names, and
/// have the table inlined, as the harness's own loops have a Rust table.
pub(super) struct PluginLoops;

impl<S: Symbol> OpenLoops<PluginTable<S>> for PluginLoops {
    fn open(table: &PluginTable<S>) -> impl Loops<PluginTable<S>> {
        table.handle()
    }
}

impl<S: Symbol> Handle<'_, S> {
    fn in_pattern(&mut self, pattern: Pattern, names: Names<'_>, symbols: &mut Vec<S>) {
        let call = self.owner.calls.in_pattern[pattern_number(pattern) as usize];
        // SAFETY: the names lie inside their buffers. The call writes a symbol for each.
        unsafe { append(symbols, names.len(), |to| call(self.handle, &names.into(), to.cast())) }
    }
}

impl<S: Symbol> Loops<PluginTable<S>> for Handle<'_, S> {
    fn handle(&mut self) -> &mut impl Local<Symbol = S> {
        self
    }

    fn in_loop<const RANGE: bool>(&mut self, names: Names<'_>, symbols: &mut Vec<S>) {
        self.in_pattern(Pattern::Loop, names, symbols);
    }

    fn in_dependent<const RANGE: bool>(&mut self, names: Names<'_>, symbols: &mut Vec<S>) {
        self.in_pattern(Pattern::Dependent, names, symbols);
    }

    fn in_lexer<const RANGE: bool>(&mut self, names: Names<'_>, symbols: &mut Vec<S>) {
        self.in_pattern(Pattern::Lexer, names, symbols);
    }

    fn follow(
        &mut self,
        table: &PluginTable<S>,
        part: &Part<'_>,
        pattern: Pattern,
        answers: &mut Answers<S>,
    ) {
        let (names, finds) = (part.names.into(), part.finds.into());
        let trace =
            Trace { names, finds, steps: part.steps.as_ptr().cast(), count: part.steps.len() };
        let (call, pattern, earlier) =
            (table.calls.follow, pattern_number(pattern), answers.symbols.len());
        // SAFETY: a part has a step for each of its names and finds, for which the call writes an
        // answer, and resolves only symbols that it has by then.
        unsafe {
            append(&mut answers.symbols, part.names.len(), |symbols| {
                append(&mut answers.found, part.finds.len(), |found| {
                    let all = symbols.sub(earlier).cast();
                    call(table.table, self.handle, &trace, pattern, all, earlier, found.cast());
                });
            });
        }
    }

    fn follow_held(
        &mut self,
        table: &PluginTable<S>,
        names: Names<'_>,
        steps: &[HeldStep],
        held: &mut [Option<S>],
    ) {
        let (names, finds) = (names.into(), Names::default().into());
        let trace = Trace { names, finds, steps: steps.as_ptr().cast(), count: steps.len() };
        // SAFETY: each step has a name, uses a slot of `held`, and resolves only a full one.
        unsafe {
            (table.calls.follow_held)(table.table, self.handle, &trace, held.as_mut_ptr().cast())
        }
    }

    fn find_each(&mut self, names: Names<'_>, hits: &mut Vec<(usize, S)>) {
        let mut position = 0;
        while position < names.len() {
            let rest = names.slice(position..names.len()).into();
            // SAFETY: the table is live, and the names lie inside their buffer.
            position += unsafe { (self.owner.calls.find_first)(self.owner.table, &rest) };
            if position < names.len() {
                hits.extend(self.find(names.get(position)).map(|symbol| (position, symbol)));
                position += 1;
            }
        }
    }

    fn resolve_each(&mut self, table: &PluginTable<S>, symbols: &[S]) {
        // SAFETY: the symbols are this table's.
        unsafe { (table.calls.resolve_each)(table.table, symbols.as_ptr().cast(), symbols.len()) }
    }
}
