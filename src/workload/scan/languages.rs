//! The table that drives the scanner. A new language is one more entry in [`LANGUAGES`].

/// As much of a language's syntax as it takes to tell its identifiers from everything else.
#[derive(Debug)]
pub struct Language {
    /// What users call it.
    pub name: &'static str,
    /// The extensions of its files, in lower case.
    pub extensions: &'static [&'static str],
    /// Whether `$` is a letter.
    pub(super) dollar_is_letter: bool,
    /// The words, in any case, that belong to a quote right after them. One with an `f` or a `t`
    /// gives its string [`Holes::Braces`].
    pub(super) string_prefixes: &'static [&'static str],
    /// What can start at a place in code, in groups that languages share. The first match wins.
    pub(super) rules: &'static [&'static [Rule]],
}

impl Language {
    /// The language with this name or extension, in any case.
    pub fn named(name: &str) -> Option<&'static Self> {
        let by_name = LANGUAGES.iter().find(|language| language.name.eq_ignore_ascii_case(name));
        by_name.or_else(|| Self::of_extension(&name.to_ascii_lowercase()))
    }

    pub(in crate::workload) fn of_extension(extension: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    }
}

/// The text that opens a token other than an identifier, and how the token goes on.
pub(super) type Rule = (&'static str, Token);

#[derive(Clone, Copy, Debug)]
pub(super) enum Token {
    LineComment,
    /// A comment up to `*/`.
    BlockComment,
    /// The same, where `/*` nests.
    NestedComment,
    Text(Quoting),
    /// Rust's `'`, which opens a character or a lifetime.
    CharOrLifetime,
    /// Rust's `r#"…"#`, or a raw identifier.
    HashedRaw,
    /// C++'s `R"tag(…)tag"`.
    TaggedRaw,
    /// C#'s three or more quotes, closed by as many.
    QuoteRun,
    /// A preprocessor's `#`. The path of an `include` and the words of an `error` are not code.
    Directive,
    /// JavaScript's `/`, which opens a regular expression or divides.
    RegexOrDivide,
    /// A string in a Godot scene, which holds names if it follows one of these.
    NamesAfter(&'static [&'static str]),
}

/// How a string literal goes on after its opening quote.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quoting {
    pub close: &'static str,
    pub escape: Escape,
    /// Otherwise the line's end closes it, so that a stray quote spoils one line at most.
    pub multiline: bool,
    pub holes: Holes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Escape {
    None,
    Backslash,
    /// The closing quote is written twice.
    Doubled,
}

/// How code is written inside a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holes {
    None,
    /// `${code}`.
    Dollar,
    /// `{code:format}`, with `{{` for a brace.
    Braces,
}

const fn line(close: &'static str) -> Quoting {
    Quoting { close, escape: Escape::Backslash, multiline: false, holes: Holes::None }
}

const fn block(close: &'static str) -> Quoting {
    Quoting { multiline: true, ..line(close) }
}

const SLASH_COMMENTS: &[Rule] = &[("//", Token::LineComment), ("/*", Token::BlockComment)];
const QUOTES: &[Rule] = &[("\"", Token::Text(line("\""))), ("'", Token::Text(line("'")))];
const TRIPLE_QUOTES: &[Rule] =
    &[("\"\"\"", Token::Text(block("\"\"\""))), ("'''", Token::Text(block("'''")))];
const VERBATIM: Quoting = Quoting { escape: Escape::Doubled, ..block("\"") };

const C_FAMILY: &[&[Rule]] = &[
    SLASH_COMMENTS,
    QUOTES,
    &[
        ("#", Token::Directive),
        ("R\"", Token::TaggedRaw),
        ("LR\"", Token::TaggedRaw),
        ("uR\"", Token::TaggedRaw),
        ("UR\"", Token::TaggedRaw),
        ("u8R\"", Token::TaggedRaw),
    ],
];

const JAVASCRIPT_FAMILY: &[&[Rule]] = &[
    SLASH_COMMENTS,
    QUOTES,
    &[
        ("#!", Token::LineComment),
        ("/", Token::RegexOrDivide),
        ("`", Token::Text(Quoting { holes: Holes::Dollar, ..block("`") })),
    ],
];

/// Every language that the scanner reads.
pub static LANGUAGES: &[Language] = &[
    Language {
        name: "Rust",
        extensions: &["rs"],
        dollar_is_letter: false,
        string_prefixes: &["b", "c"],
        rules: &[&[
            ("//", Token::LineComment),
            ("#!/", Token::LineComment),
            ("/*", Token::NestedComment),
            ("\"", Token::Text(block("\""))),
            ("'", Token::CharOrLifetime),
            ("r\"", Token::HashedRaw),
            ("r#", Token::HashedRaw),
            ("br\"", Token::HashedRaw),
            ("br#", Token::HashedRaw),
            ("cr\"", Token::HashedRaw),
            ("cr#", Token::HashedRaw),
        ]],
    },
    Language {
        name: "C",
        extensions: &["c", "h"],
        dollar_is_letter: true,
        string_prefixes: &["l", "u", "u8"],
        rules: C_FAMILY,
    },
    Language {
        name: "C++",
        extensions: &[
            "cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "inl", "ipp", "tcc", "cppm",
            "ixx",
        ],
        dollar_is_letter: true,
        string_prefixes: &["l", "u", "u8"],
        rules: C_FAMILY,
    },
    Language {
        name: "C#",
        extensions: &["cs", "csx"],
        dollar_is_letter: false,
        string_prefixes: &[],
        rules: &[
            SLASH_COMMENTS,
            &[
                ("#", Token::Directive),
                ("\"\"\"", Token::QuoteRun),
                ("$\"\"\"", Token::QuoteRun),
                ("@\"", Token::Text(VERBATIM)),
                ("$\"", Token::Text(Quoting { holes: Holes::Braces, ..line("\"") })),
                ("$@\"", Token::Text(Quoting { holes: Holes::Braces, ..VERBATIM })),
                ("@$\"", Token::Text(Quoting { holes: Holes::Braces, ..VERBATIM })),
            ],
            QUOTES,
        ],
    },
    Language {
        name: "Java",
        extensions: &["java"],
        dollar_is_letter: true,
        string_prefixes: &[],
        rules: &[SLASH_COMMENTS, &[("\"\"\"", Token::Text(block("\"\"\"")))], QUOTES],
    },
    Language {
        name: "Go",
        extensions: &["go"],
        dollar_is_letter: false,
        string_prefixes: &[],
        rules: &[
            SLASH_COMMENTS,
            QUOTES,
            &[("`", Token::Text(Quoting { escape: Escape::None, ..block("`") }))],
        ],
    },
    Language {
        name: "JavaScript",
        extensions: &["js", "mjs", "cjs", "jsx"],
        dollar_is_letter: true,
        string_prefixes: &[],
        rules: JAVASCRIPT_FAMILY,
    },
    Language {
        name: "TypeScript",
        extensions: &["ts", "mts", "cts", "tsx"],
        dollar_is_letter: true,
        string_prefixes: &[],
        rules: JAVASCRIPT_FAMILY,
    },
    Language {
        name: "Python",
        extensions: &["py", "pyi", "pyw"],
        dollar_is_letter: false,
        string_prefixes: &["r", "b", "u", "rb", "br", "f", "fr", "rf", "t", "tr", "rt"],
        rules: &[&[("#", Token::LineComment)], TRIPLE_QUOTES, QUOTES],
    },
    Language {
        name: "GDScript",
        extensions: &["gd"],
        dollar_is_letter: false,
        string_prefixes: &["r"],
        rules: &[
            &[("#", Token::LineComment)],
            TRIPLE_QUOTES,
            &[("\"", Token::Text(block("\""))), ("'", Token::Text(block("'")))],
        ],
    },
    Language {
        name: "Godot scene",
        extensions: &["tscn", "tres", "escn"],
        dollar_is_letter: false,
        string_prefixes: &[],
        rules: &[&[
            (";", Token::LineComment),
            (
                "\"",
                Token::NamesAfter(&[
                    " name=",
                    " type=",
                    " parent=",
                    " signal=",
                    " from=",
                    " to=",
                    " method=",
                    "&",
                    "NodePath(",
                ]),
            ),
        ]],
    },
];

/// The quoting of a string in a Godot scene.
pub(super) const SCENE_STRING: Quoting = block("\"");
