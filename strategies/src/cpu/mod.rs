//! The few operations that decide a table's speed, on a vector path and on a portable one.
//!
//! A table picks its path once. [`Cpu::run`] then compiles a whole look-up once for each path, so
//! the choice costs one predictable branch a call and every operation here is inlined.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
mod seed;
#[cfg(all(test, not(loom)))]
mod tests;

use crate::Symbol;
use crate::sync::atomic::AtomicU64;
pub(crate) use seed::Seed;

/// Eight 32-bit slots, the low half of each word first.
pub(crate) type Slots = [u64; 4];

/// A short name in a fixed size. The last lane is spare.
pub(crate) type Packed = [u32; 8];

/// A short name and its symbol, in half a cache line.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct Line {
    name: [u32; 7],
    pub(crate) symbol: Symbol,
}

impl Line {
    /// Holds no name on either path: 0xFE is not UTF-8, not padding, and not a length.
    pub(crate) const EMPTY: Self = Self { name: [0xFEFE_FEFE; 7], symbol: Symbol::FIRST };

    #[inline(always)]
    pub(crate) fn new([name @ .., _]: Packed, symbol: Symbol) -> Self {
        Self { name, symbol }
    }
}

/// Which instructions a table hashes and compares with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(Path);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Path {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
}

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

    /// As [`run`](Self::run), but `body` is compiled once more for short names alone, so that they
    /// do not pay for the registers that long ones need.
    #[inline(always)]
    pub(crate) fn run_on<'n, A, C, R>(
        self,
        a: A,
        name: &'n str,
        c: C,
        body: impl Fn(Self, A, &'n str, C) -> R + Copy,
    ) -> R {
        self.run(
            a,
            name,
            c,
            #[inline(always)]
            move |cpu, a, name, c| {
                if name.len() <= on_path!(cpu, short_bytes()) {
                    body(cpu, a, name, c)
                } else {
                    cpu.run(a, name, c, body)
                }
            },
        )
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

    /// Reads each of `words` with one `Acquire` load.
    #[inline(always)]
    pub(crate) fn read(self, words: &[AtomicU64; 4]) -> Slots {
        on_path!(self, read(words))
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

    /// The `free` bits of one of the slots that [`matches`](Self::matches) reports, or 0.
    #[inline(always)]
    pub(crate) fn pick(self, slots: Slots, key: u32, free: u32) -> u32 {
        on_path!(self, pick(slots, key, free))
    }

    /// The slots whose bits are set in `chosen`, in order, followed by `filler`.
    #[inline(always)]
    pub(crate) fn select(self, slots: Slots, chosen: u8, filler: u32) -> [u32; 8] {
        on_path!(self, select(slots, chosen, filler))
    }

    /// The longest name that fits in a [`Line`].
    #[inline(always)]
    pub(crate) fn line_bytes(self) -> usize {
        on_path!(self, line_bytes())
    }

    /// The form that a line holds. It identifies a name of up to [`line_bytes`](Self::line_bytes).
    #[inline(always)]
    pub(crate) fn pack(self, name: &str) -> Packed {
        on_path!(self, pack_line(name.as_bytes()))
    }

    /// A hash that places a name among lines. A collision costs only a miss, so it is unkeyed.
    #[inline(always)]
    pub(crate) fn line_hash(self, name: Packed) -> u32 {
        on_path!(self, line_hash(name))
    }

    /// Whether `line` holds `name`.
    #[inline(always)]
    pub(crate) fn line_holds(self, line: &Line, name: Packed) -> bool {
        on_path!(self, line_holds(line, name))
    }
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
