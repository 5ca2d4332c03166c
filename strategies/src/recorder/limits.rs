//! The most that a workload may hold. Each limit is far above real use.

/// The longest name, in bytes of UTF-8.
pub const MAX_NAME_BYTES: usize = 1 << 20;
/// The most operations in one workload.
pub const MAX_OPERATIONS: usize = 200_000_000;
/// The most bytes in all of a workload's names together, and in one file once it is unpacked.
pub const MAX_TEXT_BYTES: usize = 4_000_000_000;
/// The most threads in one trace.
pub const MAX_THREADS: usize = 1024;

/// The limit that an input passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitError {
    /// See [`MAX_NAME_BYTES`].
    #[error("a name is longer than the limit of {MAX_NAME_BYTES} bytes; remove it")]
    NameBytes,
    /// See [`MAX_OPERATIONS`].
    #[error("there are more than the limit of {MAX_OPERATIONS} operations; use a part of them")]
    Operations,
    /// See [`MAX_TEXT_BYTES`].
    #[error("there are more than the limit of {MAX_TEXT_BYTES} bytes of text; use a part of it")]
    TextBytes,
    /// See [`MAX_THREADS`].
    #[error("there are more than the limit of {MAX_THREADS} threads; give some the same number")]
    Threads,
}

/// Checks the size of a whole workload.
///
/// # Errors
/// If it has too many operations, or too much text.
#[inline]
pub fn check_size(operations: usize, text_bytes: usize) -> Result<(), LimitError> {
    if operations > MAX_OPERATIONS {
        Err(LimitError::Operations)
    } else if text_bytes > MAX_TEXT_BYTES {
        Err(LimitError::TextBytes)
    } else {
        Ok(())
    }
}
