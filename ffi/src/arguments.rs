//! Names and symbols as C passes them, and the checks that turn its pointers into references.

use std::ffi::c_char;
use std::hint::cold_path;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use internlab_strategies::Symbol;

use crate::Status;

/// A name's number in one table. Numbers start at 0 and are nearly dense, so they can index an
/// array of `ilab_index_bound` elements.
pub type RawSymbol = u32;

/// The symbol of no name.
pub const ILAB_NO_SYMBOL: RawSymbol = 0xFFFF_FFFF;

#[inline(always)]
pub(crate) fn raw(symbol: Symbol) -> RawSymbol {
    symbol.index() as RawSymbol
}

/// `length` bytes at `text`, with no terminator.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Name {
    /// The first byte.
    pub text: *const c_char,
    /// The number of bytes.
    pub length: usize,
}

impl From<&[u8]> for Name {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        Self { text: bytes.as_ptr().cast(), length: bytes.len() }
    }
}

/// A [`Name`] that is a valid slice. The library takes a batch of these without a copy.
#[repr(transparent)]
pub(crate) struct CheckedName(Name);

impl CheckedName {
    /// `names`, unless one of them is null or too long.
    ///
    /// # Safety
    /// Each name that is not null is readable for as long as `names` is borrowed.
    #[inline]
    pub(crate) unsafe fn all(names: &[Name]) -> Option<&[Self]> {
        // Null is the one address that gains its top bit here, and a length must not have that bit.
        // With no comparison and no early exit, the loop is vectorised.
        let faults =
            |name: &Name| name.text.addr().wrapping_sub(1) & !name.text.addr() | name.length;
        let is_valid = names.iter().fold(0, |all, name| all | faults(name)) <= isize::MAX as usize;
        // SAFETY: the types have one layout, and the names have passed the check.
        is_valid.then(|| unsafe { slice::from_raw_parts(names.as_ptr().cast(), names.len()) })
    }
}

impl AsRef<[u8]> for CheckedName {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        // SAFETY: `all` checked the name, and its caller vouched for the bytes.
        unsafe { slice::from_raw_parts(self.0.text.cast(), self.0.length) }
    }
}

/// The start of a slice of `count` elements. C's empty array may be null, and Rust's may not.
#[inline(always)]
fn checked<T>(start: *const T, count: usize) -> Result<*const T, Status> {
    if start.is_null() {
        cold_path();
        return if count == 0 { Ok(ptr::dangling()) } else { Err(Status::NullPointer) };
    }
    // A huge count is usually a negative one that C converted.
    if count > isize::MAX as usize / size_of::<T>() {
        cold_path();
        return Err(Status::OutOfRange);
    }
    Ok(start)
}

/// # Safety
/// Unless it is null, `start` points to `count` elements that nothing changes during `'a`.
#[inline(always)]
pub(crate) unsafe fn input<'a, T>(start: *const T, count: usize) -> Result<&'a [T], Status> {
    // SAFETY: the pointer is not null and the size fits; the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(checked(start, count)?, count) })
}

/// # Safety
/// Unless it is null, `start` points to room for `count` elements that nothing else uses during `'a`.
#[inline(always)]
pub(crate) unsafe fn output<'a, T>(
    start: *mut T,
    count: usize,
) -> Result<&'a mut [MaybeUninit<T>], Status> {
    // SAFETY: the pointer is not null and the size fits; the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts_mut(checked(start, count)?.cast_mut().cast(), count) })
}

#[inline(always)]
pub(crate) fn required<T>(pointer: Option<T>) -> Result<T, Status> {
    pointer.ok_or(Status::NullPointer)
}
