//! A line of a handle's cache, laid out to be compared with a name in one vector register.

use super::{Text, Words};
use crate::Symbol;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Line {
    pub(crate) len: u32,
    pub(crate) symbol: Symbol,
    pub(crate) name: Words,
}

impl Line {
    /// The bits of a name by which its line is chosen.
    #[inline(always)]
    pub(crate) fn key([_, b, c]: Words) -> u64 {
        b.wrapping_add(c)
    }

    /// As [`Cpu::match_line`](super::Cpu::match_line).
    #[inline(always)]
    pub(super) fn matching<'a>(
        name: impl Text,
        choose: impl FnOnce(u64) -> &'a Self,
    ) -> (Symbol, bool) {
        let words = name.words();
        let line = choose(Self::key(words));
        let ([a, b, c], [x, y, z]) = (words, line.name);
        (line.symbol, a ^ x | b ^ y | c ^ z | u64::from(line.len ^ name.bytes().len() as u32) == 0)
    }
}
