//! The one-thread table's index: one array of buckets, laid out as `buckets` describes.
//!
//! Nobody else can be reading, so a resize simply replaces the array. The slots have the atomic
//! type that the shared table's have, but are only ever read and written plainly.

use std::hint::cold_path;

use super::texts::Texts;
use crate::buckets::{self, EMPTY, Hash, MAX_BITS, Probe};
use crate::cpu::{Access, Bucket, Cpu, SLOTS, Text, prefetch};
use crate::error::Full;
use crate::key_policy::Keys;
use crate::lookup::{Backend, CacheSize, Lookup};
use crate::raw::SharedBuckets;
use crate::symbol::Candidate;
use crate::sync::atomic::Ordering::Relaxed;
use crate::{Key, KeyPolicy, Symbol};

const FIRST_BITS: u32 = 8;
/// The index doubles at a load of this many 64ths.
const LOAD: u32 = 48;

pub(crate) struct Flat<T: ?Sized, K> {
    buckets: SharedBuckets,
    /// One less than the number of slots.
    mask: u32,
    /// The names that it takes before the next resize.
    limit: usize,
    pub(super) texts: Texts<T>,
    pub(super) keys: Keys<K>,
}

fn empty_buckets(bits: u32) -> SharedBuckets {
    SharedBuckets::filled::<EMPTY>((1 << bits) / SLOTS)
}

impl<T: Key + ?Sized, K> Flat<T, K> {
    pub(super) fn new(keys: Keys<K>, capacity: usize) -> Self {
        let fits = |&bits: &u32| buckets::last_symbol(bits, LOAD) as usize >= capacity;
        let bits =
            (FIRST_BITS..=MAX_BITS).find(fits).expect("the capacity is over 1.4 billion names");
        let (mask, limit) = ((1 << bits) - 1, buckets::last_symbol(bits, LOAD) as usize);
        Self {
            buckets: empty_buckets(bits),
            mask,
            limit,
            texts: Texts::with_capacity(capacity),
            keys,
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.buckets) + self.texts.memory_bytes()
    }

    pub(super) fn clear(&mut self) {
        self.buckets
            .iter()
            .flat_map(|bucket| &bucket.0)
            .for_each(|slot| slot.store(EMPTY, Relaxed));
        self.texts.clear();
    }

    #[inline(always)]
    fn home(&self, hash: Hash) -> &Bucket {
        // SAFETY: the mask leaves the number of a bucket.
        unsafe { self.buckets.get_unchecked(hash.home(self.mask)) }
    }
}

impl<T: Key + ?Sized, K: KeyPolicy<T>> Flat<T, K> {
    #[inline(always)]
    fn probe<'a>(&self, cpu: Cpu, buckets: &'a [Bucket], name: &T, hash: u64) -> Probe<'a> {
        let hash = Hash::new(hash);
        buckets::probe(
            cpu,
            buckets,
            hash.home(self.mask),
            (hash, self.mask),
            || (),
            #[inline(always)]
            |symbol| self.verify(cpu, Candidate(symbol.bits()), name).is_some(),
        )
    }

    #[inline(always)]
    fn search_or_add_in_any_case(&mut self, cpu: Cpu, name: &T, hash: u64) -> Result<Symbol, Full> {
        if self.texts.len() >= self.limit {
            cold_path();
            cpu.run(
                &mut *self,
                (),
                #[inline(always)]
                |cpu, flat, ()| flat.resize(cpu),
            )?;
        }
        let vacancy = match self.probe(cpu, &self.buckets, name, hash) {
            Probe::Found(symbol) => return Ok(symbol),
            Probe::Vacant(vacancy) => vacancy,
            Probe::Full => unreachable!("the index is resized before it is full"),
        };
        self.texts.reserve(name.key_bytes().len())?;
        let symbol = self.texts.push(cpu, name).ok_or(Full::Symbols)?;
        vacancy.slot.store(vacancy.value(symbol), Relaxed);
        Ok(symbol)
    }

    #[inline(always)]
    fn resize(&mut self, cpu: Cpu) -> Result<(), Full> {
        let bits = Some(self.mask.count_ones() + 1)
            .filter(|&bits| bits <= MAX_BITS)
            .ok_or(Full::Symbols)?;
        let (new, mask, mut displaced) = (empty_buckets(bits), (1 << bits) - 1, Vec::new());
        for (number, old) in self.buckets.iter().enumerate() {
            let contents = old.contents(cpu, self.mask);
            old.list_displaced(&contents, self.mask, &mut displaced);
            for (half, chosen) in contents.at_home.into_iter().enumerate() {
                cpu.refill(&new[number + half * self.buckets.len()], old, chosen, EMPTY);
            }
        }
        let rehash = |symbol: Symbol| {
            Some((Hash::new(self.hash(cpu, self.texts.get(symbol.index())?)), symbol))
        };
        for (hash, symbol) in displaced.into_iter().filter_map(rehash).collect::<Vec<_>>() {
            assert!(buckets::place(cpu, &new, hash.home(mask), (hash, mask), symbol));
        }
        (self.buckets, self.mask, self.limit) =
            (new, mask, buckets::last_symbol(bits, LOAD) as usize);
        Ok(())
    }
}

impl<T: Key + ?Sized, K: KeyPolicy<T>> Lookup for Flat<T, K> {
    type Key = T;

    #[inline(always)]
    fn cpu(&self) -> Cpu {
        self.keys.cpu
    }

    #[inline]
    fn rough_len(&self) -> usize {
        self.texts.len()
    }

    fn cache_size(&self) -> CacheSize {
        CacheSize::Automatic
    }

    #[inline(always)]
    fn hash(&self, cpu: Cpu, name: impl Text<Key = T>) -> u64 {
        self.keys.hash(cpu, name)
    }

    #[inline(always)]
    fn prefetch_candidate(&self, hash: u64, _: Access) {
        prefetch(self.home(Hash::new(hash)), Access::Read);
    }

    #[inline(always)]
    fn prefetch_span(&self, candidate: Candidate) {
        self.texts.prefetch_span(candidate.index());
    }

    #[inline(always)]
    fn prefetch_text(&self, candidate: Candidate) {
        if let Some(text) = self.texts.get(candidate.index()) {
            prefetch(text.bytes().as_ptr(), Access::Read);
        }
    }

    #[inline(always)]
    fn candidate(&self, cpu: Cpu, hash: u64) -> Option<Candidate> {
        let hash = Hash::new(hash);
        Some(hash.candidate(cpu, self.home(hash), &self.mask))
    }

    #[inline(always)]
    fn verify(&self, cpu: Cpu, candidate: Candidate, name: impl Text<Key = T>) -> Option<Symbol> {
        if !self.keys.equal(cpu, name, self.texts.get(candidate.index())?) {
            cold_path();
            return None;
        }
        Symbol::from_bits(candidate.0)
    }

    #[inline(always)]
    fn search(&self, cpu: Cpu, name: &T, hash: u64) -> Option<Symbol> {
        let bits = Hash::new(hash);
        if self.home(bits).clear_vacancy(cpu, bits, self.mask).is_some() {
            return None;
        }
        if let Probe::Found(symbol) = self.probe(cpu, &self.buckets, name, hash) {
            Some(symbol)
        } else {
            None
        }
    }
}

impl<T: Key + ?Sized, K: KeyPolicy<T>> Backend for Flat<T, K> {
    type Table = Self;

    const CACHED: bool = true;

    #[inline(always)]
    fn table(&self) -> &Self {
        self
    }

    /// Most new names find room at home, and no tag like theirs. That case is kept short.
    #[inline(always)]
    fn search_or_add(
        &mut self,
        cpu: Cpu,
        name: impl Text<Key = T>,
        hash: u64,
    ) -> Result<Symbol, Full> {
        let bits = Hash::new(hash);
        if cpu.copies_inline(name)
            && self.texts.len() < self.limit
            && let Some(vacancy) =
                self.buckets[bits.home(self.mask)].clear_vacancy(cpu, bits, self.mask)
            && let Some(symbol) = self.texts.push(cpu, name)
        {
            vacancy.slot.store(vacancy.value(symbol), Relaxed);
            return Ok(symbol);
        }
        cold_path();
        cpu.run(
            (self, hash),
            name.key(),
            #[inline(always)]
            |cpu, (flat, hash), name| flat.search_or_add_in_any_case(cpu, name, hash),
        )
    }

    #[inline(always)]
    fn added(&self) -> usize {
        self.texts.len()
    }
}
