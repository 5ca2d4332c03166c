//! The one-thread table's memory: one buffer of text, one of offsets, and one of buckets.
//!
//! ```text
//! buckets ──► ends[index], ends[index + 1] ──► │ padding │ the texts, end to end │
//! ```
//!
//! Nobody else can be reading, so each buffer simply grows by reallocation. The slots have the
//! atomic type that the shared table's have, but are only ever read and written plainly.

use std::marker::PhantomData;

use crate::buckets::{self, EMPTY, Hash, MAX_BITS, Probe};
use crate::cpu::{Bucket, Cpu, PADDING, Padded, SLOTS, Slots, Text, cold_path, prefetch};
use crate::error::Full;
use crate::key_policy::Keys;
use crate::lookup::{Backend, CacheSize, Lookup};
use crate::raw::SharedBuckets;
use crate::symbol::Candidate;
use crate::sync::atomic::Ordering::Relaxed;
use crate::{Key, KeyPolicy, Symbol};

const FIRST_BITS: u32 = 8;
/// The index doubles at a load of this many 64ths.
const LOAD: u32 = 44;

pub(crate) struct Flat<T: ?Sized, K> {
    buckets: SharedBuckets,
    /// One less than the number of slots.
    mask: u32,
    /// Padding and then whole keys, in units that align any key.
    text: Vec<u16>,
    /// Where the padding ends and then where each name does, in bytes.
    ends: Vec<u32>,
    pub(super) keys: Keys<K>,
    key: PhantomData<T>,
}

fn empty_buckets(bits: u32) -> SharedBuckets {
    SharedBuckets::filled((1 << bits) / SLOTS, EMPTY)
}

impl<T: Key + ?Sized, K> Flat<T, K> {
    pub(super) fn new(keys: Keys<K>, capacity: usize) -> Self {
        let fits = |&bits: &u32| buckets::last_symbol(bits, LOAD) as usize >= capacity;
        let bits =
            (FIRST_BITS..=MAX_BITS).find(fits).expect("the capacity is over 1.4 billion names");
        let mut ends = Vec::with_capacity(capacity + 1);
        ends.push(PADDING as u32);
        let (buckets, text) = (empty_buckets(bits), vec![0; PADDING / 2]);
        Self { buckets, mask: (1 << bits) - 1, text, ends, keys, key: PhantomData }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        // SAFETY: the padding's end is never removed.
        unsafe { self.ends.len().unchecked_sub(1) }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.buckets) + 2 * self.text.capacity() + 4 * self.ends.capacity()
    }

    pub(super) fn clear(&mut self) {
        self.buckets
            .iter()
            .flat_map(|bucket| &bucket.0)
            .for_each(|slot| slot.store(EMPTY, Relaxed));
        self.text.truncate(PADDING / 2);
        self.ends.truncate(1);
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> Option<Padded<'_, T>> {
        // SAFETY: a name has two offsets, which `push` set around a whole key after the padding.
        (index < self.len()).then(|| unsafe {
            let [start, end] =
                [index, index + 1].map(|place| *self.ends.get_unchecked(place) as usize);
            Padded::ending_at(self.text.as_ptr().cast::<u8>().add(end), end - start)
        })
    }

    #[inline(always)]
    fn push(&mut self, name: &[u8], end: u32) {
        let start = end as usize - name.len();
        let units = (end as usize).div_ceil(2);
        if units > self.text.len() {
            // A page at a time, so that memory is touched little before it is used.
            self.text.resize(units + self.text.len().min(2048), 0);
        }
        // SAFETY: the buffer now reaches `end`, and `&mut self` keeps `name` out of it.
        unsafe { self.keys.cpu.copy(name, self.text.as_mut_ptr().cast::<u8>().add(start)) };
        self.ends.push(end);
    }

    #[inline(always)]
    fn home(&self, hash: Hash) -> &Bucket {
        // SAFETY: the mask leaves the number of a bucket.
        unsafe { self.buckets.get_unchecked(hash.home(self.mask)) }
    }
}

impl<T: Key + ?Sized, K: KeyPolicy<T>> Flat<T, K> {
    #[inline(always)]
    fn probe(&self, name: &T, hash: u64) -> Probe<'_> {
        let hash = Hash::new(hash);
        buckets::probe(
            &self.buckets,
            hash.home(self.mask),
            (hash, self.mask),
            || (),
            #[inline(always)]
            |symbol| self.verify(self.cpu(), Candidate(symbol.bits()), name).is_some(),
        )
    }

    #[cold]
    fn resize(&mut self) -> Result<(), Full> {
        let bits = Some(self.mask.count_ones() + 1)
            .filter(|&bits| bits <= MAX_BITS)
            .ok_or(Full::Symbols)?;
        let (new, mask, mut displaced) = (empty_buckets(bits), (1 << bits) - 1, Vec::new());
        for (number, old) in self.buckets.iter().enumerate() {
            let slots = Slots::load(old);
            old.list_displaced(slots, self.mask, &mut displaced);
            for half in 0..2 {
                let chosen = Bucket::at_home(slots, self.mask + 1, half);
                new[number + half * self.buckets.len()].refill(old, chosen, EMPTY);
            }
        }
        let rehash = |symbol: Symbol| {
            Some((Hash::new(self.hash(self.cpu(), self.get(symbol.index())?)), symbol))
        };
        for (hash, symbol) in displaced.into_iter().filter_map(rehash).collect::<Vec<_>>() {
            assert!(buckets::place(&new, hash.home(mask), (hash, mask), symbol));
        }
        (self.buckets, self.mask) = (new, mask);
        Ok(())
    }
}

impl<T: Key + ?Sized, K: KeyPolicy<T>> Lookup for Flat<T, K> {
    type Key = T;

    #[inline(always)]
    fn cpu(&self) -> Cpu {
        self.keys.cpu
    }

    #[inline(always)]
    fn hash(&self, cpu: Cpu, name: impl Text<Key = T>) -> u64 {
        self.keys.hash(cpu, name)
    }

    #[inline(always)]
    fn prefetch(&self, hash: u64) {
        prefetch(self.home(Hash::new(hash)));
    }

    #[inline(always)]
    fn candidate(&self, cpu: Cpu, hash: u64) -> Option<Candidate> {
        let hash = Hash::new(hash);
        Some(hash.candidate(cpu, self.home(hash), self.mask))
    }

    #[inline(always)]
    fn verify(&self, cpu: Cpu, candidate: Candidate, name: impl Text<Key = T>) -> Option<Symbol> {
        if !self.keys.equal(cpu, name, self.get(candidate.index())?) {
            cold_path();
            return None;
        }
        Symbol::from_bits(candidate.0)
    }

    #[inline(never)]
    fn search(&self, name: &T, hash: u64) -> Option<Symbol> {
        let bits = Hash::new(hash);
        if buckets::rules_out(&self.buckets, bits.home(self.mask), (bits, self.mask)) {
            return None;
        }
        if let Probe::Found(symbol) = self.probe(name, hash) { Some(symbol) } else { None }
    }
}

impl<T: Key + ?Sized, K: KeyPolicy<T>> Backend for Flat<T, K> {
    type Table = Self;

    const CACHED: bool = true;

    #[inline(always)]
    fn table(&self) -> &Self {
        self
    }

    #[inline(never)]
    fn search_or_add(&mut self, name: &T, hash: u64) -> Result<Symbol, Full> {
        if self.len() >= ((self.mask / 64 + 1) * LOAD) as usize {
            self.resize()?;
        }
        let vacancy = match self.probe(name, hash) {
            Probe::Found(symbol) => return Ok(symbol),
            Probe::Vacant(vacancy) => vacancy,
            Probe::Full => unreachable!("the index is resized before it is full"),
        };
        let symbol = Symbol::from_index(self.len()).ok_or(Full::Symbols)?;
        let end = self.ends[self.len()]
            .checked_add(name.key_bytes().len().try_into().map_err(|_| Full::Bytes)?)
            .ok_or(Full::Bytes)?;
        vacancy.slot.store(vacancy.value(symbol), Relaxed);
        self.push(name.key_bytes(), end);
        Ok(symbol)
    }

    #[inline(always)]
    fn added(&self) -> usize {
        self.len()
    }

    fn table_names(&self) -> usize {
        self.len()
    }

    fn cache_size(&self) -> CacheSize {
        CacheSize::Automatic
    }
}
