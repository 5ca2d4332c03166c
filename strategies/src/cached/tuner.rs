//! When a cache is worth having, and how large.
//!
//! The tuner is consulted only after a number of misses, so a hit costs it one increment.

/// Names that a new handle passes on before it allocates: a short-lived one never does.
const FIRST_REVIEW: usize = 1024;
pub(super) const MIN_LINES: usize = 256;
pub(super) const MAX_LINES: usize = 4096;
/// With this many of the table's names to a line, a cache adds 3 to 6 bytes to each.
const NAMES_PER_LINE: usize = 5;
/// The most reviews for which a cache stands aside before it tries again.
const MAX_REST: usize = 256;

pub(super) struct Tuner {
    /// Hits since the last review, and all names before it.
    pub(super) hits: usize,
    asked: usize,
    /// Misses between reviews, and those left until the next. Standing aside, all names miss.
    window: usize,
    misses_left: isize,
    /// How many windows the next rest lasts. It doubles while the cache keeps failing.
    rest: usize,
    active: bool,
}

/// What the cache should do until the next review.
pub(super) enum Verdict {
    Use { lines: usize },
    StandAside,
}

impl Tuner {
    #[inline]
    pub(super) const fn new() -> Self {
        let (window, misses_left) = (FIRST_REVIEW, FIRST_REVIEW as isize);
        Self { hits: 0, asked: 0, window, misses_left, rest: 1, active: false }
    }

    /// Counts misses, and says whether a review is due.
    #[inline(always)]
    pub(super) fn miss(&mut self, misses: usize) -> bool {
        self.misses_left -= misses as isize;
        self.misses_left <= 0
    }

    /// Judges a cache of `lines` lines, which pays if under `break_even` percent of names miss.
    pub(super) fn review(
        &mut self,
        lines: usize,
        table_names: usize,
        break_even: usize,
    ) -> Verdict {
        let misses = self.window + self.misses_left.unsigned_abs();
        let asked = misses + std::mem::take(&mut self.hits);
        self.asked += asked;
        let failing = self.active && misses * 100 > asked.saturating_mul(break_even);
        let affordable =
            (table_names / NAMES_PER_LINE).min(self.asked / 2).clamp(MIN_LINES, MAX_LINES);
        let lines = lines.max(1 << affordable.ilog2());
        self.window = if failing { lines * self.rest } else { lines };
        if self.active {
            self.rest = if failing { MAX_REST.min(2 * self.rest) } else { 1 };
        }
        self.active = !failing;
        self.misses_left = self.window as isize;
        if failing { Verdict::StandAside } else { Verdict::Use { lines } }
    }
}
