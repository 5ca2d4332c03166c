//! The calls on a handle, which belongs to one thread at a time.

use std::ffi::c_char;
use std::hint::cold_path;
use std::mem::MaybeUninit;
use std::sync::Arc;

use internlab_strategies::{BytesInterner, LocalInterner, Symbol};

use crate::arguments::{CheckedName, input, output, raw, required};
use crate::status::{guard, status_of, symbol_of};
use crate::{ILAB_NO_SYMBOL, Name, RawSymbol, Status, SymbolResult, Table};

type Local = LocalInterner<'static, BytesInterner>;

/// The names that a batch passes to the library at once: few enough that they are still in the
/// processor's cache after they have been checked.
const NAMES_PER_CHUNK: usize = 1024;

/// One thread's access to a table, with a cache of recent names. It keeps the table's memory alive.
/// It may move between threads, but only one may use it at a time.
pub struct Handle {
    local: Local,
    /// The library appends symbols to a vector, and the caller has an array.
    scratch: Vec<Symbol>,
}

impl Handle {
    /// Fills `symbols` a chunk at a time. `intern` is given the chunk's start and end.
    fn fill(
        &mut self,
        symbols: &mut [MaybeUninit<RawSymbol>],
        mut intern: impl FnMut(&mut Local, usize, usize, &mut Vec<Symbol>) -> Result<(), Status>,
    ) -> Result<(), Status> {
        let mut done = 0;
        while done < symbols.len() {
            self.scratch.clear();
            let end = symbols.len().min(done + NAMES_PER_CHUNK);
            let outcome = intern(&mut self.local, done, end, &mut self.scratch);
            for (place, &symbol) in symbols[done..].iter_mut().zip(&self.scratch) {
                place.write(raw(symbol));
            }
            done += self.scratch.len();
            if outcome.is_err() {
                symbols[done..].fill(MaybeUninit::new(ILAB_NO_SYMBOL));
                return outcome;
            }
        }
        Ok(())
    }
}

/// Makes a handle on `table` and stores it in `*handle`, or stores null after an error. Keep it for
/// as long as the thread interns: a new handle has an empty cache.
#[unsafe(no_mangle)]
pub extern "C" fn ilab_handle_new(
    table: Option<&Table>,
    handle: Option<&mut MaybeUninit<Option<Box<Handle>>>>,
) -> Status {
    status_of(|| {
        let handle = required(handle)?.write(None);
        let local = Local::from(Arc::clone(&required(table)?.0));
        *handle = Some(Box::new(Handle { local, scratch: Vec::new() }));
        Ok(())
    })
}

/// Frees `handle`, which may be null. Its symbols stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn ilab_handle_free(handle: Option<Box<Handle>>) {
    _ = guard(|| required(handle).map(drop));
}

/// The symbol of a name, which is copied into the table if it is new.
///
/// # Safety
/// `text` points to `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ilab_intern(
    handle: Option<&mut Handle>,
    text: *const c_char,
    length: usize,
) -> SymbolResult {
    symbol_of(|| {
        // SAFETY: the caller vouches for the bytes.
        let name = unsafe { input(text.cast::<u8>(), length) }?;
        Ok(required(handle)?.local.try_intern(name)?)
    })
}

/// Interns the bytes of `source` from `start` up to `end`, as a lexer would. It may read the rest of
/// `source`, which lets it load a short name as whole words.
///
/// # Safety
/// `source` points to `source_length` initialised bytes, which nothing changes during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ilab_intern_range(
    handle: Option<&mut Handle>,
    source: *const c_char,
    source_length: usize,
    start: usize,
    end: usize,
) -> SymbolResult {
    symbol_of(|| {
        // SAFETY: the caller vouches for the bytes.
        let source = unsafe { input(source.cast::<u8>(), source_length) }?;
        if start > end || end > source_length {
            cold_path();
            return Err(Status::OutOfRange);
        }
        Ok(required(handle)?.local.try_intern_range(source, start..end)?)
    })
}

/// Interns `count` names and writes their symbols, in order.
///
/// If a name is refused, `symbols` holds the symbols of the names before it, and
/// `ILAB_NO_SYMBOL` from there on.
///
/// # Safety
/// `names` and `symbols` each point to `count` elements, and `symbols` overlaps nothing else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ilab_intern_batch(
    handle: Option<&mut Handle>,
    names: *const Name,
    count: usize,
    symbols: *mut RawSymbol,
) -> Status {
    status_of(|| {
        // SAFETY: the caller vouches for both arrays.
        let (names, symbols) = unsafe { (input(names, count)?, output(symbols, count)?) };
        required(handle)?.fill(symbols, |local, start, end, found| {
            let names = &names[start..end];
            // SAFETY: the caller vouches for the names.
            if let Some(names) = unsafe { CheckedName::all(names) } {
                return Ok(local.try_intern_batch(names, found)?);
            }
            for name in names {
                // SAFETY: as above.
                found.push(local.try_intern(unsafe { input(name.text.cast(), name.length) }?)?);
            }
            Ok(())
        })
    })
}

/// As `ilab_intern_batch`, for a column in Apache Arrow's layout: name `i` is the bytes of `text`
/// from `offsets[i]` up to `offsets[i + 1]`. This is the fastest way to intern many names. A bad
/// offset may stop the call some names before it.
///
/// # Safety
/// `text` points to `text_length` initialised bytes, `offsets` to `count + 1` elements unless
/// `count` is 0, and `symbols` to `count` elements that overlap nothing else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ilab_intern_column(
    handle: Option<&mut Handle>,
    text: *const c_char,
    text_length: usize,
    offsets: *const u32,
    count: usize,
    symbols: *mut RawSymbol,
) -> Status {
    status_of(|| {
        let offset_count = count.saturating_add(usize::from(count > 0));
        // SAFETY: the caller vouches for the text and the offsets.
        let (text, offsets) =
            unsafe { (input(text.cast::<u8>(), text_length)?, input(offsets, offset_count)?) };
        // SAFETY: the caller vouches for the room.
        let symbols = unsafe { output(symbols, count) }?;
        required(handle)?.fill(symbols, |local, start, end, found| {
            let offsets = &offsets[start..=end];
            // No early exit, so that the loop is vectorised.
            let rising = offsets.iter().zip(&offsets[1..]).fold(true, |all, (a, b)| all & (a <= b));
            if !rising || offsets[end - start] as usize > text.len() {
                return Err(Status::OutOfRange);
            }
            Ok(local.try_intern_column(text, offsets, found)?)
        })
    })
}
