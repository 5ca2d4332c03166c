//! The table that drives the scanner. A new language is one more entry in [`LANGUAGES`].

use super::engines::NameKind;
use super::literals::{Escape, Holes, Numbers, Quoting};

/// As much of a language's syntax as it takes to tell its identifiers from everything else.
#[derive(Debug)]
pub(crate) struct Language {
    /// What users call it.
    pub name: &'static str,
    /// The extensions of its files, in lower case.
    pub extensions: &'static [&'static str],
    pub(in crate::workload) family: Family,
    pub(super) dollar_is_letter: bool,
    pub(super) numbers: Numbers,
    /// The words, in any case, that belong to a quote right after them. One with an `f` or a `t`
    /// gives its string holes.
    pub(super) string_prefixes: &'static [&'static str],
    /// Whether a word belongs to the quote right before it.
    pub(super) is_string_suffix: fn(&str) -> bool,
    /// What can start at a place in code, in groups that languages share. The first match wins.
    pub(super) rules: &'static [&'static [Rule]],
}

/// What a language needs beyond its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::workload) enum Family {
    Plain,
    /// A backslash at the end of a line joins it to the next.
    C,
    /// Brackets are followed everywhere, since they decide what a `/` or a `<` means.
    JavaScript,
    /// Godot's text resources, which have a reader of their own.
    Scene,
}

impl Language {
    /// The language with this name or extension, in any case.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        let by_name =
            LANGUAGES.iter().copied().find(|language| language.name.eq_ignore_ascii_case(name));
        by_name.or_else(|| Self::of_extension(&name.to_ascii_lowercase()))
    }

    /// Whether a line may start with `#` and a space, as a comment or a directive.
    pub(in crate::workload) fn has_hash_lines(&self) -> bool {
        self.rules.iter().copied().flatten().any(|&(open, _)| open == "#")
    }

    pub(in crate::workload) fn of_extension(extension: &str) -> Option<&'static Self> {
        LANGUAGES.iter().copied().find(|language| language.extensions.contains(&extension))
    }
}

/// The text that opens a token other than a plain identifier, and how the token goes on.
pub(super) type Rule = (&'static str, Token);

#[derive(Clone, Copy, Debug)]
pub(super) enum Token {
    /// An operator that must not be taken for the start of another token.
    Operator,
    LineComment,
    /// A comment up to `*/`.
    BlockComment,
    /// The same, where `/*` nests.
    NestedComment,
    String(Quoting),
    /// Rust's `'`, which opens a character or a lifetime.
    CharOrLifetime,
    /// Rust's `r#"…"#`, or a raw identifier.
    HashedRaw,
    /// C++'s `R"tag(…)tag"`.
    TaggedRaw,
    /// C#'s three or more quotes, closed by as many, after any number of `$`.
    QuoteRun,
    /// A preprocessor's `#`. The path of an `include` and the words of an `error` are not code.
    Directive,
    /// `__has_include`, whose argument is a path.
    HasInclude,
    /// JavaScript's `/`, which opens a regular expression or divides.
    RegexOrDivide,
    /// JavaScript's `!`, which stands before an operand or, in TypeScript, after one.
    Not,
    /// JavaScript's `<`, which opens an element of JSX or compares.
    TagOrLess,
    /// JavaScript's `function` or `class`, which may be a value, and then `/` after it divides.
    Definition,
    /// An identifier that starts with an escape, such as `\u00e9`.
    EscapedWord,
    /// A GDScript sign, such as `&`, that makes the engine intern the string after it.
    NameSign(NameKind),
    /// An engine's type, such as `FName`, that interns the string from which it is made.
    NameType(NameKind),
}

const fn line(quote: u8) -> Quoting {
    Quoting { quote, count: 1, escape: Escape::Backslash, multiline: false, holes: Holes::None }
}

pub(super) const fn block(quote: u8, count: usize) -> Quoting {
    Quoting { count, multiline: true, ..line(quote) }
}

const SLASH_COMMENTS: &[Rule] = &[("//", Token::LineComment), ("/*", Token::BlockComment)];
const QUOTES: &[Rule] = &[("\"", Token::String(line(b'"'))), ("'", Token::String(line(b'\'')))];
const TRIPLE_QUOTES: &[Rule] =
    &[("\"\"\"", Token::String(block(b'"', 3))), ("'''", Token::String(block(b'\'', 3)))];
const ESCAPED_WORDS: &[Rule] = &[("\\", Token::EscapedWord)];
const VERBATIM: Quoting = Quoting { escape: Escape::Doubled, ..block(b'"', 1) };
const GODOT_TYPES: &[Rule] = &[
    ("StringName", Token::NameType(NameKind::Whole)),
    ("NodePath", Token::NameType(NameKind::Path)),
];

/// The suffixes of the C++ library's literals. Any other word after a quote is a macro, such as
/// `PRId64`, unless it starts with one underscore.
const STANDARD_SUFFIXES: [&str; 12] =
    ["s", "sv", "h", "min", "ms", "us", "ns", "y", "d", "i", "il", "if"];

const PLAIN: Language = Language {
    name: "",
    extensions: &[],
    family: Family::Plain,
    dollar_is_letter: false,
    numbers: Numbers::DigitAfterPoint,
    string_prefixes: &[],
    is_string_suffix: |_| false,
    rules: &[],
};

/// Every language that the scanner reads. Of two that share an extension, the first has it.
pub(crate) static LANGUAGES: &[&Language] = &[
    &RUST,
    &CPP,
    &C,
    &CSHARP,
    &JAVA,
    &GO,
    &JAVASCRIPT,
    &TYPESCRIPT,
    &PYTHON,
    &GDSCRIPT,
    &GODOT_SCENE,
];

const RUST: Language = Language {
    name: "Rust",
    extensions: &["rs"],
    string_prefixes: &["b", "c"],
    is_string_suffix: |_| true,
    rules: &[&[
        ("//", Token::LineComment),
        ("#!/", Token::LineComment),
        ("/*", Token::NestedComment),
        ("\"", Token::String(block(b'"', 1))),
        ("'", Token::CharOrLifetime),
        ("r\"", Token::HashedRaw),
        ("r#", Token::HashedRaw),
        ("br\"", Token::HashedRaw),
        ("br#", Token::HashedRaw),
        ("cr\"", Token::HashedRaw),
        ("cr#", Token::HashedRaw),
    ]],
    ..PLAIN
};

#[rustfmt::skip]
const CPP_EXTENSIONS: &[&str] = &[
    "cpp", "cc", "cxx", "c++", "h", "hpp", "hh", "hxx", "h++", "inl", "ipp", "tcc", "tpp", "cppm", "ixx",
    // Arduino, CUDA, HIP and Objective-C.
    "ino", "cu", "cuh", "hip", "m", "mm",
    // Shaders.
    "glsl", "glslinc", "vert", "frag", "geom", "comp", "tesc", "tese", "rgen", "rchit", "rahit",
    "rmiss", "rint", "rcall", "vs", "vsh", "fsh", "gsh", "psh", "hlsl", "hlsli", "fx", "fxh", "cg",
    "cginc", "shader", "compute", "usf", "ush", "metal", "wgsl", "slang", "gdshader", "gdshaderinc",
];

pub(super) const CPP: Language = Language {
    name: "C++",
    extensions: CPP_EXTENSIONS,
    family: Family::C,
    dollar_is_letter: true,
    numbers: Numbers::Preprocessor,
    string_prefixes: &["l", "u", "u8"],
    is_string_suffix: |word| {
        STANDARD_SUFFIXES.contains(&word) || (word.starts_with('_') && !word.starts_with("__"))
    },
    rules: &[
        SLASH_COMMENTS,
        QUOTES,
        ESCAPED_WORDS,
        GODOT_TYPES,
        &[
            ("#", Token::Directive),
            ("__has_include", Token::HasInclude),
            ("R\"", Token::TaggedRaw),
            ("LR\"", Token::TaggedRaw),
            ("uR\"", Token::TaggedRaw),
            ("UR\"", Token::TaggedRaw),
            ("u8R\"", Token::TaggedRaw),
            ("FName", Token::NameType(NameKind::Whole)),
            ("FLazyName", Token::NameType(NameKind::Whole)),
            ("SNAME", Token::NameType(NameKind::Whole)),
        ],
    ],
};

const C: Language =
    Language { name: "C", extensions: &["c", "h"], is_string_suffix: |_| false, ..CPP };

const CSHARP: Language = Language {
    name: "C#",
    extensions: &["cs", "csx"],
    is_string_suffix: |word| word.eq_ignore_ascii_case("u8"),
    rules: &[
        SLASH_COMMENTS,
        ESCAPED_WORDS,
        &[
            ("#!", Token::LineComment),
            ("#", Token::Directive),
            ("\"\"\"", Token::QuoteRun),
            ("$\"\"\"", Token::QuoteRun),
            ("$$", Token::QuoteRun),
            ("@\"", Token::String(VERBATIM)),
            ("$\"", Token::String(Quoting { holes: Holes::Braces, ..line(b'"') })),
            ("$@\"", Token::String(Quoting { holes: Holes::Braces, ..VERBATIM })),
            ("@$\"", Token::String(Quoting { holes: Holes::Braces, ..VERBATIM })),
        ],
        QUOTES,
    ],
    ..PLAIN
};

const JAVA: Language = Language {
    name: "Java",
    extensions: &["java"],
    dollar_is_letter: true,
    numbers: Numbers::Preprocessor,
    rules: &[SLASH_COMMENTS, ESCAPED_WORDS, &[("\"\"\"", Token::String(block(b'"', 3)))], QUOTES],
    ..PLAIN
};

const GO: Language = Language {
    name: "Go",
    extensions: &["go"],
    numbers: Numbers::Preprocessor,
    rules: &[
        SLASH_COMMENTS,
        QUOTES,
        &[("`", Token::String(Quoting { escape: Escape::None, ..block(b'`', 1) }))],
    ],
    ..PLAIN
};

const JAVASCRIPT: Language = Language {
    name: "JavaScript",
    extensions: &["js", "mjs", "cjs", "jsx"],
    family: Family::JavaScript,
    dollar_is_letter: true,
    numbers: Numbers::OnePoint,
    rules: &[
        SLASH_COMMENTS,
        QUOTES,
        ESCAPED_WORDS,
        &[
            ("#!", Token::LineComment),
            ("function", Token::Definition),
            ("async function", Token::Definition),
            ("class", Token::Definition),
            ("/", Token::RegexOrDivide),
            ("!", Token::Not),
            ("<", Token::TagOrLess),
            ("`", Token::String(Quoting { holes: Holes::Dollar, ..block(b'`', 1) })),
        ],
    ],
    ..PLAIN
};

const TYPESCRIPT: Language =
    Language { name: "TypeScript", extensions: &["ts", "mts", "cts", "tsx"], ..JAVASCRIPT };

const PYTHON: Language = Language {
    name: "Python",
    extensions: &["py", "pyi", "pyw"],
    numbers: Numbers::OnePoint,
    string_prefixes: &["r", "b", "u", "rb", "br", "ur", "f", "fr", "rf", "t", "tr", "rt"],
    rules: &[&[("#", Token::LineComment)], TRIPLE_QUOTES, QUOTES],
    ..PLAIN
};

pub(super) const GDSCRIPT: Language = Language {
    name: "GDScript",
    extensions: &["gd"],
    numbers: Numbers::OnePoint,
    string_prefixes: &["r"],
    rules: &[
        TRIPLE_QUOTES,
        GODOT_TYPES,
        &[
            ("#", Token::LineComment),
            ("\"", Token::String(block(b'"', 1))),
            ("'", Token::String(block(b'\'', 1))),
            ("&&", Token::Operator),
            ("&", Token::NameSign(NameKind::Whole)),
            ("^", Token::NameSign(NameKind::Path)),
            ("$", Token::NameSign(NameKind::Path)),
            ("%", Token::NameSign(NameKind::Path)),
            // Godot 3 wrote `^` so.
            ("@", Token::NameSign(NameKind::Path)),
        ],
    ],
    ..PLAIN
};

const GODOT_SCENE: Language = Language {
    name: "Godot scene",
    extensions: &["tscn", "tres", "escn"],
    family: Family::Scene,
    ..PLAIN
};
