//! The choice between keeping a name's first spelling and keeping every spelling.
//!
//! It decides the layout of names and entries, so it is a type. Either way, names that differ only
//! in case are equal. Origin: Unreal makes the choice when it is compiled, and preserves case in
//! the editor.

use std::fmt::Debug;
use std::sync::LazyLock;

use super::{EntryId, Pool};

/// Which spelling a name prints in: [`FirstSpelling`] or [`Preserving`].
pub trait CaseMode: sealed::Layout {
    /// Whether each spelling has an entry.
    const PRESERVES: bool;
    /// The default number of shards. Unconfirmed.
    const SHARDS: usize;
}

/// Everybody gets the first spelling stored. A name is 8 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FirstSpelling;

/// Each name prints as it was written. A name is 12 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Preserving;

impl CaseMode for FirstSpelling {
    const PRESERVES: bool = false;
    const SHARDS: usize = 16;
}

impl CaseMode for Preserving {
    const PRESERVES: bool = true;
    const SHARDS: usize = 1024;
}

mod sealed {
    use super::*;

    pub trait Layout:
        Copy + Debug + Default + Ord + std::hash::Hash + Send + Sync + 'static
    {
        /// What a name holds beside its comparison id and number.
        type Display: Copy + Debug + Send + Sync;
        const NONE: Self::Display;

        fn keep(display: EntryId) -> Self::Display;
        fn display_id(kept: Self::Display, comparison: EntryId) -> EntryId;
        fn global_pool() -> &'static Pool<Self>
        where
            Self: CaseMode;
    }

    impl Layout for FirstSpelling {
        type Display = ();
        const NONE: () = ();

        #[inline]
        fn keep(_: EntryId) {}

        #[inline]
        fn display_id((): (), comparison: EntryId) -> EntryId {
            comparison
        }

        #[inline]
        fn global_pool() -> &'static Pool<Self> {
            static POOL: LazyLock<Pool<FirstSpelling>> = LazyLock::new(Pool::default);
            &POOL
        }
    }

    impl Layout for Preserving {
        type Display = EntryId;
        const NONE: EntryId = EntryId::NONE;

        #[inline]
        fn keep(display: EntryId) -> EntryId {
            display
        }

        #[inline]
        fn display_id(kept: EntryId, _: EntryId) -> EntryId {
            kept
        }

        #[inline]
        fn global_pool() -> &'static Pool<Self> {
            static POOL: LazyLock<Pool<Preserving>> = LazyLock::new(Pool::default);
            &POOL
        }
    }
}
