//! Symbols that are known when the program is compiled.

/// Declares a module of [`Symbol`](crate::Symbol) constants, which work in `match`.
///
/// The module's `NAMES` lists their texts. The constants are the symbols of any table that
/// [starts with](crate::Options::names) that list, and mean nothing to any other.
///
/// ```
/// use internlab_strategies::{DefaultInterner, symbols};
///
/// symbols! {
///     /// The keywords of our language.
///     pub mod keyword {
///         FN = "fn",
///         LET = "let",
///     }
/// }
///
/// let names = DefaultInterner::with_names(keyword::NAMES);
/// let kind = match names.intern("let") {
///     keyword::FN => "function",
///     keyword::LET => "binding",
///     _ => "identifier",
/// };
/// assert_eq!(kind, "binding");
/// assert_eq!(&names[keyword::FN], "fn");
/// ```
#[macro_export]
macro_rules! symbols {
    (
        $(#[$module_attribute:meta])*
        $visibility:vis mod $module:ident {
            $($(#[doc = $doc:literal])* $constant:ident = $text:literal),* $(,)?
        }
    ) => {
        $(#[$module_attribute])*
        #[allow(non_upper_case_globals, dead_code)]
        $visibility mod $module {
            /// Has the compiler do the counting, so that a list of any length expands flat.
            #[allow(non_camel_case_types, clippy::all)]
            enum __Place { $($constant),* }

            /// The text of each symbol, in order of index.
            pub const NAMES: &[&str] = &[$($text),*];

            $(
                $(#[doc = $doc])*
                #[doc = concat!("The symbol of `", $text, "`.")]
                pub const $constant: $crate::Symbol =
                    $crate::Symbol::from_index(__Place::$constant as usize).unwrap();
            )*
        }
    };
}
