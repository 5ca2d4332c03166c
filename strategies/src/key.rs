//! The types that a name can have. Every table sees them all as bytes.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::Debug;
use std::path::Path;

/// The type of a table's names: `str`, `[u8]`, [`OsStr`], [`Path`], or `[u16]` for UTF-16.
///
/// Names are compared byte by byte. So `a/b` and `a//b` are different paths, and UTF-16 may have
/// unpaired surrogates.
pub trait Key: Debug + AsBytes {}

pub trait AsBytes: ToOwned {
    /// The bytes in each of the units that a range counts.
    const UNIT: usize = 1;

    fn key_bytes(&self) -> &[u8];

    /// # Safety
    /// `bytes` must be a copy of a key's bytes, aligned to [`UNIT`](Self::UNIT).
    unsafe fn from_key_bytes(bytes: &[u8]) -> &Self;

    fn from_text(text: &str) -> Cow<'_, Self>;
}

macro_rules! key {
    ($key:ty, $to_bytes:expr, $from_bytes:expr) => {
        impl Key for $key {}

        impl AsBytes for $key {
            #[inline(always)]
            fn key_bytes(&self) -> &[u8] {
                $to_bytes(self)
            }

            #[inline(always)]
            unsafe fn from_key_bytes(bytes: &[u8]) -> &Self {
                #[allow(unused_unsafe)]
                // SAFETY: the caller gives the bytes of a whole key of this type.
                unsafe { $from_bytes(bytes) }.as_ref()
            }

            fn from_text(text: &str) -> Cow<'_, Self> {
                Cow::Borrowed(text.as_ref())
            }
        }
    };
}

key!(str, str::as_bytes, str::from_utf8_unchecked);
key!([u8], std::convert::identity, std::convert::identity);
key!(OsStr, OsStr::as_encoded_bytes, OsStr::from_encoded_bytes_unchecked);
key!(Path, path_bytes, OsStr::from_encoded_bytes_unchecked);

#[inline(always)]
fn path_bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

impl Key for [u16] {}

impl AsBytes for [u16] {
    const UNIT: usize = 2;

    #[inline(always)]
    fn key_bytes(&self) -> &[u8] {
        // SAFETY: integers have no padding, and bytes need no alignment.
        unsafe { std::slice::from_raw_parts(self.as_ptr().cast(), size_of_val(self)) }
    }

    #[inline(always)]
    unsafe fn from_key_bytes(bytes: &[u8]) -> &Self {
        // SAFETY: the caller gives aligned bytes, and any two are a `u16`.
        unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len() / 2) }
    }

    fn from_text(text: &str) -> Cow<'_, Self> {
        text.encode_utf16().collect()
    }
}
