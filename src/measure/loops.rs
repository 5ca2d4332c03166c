//! The timed loops. Each is a function of its own, compiled for each contestant, so that one's
//! code cannot change another's. The work around the calls, and the outcome of every branch, are
//! the same for all.

use std::hint::black_box;
use std::ops::Range;

use internlab_strategies::{Interner, Local};
use serde::{Deserialize, Serialize};

use super::names::Names;
use super::parts::{Part, Step};
use crate::results::Pattern;

/// The names in one call of `intern_batch` or `intern_column`: about a source file's worth.
pub(crate) const BATCH: usize = 1024;

/// How names are handed to a contestant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Call {
    /// A handle's `intern_range`: the call by which contestants are ranked.
    Range(Pattern),
    /// A handle's `intern(&str)`.
    Str(Pattern),
    /// The table's own `intern`, in the `loop` pattern.
    Plain,
    /// A handle's `intern_batch`.
    Batch,
    /// A handle's `intern_column`.
    Column,
}

impl Call {
    /// `intern_range` with nothing between the calls.
    pub const LOOP: Self = Self::Range(Pattern::Loop);

    /// The work around the calls.
    pub(crate) fn pattern(self) -> Pattern {
        match self {
            Self::Range(pattern) | Self::Str(pattern) => pattern,
            Self::Plain | Self::Batch | Self::Column => Pattern::Loop,
        }
    }
}

/// One thread's answers, in buffers that were touched beforehand. They keep reference-counted
/// symbols alive.
pub(crate) struct Answers<S> {
    /// The symbols of every pass so far, end to end.
    pub symbols: Vec<S>,
    /// The same for finds.
    pub found: Vec<Option<S>>,
    /// The symbols that a program with releases is holding, each in its slot.
    pub held: Vec<Option<S>>,
}

/// One operation of a trace with releases, with the slot of [`Answers::held`] that it uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, u32)]
pub(crate) enum HeldStep {
    Intern(u32),
    Find,
    Resolve(u32),
    Release(u32),
}

/// Opens one thread's [`Loops`] on a table.
pub(crate) trait OpenLoops<I: Interner>: 'static {
    fn open(table: &I) -> impl Loops<I>;
}

/// The loops of this file, around the table's own handle.
pub(crate) struct Inlined<L = ()>(L);

impl<I: Interner> OpenLoops<I> for Inlined {
    #[inline(always)]
    fn open(table: &I) -> impl Loops<I> {
        Inlined(table.local())
    }
}

impl<I: Interner, L: Local<Symbol = I::Symbol>> Loops<I> for Inlined<L> {
    #[inline(always)]
    fn handle(&mut self) -> &mut impl Local<Symbol = I::Symbol> {
        &mut self.0
    }
}

/// One thread's timed loops. A table that is compiled apart from the harness overrides them with
/// copies into which its code can be inlined.
pub(crate) trait Loops<I: Interner> {
    fn handle(&mut self) -> &mut impl Local<Symbol = I::Symbol>;

    /// Nothing but calls.
    #[inline(never)]
    fn in_loop<const RANGE: bool>(&mut self, names: Names<'_>, symbols: &mut Vec<I::Symbol>) {
        let (handle, source) = (self.handle(), names.source);
        let ranges = names.starts.windows(2).map(|pair| pair[0] as usize..pair[1] as usize - 1);
        symbols.extend(ranges.map(|range| intern::<RANGE, _>(handle, source, range)));
    }

    /// Each call's input waits for the previous call's symbol.
    #[inline(never)]
    fn in_dependent<const RANGE: bool>(&mut self, names: Names<'_>, symbols: &mut Vec<I::Symbol>) {
        let (handle, zero, mut wait) = (self.handle(), black_box(0), 0);
        symbols.extend((0..names.len()).map(move |index| {
            let symbol = intern::<RANGE, _>(handle, names.source, names.range(index + wait));
            wait = first_word(&symbol) & zero;
            symbol
        }));
    }

    /// Finds each name's end a byte at a time, interns it, and branches on its symbol.
    #[inline(never)]
    fn in_lexer<const RANGE: bool>(&mut self, names: Names<'_>, symbols: &mut Vec<I::Symbol>) {
        let (handle, zero, mut start) = (self.handle(), black_box(0), names.starts[0] as usize);
        symbols.extend((0..names.len()).map(move |_| {
            let range = names.scan_from(start);
            start = range.end + 1;
            let symbol = intern::<RANGE, _>(handle, names.source, range.clone());
            branch_on(names, range, first_word(&symbol) & zero);
            symbol
        }));
    }

    /// A trace with finds or resolves, in `pattern`. The tests of the pattern are always predicted.
    #[inline(never)]
    fn follow(
        &mut self,
        table: &I,
        part: &Part<'_>,
        pattern: Pattern,
        answers: &mut Answers<I::Symbol>,
    ) {
        let (handle, Answers { symbols, found, .. }) = (self.handle(), answers);
        let (zero, mut wait) = (black_box(0), 0);
        // The next name to intern, and the next to find.
        let mut next = [0, 0];
        for &step in &part.steps {
            if let Step::Resolve(at) = step {
                let word = black_box(table.with_text(&symbols[at as usize + wait], touch));
                if pattern == Pattern::Dependent {
                    wait = word & zero;
                }
                continue;
            }
            let is_find = step == Step::Find;
            let (names, index) =
                (if is_find { part.finds } else { part.names }, &mut next[usize::from(is_find)]);
            let range = match pattern {
                Pattern::Lexer => names.scan_from(names.starts[*index] as usize),
                _ => names.range(*index + wait),
            };
            *index += 1;
            let word = if is_find {
                first_word(found.push_mut(handle.find(&names.source[range.clone()])))
            } else {
                first_word(symbols.push_mut(handle.intern_range(names.source, range.clone())))
            };
            match pattern {
                Pattern::Lexer => branch_on(names, range, word & zero),
                Pattern::Dependent => wait = black_box(word) & zero,
                Pattern::Loop => {}
            }
        }
    }

    /// A trace with releases. `names` has one name for each of `steps`.
    #[inline(never)]
    fn follow_held(
        &mut self,
        table: &I,
        names: Names<'_>,
        steps: &[HeldStep],
        held: &mut [Option<I::Symbol>],
    ) {
        let handle = self.handle();
        for (index, &step) in steps.iter().enumerate() {
            match step {
                HeldStep::Intern(slot) => {
                    held[slot as usize] =
                        Some(handle.intern_range(names.source, names.range(index)));
                }
                HeldStep::Find => drop(black_box(handle.find(&names.source[names.range(index)]))),
                HeldStep::Resolve(slot) => {
                    black_box(
                        held[slot as usize].as_ref().map(|symbol| table.with_text(symbol, touch)),
                    );
                }
                HeldStep::Release(slot) => held[slot as usize] = None,
            }
        }
    }

    /// Looks for each of `names`, and appends the position and the symbol of any that it finds.
    #[inline(never)]
    fn find_each(&mut self, names: Names<'_>, hits: &mut Vec<(usize, I::Symbol)>) {
        let handle = self.handle();
        for (position, name) in names.iter().enumerate() {
            if let Some(symbol) = handle.find(name) {
                hits.push((position, symbol));
            }
        }
    }

    #[inline(never)]
    fn resolve_each(&mut self, table: &I, symbols: &[I::Symbol]) {
        black_box(symbols.iter().fold(0, |sum, symbol| sum ^ table.with_text(symbol, touch)));
    }
}

#[inline(always)]
fn intern<const RANGE: bool, L: Local>(
    handle: &mut L,
    source: &str,
    range: Range<usize>,
) -> L::Symbol {
    if RANGE { handle.intern_range(source, range) } else { handle.intern(&source[range]) }
}

#[inline(never)]
pub(super) fn intern_plain<I: Interner>(table: &I, names: Names<'_>, symbols: &mut Vec<I::Symbol>) {
    symbols.extend(names.iter().map(|name| table.intern(name)));
}

/// A parser's "is this a keyword?". It is taken for about one name in four, which the name's first
/// and last bytes choose, and cannot be resolved before `zero` is known.
#[inline(always)]
fn branch_on(names: Names<'_>, range: Range<usize>, zero: usize) {
    let ends = names.scanned[range.start] ^ names.scanned[range.end.saturating_sub(1)];
    if (usize::from(ends) | zero).is_multiple_of(4) {
        black_box(());
    }
}

/// Some bits of `value`, for making later work wait for it. `Hash` and `Eq` would not do: for some
/// symbols they read the text.
#[inline(always)]
fn first_word<T>(value: &T) -> usize {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: the copy stays inside both values. It may include padding, which is why it is not
    // read directly: the empty assembly gives whatever the register holds as an ordinary integer.
    unsafe {
        let mut word = std::mem::MaybeUninit::<usize>::zeroed();
        let bytes = size_of::<T>().min(size_of::<usize>());
        std::ptr::copy_nonoverlapping(
            std::ptr::from_ref(value).cast::<u8>(),
            word.as_mut_ptr().cast(),
            bytes,
        );
        let bits: usize;
        std::arch::asm!("/* {0} */", inout(reg) word => bits, options(pure, nomem, nostack, preserves_flags));
        bits
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    std::ptr::from_ref(black_box(value)).addr()
}

/// The least that proves the text was reached.
#[inline]
pub(crate) fn touch(text: &str) -> usize {
    text.len() + usize::from(text.bytes().next().unwrap_or(0))
}
