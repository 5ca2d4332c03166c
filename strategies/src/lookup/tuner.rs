//! When a cache is worth having, and how large.
//!
//! The tuner is consulted only after a number of misses, so a hit costs it one increment.

/// Names that a new handle passes on before it allocates: a short-lived one never does.
const FIRST_REVIEW: usize = 1024;
const MIN_LINES: usize = 512;
/// Most programs gain little from more than this, so a cache goes there in one step.
const USUAL_LINES: usize = 2048;
const MAX_LINES: usize = 8192;
/// A cache that works has at most one line for this many of the table's names.
const NAMES_PER_LINE: usize = 2;
/// One that misses often may have this many lines per name, if that holds the whole table.
const LINES_PER_NAME: usize = 4;
/// Doubling saves about one miss in five, and its page faults cost about three misses per line.
const MISSES_PER_LINE: usize = 16;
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
        Self {
            hits: 0,
            lines: MIN_LINES,
            avoidable_misses: 0,
            added: 0,
            window: FIRST_REVIEW,
            misses_left: FIRST_REVIEW as isize,
            rest: 1,
            active: false,
        }
    }

    /// Counts a miss, and says whether a review is due.
    #[inline(always)]
    pub(super) fn miss(&mut self) -> bool {
        self.misses_left -= 1;
        self.misses_left == 0
    }

    /// The same for several.
    #[inline(always)]
    pub(super) fn misses(&mut self, misses: usize) -> bool {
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
        let hits = std::mem::take(&mut self.hits);
        let misses = self.window + self.misses_left.unsigned_abs();
        let new = added.wrapping_sub(std::mem::replace(&mut self.added, added)).min(misses);
        let could_fit = table_names <= MAX_LINES / 2;
        self.window = self.lines;
        if !self.active {
            self.active = true;
        } else if (hits as u64).saturating_mul(stakes.hit)
            >= (misses - new) as u64 * stakes.miss + new as u64 * NEW_NAME_MISS
        {
            self.rest = 1;
            self.avoidable_misses = self.avoidable_misses.saturating_add(misses - new);
            if self.avoidable_misses >= MISSES_PER_LINE * (self.lines - MIN_LINES / 2) {
                self.grow(table_names, new < misses / 16, could_fit && misses > hits / 6);
            }
        } else {
            // A few hits show that the names are short and are used again, and earlier rests that
            // the handle lives long enough to gain.
            let promising = self.rest > 4 && hits > misses / 16 && new < misses / 2;
            if !(promising && could_fit && self.double(table_names * LINES_PER_NAME)) {
                (self.active, self.window) = (false, self.lines * self.rest);
                self.rest = MAX_REST.min(2 * self.rest);
            }
        }
        self.misses_left = self.window as isize;
        self.active.then_some(self.lines)
    }

    /// Enlarges a cache that works. A table that is `settled` has stopped growing.
    fn grow(&mut self, table_names: usize, settled: bool, crowded: bool) {
        let most = table_names / NAMES_PER_LINE;
        if self.lines < USUAL_LINES && most >= USUAL_LINES {
            (self.lines, self.avoidable_misses) = (USUAL_LINES, 0);
        } else if settled || self.lines >= USUAL_LINES {
            self.double(if settled && crowded { table_names * LINES_PER_NAME } else { most });
        }
    }

    /// Doubles the lines, unless that would make more than `most`.
    fn double(&mut self, most: usize) -> bool {
        let allowed = 2 * self.lines <= most.min(MAX_LINES);
        if allowed {
            (self.lines, self.avoidable_misses) = (2 * self.lines, 0);
        }
        allowed
    }
}
