//! How a table hashes and compares names.

use std::borrow::Cow;
use std::fmt;
use std::hash::{BuildHasher, Hasher};

use crate::Key;
use crate::cpu::{Cpu, GOLDEN, Seed, Text, fold_multiply};

/// How a table hashes and compares names of type `T`. Every [`BuildHasher`] is one, and a bare hash function
/// needs only [`hash`](Self::hash).
///
/// ```
/// use internlab_strategies::{KeyPolicy, LockFreeInterner};
///
/// #[derive(Default)]
/// struct ByteSum;
///
/// impl KeyPolicy for ByteSum {
///     fn hash(&self, name: &str) -> u64 {
///         name.bytes().map(u64::from).sum()
///     }
/// }
///
/// let names = LockFreeInterner::<ByteSum>::default();
/// assert_ne!(names.intern("ab"), names.intern("ba"));
/// ```
pub trait KeyPolicy<T: Key + ?Sized = str> {
    /// Whether [`equal`](Self::equal) ignores ASCII case. This cannot be set for UTF-16.
    const IGNORES_CASE: bool = false;

    /// The hash of `name`. Equal names must have equal hashes.
    fn hash(&self, name: &T) -> u64;

    /// The hash that a table uses, in which every bit must be good. By default it is
    /// [`hash`](Self::hash), spread so that a 32-bit or lopsided one will do.
    #[inline(always)]
    fn table_hash(&self, _cpu: Cpu, name: &T) -> u64 {
        fold_multiply(self.hash(name), GOLDEN)
    }

    /// Whether `name` and the `stored` text are the same name.
    #[inline(always)]
    fn equal(&self, cpu: Cpu, name: &T, stored: &T) -> bool {
        cpu.equal(name, stored, Self::IGNORES_CASE)
    }

    /// As [`Interner::canonical`](crate::Interner::canonical). Tables never call it.
    fn canonical(name: &str) -> Cow<'_, str> {
        if Self::IGNORES_CASE { name.to_ascii_lowercase().into() } else { name.into() }
    }

    /// The back end that a table with this policy uses, and passes to the other methods.
    fn cpu(&self) -> Cpu {
        Cpu::detect()
    }

    /// Lets a table run the built-in hash on a name that it has already read into registers.
    #[doc(hidden)]
    #[inline(always)]
    fn built_in_seed(&self) -> Option<&Seed> {
        None
    }
}

impl<S: BuildHasher, T: Key + ?Sized> KeyPolicy<T> for S {
    #[inline]
    fn hash(&self, name: &T) -> u64 {
        let mut hasher = self.build_hasher();
        hasher.write(name.key_bytes());
        hasher.finish()
    }
}

/// A policy, with the back end that it has chosen.
#[derive(Clone)]
pub(crate) struct Keys<K> {
    policy: K,
    pub(crate) cpu: Cpu,
}

impl<K> Keys<K> {
    pub(crate) fn new<T: Key + ?Sized>(policy: K) -> Self
    where
        K: KeyPolicy<T>,
    {
        const { assert!(!K::IGNORES_CASE || T::UNIT == 1, "UTF-16 keys cannot ignore case") };
        Self { cpu: policy.cpu(), policy }
    }

    /// `cpu` is this policy's own, passed so that the compiler can see which it is.
    #[inline(always)]
    pub(crate) fn hash<N: Text>(&self, cpu: Cpu, name: N) -> u64
    where
        K: KeyPolicy<N::Key>,
    {
        match self.policy.built_in_seed() {
            Some(seed) => cpu.hash(seed, name, K::IGNORES_CASE),
            None => self.policy.table_hash(cpu, name.key()),
        }
    }

    #[inline(always)]
    pub(crate) fn equal<N: Text>(&self, cpu: Cpu, name: N, stored: impl Text<Key = N::Key>) -> bool
    where
        K: KeyPolicy<N::Key>,
    {
        match self.policy.built_in_seed() {
            Some(_) => cpu.equal(name, stored, K::IGNORES_CASE),
            None => self.policy.equal(cpu, name.key(), stored.key()),
        }
    }
}

/// The built-in hash, with a new random seed for each value. Use it through its aliases.
#[derive(Clone)]
pub struct Seeded<const IGNORE_CASE: bool, const PORTABLE: bool> {
    seed: Seed,
    cpu: Cpu,
}

/// The default policy: exact spelling, on the fastest back end that this processor has.
pub type Exact = Seeded<false, false>;

/// [`Exact`], held to the back end that every processor has.
pub type Portable = Seeded<false, true>;

/// Spellings that differ only in ASCII case are one name. The first is kept.
pub type IgnoreAsciiCase = Seeded<true, false>;

impl<const IGNORE_CASE: bool, const PORTABLE: bool> Seeded<IGNORE_CASE, PORTABLE> {
    /// The policy with a seed of your own. Pass a random number where the standard library has
    /// none to give, as on `wasm32-unknown-unknown`.
    pub fn with_seed(seed: u64) -> Self {
        Self::new(Seed::expand(seed))
    }

    fn new(seed: Seed) -> Self {
        Self { seed, cpu: if PORTABLE { Cpu::PORTABLE } else { Cpu::detect() } }
    }
}

impl<const IGNORE_CASE: bool, const PORTABLE: bool> Default for Seeded<IGNORE_CASE, PORTABLE> {
    fn default() -> Self {
        Self::new(Seed::random())
    }
}

impl<const IGNORE_CASE: bool, const PORTABLE: bool> fmt::Debug for Seeded<IGNORE_CASE, PORTABLE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seeded").field("cpu", &self.cpu).finish_non_exhaustive()
    }
}

impl<T: Key + ?Sized, const IGNORE_CASE: bool, const PORTABLE: bool> KeyPolicy<T>
    for Seeded<IGNORE_CASE, PORTABLE>
{
    const IGNORES_CASE: bool = IGNORE_CASE;

    #[inline]
    fn hash(&self, name: &T) -> u64 {
        self.cpu.specialize(
            &self.seed,
            name,
            #[inline(always)]
            |cpu, seed, name| cpu.hash(seed, name, IGNORE_CASE),
        )
    }

    #[inline(always)]
    fn table_hash(&self, cpu: Cpu, name: &T) -> u64 {
        cpu.hash(&self.seed, name, IGNORE_CASE)
    }

    fn cpu(&self) -> Cpu {
        self.cpu
    }

    #[inline(always)]
    fn built_in_seed(&self) -> Option<&Seed> {
        Some(&self.seed)
    }
}
