//! The lines that put each peer to use as it is measured. Each is also a documentation test.
//!
//! The first line is the command that adds the dependencies.

macro_rules! adoption {
    ($($peer:ident: $($line:literal)+;)*) => {$(
        #[doc = concat!("```\n", $($line, "\n",)+ "```")]
        pub const $peer: &str = concat!($($line, "\n"),+).trim_ascii_end();
    )*};
}

adoption! {
    BLAZINTERNER:
        "// cargo add blazinterner foldhash"
        "let names = blazinterner::ArenaStr::<foldhash::fast::RandomState>::default();"
        r#"let symbol = names.intern("Player");"#
        r#"assert_eq!(names.lookup(symbol), "Player");"#;
    INTERNITY:
        "// cargo add internity foldhash"
        "use internity::{Reader, ThreadedLexicon};"
        "let names = ThreadedLexicon::with_hasher(foldhash::fast::RandomState::default());"
        r#"let symbol = names.intern("Player");"#
        r#"assert_eq!(names.freeze().resolve(symbol), "Player"); // only once frozen"#;
    INTERNITY_LOCAL:
        "// cargo add internity foldhash"
        "let hasher = foldhash::fast::RandomState::default();"
        "let mut names = internity::LocalLexicon::with_hasher(hasher);"
        r#"let symbol = names.intern("Player");"#
        r#"assert_eq!(names.resolve(symbol), "Player");"#;
    INTERNMENT:
        "// cargo add internment"
        r#"let symbol = internment::Intern::<str>::from("Player");"#
        r#"assert_eq!(&*symbol, "Player");"#;
    INTERNMENT_ARC:
        "// cargo add internment --features arc"
        r#"let symbol = internment::ArcIntern::<str>::from("Player"); // freed with its last clone"#
        r#"assert_eq!(&*symbol, "Player");"#;
    INTURN:
        "// cargo add inturn foldhash"
        "let hasher = foldhash::fast::RandomState::default();"
        "let names = inturn::sync::Interner::<inturn::Symbol, _>::with_hasher(hasher);"
        r#"let symbol = names.intern("Player");"#
        r#"assert_eq!(names.resolve(symbol), "Player");"#;
    INTURN_LOCAL:
        "// cargo add inturn foldhash"
        "let hasher = foldhash::fast::RandomState::default();"
        "let mut names = inturn::unsync::Interner::<inturn::Symbol, _>::with_hasher(hasher);"
        r#"let symbol = names.intern_mut("Player");"#
        r#"assert_eq!(names.resolve(symbol), "Player");"#;
    LASSO:
        "// cargo add lasso foldhash --features lasso/multi-threaded,lasso/inline-more"
        "let hasher = foldhash::fast::RandomState::default();"
        "let names = lasso::ThreadedRodeo::<lasso::Spur, _>::with_hasher(hasher);"
        r#"let symbol = names.get_or_intern("Player");"#
        r#"assert_eq!(names.resolve(&symbol), "Player");"#;
    LASSO_LOCAL:
        "// cargo add lasso foldhash --features lasso/inline-more"
        "let hasher = foldhash::fast::RandomState::default();"
        "let mut names = lasso::Rodeo::<lasso::Spur, _>::with_hasher(hasher);"
        r#"let symbol = names.get_or_intern("Player");"#
        r#"assert_eq!(names.resolve(&symbol), "Player");"#;
    PAPAYA:
        "// cargo add --path path/to/internlab/strategies --features peers"
        "// papaya is only a map. The interner on it is internlab's own code."
        "use internlab_strategies::{Interner, Local, peers::Papaya};"
        "let names: Papaya = Default::default();"
        "let mut local = names.local(); // one per thread"
        r#"let symbol = local.intern("Player");"#
        r#"names.with_text(&symbol, |text| assert_eq!(text, "Player"));"#;
    PAPAYA_BLOCKING:
        "// cargo add --path path/to/internlab/strategies --features peers"
        "// papaya is only a map. The interner on it is internlab's own code."
        "use internlab_strategies::{Interner, Local, peers::PapayaBlocking};"
        "let names: PapayaBlocking = Default::default();"
        "let mut local = names.local(); // one per thread"
        r#"let symbol = local.intern("Player");"#
        r#"names.with_text(&symbol, |text| assert_eq!(text, "Player"));"#;
    SINTER:
        "// cargo add sinter"
        "// Version 0.1.1 has a data race: it can crash when threads share it."
        r#"let symbol = sinter::intern("Player");"#
        r#"assert_eq!(symbol.as_str(), "Player");"#;
    STRING_CACHE:
        "// cargo add string_cache"
        r#"let symbol = string_cache::DefaultAtom::from("Player");"#
        r#"assert_eq!(&*symbol, "Player");"#;
    STRING_INTERNER:
        "// cargo add string-interner"
        "let mut names = string_interner::StringInterner::default();"
        r#"let symbol = names.get_or_intern("Player");"#
        r#"assert_eq!(names.resolve(symbol), Some("Player"));"#;
    STRING_INTERNER_BUFFER:
        "// cargo add string-interner"
        "use string_interner::{StringInterner, backend::BufferBackend};"
        "let mut names = StringInterner::<BufferBackend>::new();"
        r#"let symbol = names.get_or_intern("Player");"#
        r#"assert_eq!(names.resolve(symbol), Some("Player"));"#;
    SYMBOL_TABLE:
        "// cargo add symbol_table"
        "let names = symbol_table::SymbolTable::new();"
        r#"let symbol = names.intern("Player");"#
        r#"assert_eq!(names.resolve(symbol), "Player");"#;
    USTR:
        "// cargo add ustr"
        r#"let symbol = ustr::ustr("Player");"#
        r#"assert_eq!(symbol.as_str(), "Player");"#;
}
