//! The names whose hashes share some bits, and how they are split between two successors.

use crate::buckets::{self, Contents, EMPTY, FIRST_MARKER, Hash, MAX_BITS, Probe, Vacancy};
use crate::cpu::{Access, Bucket, Cpu, SLOTS, prefetch};
use crate::raw::{OnceBox, SharedBuckets};
use crate::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicUsize, fence};
use crate::sync::{Step, checkpoint};
use crate::table::Query;
use crate::{Event, Symbol};

/// A segment has 2^`SEGMENT_BITS` home slots, in 8 KiB.
pub(super) const SEGMENT_BITS: u32 = if cfg!(loom) { 2 } else { 11 };
pub(super) const HOME_MASK: u32 = (1 << SEGMENT_BITS) - 1;
const HOME_BUCKETS: usize = (1 << SEGMENT_BITS) / SLOTS;
/// A segment splits at a load of this many 64ths, or up to four more. They differ so that the
/// segments of one size do not all split at once.
const LOWEST_LOAD: u32 = 52;
/// Stops a bucket from taking more names. Every other marker is some page's empty slot.
const SEALED: u32 = FIRST_MARKER;

/// Buckets, and the value that marks their empty slots.
///
/// A page cannot be freed, since readers do not announce themselves, so it is reused by a later
/// segment. Each use has a new marker, so that an insert that was meant for the last one fails.
#[derive(Clone)]
pub(super) struct Page {
    /// At least [`HOME_BUCKETS`]. Only a poor hash needs more, for the names that it displaces.
    buckets: SharedBuckets,
    empty: u32,
}

impl Page {
    pub(super) fn new(names: usize, bytes: &AtomicUsize) -> Self {
        let buckets = SharedBuckets::filled::<EMPTY>(Self::buckets_for(names));
        // A page is used by two segments on average, and has a header and room for alignment.
        bytes.fetch_add(
            size_of_val(&*buckets) + 2 * size_of::<Segment>() + size_of::<Bucket>(),
            Relaxed,
        );
        Self { buckets, empty: EMPTY }
    }

    fn buckets_for(names: usize) -> usize {
        HOME_BUCKETS.max(2 * names / SLOTS)
    }

    /// The same buckets under the next marker, if there is one.
    fn reused(&self) -> Option<Self> {
        let empty = self.empty - 1;
        (empty > SEALED).then(|| Self { buckets: self.buckets.clone(), empty })
    }
}

pub(super) struct Segment {
    page: Page,
    /// An index made of such segments has 2^`bits` slots, and a symbol has that many bits.
    pub(super) bits: u32,
    symbol_mask: u32,
    last_symbol: u32,
    /// Once this is set the page may be reused, so nothing that is read from it counts.
    pub(super) halves: OnceBox<[Segment; 2]>,
}

/// The fewest bits with which every segment takes `symbol`.
pub(super) fn bits_for(symbol: usize) -> Option<u32> {
    (SEGMENT_BITS..=MAX_BITS)
        .find(|&bits| buckets::last_symbol(bits, LOWEST_LOAD) as usize >= symbol)
}

impl Segment {
    /// `prefix` is the hash of any of its names.
    pub(super) fn new(page: Page, bits: u32, prefix: u32) -> Self {
        let [last_symbol, highest] =
            [0, 4].map(|more| buckets::last_symbol(bits, LOWEST_LOAD + more));
        let symbol_mask = (1 << bits) - 1;
        let number = (prefix & symbol_mask) >> SEGMENT_BITS;
        let later = (u64::from(highest - last_symbol) * u64::from(number.reverse_bits())) >> 32;
        Self {
            page,
            bits,
            symbol_mask,
            last_symbol: last_symbol + later as u32,
            halves: OnceBox::empty(),
        }
    }

    #[inline(always)]
    pub(super) fn buckets(&self) -> &[Bucket] {
        &self.page.buckets
    }

    #[inline(always)]
    pub(super) fn half_for(&self, hash: Hash) -> usize {
        (hash.bits() >> self.bits & 1) as usize
    }

    #[inline(always)]
    pub(super) fn takes(&self, symbol: Symbol) -> bool {
        symbol.bits() <= self.last_symbol
    }

    /// Searches for the name, or gives `None` if this segment has been replaced.
    #[inline(always)]
    pub(super) fn probe(&self, query: impl Query) -> Option<Probe<'_>> {
        let (hash, current) = (Hash::new(query.hash()), || self.halves.get().is_none());
        let probe = buckets::probe(
            query.cpu(),
            self.buckets(),
            hash.home(HOME_MASK),
            (hash, self.symbol_mask),
            #[inline(always)]
            || query.record(Event::Probe),
            #[inline(always)]
            |symbol| current() && query.is(symbol),
        );
        (matches!(probe, Probe::Found(_)) || current()).then_some(probe)
    }

    /// What [`probe`](Self::probe) would find, if that is room at home with no text to compare.
    #[inline(always)]
    pub(super) fn clear_vacancy(&self, query: impl Query) -> Option<Vacancy<'_>> {
        let hash = Hash::new(query.hash());
        // SAFETY: a page has every home bucket.
        let home = unsafe { self.buckets().get_unchecked(hash.home(HOME_MASK)) };
        let vacancy = home.clear_vacancy(query.cpu(), hash, self.symbol_mask);
        vacancy.filter(|_| self.halves.get().is_none())
    }

    /// Gives a vacant slot to `symbol`. On failure, says whether the slot was sealed.
    #[inline(always)]
    pub(super) fn fill(&self, vacancy: Vacancy<'_>, symbol: Symbol) -> Result<(), bool> {
        let swapped =
            vacancy.slot.compare_exchange(self.page.empty, vacancy.value(symbol), AcqRel, Acquire);
        swapped.map(|_| ()).map_err(|found| found == SEALED)
    }

    /// Stops anything more being added to `bucket`, and says what it holds.
    #[inline(always)]
    fn seal(&self, cpu: Cpu, bucket: &Bucket) -> Contents {
        loop {
            let contents = bucket.contents(cpu, self.symbol_mask);
            // Inserts go to the first empty slot, so sealing that one is enough.
            let Some(first) = bucket.first_of(contents.vacant) else { return contents };
            match first.compare_exchange(self.page.empty, SEALED, AcqRel, Acquire) {
                Err(name) if name < FIRST_MARKER => {}
                _ => return contents,
            }
        }
    }

    /// Returns once this segment has its halves. Any number of threads may split it at once: each
    /// fills pages of its own, and the first to finish is right. `spares` are pages to reuse.
    #[inline(always)]
    pub(super) fn split(&self, query: impl Query, spares: &mut Vec<Page>, bytes: &AtomicUsize) {
        let (cpu, bit, bits) = (query.cpu(), 1 << self.bits, MAX_BITS.min(self.bits + 1));
        let (mut symbols, mut names) = (Vec::with_capacity(HOME_BUCKETS), [0; 2]);
        let mut at_home = [[0; 2]; HOME_BUCKETS];
        self.buckets().iter().for_each(|bucket| prefetch(bucket, Access::Write));
        for (number, bucket) in self.buckets().iter().enumerate() {
            let contents = self.seal(cpu, bucket);
            bucket.list_displaced(&contents, self.symbol_mask, &mut symbols);
            if let Some(at_home) = at_home.get_mut(number) {
                *at_home = contents.at_home;
            }
        }
        checkpoint(Step::Sealed);
        if self.halves.get().is_some() {
            return;
        }
        for (half, names) in names.iter_mut().enumerate() {
            *names = at_home.iter().map(|chosen| chosen[half].count_ones() as usize).sum();
        }
        symbols.iter().for_each(|&symbol| query.prefetch_text(symbol));
        let rehash = |&symbol| (Hash::new(query.rehash(symbol)), symbol);
        let displaced: Vec<_> = symbols.iter().map(rehash).collect();
        displaced.iter().for_each(|&(hash, _)| names[self.half_for(hash)] += 1);

        let pages = names.map(|names| {
            let fits = |page: &Page| page.buckets.len() >= Page::buckets_for(names);
            let spare = spares.iter().position(fits).map(|place| spares.swap_remove(place));
            spare.unwrap_or_else(|| Page::new(names, bytes))
        });
        // A late reader of a spare page who sees these writes then sees that its segment is gone.
        fence(Release);
        for (half, page) in pages.iter().enumerate() {
            for (number, new) in page.buckets.iter().enumerate() {
                let chosen = at_home.get(number).map_or(0, |chosen| chosen[half]);
                cpu.refill(new, &self.buckets()[number % HOME_BUCKETS], chosen, page.empty);
            }
        }
        for (hash, symbol) in displaced {
            let (page, key) = (&pages[self.half_for(hash)], (hash, (1 << bits) - 1));
            assert!(buckets::place(cpu, &page.buckets, hash.home(HOME_MASK), key, symbol));
        }
        checkpoint(Step::Copied);

        let (prefix, [low, high]) = (query.hash() as u32 & !bit, pages);
        let halves = [Self::new(low, bits, prefix), Self::new(high, bits, prefix | bit)];
        match self.halves.set(Box::new(halves)) {
            Ok(()) => spares.extend(self.page.reused()),
            Err(unused) => spares.extend(unused.map(|half| half.page)),
        }
    }
}
