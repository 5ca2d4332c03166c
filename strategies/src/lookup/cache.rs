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
use crate::cpu::{Cpu, GOLDEN, PADDING, SHORT, Text, Words, fold_multiply, last_words};

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Line {
    /// Zero in an unused line. The empty name is never cached.
    len: u32,
    symbol: Symbol,
    name: Words,
}

const UNUSED: Line = Line { len: 0, symbol: Symbol::FIRST, name: [0; 3] };

pub(super) struct Cache {
    lines: Vec<Line>,
    /// The offset of the last line in bytes, which is also the mask that wraps an offset.
    last: usize,
    /// The longest name that is looked up: none while the cache is closed, or has no lines.
    longest: usize,
    /// The same for [`read_masked`](Self::read_masked), which needs AVX-512.
    longest_masked: usize,
    /// Constants of the hash. Read from here, they take no register in the caller's loop.
    keys: [u64; 2],
}

/// What a name's line holds. The symbol is the name's only if `hit` is set.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) hit: bool,
    pub(super) symbol: Symbol,
}

impl Cache {
    pub(super) const fn closed() -> Self {
        Self {
            lines: Vec::new(),
            last: 0,
            longest: 0,
            longest_masked: 0,
            keys: [GOLDEN, GOLDEN.swap_bytes()],
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.lines.capacity() * size_of::<Line>()
    }

    pub(super) fn is_open(&self) -> bool {
        self.longest > 0
    }

    pub(super) fn close(&mut self) {
        (self.longest, self.longest_masked) = (0, 0);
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
        (self.last, self.longest) = ((self.lines.len() - 1) * size_of::<Line>(), SHORT);
        self.longest_masked = if cpu == Cpu::PORTABLE { 0 } else { SHORT };
    }

    /// Whether a name of `len` bytes is looked up.
    #[inline(always)]
    fn takes(longest: usize, len: usize) -> bool {
        let takes = len.wrapping_sub(1) < longest;
        // SAFETY: `longest` is never more than this.
        unsafe { std::hint::assert_unchecked(!takes || (1..=SHORT).contains(&len)) };
        takes
    }

    #[inline(always)]
    fn offset(&self, [_, b, c]: Words) -> usize {
        fold_multiply(c ^ self.keys[0], b ^ self.keys[1]) as usize & self.last
    }

    /// # Safety
    /// The cache must be open.
    #[inline(always)]
    unsafe fn read_words(&self, words: Words, len: usize) -> Reading {
        // SAFETY: an open cache has lines, and the mask leaves the offset of one.
        let line = unsafe { &*self.lines.as_ptr().byte_add(self.offset(words)) };
        let ([a, b, c], [x, y, z]) = (words, line.name);
        let difference = a ^ x | b ^ y | c ^ z | u64::from(line.len ^ len as u32);
        Reading { hit: difference == 0, symbol: line.symbol }
    }

    /// Looks up the `range` of `source`, which counts units of `unit` bytes and may be invalid.
    ///
    /// A hit proves that the range is a whole name. That holds for UTF-8 too, in which one valid
    /// text matches part of another only between characters.
    #[inline(always)]
    pub(super) fn read_range(
        &self,
        source: &[u8],
        range: Range<usize>,
        unit: usize,
    ) -> Option<Reading> {
        let (end, len) = (range.end, range.end.wrapping_sub(range.start));
        // Both ends of the window are tested at once, against a limit that a loop can hoist.
        let ends = (source.len() / unit).saturating_sub(PADDING / unit - 1);
        if !Self::takes(self.longest / unit, len) || end.wrapping_sub(PADDING / unit) >= ends {
            return None;
        }
        // SAFETY: the range ends in `source`, after at least the padding's bytes.
        let window = unsafe { &*source.as_ptr().add(end * unit - SHORT).cast() };
        // SAFETY: `takes` has shown this.
        unsafe { std::hint::assert_unchecked(len * unit <= SHORT) };
        // SAFETY: only an open cache takes a name.
        Some(unsafe { self.read_words(last_words(window, len * unit), len * unit) })
    }

    /// Looks up a name whose surroundings may not be read.
    #[inline(always)]
    pub(super) fn read(&self, cpu: Cpu, name: impl Text) -> Option<Reading> {
        let len = name.bytes().len();
        // SAFETY: only an open cache takes a name.
        Self::takes(self.longest, len).then(|| unsafe { self.read_words(cpu.words(name), len) })
    }

    /// As [`read`](Self::read), if that takes few enough instructions to be inlined.
    #[inline(always)]
    pub(super) fn read_masked(&self, name: impl Text) -> Option<Reading> {
        let len = name.bytes().len();
        if !Self::takes(self.longest_masked, len) {
            return None;
        }
        // SAFETY: `open` saw that the processor has AVX-512, and only an open cache takes a name.
        unsafe { Some(self.read_words(Cpu::assume_avx512().loading_whole(name)?.words(name), len)) }
    }

    /// Puts a name into its line, if the cache takes it.
    #[inline(always)]
    pub(super) fn write(&mut self, cpu: Cpu, name: impl Text, symbol: Symbol) {
        let len = name.bytes().len();
        if Self::takes(self.longest, len) {
            let words = cpu.words(name);
            let line = Line { len: len as u32, symbol, name: words };
            // SAFETY: as in `read_words`.
            unsafe { *self.lines.as_mut_ptr().byte_add(self.offset(words)) = line };
        }
    }
}
