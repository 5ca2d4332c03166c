//! What a strategy declares about itself, so that nothing else has to know it by name.

/// When a symbol can be turned back into text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolve {
    /// At any time, beside inserts.
    Live,
    /// Only after [`Interner::freeze`](crate::Interner::freeze).
    WhenFrozen,
}

/// How a strategy differs from an ordinary table.
///
/// ```
/// use internlab_strategies::Abilities;
///
/// const GLOBAL: Abilities = Abilities { process_wide: true, len: false, ..Abilities::ORDINARY };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    /// All instances of the type share one table, which lives as long as the process.
    pub process_wide: bool,
    /// A name's memory is given back once its last symbol is dropped.
    pub frees_unused: bool,
    /// [`collect_garbage`](crate::Interner::collect_garbage) frees the names that are not live.
    pub collects: bool,
    /// Spellings that differ only in ASCII case get equal symbols.
    pub ignores_case: bool,
    /// Some names have a symbol without being stored, such as the empty name or `Actor_7` after
    /// `Actor_1`. `find` may know them in advance, and `len` may leave them out.
    pub implicit_names: bool,
    /// `find` works. Without this it always answers `None`.
    pub find: bool,
    /// `len` is the number of distinct names interned.
    pub len: bool,
    /// When `with_text` works.
    pub resolve: Resolve,
    /// Names of up to this many bytes are always accepted; a longer one may be an error.
    pub max_name_bytes: Option<usize>,
}

impl Abilities {
    /// A table that has its own names, keeps each exactly, and does everything in the trait.
    pub const ORDINARY: Self = Self {
        process_wide: false,
        frees_unused: false,
        collects: false,
        ignores_case: false,
        implicit_names: false,
        find: true,
        len: true,
        resolve: Resolve::Live,
        max_name_bytes: None,
    };
}
