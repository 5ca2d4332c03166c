//! Published interners, each behind a thin adapter to [`Interner`](crate::Interner), and
//! [`Papaya`], which is our own code on a published map.
//!
//! An adapter calls its crate's fastest idiom and adds no storage of its own. Where the crate
//! accepts a hasher, the adapter is generic over it and defaults to a fast one; where the crate's
//! own default differs, an `AsShipped` alias has that. Where a setting trades speed for memory or
//! for shorter pauses, each choice has an alias.
//!
//! Adapters are always inlined, so that they add no call and return no `Result` through memory.
//!
//! A symbol from another table is the crate's business, and not every crate checks for one.

pub mod adoption;
mod blazinterner;
mod exclusive;
mod internity;
mod internment;
mod inturn;
mod lasso;
mod papaya;
mod sinter;
mod string_cache;
mod string_interner;
mod symbol_table;
mod ustr;

pub use self::blazinterner::{Blazinterner, BlazinternerAsShipped};
pub use self::exclusive::{Exclusive, ExclusiveTable};
pub use self::internity::{Internity, InternityAsShipped, InternityLocal, InternityLocalAsShipped};
pub use self::internment::{Internment, InternmentArc};
pub use self::inturn::{Inturn, InturnAsShipped, InturnLocal};
pub use self::lasso::{Lasso, LassoAsShipped, LassoLocal, LassoLocalAsShipped};
pub use self::papaya::{Papaya, PapayaAsShipped, PapayaBlocking};
pub use self::sinter::Sinter;
pub use self::string_cache::StringCache;
pub use self::string_interner::{StringInterner, StringInternerBuffer};
pub use self::symbol_table::SymbolTable;
pub use self::ustr::Ustr;

/// The hasher given to the peers whose own default is slower on identifiers.
pub type FastHasher = foldhash::fast::RandomState;
