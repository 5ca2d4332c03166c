//! The few operations that decide a table's speed, on a vector path and on a portable one.
//!
//! A table picks its path once. [`Cpu::run`] then compiles a whole look-up once for each path, so
//! the choice costs one predictable branch a call and every operation here is inlined.

/// Calls the back end's function of the given name.
macro_rules! on_path {
    ($cpu:expr, $($call:tt)*) => {
        match $cpu.0 {
            Path::Portable => portable::$($call)*,
            #[cfg(target_arch = "x86_64")]
            Path::Avx512(vector) => vector.$($call)*,
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx512;
mod lines;
mod portable;
mod seed;
#[cfg(all(test, not(loom)))]
mod tests;

use crate::sync::atomic::{AtomicU64, Ordering::Acquire};
pub(crate) use lines::{Lines, Place, Reading};
pub(crate) use seed::Seed;

/// Eight 32-bit slots, the low half of each word first.
pub(crate) type Slots = [u64; 4];

/// Which instructions a table hashes and compares with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(Path);

/// A path's number is the length below which its hits need no call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(usize)]
enum Path {
    Portable = 0,
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512) = avx512::SHORT + 1,
}

impl Cpu {
    /// The path that every processor has.
    pub const PORTABLE: Self = Self(Path::Portable);

    /// The fastest path that this processor has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(vector) = avx512::Avx512::detect() {
            return Self(Path::Avx512(vector));
        }
        Self::PORTABLE
    }

    /// Calls `body`, compiled for this path. `body` should be `#[inline(always)]` and capture
    /// nothing: arguments travel in registers, and captures through memory.
    #[inline(always)]
    pub(crate) fn run<A, B, C, R>(self, a: A, b: B, c: C, body: impl Fn(Self, A, B, C) -> R) -> R {
        on_path!(self, run(a, b, c, body))
    }

    /// As [`run`](Self::run), for a `body` that only hashes, picks and compares `name`. Where the
    /// path can do those in place, there is no call.
    #[inline(always)]
    pub(crate) fn run_inline<'n, A, R>(
        self,
        a: A,
        name: &'n str,
        body: impl Fn(Self, A, &'n str, ()) -> R,
    ) -> R {
        #[cfg(target_arch = "x86_64")]
        if let Some(vector) = self.inline_for(name) {
            return body(Self(Path::Avx512(vector)), a, name, ());
        }
        self.run_apart(a, name, body)
    }

    #[inline(never)]
    fn run_apart<A, B, R>(self, a: A, b: B, body: impl Fn(Self, A, B, ()) -> R) -> R {
        self.run(a, b, (), body)
    }

    /// Tests the path and the length with one comparison.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn inline_for(self, name: &str) -> Option<avx512::Avx512> {
        // SAFETY: a `repr(usize)` enum whose fields have no size is its number.
        if name.len() >= unsafe { std::mem::transmute::<Path, usize>(self.0) } {
            return None;
        }
        match self.0 {
            Path::Avx512(vector) if name.len() <= avx512::SHORT => Some(vector),
            // SAFETY: only the vector path's number is above a length, and by at most `SHORT + 1`.
            _ => unsafe { std::hint::unreachable_unchecked() },
        }
    }

    /// The hash of `name`, with ASCII capitals lowered if `FOLD`. The paths' values differ.
    #[inline(always)]
    pub(crate) fn hash<const FOLD: bool>(self, seed: &Seed, name: &str) -> u64 {
        on_path!(self, hash::<FOLD>(seed, name.as_bytes()))
    }

    /// Whether two names are equal, with ASCII capitals lowered if `FOLD`.
    #[inline(always)]
    pub(crate) fn equal<const FOLD: bool>(self, name: &str, other: &str) -> bool {
        on_path!(self, equal::<FOLD>(name.as_bytes(), other.as_bytes()))
    }

    /// Copies `name` to `target`.
    ///
    /// # Safety
    /// `target` must be valid for writing `name.len()` bytes that nothing else is using.
    #[inline(always)]
    pub(crate) unsafe fn copy(self, name: &str, target: *mut u8) {
        // SAFETY: the back ends ask what this function asks.
        unsafe { on_path!(self, copy(name.as_bytes(), target)) }
    }

    /// One bit for each slot that equals `key` outside the low bits `free`.
    #[inline(always)]
    pub(crate) fn matches(self, slots: Slots, key: u32, free: u32) -> u8 {
        on_path!(self, matches(slots, key, free))
    }

    /// One bit for each slot in which the one bit `flag` is set.
    #[inline(always)]
    pub(crate) fn having(self, slots: Slots, flag: u32) -> u8 {
        let flags = u64::from(flag) << 32 | u64::from(flag);
        self.matches(slots.map(|word| word & flags), flag, 0)
    }

    /// The `free` bits of one of the slots in `words` that [`matches`](Self::matches), or 0.
    #[inline(always)]
    pub(crate) fn pick(self, words: &[AtomicU64; 4], key: u32, free: u32) -> u32 {
        on_path!(self, pick(words, key, free))
    }

    /// The slots whose bits are set in `chosen`, in order, followed by `filler`.
    #[inline(always)]
    pub(crate) fn select(self, slots: Slots, chosen: u8, filler: u32) -> [u32; 8] {
        on_path!(self, select(slots, chosen, filler))
    }
}

#[inline(always)]
pub(crate) fn read_slots([a, b, c, d]: &[AtomicU64; 4]) -> Slots {
    [a.load(Acquire), b.load(Acquire), c.load(Acquire), d.load(Acquire)]
}

/// Starts bringing `target` into the cache, where the target has a stable way to ask.
#[inline(always)]
pub(crate) fn prefetch<T>(target: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch(target.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = target;
}

/// Multiplies and folds the halves together, so that every bit in affects every bit out.
#[inline(always)]
pub(crate) fn fold_multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// 2^64 divided by the golden ratio: an odd multiplier with no pattern in its bits.
pub(crate) const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
