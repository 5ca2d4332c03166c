//! [`BytesInterner`](internlab_strategies::BytesInterner) for C and C++. `README.md` is the guide.
//!
//! `include/internlab/interner.h` is generated from this crate, comments included, so the public
//! items are documented for a C programmer.

mod arguments;
mod handle;
mod status;
mod table;

pub use arguments::{ILAB_NO_SYMBOL, Name, RawSymbol};
pub use handle::*;
pub use status::{Status, SymbolResult, ilab_status_message};
pub use table::*;
