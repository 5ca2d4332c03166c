//! How a call ends, and the guard that keeps a panic from reaching C.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use internlab_strategies::{InternError, Symbol};

use crate::arguments::raw;
use crate::{ILAB_NO_SYMBOL, RawSymbol};

/// How a call ended. After an error the table and its handles still work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[must_use]
pub enum Status {
    /// Success.
    Ok = 0,
    /// The table has no such name or symbol.
    NotFound = 1,
    /// A pointer that is needed is null.
    NullPointer = 2,
    /// A length, range, offset or option is out of range.
    OutOfRange = 3,
    /// A new name would pass the table's limit on names.
    OutOfSymbols = 4,
    /// A new name would pass the table's limit on bytes.
    OutOfBytes = 5,
    /// Names cannot be removed while the table has a handle.
    HandlesAlive = 6,
    /// A bug in this library, which is described on standard error.
    InternalError = 7,
}

/// What `status` means, as a static string with a terminating zero.
#[unsafe(no_mangle)]
pub extern "C" fn ilab_status_message(status: u32) -> *const c_char {
    const MESSAGES: [(Status, &CStr); 8] = [
        (Status::Ok, c"success"),
        (Status::NotFound, c"the table has no such name or symbol"),
        (Status::NullPointer, c"a pointer that is needed is null"),
        (Status::OutOfRange, c"a length, range, offset or option is out of range"),
        (Status::OutOfSymbols, c"a new name would pass the table's limit on names"),
        (Status::OutOfBytes, c"a new name would pass the table's limit on bytes"),
        (Status::HandlesAlive, c"names cannot be removed while the table has a handle"),
        (Status::InternalError, c"an internal error in the interner"),
    ];
    let found = MESSAGES.iter().find(|(known, _)| *known as u32 == status);
    found.map_or(c"an unknown status", |(_, message)| message).as_ptr()
}

impl From<InternError> for Status {
    #[inline]
    fn from(error: InternError) -> Self {
        match error {
            InternError::OutOfSymbols => Self::OutOfSymbols,
            InternError::OutOfBytes => Self::OutOfBytes,
            _ => Self::OutOfRange,
        }
    }
}

/// A symbol, or the reason why there is none. It is small enough to be returned in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[must_use]
pub struct SymbolResult {
    /// `ILAB_NO_SYMBOL` unless the status is `ILAB_STATUS_OK`.
    pub symbol: RawSymbol,
    /// How the call ended.
    pub status: Status,
}

/// Runs `call`, and turns a panic into a status. This costs nothing unless it panics.
#[inline(always)]
pub(crate) fn guard<T>(call: impl FnOnce() -> Result<T, Status>) -> Result<T, Status> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or(Err(Status::InternalError))
}

#[inline(always)]
pub(crate) fn status_of(call: impl FnOnce() -> Result<(), Status>) -> Status {
    guard(call).err().unwrap_or(Status::Ok)
}

#[inline(always)]
pub(crate) fn symbol_of(call: impl FnOnce() -> Result<Symbol, Status>) -> SymbolResult {
    match guard(call) {
        Ok(symbol) => SymbolResult { symbol: raw(symbol), status: Status::Ok },
        Err(status) => SymbolResult { symbol: ILAB_NO_SYMBOL, status },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(status_of(|| panic!("a bug")), Status::InternalError);
        let failed = SymbolResult { symbol: ILAB_NO_SYMBOL, status: Status::InternalError };
        assert_eq!(symbol_of(|| panic!("a bug")), failed);
    }
}
