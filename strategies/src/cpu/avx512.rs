//! The AVX-512 back end: masked loads and AES rounds.
//!
//! A masked load reads exactly the bytes of a short name, whatever its length, with no branch.
//! Each 16 bytes pass through two keyed AES rounds before they meet any others, so that a
//! difference in one place cannot be cancelled in another without the keys.
//!
//! The steps of a hit are assembly. Rust does not inline a function that needs processor features
//! into one that lacks them, and a hit is so short that the call would add half to it. The blocks
//! use only registers from 16 up, which ordinary code never holds values in.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::{offset_of, transmute};
use std::ptr;

use super::{Bucket, LONG, Line, Seed, SlotSet, Text};
use crate::Symbol;

/// The bytes of a register. A short name is loaded into the end of one.
pub(super) const WIDTH: usize = LONG;
const _: () = assert!(WIDTH == size_of::<__m256i>());
/// Long names go this many registers at a time, so that half of them take the loop only once.
const STRIDE: usize = 4;

#[repr(C, align(32))]
struct Constants {
    capital_a: [u8; WIDTH],
    letters: [u8; WIDTH],
    case_bit: [u8; WIDTH],
    /// For each length, its mask and then four of a byte that stands for it. No UTF-8 starts with
    /// such a byte, and of other names only one of 32 bytes can look like a shorter one.
    by_length: [[u32; 2]; WIDTH + 1],
}

const CONSTANTS: &Constants = &{
    let (mut by_length, mut len) = ([[0; 2]; WIDTH + 1], 0);
    while len <= WIDTH {
        by_length[len] = [(u64::MAX << (WIDTH - len)) as u32, 0x0101_0101 * (0x80 + len as u32)];
        len += 1;
    }
    Constants { capital_a: [b'A'; WIDTH], letters: [26; WIDTH], case_bit: [0x20; WIDTH], by_length }
};

/// An `asm!` block that starts with the mask for the length of `$name` in `k1`.
macro_rules! with_mask {
    ($name:expr, [$($line:expr),* $(,)?], $($operands:tt)*) => {
        asm!(
            "kmovd k1, dword ptr [{constants} + {len} * 8 + 96]",
            $($line,)*
            constants = in(reg) CONSTANTS,
            end = in(reg) $name.as_ptr_range().end,
            len = in(reg) $name.len(),
            $($operands)*
            out("zmm16") _, out("zmm17") _, out("zmm18") _, out("k1") _, out("k2") _,
            options(nostack),
        )
    };
}

/// Lowers the ASCII capitals in a register, if the block ignores case.
macro_rules! lower {
    ($text:literal) => {
        concat!(
            ".if {ignore_case}\n",
            concat!("vpsubb ymm18, ", $text, ", [{constants}]\n"),
            "vpcmpltub k2, ymm18, [{constants} + 32]\n",
            concat!("vpaddb ", $text, " {{k2}}, ", $text, ", [{constants} + 64]\n"),
            ".endif",
        )
    };
}

/// Whether `name` fits in a register whose other bytes lie on the same page. A masked load that
/// reaches an unmapped page, as it would from the dangling pointer of `""`, takes over 100 ns.
#[inline(always)]
pub(super) fn loads_whole<N: Text>(name: N) -> bool {
    let (len, end) = (name.bytes().len(), name.bytes().as_ptr_range().end.addr());
    len <= WIDTH && (N::PADDED || end & (4096 - WIDTH) != 0)
}

/// Proof that this processor has the instructions used here: `detect` makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx512(());

impl Avx512 {
    #[cfg_attr(loom, expect(dead_code))]
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("aes")
            && is_x86_feature_detected!("vaes");
        present.then_some(Self(()))
    }

    /// # Safety
    /// `detect` must have made one before.
    #[inline(always)]
    pub(super) unsafe fn assume() -> Self {
        Self(())
    }

    /// Calls `body`, compiled with the features, so that the steps for a long name are inlined.
    #[inline(always)]
    pub(super) fn run<A, B, R>(self, a: A, b: B, body: impl Fn(Self, A, B) -> R) -> R {
        #[target_feature(enable = "avx512f,avx512vl,avx512bw,aes,vaes,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn with_features<A, B, R>(a: A, b: B, body: impl Fn(Avx512, A, B) -> R) -> R {
            body(Avx512(()), a, b)
        }
        // SAFETY: `self` proves the features.
        unsafe { with_features(a, b, body) }
    }

    #[inline(always)]
    pub(super) fn hash<const IGNORE_CASE: bool>(self, seed: &Seed, name: impl Text) -> u64 {
        let bytes = name.bytes();
        // SAFETY: `self` proves the features, and the length is checked.
        unsafe {
            if loads_whole(name) {
                hash_short::<IGNORE_CASE>(seed, bytes)
            } else if bytes.len() > WIDTH {
                hash_long::<IGNORE_CASE>(seed, bytes)
            } else {
                hash_moved::<IGNORE_CASE>(seed, bytes)
            }
        }
    }

    #[inline(always)]
    pub(super) fn equal<const IGNORE_CASE: bool>(self, name: impl Text, other: &[u8]) -> bool {
        let bytes = name.bytes();
        let other = &other[..bytes.len()];
        // SAFETY: `self` proves the features, and the lengths are checked.
        unsafe {
            if loads_whole(name) {
                equal_short::<IGNORE_CASE>(bytes, other)
            } else if bytes.len() > WIDTH {
                equal_long::<IGNORE_CASE>(bytes, other)
            } else {
                equal_portably(bytes, other, IGNORE_CASE)
            }
        }
    }

    /// # Safety
    /// `name` must fit in a register.
    #[target_feature(enable = "avx512f,avx512vl,avx512bw")]
    #[inline]
    pub(super) unsafe fn match_line<'a>(
        self,
        name: &[u8],
        choose: impl FnOnce(u64) -> &'a Line,
    ) -> (Symbol, bool) {
        const SYMBOL_LANE: u8 = 1 << (offset_of!(Line, symbol) / 4);
        let (len, end) = (name.len(), name.as_ptr_range().end);
        // SAFETY: the length has a mask, which covers only the name's bytes. A line is 32 aligned
        // bytes with no padding.
        unsafe {
            let mask = CONSTANTS.by_length.get_unchecked(len)[0];
            let length = _mm256_zextsi128_si256(_mm_cvtsi32_si128(len as i32));
            let wanted = _mm256_mask_loadu_epi8(length, mask, end.wrapping_sub(WIDTH).cast());
            _mm_prefetch::<_MM_HINT_T0>(end.wrapping_add(384).cast());
            let last = _mm256_extracti128_si256::<1>(wanted);
            let key = _mm_add_epi64(last, _mm_unpackhi_epi64(last, last));
            let line = choose(_mm_cvtsi128_si64(key) as u64);
            let differences =
                _mm256_cmpneq_epi32_mask(wanted, ptr::from_ref(line).cast::<__m256i>().read());
            (line.symbol, differences & !SYMBOL_LANE == 0)
        }
    }

    /// # Safety
    /// As [`Cpu::copy`](super::Cpu::copy), and `name` must fit in a register.
    #[inline(always)]
    pub(super) unsafe fn copy_short(self, name: &[u8], target: *mut u8) {
        // SAFETY: `self` proves the features, and the mask covers `name.len()` bytes of each.
        unsafe {
            with_mask!(
                name,
                [
                    "vmovdqu8 ymm16 {{k1}} {{z}}, [{end} - 32]",
                    "vmovdqu8 [{target} + {len} - 32] {{k1}}, ymm16",
                ],
                target = in(reg) target,
            );
        }
    }

    #[inline(always)]
    pub(super) fn pick(self, bucket: &Bucket, key: u32, mask: &u32) -> u32 {
        let picked;
        // SAFETY: `self` proves the features. The load is atomic as that of `Slots::load` is.
        unsafe {
            asm!(
                "vpbroadcastd zmm16, {key:e}",
                "vpxord zmm16, zmm16, [{bucket}]",
                "vpcmpleud k1, zmm16, dword ptr [{mask}] {{1to16}}",
                "vpcompressd zmm17 {{k1}} {{z}}, zmm16",
                "vmovd {picked:e}, xmm17",
                bucket = in(reg) bucket,
                key = in(reg) key,
                mask = in(reg) mask,
                picked = lateout(reg) picked,
                out("zmm16") _, out("zmm17") _, out("k1") _,
                options(nostack, preserves_flags),
            );
        }
        picked
    }

    #[inline(always)]
    pub(super) fn matching<const N: usize>(
        self,
        bucket: &Bucket,
        wanted: [(u32, u32); N],
    ) -> [SlotSet; N] {
        #[target_feature(enable = "avx512f")]
        #[inline]
        fn with_features<const N: usize>(bucket: &Bucket, wanted: [(u32, u32); N]) -> [SlotSet; N] {
            let slots;
            // SAFETY: the load is atomic as that of `Slots::load` is.
            unsafe {
                asm!(
                    "vmovdqa32 {slots}, [{bucket}]",
                    bucket = in(reg) bucket,
                    slots = out(zmm_reg) slots,
                    options(nostack, preserves_flags),
                );
            }
            let mut sets = [0; N];
            for (set, (key, mask)) in sets.iter_mut().zip(wanted) {
                let rest = _mm512_xor_si512(slots, _mm512_set1_epi32(key as i32));
                *set = _mm512_testn_epi32_mask(rest, _mm512_set1_epi32(!mask as i32));
            }
            sets
        }
        // SAFETY: `self` proves the features.
        unsafe { with_features(bucket, wanted) }
    }

    #[inline(always)]
    pub(super) fn refill(self, new: &Bucket, old: &Bucket, chosen: SlotSet, empty: u32) {
        // SAFETY: `self` proves the features. An aligned vector load or store never tears a slot.
        unsafe {
            asm!(
                "kmovw k1, {chosen:e}",
                "vmovdqa32 zmm16, [{old}]",
                "vpbroadcastd zmm17, {empty:e}",
                "vpcompressd zmm17 {{k1}}, zmm16",
                "vmovdqa32 [{new}], zmm17",
                chosen = in(reg) chosen,
                old = in(reg) old,
                new = in(reg) new,
                empty = in(reg) empty,
                out("zmm16") _, out("zmm17") _, out("k1") _,
                options(nostack, preserves_flags),
            );
        }
    }
}

/// # Safety
/// The processor must have the features, and `name` must fit in a register.
#[inline(always)]
unsafe fn hash_short<const IGNORE_CASE: bool>(seed: &Seed, name: &[u8]) -> u64 {
    let hash;
    // SAFETY: the length has a mask, under which the load touches only the name's bytes.
    unsafe {
        with_mask!(
            name,
            [
                // The rest of the register holds the length, which tells "\0" from "".
                "vpbroadcastd ymm16, [{constants} + {len} * 8 + 100]",
                "vmovdqu8 ymm16 {{k1}}, [{end} - 32]",
                // Names tend to come in order from one buffer, and masked loads do not set off
                // the processor's own prefetcher.
                "prefetcht0 [{end} + 384]",
                lower!("ymm16"),
                "vpxord ymm16, ymm16, [{seed} + 64]",
                "vaesenc ymm16, ymm16, [{seed}]",
                "vaesenc ymm16, ymm16, [{seed} + 32]",
                "vextracti32x4 xmm17, ymm16, 1",
                "vpxord xmm16, xmm16, xmm17",
                "vaesenc xmm16, xmm16, [{seed}]",
                "vmovq {hash}, xmm16",
            ],
            ignore_case = const IGNORE_CASE as u8,
            seed = in(reg) seed,
            hash = lateout(reg) hash,
            options(pure, readonly),
        );
    }
    hash
}

/// # Safety
/// The processor must have the features, and the names one length that fits in a register.
#[inline(always)]
unsafe fn equal_short<const IGNORE_CASE: bool>(name: &[u8], other: &[u8]) -> bool {
    // SAFETY: the length has a mask, under which the loads touch only the two names' bytes.
    unsafe {
        with_mask!(
            name,
            [
                "vmovdqu8 ymm16 {{k1}} {{z}}, [{end} - 32]",
                ".if {ignore_case}",
                "vmovdqu8 ymm17 {{k1}} {{z}}, [{other_end} - 32]",
                lower!("ymm16"),
                lower!("ymm17"),
                "vpcmpneqb k2, ymm16, ymm17",
                ".else",
                "vpcmpneqb k2 {{k1}}, ymm16, [{other_end} - 32]",
                ".endif",
                "kortestd k2, k2",
                "jnz {differ}",
            ],
            ignore_case = const IGNORE_CASE as u8,
            other_end = in(reg) other.as_ptr_range().end,
            differ = label { return false },
            options(readonly),
        );
    }
    true
}

/// Hashes a copy of a short name that [`loads_whole`] refuses.
///
/// # Safety
/// As for [`hash_short`].
#[cold]
#[inline(never)]
unsafe fn hash_moved<const IGNORE_CASE: bool>(seed: &Seed, name: &[u8]) -> u64 {
    if name.is_empty() {
        // SAFETY: the caller's promise.
        return unsafe { hash_short::<IGNORE_CASE>(seed, &CONSTANTS.letters[..0]) };
    }
    let copy = &mut [0; WIDTH][WIDTH - name.len()..];
    copy.copy_from_slice(name);
    // SAFETY: as above.
    unsafe { hash_short::<IGNORE_CASE>(seed, copy) }
}

#[cold]
#[inline(never)]
fn equal_portably(name: &[u8], other: &[u8], ignore_case: bool) -> bool {
    super::portable::equal(name, other, ignore_case)
}

/// The 32 bytes from `start`, or else the last 32. Loads that overlap are faster than masked ones
/// when they miss the cache.
#[target_feature(enable = "avx512f,avx512vl,avx512bw")]
#[inline]
fn load_long<const IGNORE_CASE: bool>(bytes: &[u8], start: usize) -> __m256i {
    let last = bytes.len().checked_sub(WIDTH).expect("a long name");
    // SAFETY: the 32 bytes end no later than `bytes` does, and the block reads only constants.
    unsafe {
        let mut text = _mm256_loadu_si256(bytes.as_ptr().add(start.min(last)).cast());
        if IGNORE_CASE {
            asm!(
                lower!("{text}"),
                ignore_case = const 1,
                constants = in(reg) CONSTANTS,
                text = inout(ymm_reg) text,
                out("zmm18") _, out("k2") _,
                options(pure, readonly, nostack, preserves_flags),
            );
        }
        text
    }
}

#[target_feature(enable = "avx512f,avx512vl,avx512bw,aes,vaes")]
#[inline]
fn hash_long<const IGNORE_CASE: bool>(seed: &Seed, name: &[u8]) -> u64 {
    // SAFETY: the keys are plain integers of the vectors' size.
    let [k0, k1, states @ ..] = unsafe { transmute::<[[u64; 4]; 6], [__m256i; 6]>(seed.0) };
    let (mut states, mut start): ([_; STRIDE], _) = (states, 0);
    while start < name.len() {
        for state in &mut states {
            let keyed = _mm256_xor_si256(*state, load_long::<IGNORE_CASE>(name, start));
            *state = _mm256_aesenc_epi128(_mm256_aesenc_epi128(keyed, k0), k1);
            start += WIDTH;
        }
    }
    // Loads overlap, so the length is needed to tell some names apart.
    let length = _mm256_zextsi128_si256(_mm_cvtsi64_si128(name.len() as i64));
    let [a, b, c, d] = states;
    let all = _mm256_xor_si256(_mm256_xor_si256(a, b), _mm256_xor_si256(c, d));
    let all = _mm256_xor_si256(all, length);
    let joined = _mm_aesenc_si128(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all));
    _mm_cvtsi128_si64(_mm_aesenc_si128(joined, _mm256_castsi256_si128(k0))) as u64
}

#[target_feature(enable = "avx512f,avx512vl,avx512bw")]
#[inline]
fn equal_long<const IGNORE_CASE: bool>(name: &[u8], other: &[u8]) -> bool {
    // Taking the name's length for both lets their loads share offsets.
    let other = &other[..name.len()];
    let (mut difference, mut start) = (_mm256_setzero_si256(), 0);
    while start < name.len() {
        for _ in 0..STRIDE {
            let a = load_long::<IGNORE_CASE>(name, start);
            let b = load_long::<IGNORE_CASE>(other, start);
            difference = _mm256_or_si256(difference, _mm256_xor_si256(a, b));
            start += WIDTH;
        }
    }
    _mm256_test_epi32_mask(difference, difference) == 0
}
