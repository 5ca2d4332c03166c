//! The calls on a table, which threads share.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;

use internlab_strategies::{BytesInterner, Symbol};

use crate::arguments::{input, raw, required};
use crate::status::{guard, status_of, symbol_of};
use crate::{Name, RawSymbol, Status, SymbolResult};

/// A table of names. Any number of threads may use it at once, except in `ilab_retain`,
/// `ilab_clear` and `ilab_table_free`.
pub struct Table(pub(crate) Arc<BytesInterner>);

impl Table {
    fn exclusive(&mut self) -> Result<&mut BytesInterner, Status> {
        Arc::get_mut(&mut self.0).ok_or(Status::HandlesAlive)
    }
}

/// How to make a table. A field that is 0 has no effect.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Options {
    /// The table takes this many names before it first resizes.
    pub capacity: usize,
    /// A new name is refused once the table has this many.
    pub name_limit: usize,
    /// A new name is refused if it would take the total length of all names past this.
    pub byte_limit: usize,
}

impl Options {
    fn build(self) -> Result<BytesInterner, Status> {
        let mut builder = internlab_strategies::Options::new().capacity(self.capacity);
        if self.name_limit > 0 {
            builder = builder.name_limit(self.name_limit);
        }
        if self.byte_limit > 0 {
            builder = builder.byte_limit(self.byte_limit);
        }
        builder.build().map_err(|_| Status::OutOfRange)
    }
}

/// Makes an empty table and stores it in `*table`, or stores null after an error. `options` may be
/// null.
#[unsafe(no_mangle)]
pub extern "C" fn ilab_table_new(
    options: Option<&Options>,
    table: Option<&mut MaybeUninit<Option<Box<Table>>>>,
) -> Status {
    status_of(|| {
        let table = required(table)?.write(None);
        let names = options.copied().unwrap_or_default().build()?;
        *table = Some(Box::new(Table(Arc::new(names))));
        Ok(())
    })
}

/// Gives up `table`, which may be null. Its memory is freed once its handles are freed too.
#[unsafe(no_mangle)]
pub extern "C" fn ilab_table_free(table: Option<Box<Table>>) {
    _ = guard(|| required(table).map(drop));
}

/// The symbol of a name that is in the table, or else `ILAB_STATUS_NOT_FOUND`. Never inserts.
///
/// # Safety
/// `text` points to `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ilab_find(
    table: Option<&Table>,
    text: *const c_char,
    length: usize,
) -> SymbolResult {
    symbol_of(|| {
        // SAFETY: the caller vouches for the bytes.
        let name = unsafe { input(text.cast::<u8>(), length) }?;
        required(table)?.0.find(name).ok_or(Status::NotFound)
    })
}

/// The name of `symbol`. Its text is null if the table is null or has no such symbol.
///
/// The text has no terminator. It stays where it is until the next `ilab_retain` or `ilab_clear`,
/// or until the table's memory is freed.
#[unsafe(no_mangle)]
pub extern "C" fn ilab_resolve(table: Option<&Table>, symbol: RawSymbol) -> Name {
    let resolve = || table?.0.resolve(Symbol::from_index(symbol as usize)?).map(Name::from);
    guard(|| Ok(resolve())).ok().flatten().unwrap_or(Name { text: std::ptr::null(), length: 0 })
}

fn size(table: Option<&Table>, measure: fn(&BytesInterner) -> usize) -> usize {
    guard(|| Ok(measure(&required(table)?.0))).unwrap_or(0)
}

/// The number of names, or 0 if `table` is null.
#[unsafe(no_mangle)]
pub extern "C" fn ilab_count(table: Option<&Table>) -> usize {
    size(table, BytesInterner::len)
}

/// A number above every symbol given out so far, or 0 if `table` is null.
#[unsafe(no_mangle)]
pub extern "C" fn ilab_index_bound(table: Option<&Table>) -> usize {
    size(table, BytesInterner::index_bound)
}

/// The bytes that the table has allocated, without its handles' caches, or 0 if `table` is null.
#[unsafe(no_mangle)]
pub extern "C" fn ilab_memory_bytes(table: Option<&Table>) -> usize {
    size(table, BytesInterner::memory_bytes)
}

/// Says whether a name is to stay in the table. It must not use the table, throw or `longjmp`.
pub type Keep =
    Option<unsafe extern "C" fn(context: *mut c_void, symbol: RawSymbol, name: Name) -> bool>;

/// Calls `keep` on each name and removes those that it refuses. The other names keep their symbols,
/// but their text may move. Later names reuse the memory and the symbols that were freed.
///
/// Gives `ILAB_STATUS_HANDLES_ALIVE`, and removes nothing, unless every handle has been freed.
///
/// # Safety
/// No other thread uses the table during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ilab_retain(
    table: Option<&mut Table>,
    keep: Keep,
    context: *mut c_void,
) -> Status {
    status_of(|| {
        let keep = required(keep)?;
        let names = required(table)?.exclusive()?;
        // SAFETY: `keep` gets the context that came with it, and a name that outlasts the call.
        names.retain(|symbol, name| unsafe { keep(context, raw(symbol), name.into()) });
        Ok(())
    })
}

/// Removes every name, on the same conditions as `ilab_retain`.
#[unsafe(no_mangle)]
pub extern "C" fn ilab_clear(table: Option<&mut Table>) -> Status {
    status_of(|| required(table)?.exclusive().map(BytesInterner::clear))
}
