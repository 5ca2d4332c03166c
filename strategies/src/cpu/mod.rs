//! The few operations that decide a table's speed, with a portable and an AVX-512 back end.
//!
//! A table chooses its back end once, so each operation costs one predictable branch, and none
//! where the compiler can see the choice.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
mod seed;
#[cfg_attr(all(target_arch = "x86_64", not(any(loom, miri))), path = "slots_sse2.rs")]
mod slots;
#[cfg(all(test, not(loom)))]
mod tests;
mod text;

use crate::sync::atomic::AtomicU32;
pub(crate) use seed::Seed;
pub(crate) use slots::Slots;
pub(crate) use text::{Loaded, PADDING, Padded, SHORT, Text, Words, last_words};

/// Eight slots of an index, which are matched at once: half a cache line.
#[repr(C, align(32))]
pub(crate) struct Bucket(pub(crate) [AtomicU32; 8]);

/// The back end that a table hashes and compares with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(BackEnd);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum BackEnd {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

impl Cpu {
    /// The back end that every processor has.
    pub const PORTABLE: Self = Self(BackEnd::Portable);

    /// The fastest back end that this processor has.
    pub fn detect() -> Self {
        #[cfg(all(target_arch = "x86_64", not(loom)))]
        if let Some(vector) = avx512::Avx512::detect() {
            return Self(BackEnd::Avx512(vector));
        }
        Self::PORTABLE
    }

    /// Whether this back end reads `name` with one masked load.
    #[inline(always)]
    pub(crate) fn loads_whole(self, _name: impl Text) -> bool {
        match self.0 {
            BackEnd::Portable => false,
            #[cfg(target_arch = "x86_64")]
            BackEnd::Avx512(_) => avx512::loads_whole(_name),
        }
    }

    /// The hash of `name`. The back ends give different values.
    #[inline(always)]
    pub(crate) fn hash(self, seed: &Seed, name: impl Text, ignore_case: bool) -> u64 {
        match self.0 {
            BackEnd::Portable => portable::hash(seed, name, ignore_case),
            #[cfg(target_arch = "x86_64")]
            BackEnd::Avx512(vector) if ignore_case => vector.hash::<true>(seed, name),
            #[cfg(target_arch = "x86_64")]
            BackEnd::Avx512(vector) => vector.hash::<false>(seed, name),
        }
    }

    #[inline(always)]
    pub(crate) fn equal(self, name: impl Text, stored: impl Text, ignore_case: bool) -> bool {
        if name.bytes().len() != stored.bytes().len() {
            return false;
        }
        match self.0 {
            BackEnd::Portable => portable::equal(name, stored, ignore_case),
            #[cfg(target_arch = "x86_64")]
            BackEnd::Avx512(vector) if ignore_case => vector.equal::<true>(name, stored.bytes()),
            #[cfg(target_arch = "x86_64")]
            BackEnd::Avx512(vector) => vector.equal::<false>(name, stored.bytes()),
        }
    }

    /// Copies `name` to `target`.
    ///
    /// # Safety
    /// `target` must be valid for writing `name.len()` bytes that nothing else is using.
    #[inline(always)]
    pub(crate) unsafe fn copy(self, name: &[u8], target: *mut u8) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the name is short, and the caller vouches for the target.
            BackEnd::Avx512(vector) if avx512::loads_whole(name) => unsafe {
                vector.copy_short(name, target);
            },
            // SAFETY: the caller gives bytes that nothing else, `name` included, is using.
            _ => unsafe { target.copy_from_nonoverlapping(name.as_ptr(), name.len()) },
        }
    }

    /// `slot ^ key` for the slot in which that is at most `mask`, or 0 if there is none. If there
    /// are several, the result is any number up to `mask`.
    #[inline(always)]
    pub(crate) fn pick(self, bucket: &Bucket, key: u32, mask: u32) -> u32 {
        match self.0 {
            BackEnd::Portable => Slots::load(bucket).pick(key, mask),
            #[cfg(target_arch = "x86_64")]
            BackEnd::Avx512(vector) => vector.pick(bucket, key, mask),
        }
    }
}

/// Starts bringing `target` into the cache, where the processor has a stable way to ask.
#[inline(always)]
pub(crate) fn prefetch<T>(_target: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_target.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}

/// Tells the compiler that the branch which calls this is rare.
#[cold]
#[inline(always)]
pub(crate) fn cold_path() {}

/// Multiplies and folds the halves together, so that every bit in affects every bit out.
#[inline(always)]
pub(crate) fn fold_multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// 2^64 divided by the golden ratio: an odd multiplier with no pattern in its bits.
pub(crate) const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
