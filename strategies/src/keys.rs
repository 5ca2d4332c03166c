//! How a table hashes and compares names.

use std::borrow::Cow;
use std::fmt;
use std::hash::{BuildHasher, Hasher};

use crate::cpu::{Cpu, GOLDEN, Seed, fold_multiply};

/// How a table hashes and compares names. Every [`BuildHasher`] is one, and a bare hash function
/// needs only [`hash`](Self::hash).
///
/// ```
/// use internlab_strategies::{Interner, KeyPolicy, LockFreeInterner};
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
pub trait KeyPolicy {
    /// Whether [`equal`](Self::equal) ignores ASCII case.
    const IGNORES_CASE: bool = false;

    /// The hash of `name`. Equal names must have equal hashes.
    fn hash(&self, name: &str) -> u64;

    /// The hash that a table uses, in which every bit must be good. By default it is
    /// [`hash`](Self::hash), spread so that a 32-bit or lopsided one will do.
    #[inline(always)]
    fn table_hash(&self, _cpu: Cpu, name: &str) -> u64 {
        fold_multiply(self.hash(name), GOLDEN)
    }

    /// Whether `name` and the `stored` text are the same name.
    #[inline(always)]
    fn equal(&self, cpu: Cpu, name: &str, stored: &str) -> bool {
        cpu.equal::<false>(name, stored)
    }

    /// As [`Interner::canonical`](crate::Interner::canonical). Tables never call it.
    fn canonical(name: &str) -> Cow<'_, str> {
        if Self::IGNORES_CASE { name.to_ascii_lowercase().into() } else { name.into() }
    }

    /// The path that a table with this policy takes, and passes to the other methods.
    fn cpu(&self) -> Cpu {
        Cpu::detect()
    }
}

impl<S: BuildHasher> KeyPolicy for S {
    #[inline]
    fn hash(&self, name: &str) -> u64 {
        let mut hasher = self.build_hasher();
        hasher.write(name.as_bytes());
        hasher.finish()
    }
}

/// Our own hash, with a new random seed for each value. Use it through its aliases.
#[derive(Clone)]
pub struct Seeded<const IGNORE_CASE: bool, const PORTABLE: bool> {
    seed: Seed,
    cpu: Cpu,
}

/// The default policy: exact spelling, on the fastest path that this processor has.
pub type Exact = Seeded<false, false>;

/// [`Exact`], held to the path that every processor has.
pub type Portable = Seeded<false, true>;

/// Spellings that differ only in ASCII case are one name. The first is kept.
pub type IgnoreAsciiCase = Seeded<true, false>;

impl<const IGNORE_CASE: bool, const PORTABLE: bool> Default for Seeded<IGNORE_CASE, PORTABLE> {
    fn default() -> Self {
        Self { seed: Seed::random(), cpu: if PORTABLE { Cpu::PORTABLE } else { Cpu::detect() } }
    }
}

impl<const IGNORE_CASE: bool, const PORTABLE: bool> fmt::Debug for Seeded<IGNORE_CASE, PORTABLE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seeded").field("cpu", &self.cpu).finish_non_exhaustive()
    }
}

impl<const IGNORE_CASE: bool, const PORTABLE: bool> KeyPolicy for Seeded<IGNORE_CASE, PORTABLE> {
    const IGNORES_CASE: bool = IGNORE_CASE;

    #[inline]
    fn hash(&self, name: &str) -> u64 {
        self.cpu.run_inline(
            self,
            name,
            #[inline(always)]
            |cpu, keys, name, ()| keys.table_hash(cpu, name),
        )
    }

    #[inline(always)]
    fn table_hash(&self, cpu: Cpu, name: &str) -> u64 {
        cpu.hash::<IGNORE_CASE>(&self.seed, name)
    }

    #[inline(always)]
    fn equal(&self, cpu: Cpu, name: &str, stored: &str) -> bool {
        cpu.equal::<IGNORE_CASE>(name, stored)
    }

    fn cpu(&self) -> Cpu {
        self.cpu
    }
}
