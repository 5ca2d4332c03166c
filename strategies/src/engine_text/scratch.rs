//! Short-lived text on the stack, for designs that do not store names as UTF-8.

/// Hands `len` zeroed bytes to `work`. Up to 4 KiB they are on the stack, in one of a few sizes so
/// that a short name does not pay for zeroing a long buffer.
#[inline(always)]
pub(crate) fn with_bytes<R>(len: usize, work: impl FnOnce(&mut [u8]) -> R) -> R {
    let (mut small, mut medium, mut large, mut heap);
    work(if len <= 64 {
        small = [0; 64];
        &mut small[..len]
    } else if len <= 256 {
        medium = [0; 256];
        &mut medium[..len]
    } else if len <= 4096 {
        large = [0; 4096];
        &mut large[..len]
    } else {
        heap = vec![0; len];
        &mut heap
    })
}

/// Writes `chars` as UTF-8 at the start of `buffer`, and returns the number of bytes.
#[inline]
pub(crate) fn encode_utf8(chars: impl Iterator<Item = char>, buffer: &mut [u8]) -> usize {
    chars.fold(0, |len, c| len + c.encode_utf8(&mut buffer[len..]).len())
}

/// `bytes` as text, if they are UTF-8. Quicker than `str::from_utf8` on short ASCII.
#[inline]
pub(crate) fn as_text(bytes: &[u8]) -> Option<&str> {
    if super::chunks::is_ascii(bytes) {
        // SAFETY: ASCII is UTF-8.
        Some(unsafe { str::from_utf8_unchecked(bytes) })
    } else {
        str::from_utf8(bytes).ok()
    }
}
