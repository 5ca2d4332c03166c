//! When a cache is worth having, and how large.
//!
//! The tuner is consulted only after a number of misses, so a hit costs it one increment.

/// Names that a new handle passes on before it allocates: a short-lived one never does.
const FIRST_REVIEW: usize = 1024;
const MIN_LINES: usize = 512;
pub(super) const MAX_LINES: usize = 8192;
/// A cache has at most one line for this many of the table's names, or 16 bytes per name.
const NAMES_PER_LINE: usize = 2;
/// Where there are fewer hits per miss than this, as on a small table whose names are all in use,
/// it may have this many lines per name instead.
const CROWDED: usize = 4;
/// A cache doubles once it has missed this many times per line on names that the table had, and
/// a few thousand times more, so that a short job keeps the smallest.
const MISSES_TO_DOUBLE: usize = 2;
/// The most reviews for which a cache is bypassed before it is tried again.
const MAX_REST: usize = 256;

/// How many lines a handle's cache has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum CacheSize {
    #[default]
    Automatic,
    /// This many, or the next power of two, however often it misses.
    Fixed(usize),
}

/// What a hit saves, and what a miss adds when the table has the name, in rough nanoseconds.
pub(super) struct Stakes {
    pub(super) hit: u64,
    pub(super) miss: u64,
}

/// A new name takes a mispredicted branch anyway, so its miss adds less.
const NEW_NAME_MISS: u64 = 2;

pub(super) struct Tuner {
    /// Hits since the last review, wrapping round.
    pub(super) hits: usize,
    lines: usize,
    /// Misses that a larger cache might have saved, since this one took its size.
    avoidable_misses: usize,
    /// The handle's count of new names at the last review.
    added: usize,
    /// Misses between reviews, and those left until the next. With no cache, all names miss.
    window: usize,
    misses_left: isize,
    /// How many windows the next rest lasts. It doubles while the cache keeps failing.
    rest: usize,
    active: bool,
}

impl Tuner {
    #[inline]
    pub(super) const fn new() -> Self {
        let (window, misses_left) = (FIRST_REVIEW, FIRST_REVIEW as isize);
        Self {
            hits: 0,
            lines: MIN_LINES,
            avoidable_misses: 0,
            added: 0,
            window,
            misses_left,
            rest: 1,
            active: false,
        }
    }

    /// Counts misses, and says whether a review is due.
    #[inline(always)]
    pub(super) fn miss(&mut self, misses: usize) -> bool {
        self.misses_left -= misses as isize;
        self.misses_left <= 0
    }

    /// The lines that the cache should have until the next review, or `None` to bypass it.
    pub(super) fn review(
        &mut self,
        size: CacheSize,
        table_names: usize,
        added: usize,
        stakes: Stakes,
    ) -> Option<usize> {
        if let CacheSize::Fixed(lines) = size {
            self.misses_left = isize::MAX;
            return (lines > 0).then(|| lines.next_power_of_two());
        }
        let (hits, misses) =
            (std::mem::take(&mut self.hits), self.window + self.misses_left.unsigned_abs());
        let new = added.wrapping_sub(std::mem::replace(&mut self.added, added)).min(misses);
        let lost = (misses - new) as u64 * stakes.miss + new as u64 * NEW_NAME_MISS;
        let failing = self.active && (hits as u64).saturating_mul(stakes.hit) < lost;
        if self.active {
            self.avoidable_misses = self.avoidable_misses.saturating_add((misses - new).min(hits));
        }
        let crowded = (misses - new).saturating_mul(CROWDED) > hits;
        let most = if crowded {
            table_names.saturating_mul(CROWDED)
        } else {
            table_names / NAMES_PER_LINE
        };
        let affordable = 2 * self.lines <= most.min(MAX_LINES);
        if affordable && self.avoidable_misses >= MISSES_TO_DOUBLE * (self.lines + 2 * MIN_LINES) {
            (self.lines, self.avoidable_misses) = (2 * self.lines, 0);
        }
        let lines = self.lines;
        self.window = if failing { lines * self.rest } else { lines };
        if self.active {
            self.rest = if failing { MAX_REST.min(2 * self.rest) } else { 1 };
        }
        (self.active, self.misses_left) = (!failing, self.window as isize);
        self.active.then_some(lines)
    }
}
