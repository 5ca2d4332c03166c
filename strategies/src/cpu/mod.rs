//! The few operations that decide a table's speed, with a portable and an AVX-512 back end.
//!
//! A table chooses its back end once, so each operation costs one predictable branch, and none
//! where the compiler can see the choice.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod line;
mod portable;
mod prefetch;
mod seed;
#[cfg_attr(all(target_arch = "x86_64", not(any(loom, miri))), path = "slots_sse2.rs")]
#[cfg_attr(
    all(target_arch = "aarch64", target_feature = "neon", not(any(loom, miri))),
    path = "slots_neon.rs"
)]
mod slots;
#[cfg(all(test, not(loom)))]
mod tests;
mod text;
mod words;

use std::hint::cold_path;

use crate::Symbol;
use crate::sync::atomic::AtomicU32;
pub(crate) use line::Line;
pub(crate) use prefetch::{Access, prefetch};
pub(crate) use seed::Seed;
use slots::Slots;
pub(crate) use text::{Loaded, PADDING, Padded, Text};
pub(crate) use words::{CUT, SHORT, Words, overlapping_words};

/// Every back end reads a longer name in a loop.
pub(crate) const LONG: usize = 32;

/// The slots in a bucket. Sixteen would give loom too many mixtures of old and new values to try.
pub(crate) const SLOTS: usize = if cfg!(loom) { 2 } else { 16 };

/// Slots of an index that are matched at once: one cache line.
#[repr(C)]
#[cfg_attr(not(loom), repr(align(64)))]
pub(crate) struct Bucket(pub(crate) [AtomicU32; SLOTS]);

/// One bit for each slot of a bucket.
pub(crate) type SlotSet = u16;

/// The back end that a table hashes and compares with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(BackEnd);

/// The discriminant doubles as a length limit: shorter names fit in one vector register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(usize)]
enum BackEnd {
    Portable = 0,
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512) = avx512::WIDTH + 1,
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

    /// This back end as a constant, if it reads `name` with one masked load.
    #[inline(always)]
    pub(crate) fn loading_whole(self, _name: impl Text) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `repr(usize)` enum whose fields have no size is its discriminant, and only that
        // of AVX-512 is above a length. So one comparison tests the back end and the length.
        unsafe {
            let len = _name.bytes().len();
            if len < std::mem::transmute::<BackEnd, usize>(self.0) {
                std::hint::assert_unchecked(len <= avx512::WIDTH);
                let vector = avx512::Avx512::assume();
                return avx512::loads_whole(_name).then_some(Self(BackEnd::Avx512(vector)));
            }
        }
        None
    }

    /// Whether this back end reads `name` as its [`Words`].
    #[inline(always)]
    fn reads_words(self, name: impl Text) -> bool {
        self == Self::PORTABLE && name.bytes().len() <= SHORT
    }

    /// Calls `body` with the back end and the name's range of lengths known to the compiler, so that
    /// each usual case gets a copy with no branch on either. Only the shortest copy is inlined.
    /// `body` should be as for [`run`](Self::run).
    #[inline(always)]
    pub(crate) fn specialize<A, N: Text, R>(
        self,
        a: A,
        name: N,
        body: impl Fn(Self, A, Loaded<N>) -> R,
    ) -> R {
        #[inline(never)]
        fn apart<A, N: Text, R>(
            a: A,
            name: N,
            cpu: Cpu,
            body: impl Fn(Cpu, A, Loaded<N>) -> R,
        ) -> R {
            if name.bytes().len() > LONG {
                cpu.run(
                    a,
                    name,
                    #[inline(always)]
                    move |cpu, a, name| {
                        assert!(name.bytes().len() > LONG);
                        body(cpu, a, Loaded::later(name))
                    },
                )
            } else {
                rare(a, name, cpu, body)
            }
        }
        #[inline(never)]
        fn short<A, N: Text, R>(a: A, name: N, body: impl Fn(Cpu, A, Loaded<N>) -> R) -> R {
            // SAFETY: the one caller has checked.
            unsafe { std::hint::assert_unchecked(name.bytes().len() <= SHORT) };
            body(Cpu::PORTABLE, a, Loaded::now(name))
        }
        #[inline(never)]
        fn rare<A, N: Text, R>(
            a: A,
            name: N,
            cpu: Cpu,
            body: impl Fn(Cpu, A, Loaded<N>) -> R,
        ) -> R {
            body(cpu, a, Loaded::later(name))
        }
        match self.loading_whole(name) {
            Some(cpu) => body(cpu, a, Loaded::later(name)),
            None if self.reads_words(name) => short(a, name, body),
            None => {
                cold_path();
                apart(a, name, self, body)
            }
        }
    }

    /// Calls `body` out of line, compiled for this back end. It should be `#[inline(always)]` and
    /// capture little: `a`, `b` and the captures travel in registers only if each is at most two words.
    #[inline(always)]
    pub(crate) fn run<A, B, R>(self, a: A, b: B, body: impl Fn(Self, A, B) -> R) -> R {
        #[inline(never)]
        fn portably<A, B, R>(a: A, b: B, body: impl Fn(Cpu, A, B) -> R) -> R {
            body(Cpu::PORTABLE, a, b)
        }
        match self.0 {
            BackEnd::Portable => portably(a, b, body),
            #[cfg(target_arch = "x86_64")]
            BackEnd::Avx512(vector) => vector.run(
                a,
                b,
                #[inline(always)]
                move |vector, a, b| body(Self(BackEnd::Avx512(vector)), a, b),
            ),
        }
    }

    /// The symbol in the line that `choose` gives for a name's [`key`](Line::key), and whether the
    /// line has that name, with no branch on that. The name may be up to [`CUT`] bytes long.
    #[inline(always)]
    pub(crate) fn match_line<'a>(
        self,
        name: impl Text,
        choose: impl FnOnce(u64) -> &'a Line,
    ) -> (Symbol, bool) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `vector` proves the features, and the name fits in a register.
            BackEnd::Avx512(vector) if avx512::loads_whole(name) => unsafe {
                vector.match_line(name.bytes(), choose)
            },
            _ => Line::matching(name, choose),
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

    /// Whether [`copy`](Self::copy) takes no call for `name`. It then writes at most [`LONG`] bytes.
    #[inline(always)]
    pub(crate) fn copies_inline(self, name: impl Text) -> bool {
        self.loading_whole(name).is_some() || self.reads_words(name)
    }

    /// Copies `name` to `target`, and may overwrite the rest of the [`SHORT`] bytes there.
    ///
    /// # Safety
    /// `target` must be valid for writing that many bytes, which nothing else is using.
    #[inline(always)]
    pub(crate) unsafe fn copy(self, name: impl Text, target: *mut u8) {
        let bytes = name.bytes();
        // SAFETY: each length is checked, and the caller gives bytes that nothing else, `name`
        // included, is using.
        unsafe {
            match self.0 {
                #[cfg(target_arch = "x86_64")]
                BackEnd::Avx512(vector) if avx512::loads_whole(name) => {
                    vector.copy_short(bytes, target);
                }
                _ if self.reads_words(name) => {
                    target
                        .cast::<[u8; SHORT]>()
                        .write(words::from_start(name.words(), bytes.len()));
                }
                _ => target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()),
            }
        }
    }

    /// `slot ^ key` for the slot in which that is at most `mask`. If there is none, the result is 0
    /// or above `mask`. If there are several, it is that of one of them.
    #[inline(always)]
    pub(crate) fn pick(self, bucket: &Bucket, key: u32, mask: &u32) -> u32 {
        match self.0 {
            BackEnd::Portable => Slots::pick(bucket, key, *mask),
            #[cfg(target_arch = "x86_64")]
            BackEnd::Avx512(vector) => vector.pick(bucket, key, mask),
        }
    }

    /// For each pair of a key and a mask, the slots that equal the key outside the mask's bits. All
    /// are matched against one copy of the bucket.
    #[inline(always)]
    pub(crate) fn matching<const N: usize>(
        self,
        bucket: &Bucket,
        wanted: [(u32, u32); N],
    ) -> [SlotSet; N] {
        match self.0 {
            BackEnd::Portable => {
                let slots = Slots::load(bucket);
                std::array::from_fn(|place| slots.matching(wanted[place].0, wanted[place].1))
            }
            #[cfg(target_arch = "x86_64")]
            BackEnd::Avx512(vector) => vector.matching(bucket, wanted),
        }
    }

    /// Overwrites `new` with the slots of `old` that are `chosen`, and then with `empty`.
    #[inline(always)]
    pub(crate) fn refill(self, new: &Bucket, old: &Bucket, chosen: SlotSet, empty: u32) {
        match self.0 {
            BackEnd::Portable => portable::refill(new, old, chosen, empty),
            #[cfg(target_arch = "x86_64")]
            BackEnd::Avx512(vector) => vector.refill(new, old, chosen, empty),
        }
    }
}

/// Multiplies and folds the halves together, so that every bit in affects every bit out.
#[inline(always)]
pub(crate) fn fold_multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// 2^64 divided by the golden ratio: an odd multiplier with no pattern in its bits.
pub(crate) const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
