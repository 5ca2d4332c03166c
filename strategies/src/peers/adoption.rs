//! The lines that put each peer to use as it is measured. Each is also a documentation test.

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
    INTURN:
        "// cargo add inturn foldhash"
        "let hasher = foldhash::fast::RandomState::default();"
        "let names = inturn::sync::Interner::<inturn::Symbol, _>::with_hasher(hasher);"
        r#"let symbol = names.intern("Player");"#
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
        "// papaya is only a map. This is the interner on it, from internlab-strategies with its"
        "// `peers` feature; or copy src/peers/papaya.rs, which needs papaya, boxcar and foldhash."
        "use internlab_strategies::{Interner, Local, peers::Papaya};"
        "let names: Papaya = Default::default();"
        "let mut local = names.local(); // one for each thread"
        r#"let symbol = local.intern("Player");"#
        r#"names.with_text(&symbol, |text| assert_eq!(text, "Player"));"#;
    SINTER:
        "// cargo add sinter (0.1.1 has a data race: it can crash when threads share it)"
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
