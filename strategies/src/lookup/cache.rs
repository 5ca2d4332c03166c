//! A handle's direct-mapped cache of short names.
//!
//! ```text
//! line: │ length │ symbol │ zeros, then a name of up to 24 bytes │        32 bytes
//! ```
//!
//! The name is in the line, so a hit reads one line and nothing that is shared. Inside a program it
//! is latency that counts, and only one multiply lies between the name and its line; the comparison
//! feeds a predicted branch. No name is removed while a handle lives, so no line goes stale. A line
//! holds the exact spelling asked for, whatever the key policy.
//!
//! A collision costs only a miss, and a cache that misses too often is bypassed, so the hash
//! here is short and has no seed.

use std::ops::Range;

use crate::Symbol;
use crate::cpu::{Cpu, PADDING, SHORT, Text, Words, fold_multiply, last_words};

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Line {
    len: u32,
    symbol: Symbol,
    name: Words,
}

/// With most multipliers, some runs of numbered names (`t1`, `t2`, ...) collide twice as often as
/// random ones. This one was picked from random ones for spreading such runs evenly.
const MULTIPLIER: u64 = 0x3AF8_C115_7A99_6723;

/// It matches nothing, since the words of the empty name are zeros.
const UNUSED: Line = Line { len: 0, symbol: Symbol::FIRST, name: [1; 3] };

pub(super) struct Cache {
    lines: Vec<Line>,
    /// The offset of the last line in bytes, which is also the mask that wraps an offset.
    last: usize,
    /// Shorter names are looked up: none while the cache is closed, or has no lines.
    limit: usize,
    /// The same for [`read_masked`](Self::read_masked), which needs AVX-512.
    masked_limit: usize,
    /// The hash's constant. Read from here, it takes no register in the caller's loop.
    multiplier: u64,
}

/// A name, and the line that it belongs in.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    line: &'a Line,
    words: Words,
    len: u32,
}

impl Reading<'_> {
    /// The name's symbol, if the line has it. A branch for each word takes the fewest instructions.
    #[inline(always)]
    pub(super) fn hit(self) -> Option<Symbol> {
        let same = |place: usize| self.line.name[place] == self.words[place];
        let same = same(2) && same(1) && same(0) && self.line.len == self.len;
        same.then_some(self.line.symbol)
    }

    /// The line's symbol and whether it is the name's, with no branch.
    #[inline(always)]
    pub(super) fn symbol_and_hit(self) -> (Symbol, bool) {
        let ([a, b, c], [x, y, z]) = (self.words, self.line.name);
        (self.line.symbol, a ^ x | b ^ y | c ^ z | u64::from(self.line.len ^ self.len) == 0)
    }
}

impl Cache {
    pub(super) const fn closed() -> Self {
        Self { lines: Vec::new(), last: 0, limit: 0, masked_limit: 0, multiplier: 0 }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.lines.capacity() * size_of::<Line>()
    }

    pub(super) fn is_open(&self) -> bool {
        self.limit > 0
    }

    pub(super) fn close(&mut self) {
        (self.limit, self.masked_limit) = (0, 0);
    }

    /// Opens the cache with at least `lines` lines, a power of two.
    pub(super) fn open(&mut self, lines: usize, cpu: Cpu) {
        assert!(lines.is_power_of_two());
        if self.lines.is_empty() {
            self.lines = vec![UNUSED; lines];
        } else if lines > self.lines.len() {
            self.lines.reserve_exact(lines - self.lines.len());
            while self.lines.len() < lines {
                // One of a line's copies is in the right place, and the other never matches.
                self.lines.extend_from_within(..);
            }
        }
        (self.last, self.multiplier) = ((self.lines.len() - 1) * size_of::<Line>(), MULTIPLIER);
        (self.limit, self.masked_limit) =
            (SHORT + 1, if cpu == Cpu::PORTABLE { 0 } else { SHORT + 1 });
    }

    /// Whether a name of `len` units of `unit` bytes is looked up.
    #[inline(always)]
    fn takes(limit: usize, len: usize, unit: usize) -> bool {
        let takes = len < limit.div_ceil(unit);
        // SAFETY: no limit is more than one above this.
        unsafe { std::hint::assert_unchecked(!takes || len <= SHORT / unit) };
        takes
    }

    #[inline(always)]
    fn offset(&self, [_, b, c]: Words) -> usize {
        fold_multiply(c.wrapping_add(b << 3), self.multiplier) as usize & self.last
    }

    /// # Safety
    /// The cache must be open.
    #[inline(always)]
    unsafe fn read_words(&self, words: Words, len: usize) -> Reading<'_> {
        // SAFETY: an open cache has lines, and the mask leaves the offset of one.
        let line = unsafe { &*self.lines.as_ptr().byte_add(self.offset(words)) };
        Reading { line, words, len: len as u32 }
    }

    /// Looks up the `range` of `source`, which counts units of `unit` bytes and may be invalid.
    ///
    /// A hit proves that the range is a whole name. That holds for UTF-8 too, in which one valid
    /// text matches part of another only between characters, unless it is empty.
    #[inline(always)]
    pub(super) fn read_range(
        &self,
        source: &[u8],
        range: Range<usize>,
        unit: usize,
    ) -> Option<Reading<'_>> {
        let (end, len) = (range.end, range.end.wrapping_sub(range.start));
        // Both ends of the window are tested at once, against a limit that a loop can hoist.
        let ends = (source.len() / unit).saturating_sub(PADDING / unit - 1);
        if !Self::takes(self.limit, len, unit) || end.wrapping_sub(PADDING / unit) >= ends {
            return None;
        }
        // SAFETY: the range ends in `source`, after at least the padding's bytes.
        let window = unsafe { &*source.as_ptr().add(end * unit - SHORT).cast() };
        // SAFETY: only an open cache takes a name.
        Some(unsafe { self.read_words(last_words(window, len * unit), len * unit) })
    }

    /// Looks up a name whose surroundings may not be read.
    #[inline(always)]
    pub(super) fn read(&self, cpu: Cpu, name: impl Text) -> Option<Reading<'_>> {
        let len = name.bytes().len();
        if !Self::takes(self.limit, len, 1) {
            return None;
        }
        // SAFETY: only an open cache takes a name.
        Some(unsafe { self.read_words(cpu.words(name), len) })
    }

    /// As [`read`](Self::read), if that takes few enough instructions to be inlined.
    #[inline(always)]
    pub(super) fn read_masked(&self, name: impl Text) -> Option<Reading<'_>> {
        let len = name.bytes().len();
        if !Self::takes(self.masked_limit, len, 1) {
            return None;
        }
        // SAFETY: `open` saw that the processor has AVX-512, and only an open cache takes a name.
        unsafe { Some(self.read_words(Cpu::assume_avx512().loading_whole(name)?.words(name), len)) }
    }

    /// Puts a name into its line, if the cache takes it. The empty name is left out, since a hit
    /// on it would not prove a range valid.
    #[inline(always)]
    pub(super) fn write(&mut self, cpu: Cpu, name: impl Text, symbol: Symbol) {
        let len = name.bytes().len();
        if Self::takes(self.limit, len, 1) && len > 0 {
            let words = cpu.words(name);
            let line = Line { len: len as u32, symbol, name: words };
            // SAFETY: as in `read_words`.
            unsafe { *self.lines.as_mut_ptr().byte_add(self.offset(words)) = line };
        }
    }
}
