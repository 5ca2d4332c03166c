//! Names that every pool registers when it is made, so that code can use them without hashing.
//!
//! Layout: an array on its own cache line from each name to its id, and a map back.
//! Invariant: `None` comes first, and so has id 0.
//! Origin: Unreal's `EName`, which lists hundreds; these few stand for them.

use crossbeam_utils::CachePadded;
use foldhash::HashMap;

use super::EntryId;

macro_rules! hard_coded {
    ($($name:ident),* $(,)?) => {
        /// A name that every pool has from the start.
        ///
        /// ```
        /// use internlab_strategies::unreal::{HardCoded, Name};
        ///
        /// let name = Name::from(HardCoded::IntProperty); // an array look-up
        /// assert_eq!(name, "intproperty".parse()?);
        /// assert_eq!(name.to_hard_coded(), Some(HardCoded::IntProperty));
        /// # Ok::<(), internlab_strategies::InternError>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum HardCoded {
            $(#[doc = concat!("`", stringify!($name), "`")] $name),*
        }

        impl HardCoded {
            /// Every hard-coded name, in the order of registration.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The name's text.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name)),*
                }
            }
        }
    };
}

hard_coded![
    None,
    ByteProperty,
    IntProperty,
    BoolProperty,
    FloatProperty,
    ObjectProperty,
    NameProperty,
    StrProperty,
    TextProperty,
    ArrayProperty,
    StructProperty,
    MapProperty,
];

#[derive(Default)]
pub(super) struct HardCodedIds {
    ids: CachePadded<[EntryId; HardCoded::ALL.len()]>,
    names: HashMap<EntryId, HardCoded>,
}

impl HardCodedIds {
    pub(super) fn insert(&mut self, name: HardCoded, id: EntryId) {
        self.ids[name as usize] = id;
        self.names.insert(id, name);
    }

    #[inline]
    pub(super) fn id(&self, name: HardCoded) -> EntryId {
        self.ids[name as usize]
    }

    #[inline]
    pub(super) fn name(&self, id: EntryId) -> Option<HardCoded> {
        self.names.get(&id).copied()
    }
}
