//! The types of `plugins/internlab.h` that cross the boundary. A change to either file needs a new
//! [`VERSION`].

use std::ffi::{c_char, c_void};
use std::hash::Hash;
use std::num::NonZero;

use crate::measure::names;
use crate::results::Pattern;

/// `INTERNLAB_PLUGIN_VERSION`.
pub(super) const VERSION: u32 = 1;

/// The one function that a plug-in exports.
pub(super) const DESCRIBE: &str = "internlab_describe";
pub(super) type Describe = unsafe extern "C" fn() -> *const Plugin;

#[repr(C)]
pub(super) struct Plugin {
    /// First in every version.
    pub version: u32,
    pub compiler: *const c_char,
    pub options: Options,
    pub table: Calls,
    pub control: Calls,
}

#[repr(C)]
pub(super) struct Options {
    pub concurrent: bool,
    pub process_wide: bool,
    pub ignores_case: bool,
    /// 0 for no limit.
    pub max_name_bytes: usize,
    pub summary: *const c_char,
    pub library: *const c_char,
    pub version: *const c_char,
}

/// A plug-in's table, one of its handles, or an array of its symbols.
pub(super) type Pointer = *mut c_void;

#[repr(C)]
pub(super) struct Calls {
    pub symbol_bytes: usize,
    pub create: unsafe extern "C" fn() -> Pointer,
    pub destroy: unsafe extern "C" fn(table: Pointer),
    pub open_handle: unsafe extern "C" fn(table: Pointer) -> Pointer,
    pub close_handle: unsafe extern "C" fn(handle: Pointer),
    pub intern: unsafe extern "C" fn(table: Pointer, Name) -> u64,
    pub handle_intern: unsafe extern "C" fn(handle: Pointer, Name) -> u64,
    pub find: unsafe extern "C" fn(table: Pointer, Name) -> u64,
    pub resolve: unsafe extern "C" fn(table: Pointer, symbol: u64) -> Name,
    pub intern_batch: unsafe extern "C" fn(handle: Pointer, *const Name, usize, symbols: Pointer),
    pub intern_column:
        unsafe extern "C" fn(handle: Pointer, *const u8, *const u32, usize, symbols: Pointer),
    /// By [`pattern_number`].
    pub in_pattern: [unsafe extern "C" fn(handle: Pointer, &Names, symbols: Pointer); 3],
    pub follow: unsafe extern "C" fn(
        table: Pointer,
        handle: Pointer,
        &Trace,
        pattern: u32,
        symbols: Pointer,
        symbol_count: usize,
        found: Pointer,
    ),
    pub follow_held: unsafe extern "C" fn(table: Pointer, handle: Pointer, &Trace, held: Pointer),
    pub find_first: unsafe extern "C" fn(table: Pointer, &Names) -> usize,
    pub resolve_each: unsafe extern "C" fn(table: Pointer, symbols: *const c_void, usize),
}

pub(super) fn pattern_number(pattern: Pattern) -> u32 {
    match pattern {
        Pattern::Lexer => 0,
        Pattern::Dependent => 1,
        Pattern::Loop => 2,
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Name {
    pub text: *const u8,
    pub size: usize,
}

// A batch of `&str` is passed as it is. The language does not promise its layout, so check it.
// SAFETY: the compiler evaluates this, and refuses to read a pointer as the size.
const _: () = assert!(unsafe { std::mem::transmute::<&str, Name>("abc") }.size == 3);

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self { text: name.as_ptr(), size: name.len() }
    }
}

#[repr(C)]
pub(super) struct Names {
    source: *const u8,
    scanned: *const u8,
    starts: *const u32,
    count: usize,
}

impl From<names::Names<'_>> for Names {
    fn from(names: names::Names<'_>) -> Self {
        let (source, scanned) = (names.source.as_ptr(), names.scanned.as_ptr());
        Self { source, scanned, starts: names.starts.as_ptr(), count: names.len() }
    }
}

#[repr(C)]
pub(super) struct Trace {
    pub names: Names,
    pub finds: Names,
    /// `Step`s or `HeldStep`s, whose tags are the header's numbers for the operations.
    pub steps: *const [u32; 2],
    pub count: usize,
}

/// A plug-in's symbol with its bits inverted. That leaves 0 for `None`, so that the plug-in's loops
/// can write straight into the harness's arrays of symbols and of optional symbols.
pub(super) trait Symbol: Copy + Eq + Hash + Send + Into<NonZero<u64>> + 'static {
    fn from_bits(bits: u64) -> Option<Self>;
}

impl Symbol for NonZero<u32> {
    fn from_bits(bits: u64) -> Option<Self> {
        Self::new(bits as u32)
    }
}

impl Symbol for NonZero<u64> {
    fn from_bits(bits: u64) -> Option<Self> {
        Self::new(bits)
    }
}
