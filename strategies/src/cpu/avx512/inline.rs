//! The steps of a hit on a short name, in assembly.
//!
//! Rust does not inline a function that needs processor features into one that lacks them, and a
//! hit is so short that the call, with its `vzeroupper`, would add half to it. Assembly can be
//! inlined anywhere. These blocks use only registers from 16 up, which ordinary code never holds
//! values in and which need no `vzeroupper`.

use std::arch::asm;

use super::{Avx512, SHORT};
use crate::Symbol;
use crate::cpu::Seed;
use crate::cpu::lines::Line;
use crate::sync::atomic::AtomicU64;

/// Constants that the blocks read: what ASCII folding needs, padding, and a mask for each length.
#[repr(C, align(32))]
struct Constants {
    capital_a: [u8; 32],
    letters: [u8; 32],
    case_bit: [u8; 32],
    padding: [u8; 32],
    masks: [u32; SHORT + 1],
}

const CONSTANTS: &Constants = &{
    let (mut masks, mut len) = ([0; SHORT + 1], 1);
    while len <= SHORT {
        masks[len] = u32::MAX >> (SHORT - len);
        len += 1;
    }
    Constants {
        capital_a: [b'A'; 32],
        letters: [26; 32],
        case_bit: [0x20; 32],
        padding: [0xFF; 32],
        masks,
    }
};

/// An `asm!` block that starts with the mask for the length of `$name` in `k1`.
macro_rules! with_mask {
    ($name:expr, [$($line:expr),* $(,)?], $($operands:tt)*) => {
        asm!(
            "kmovd k1, dword ptr [{constants} + {len} * 4 + 128]",
            $($line,)*
            constants = in(reg) CONSTANTS,
            name = in(reg) $name.as_ptr(),
            len = in(reg) $name.len(),
            $($operands)*
            out("zmm16") _, out("zmm17") _, out("zmm18") _, out("k1") _, out("k2") _,
            options(nostack),
        )
    };
}

/// Loads the name, padded, into `ymm16`. Names tend to come in order from one buffer, and masked
/// loads do not set off the processor's own prefetcher.
macro_rules! load_padded {
    () => {
        concat!(
            "vmovdqa32 ymm16, [{constants} + 96]\n",
            "vmovdqu8 ymm16 {{k1}}, [{name}]\n",
            "prefetcht0 [{name} + 384]",
        )
    };
}

/// Lowers the ASCII capitals in a register, if the block folds.
macro_rules! lower {
    ($text:literal) => {
        concat!(
            ".if {fold}\n",
            concat!("vpsubb ymm18, ", $text, ", [{constants}]\n"),
            "vpcmpltub k2, ymm18, [{constants} + 32]\n",
            concat!("vpaddb ", $text, " {{k2}}, ", $text, ", [{constants} + 64]\n"),
            ".endif",
        )
    };
}

impl Avx512 {
    /// # Safety
    /// `name` must have at most [`SHORT`] bytes.
    #[inline(always)]
    pub(super) unsafe fn hash_short<const FOLD: bool>(self, seed: &Seed, name: &[u8]) -> u64 {
        let hash;
        // SAFETY: `self` proves the features. The length has a mask, under which the load touches
        // only the name's bytes. The seed has more than three keys.
        unsafe {
            with_mask!(
                            name,
                            [
                                load_padded!(),
                                lower!("ymm16"),
                                "vpxord ymm16, ymm16, [{seed} + 64]",
                                "vaesenc ymm16, ymm16, [{seed}]",
                                "vaesenc ymm16, ymm16, [{seed} + 32]",
                                "vextracti32x4 xmm17, ymm16, 1",
                                "vaesenc xmm16, xmm16, xmm17",
                                "vaesenc xmm16, xmm16, [{seed}]",
                                "vmovq {hash}, xmm16",
                            ],
            fold = const FOLD as u8,
                            seed = in(reg) seed,
                            hash = lateout(reg) hash,
            options(pure, readonly),
                        );
        }
        hash
    }

    /// # Safety
    /// The two must have the same length, of at most [`SHORT`] bytes.
    #[inline(always)]
    pub(super) unsafe fn equal_short<const FOLD: bool>(self, name: &[u8], other: &[u8]) -> bool {
        // SAFETY: `self` proves the features. The length has a mask, under which the loads touch
        // only the two names' bytes.
        unsafe {
            with_mask!(
                name,
                [
                    "vmovdqu8 ymm16 {{k1}} {{z}}, [{name}]",
                    ".if {fold}",
                    "vmovdqu8 ymm17 {{k1}} {{z}}, [{other}]",
                    lower!("ymm16"),
                    lower!("ymm17"),
                    "vpcmpneqb k2, ymm16, ymm17",
                    ".else",
                    "vpcmpneqb k2 {{k1}}, ymm16, [{other}]",
                    ".endif",
                    "kortestd k2, k2",
                    "jnz {differ}",
                ],
                fold = const FOLD as u8,
                other = in(reg) other.as_ptr(),
                differ = label { return false },
                options(readonly),
            );
        }
        true
    }

    /// The offset of the line where `name` belongs, masked by `last`, and whether it is there.
    ///
    /// # Safety
    /// `name` must fit in a line, and every offset from `lines` that is masked by `last` must be
    /// that of a line.
    #[inline(always)]
    pub(in crate::cpu) unsafe fn read_line(
        self,
        lines: *const Line,
        last: u32,
        name: &[u8],
    ) -> (usize, bool) {
        let (offset, differences): (usize, u32);
        // SAFETY: `self` proves the features. The name is read under its mask, and the line at a
        // masked offset.
        unsafe {
            with_mask!(
                name,
                [
                    load_padded!(),
                    // A collision here costs only a miss, so the hash is short and its keys plain.
                    "vextracti32x4 xmm17, ymm16, 1",
                    "vpaddb xmm17, xmm17, xmm16",
                    "vaesenc xmm17, xmm17, [{constants}]",
                    "vaesenc xmm17, xmm17, [{constants}]",
                    "vmovd {offset:e}, xmm17",
                    "and {offset:e}, {last:e}",
                    "vpcmpneqd k2, ymm16, [{lines} + {offset}]",
                    "kmovd {differences:e}, k2",
                ],
                lines = in(reg) lines,
                last = in(reg) last,
                offset = out(reg) offset,
                differences = lateout(reg) differences,
                options(pure, readonly),
            );
        }
        // The last lane holds the symbol.
        (offset, differences & 0x7F == 0)
    }

    #[inline(always)]
    pub(in crate::cpu) fn write_line(self, line: &mut Line, name: &[u8], symbol: Symbol) {
        assert!(name.len() <= self.line_bytes());
        // SAFETY: `self` proves the features. The name is read under its mask, and a line is 32
        // aligned bytes that end with a symbol. One store lets the next read be forwarded from it.
        unsafe {
            with_mask!(
                name,
                [
                    load_padded!(),
                    "kmovd k2, dword ptr [{constants} + 128 + 7 * 4]",
                    "vpbroadcastd ymm17, {symbol:e}",
                    "vmovdqa32 ymm17 {{k2}}, ymm16",
                    "vmovdqa32 [{line}], ymm17",
                ],
                symbol = in(reg) symbol.bits(),
                line = in(reg) line,
            );
        }
    }

    #[inline(always)]
    pub(in crate::cpu) fn pick(self, words: &[AtomicU64; 4], key: u32, free: u32) -> u32 {
        let picked;
        // SAFETY: `self` proves the features. Each load is an aligned one of one 8-byte word,
        // which on x86-64 is exactly an `Acquire` load, given that the block, having no
        // `readonly`, keeps the compiler from moving other accesses across it.
        unsafe {
            asm!(
                "vmovq xmm16, qword ptr [{words}]",
                "vmovhps xmm16, xmm16, qword ptr [{words} + 8]",
                "vmovq xmm17, qword ptr [{words} + 16]",
                "vmovhps xmm17, xmm17, qword ptr [{words} + 24]",
                "vinserti32x4 ymm16, ymm16, xmm17, 1",
                "vpbroadcastd ymm17, {key:e}",
                "vpbroadcastd ymm18, {free:e}",
                "vpxord ymm16, ymm16, ymm17",
                "vpcmpleud k1, ymm16, ymm18",
                "vpcompressd ymm17 {{k1}} {{z}}, ymm16",
                "vmovd {picked:e}, xmm17",
                words = in(reg) words,
                key = in(reg) key,
                free = in(reg) free,
                picked = lateout(reg) picked,
                out("zmm16") _, out("zmm17") _, out("zmm18") _, out("k1") _,
                options(nostack, preserves_flags),
            );
        }
        picked
    }
}
