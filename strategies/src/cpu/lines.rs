//! A direct-mapped array of short names and their symbols.

use super::{Cpu, Path, portable};
use crate::Symbol;

/// A short name, packed as its path packs names, and its symbol: half a cache line.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Line {
    pub(super) name: [u32; 7],
    pub(super) symbol: Symbol,
}

/// Holds no name on either path: 0xFE is not UTF-8, not padding, and not a length.
const EMPTY: Line = Line { name: [0xFEFE_FEFE; 7], symbol: Symbol::FIRST };

/// The line where a name belongs, and what is there.
pub(crate) struct Reading {
    pub(crate) place: Place,
    /// Whether the line holds the name. If not, `symbol` is some other name's.
    pub(crate) hit: bool,
    pub(crate) symbol: Symbol,
}

/// A line's offset in bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place(u32);

pub(crate) struct Lines {
    lines: Vec<Line>,
    /// The offset of the last line, which is also the mask that wraps an offset.
    last: u32,
    /// Names shorter than this are taken. It is 0 while closed, as it is when there are no lines,
    /// and otherwise at most one more than fits in a line.
    too_long: usize,
    /// `too_long` on a path that reads a line with no call, and 0 on any other.
    too_long_inline: usize,
    cpu: Cpu,
}

impl Lines {
    #[inline]
    pub(crate) fn closed(cpu: Cpu) -> Self {
        Self { lines: Vec::new(), last: 0, too_long: 0, too_long_inline: 0, cpu }
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    /// Starts taking names, in at least `len` lines, with room allocated for `room`.
    pub(crate) fn open(&mut self, len: usize, room: usize) {
        self.lines.reserve_exact(room.saturating_sub(self.len()));
        self.lines.resize(self.len().max(1), EMPTY);
        // With a copy in each half, every name is still found where it now belongs.
        while self.len() < len {
            self.lines.extend_from_within(..);
        }
        self.last = u32::try_from((self.len() - 1) * size_of::<Line>()).expect("a small cache");
        self.too_long = on_path!(self.cpu, line_bytes()) + 1;
        self.too_long_inline = if self.cpu == Cpu::PORTABLE { 0 } else { self.too_long };
    }

    /// Stops taking names, and keeps those it has.
    pub(crate) fn close(&mut self) {
        (self.too_long, self.too_long_inline) = (0, 0);
    }

    #[inline(always)]
    pub(crate) fn is_open(&self) -> bool {
        self.too_long > 0
    }

    #[inline(always)]
    pub(crate) fn takes(&self, name: &str) -> bool {
        name.len() < self.too_long
    }

    /// As [`read`](Self::read), if that takes no call and `name` is taken.
    #[inline(always)]
    pub(crate) fn read_inline(&self, name: &str) -> Option<Reading> {
        (name.len() < self.too_long_inline).then(
            #[inline(always)]
            || {
                // SAFETY: `open` sets the field above 0 only on another path.
                unsafe { std::hint::assert_unchecked(self.cpu != Cpu::PORTABLE) };
                // SAFETY: the name is taken, so there are lines and it fits in one.
                unsafe { self.read_unchecked(self.cpu, name.as_bytes()) }
            },
        )
    }

    /// Looks for `name`, unless closed. It is never a hit if it is not taken. `cpu` is this
    /// array's own path, as a constant that the compiler can see.
    #[inline(always)]
    pub(crate) fn read(&self, cpu: Cpu, name: &str) -> Option<Reading> {
        let fitting = &name.as_bytes()[..name.len().min(on_path!(cpu, line_bytes()))];
        // SAFETY: being open, it has lines, and the name has been cut to fit.
        let reading = self.is_open().then(
            #[inline(always)]
            || unsafe { self.read_unchecked(cpu, fitting) },
        )?;
        Some(Reading { hit: reading.hit & self.takes(name), ..reading })
    }

    /// # Safety
    /// There must be lines, and `name` must fit in one.
    #[inline(always)]
    unsafe fn read_unchecked(&self, cpu: Cpu, name: &[u8]) -> Reading {
        let lines = self.lines.as_ptr();
        // SAFETY: any offset masked by `last` is that of a line, and the back ends return one.
        unsafe {
            let (offset, hit) = on_path!(cpu, read_line(lines, self.last, name));
            Reading { place: Place(offset as u32), hit, symbol: (*lines.byte_add(offset)).symbol }
        }
    }

    /// Puts `name` at the `place` that a reading gave, if it is taken.
    #[inline(always)]
    pub(crate) fn write(&mut self, cpu: Cpu, Place(offset): Place, name: &str, symbol: Symbol) {
        if self.takes(name) {
            let line = &mut self.lines[offset as usize / size_of::<Line>()];
            on_path!(cpu, write_line(line, name.as_bytes(), symbol));
        }
    }
}
