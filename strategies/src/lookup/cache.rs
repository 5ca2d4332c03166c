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
//! A collision costs only a miss, and a cache that misses too often is bypassed, so the hashes
//! here are short and have no seed.

use std::ops::Range;

use crate::Symbol;
use crate::cpu::{Cpu, GOLDEN, PADDING, SHORT, Text, Words, fold_multiply, last_words};

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Line {
    /// Zero in an unused line. The empty name is never cached.
    len: u32,
    symbol: Symbol,
    name: [[u8; 8]; 3],
}

const UNUSED: Line = Line { len: 0, symbol: Symbol::FIRST, name: [[0; 8]; 3] };

pub(super) struct Cache {
    lines: Vec<Line>,
    /// The offset of the last line in bytes, which is also the mask that wraps an offset.
    last: usize,
    /// The longest name that is looked up: none while the cache is closed, or has no lines.
    longest: usize,
}

/// Where a name's line is, whatever the cache's size.
#[derive(Clone, Copy, Default)]
pub(super) struct Place(u32);

/// What a name's line holds. The symbol is the name's only if `hit` is set.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) hit: bool,
    pub(super) symbol: Symbol,
    pub(super) place: Place,
}

impl Cache {
    pub(super) const fn closed() -> Self {
        Self { lines: Vec::new(), last: 0, longest: 0 }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.lines)
    }

    pub(super) fn is_open(&self) -> bool {
        self.longest > 0
    }

    pub(super) fn close(&mut self) {
        self.longest = 0;
    }

    /// Opens the cache with at least `lines` lines, a power of two.
    pub(super) fn open(&mut self, lines: usize) {
        assert!(lines.is_power_of_two());
        if self.lines.is_empty() {
            self.lines = vec![UNUSED; lines];
        } else if lines > self.lines.len() {
            // One of a line's copies is in the right place, and the others never match.
            self.lines = self.lines.repeat(lines / self.lines.len());
        }
        (self.last, self.longest) = ((self.lines.len() - 1) * size_of::<Line>(), SHORT);
    }

    /// Whether a name of `len` bytes is looked up.
    #[inline(always)]
    fn takes(&self, len: usize) -> bool {
        let takes = len.wrapping_sub(1) < self.longest;
        // SAFETY: `longest` is never more than this.
        unsafe { std::hint::assert_unchecked(!takes || (1..=SHORT).contains(&len)) };
        takes
    }

    /// # Safety
    /// The cache must be open.
    #[inline(always)]
    unsafe fn line(&self, place: Place) -> &Line {
        // SAFETY: an open cache has lines, and the mask leaves the offset of one.
        unsafe { &*self.lines.as_ptr().byte_add(place.0 as usize & self.last) }
    }

    /// # Safety
    /// The cache must be open.
    #[inline(always)]
    unsafe fn read_words(&self, [a, b, c]: Words, len: usize) -> Reading {
        let place = Place(fold_multiply(c ^ GOLDEN, b ^ GOLDEN.swap_bytes()) as u32);
        // SAFETY: the caller's promise.
        let line = unsafe { self.line(place) };
        let [x, y, z] = line.name.map(u64::from_le_bytes);
        let difference = a ^ x | b ^ y | c ^ z | u64::from(line.len ^ len as u32);
        Reading { hit: difference == 0, symbol: line.symbol, place }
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
        if len > SHORT / unit || !self.takes(len * unit) || end > source.len() / unit {
            return None;
        }
        let window = source[..end * unit].last_chunk::<PADDING>()?.last_chunk()?;
        // SAFETY: only an open cache takes a name.
        Some(unsafe { self.read_words(last_words(window, len * unit), len * unit) })
    }

    /// Looks up a name whose surroundings may not be read.
    #[inline(always)]
    pub(super) fn read(&self, name: impl Text) -> Option<Reading> {
        let len = name.bytes().len();
        // SAFETY: only an open cache takes a name.
        self.takes(len).then(|| unsafe { self.read_words(name.words(), len) })
    }

    /// As [`read`](Self::read), in fewer instructions, where `cpu` has masked loads. Moving words
    /// out of a vector is slow, so the line is chosen by a few of the name's bytes.
    #[inline(always)]
    pub(super) fn read_sampled(&self, cpu: Cpu, name: &[u8]) -> Option<Reading> {
        let len = name.len();
        if !self.takes(len) || !cpu.loads_whole(name) {
            return None;
        }
        let sample = |place: usize, shift: u32| u64::from(name[place]) << shift;
        let samples = sample(0, 8)
            | sample(len / 2, 16)
            | sample(len - 1, 24)
            | sample(len - 1 - len / 4, 32);
        let place = Place(((samples | len as u64).wrapping_mul(GOLDEN) >> 38) as u32);
        // SAFETY: only an open cache takes a name.
        let line = unsafe { self.line(place) };
        let same_text = cpu.equal(name, &line.name.as_flattened()[SHORT - len..], false);
        Some(Reading { hit: same_text & (line.len as usize == len), symbol: line.symbol, place })
    }

    /// Puts a name that was looked up at `place` into its line.
    #[inline(always)]
    pub(super) fn write(&mut self, place: Place, name: impl Text, symbol: Symbol) {
        let (len, name) = (name.bytes().len() as u32, name.words().map(u64::to_le_bytes));
        self.lines[(place.0 as usize & self.last) / size_of::<Line>()] = Line { len, symbol, name };
    }
}
