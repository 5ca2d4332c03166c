//! The contestant that does nothing.

use std::ops::Range;

use internlab_strategies::{Abilities, InternError, Interner, Local};

use super::Roster;
use crate::measure::loops::touch;
use crate::results::{Origin, Role};

pub(super) fn register(roster: &mut Roster) {
    let floor = roster.concurrent::<Nothing>("nothing");
    floor
        .origin(Origin::Control, "internlab")
        .summary("a control: does nothing, and so shows the cost of the timed loop itself");
    floor.info.role = Role::Floor;
    floor.factory.checked = false;
}

/// Reads a name's length and first byte and keeps nothing, so its time is the harness's own.
#[derive(Debug, Default)]
struct Nothing;

impl Interner for Nothing {
    type Symbol = u32;

    const ABILITIES: Abilities = Abilities { len: false, ..Abilities::ORDINARY };

    #[inline]
    fn try_intern(&self, name: &str) -> Result<u32, InternError> {
        Ok(touch(name) as u32)
    }

    #[inline]
    fn find(&self, name: &str) -> Option<u32> {
        std::hint::black_box(touch(name));
        None
    }

    #[inline]
    fn with_text<R>(&self, symbol: &u32, read: impl FnOnce(&str) -> R) -> R {
        std::hint::black_box(*symbol);
        read("")
    }

    fn len(&self) -> usize {
        0
    }

    #[inline]
    fn local(&self) -> impl Local<Symbol = u32> {
        Self
    }
}

impl Local for Nothing {
    type Symbol = u32;

    #[inline]
    fn try_intern(&mut self, name: &str) -> Result<u32, InternError> {
        Interner::try_intern(self, name)
    }

    #[inline]
    fn find(&mut self, name: &str) -> Option<u32> {
        Interner::find(self, name)
    }

    /// Slicing is left to the contestants, some of whom do it more cheaply than `str` does. The
    /// time that is subtracted from theirs must be time that they all spend.
    #[inline(always)]
    fn intern_range(&mut self, source: &str, range: Range<usize>) -> u32 {
        u32::from(source.as_bytes()[range.start]) + range.end as u32
    }
}
