//! A handle's direct-mapped cache of short names.
//!
//! ```text
//! line: │ length │ symbol │ zeros, then a name of up to 24 bytes │        32 bytes
//! ```
//!
//! The name is in the line, so a hit reads one line and nothing that is shared. Inside a program it
//! is latency that counts, and only one multiply lies between a name's words and its line; the
//! comparison feeds a predicted branch. No name is removed while a handle lives, so no line goes
//! stale. A line holds the exact spelling asked for, whatever the key policy.
//!
//! A single name with no padding is read in another form, so it may have two lines.
//!
//! A collision costs only a miss, and a cache that misses too often is bypassed, so the hash
//! here is short and has no seed.

use std::hint::cold_path;
use std::ops::Range;

use crate::Symbol;
use crate::cpu::{Cpu, Line, Padded, SHORT, Text, Words, overlapping_words};

/// With most multipliers, some runs of numbered names (`t1`, `t2`, ...) collide twice as often as
/// random ones. This one was picked from random ones for spreading such runs evenly.
const MULTIPLIER: u64 = 0x0D09_DF23_39FF_3189;

/// Added to the length in a line that has a name's [`overlapping_words`], to keep the two forms apart.
const OVERLAPPING: usize = 32;
/// A line that has no symbol has its length inverted, and so matches nothing.
const UNUSED: Line = Line { len: !0, symbol: Symbol::FIRST, name: [0; 3] };

pub(super) struct Cache {
    lines: Vec<Line>,
    /// Leaves as many of a hash's top bits as an offset into the lines has.
    shift: u32,
    /// Shorter names are looked up: none while the cache is closed, or has no lines.
    limit: usize,
    /// The hash's constant. Read from here, it takes no register in the caller's loop.
    multiplier: u64,
}

/// A name was not found. If the cache takes such names, its line now has its words, which were
/// still in registers, and waits for [`Cache::fill`] to add the rest. This is that line's offset.
#[derive(Clone, Copy)]
pub(crate) struct Miss(usize);

impl Miss {
    pub(super) const NO_LINE: Self = Self(usize::MAX);
}

impl Cache {
    pub(super) const fn closed() -> Self {
        Self { lines: Vec::new(), shift: 0, limit: 0, multiplier: 0 }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.lines.capacity() * size_of::<Line>()
    }

    #[inline]
    pub(super) fn if_open(&self) -> Option<Open<'_>> {
        (self.limit > 0).then_some(Open(self))
    }

    pub(super) fn close(&mut self) {
        self.limit = 0;
    }

    /// Opens the cache with at least `lines` lines, a power of two.
    pub(super) fn open(&mut self, lines: usize) {
        assert!(lines.is_power_of_two());
        if self.lines.is_empty() {
            self.lines = vec![UNUSED; lines];
        } else if lines > self.lines.len() {
            // One of a line's copies is in the right place, and the others never match.
            let more_bits = (lines / self.lines.len()).ilog2();
            self.lines = (0..lines).map(|number| self.lines[number >> more_bits]).collect();
        }
        (self.shift, self.multiplier) = (64 - size_of_val(&*self.lines).ilog2(), MULTIPLIER);
        self.limit = SHORT + 1;
    }

    /// Whether a name of `len` units of `unit` bytes is looked up.
    #[inline(always)]
    fn takes(&self, len: usize, unit: usize) -> bool {
        if len >= self.limit.div_ceil(unit) {
            return false;
        }
        // SAFETY: the limit is never more than one above this.
        unsafe { std::hint::assert_unchecked(len <= SHORT / unit) };
        true
    }

    #[inline(always)]
    fn offset(&self, key: u64) -> usize {
        (key.wrapping_mul(self.multiplier) >> self.shift) as usize & !(size_of::<Line>() - 1)
    }

    /// # Safety
    /// `offset` must be that of a line.
    #[inline(always)]
    unsafe fn line_mut(&mut self, offset: usize) -> &mut Line {
        // SAFETY: the caller's promise.
        unsafe { &mut *self.lines.as_mut_ptr().byte_add(offset) }
    }

    /// # Safety
    /// The cache must be open.
    #[inline(always)]
    unsafe fn get_words(&mut self, words: Words, len: usize) -> Result<Symbol, Miss> {
        let offset = self.offset(Line::key(words));
        // SAFETY: an open cache has lines, and the shift leaves the offset of one.
        let line = unsafe { self.line_mut(offset) };
        // A branch for each word takes the fewest instructions.
        let same = |place: usize| line.name[place] == words[place];
        if same(2) && same(1) && same(0) && line.len == len as u32 {
            return Ok(line.symbol);
        }
        cold_path();
        (line.len, line.name) = (!(len as u32), words);
        Err(Miss(offset))
    }

    /// Looks up the `range` of `source`, which counts units of `unit` bytes and may be invalid.
    ///
    /// A hit proves that the range is a whole name. That holds for UTF-8 too, in which one valid
    /// text matches part of another only between characters, unless it is empty.
    #[inline(always)]
    pub(super) fn get_range(
        &mut self,
        source: &[u8],
        range: Range<usize>,
        unit: usize,
    ) -> Result<Symbol, Miss> {
        let len = range.end.wrapping_sub(range.start);
        if !self.takes(len, unit) {
            return Err(Miss::NO_LINE);
        }
        let name = Padded::before(source, range.end, unit, len * unit).ok_or(Miss::NO_LINE)?;
        // SAFETY: only an open cache takes a name.
        unsafe { self.get_words(name.words(), len * unit) }
    }

    /// Looks up a name whose surroundings may not be read.
    #[inline(always)]
    pub(super) fn get(&mut self, name: &[u8]) -> Result<Symbol, Miss> {
        if !self.takes(name.len(), 1) {
            return Err(Miss::NO_LINE);
        }
        // SAFETY: only an open cache takes a name.
        unsafe { self.get_words(overlapping_words(name), OVERLAPPING + name.len()) }
    }

    /// Gives the symbol to the line of the last miss. That must not be of an empty range, since a
    /// hit on one would not prove it valid.
    #[inline(always)]
    pub(super) fn fill(&mut self, Miss(offset): Miss, symbol: Symbol) {
        if offset < size_of_val(&*self.lines) {
            // SAFETY: a miss has the offset of a line, and it is one of these.
            let line = unsafe { self.line_mut(offset) };
            (line.len, line.symbol) = (!line.len, symbol);
        }
    }

    /// Puts a name into its line, if the cache takes it. The empty name is left out, as for `fill`.
    #[inline(always)]
    pub(super) fn insert(&mut self, name: impl Text, symbol: Symbol) {
        let len = name.bytes().len();
        if self.takes(len, 1) && len > 0 {
            let words = name.words();
            let line = Line { len: len as u32, symbol, name: words };
            // SAFETY: only an open cache takes a name, and the shift leaves the offset of a line.
            unsafe { *self.line_mut(self.offset(Line::key(words))) = line };
        }
    }
}

/// An open cache, as a batch reads it.
#[derive(Clone, Copy)]
pub(super) struct Open<'a>(&'a Cache);

impl Open<'_> {
    /// Writes what the cache has for each of `symbols`, and gives one bit for each that is right.
    /// Nothing branches on a hit, nor on a length: a long name must be cut to [`CUT`](crate::cpu::CUT) bytes, which
    /// is a length that no line has.
    ///
    /// A hit proves a name valid, as for [`Cache::get_range`].
    #[inline(always)]
    pub(super) fn get_group(
        self,
        cpu: Cpu,
        names: impl Iterator<Item = impl Text>,
        symbols: &mut [Symbol],
    ) -> u64 {
        // SAFETY: an open cache has lines, and the shift leaves the offset of one.
        let line = |key| unsafe { &*self.0.lines.as_ptr().byte_add(self.0.offset(key)) };
        let mut hits = 0_u64;
        for (name, symbol) in names.zip(&mut *symbols) {
            let hit;
            (*symbol, hit) = cpu.match_line(name, line);
            hits = hits << 1 | u64::from(hit);
        }
        hits.reverse_bits() >> (64 - symbols.len())
    }
}
