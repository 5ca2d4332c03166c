//! Asking for memory ahead of its use, on the processors where that is known to be harmless.

/// What will be done with prefetched memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Takes the line from other cores' caches now. An atomic write would otherwise wait for that.
    Write,
}

/// Starts bringing `target` into the processor's cache.
#[inline(always)]
pub(crate) fn prefetch<T>(_target: *const T, _access: Access) {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    macro_rules! hint {
        ($line:literal) => {
            // SAFETY: a prefetch reads nothing and cannot fault. One that a processor lacks does nothing.
            unsafe { std::arch::asm!($line, in(reg) _target, options(readonly, nostack, preserves_flags)) }
        };
    }
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    match _access {
        Access::Read => hint!("prefetcht0 [{}]"),
        Access::Write => hint!("prefetchw [{}]"),
    }
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    match _access {
        Access::Read => hint!("prfm pldl1keep, [{}]"),
        Access::Write => hint!("prfm pstl1keep, [{}]"),
    }
}
