//! Notices a file that is plainly not what it would be read as.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{bail, ensure};
use ignore::types::{Types, TypesBuilder};

use super::header::{self, Header};
use super::text;
use crate::workload::format::{self, Format};
use crate::workload::scan::{Family, Language};

/// How many lines, not counting blank ones, decide whether a list is really something else.
pub(in crate::workload) const OPENING_LINES: usize = 200;
/// The `ignore` crate's file types that are no source code, or whose names lists often have.
const PLAIN_TYPES: [&str; 9] =
    ["txt", "log", "man", "lock", "license", "readme", "systemd", "swig", "gzip"];
/// Languages that the `ignore` crate does not know.
const MORE_TYPES: [&str; 13] = [
    "actionscript:*.as",
    "astro:*.astro",
    "basic:*.{bas,vb,vbs}",
    "cobol:*.{cob,cbl}",
    "gamemaker:*.gml",
    "godot:*.godot",
    "haxe:*.hx",
    "luau:*.luau",
    "odin:*.odin",
    "opencl:*.cl",
    "squirrel:*.nut",
    "verse:*.verse",
    "webassembly:*.{wat,wast}",
];
const ADVICE: &str = "pass --language with the nearest language that internlab scans, or \
    --format list to take each line as a name";

static SOURCE_TYPES: LazyLock<Types> = LazyLock::new(|| {
    let mut types = TypesBuilder::new();
    types.add_defaults();
    for plain in PLAIN_TYPES {
        types.clear(plain);
    }
    for definition in MORE_TYPES {
        types.add_def(definition).expect("the definitions are valid");
    }
    types.select("all").build().expect("the patterns are valid")
});

/// What a source file turned out to be. In a tree, such a file is only counted.
#[derive(Debug, thiserror::Error)]
pub(super) enum NotSource {
    #[error("{}", text::NUL_BYTE)]
    Binary,
    #[error("it is {actual}, not {expected}; give an input that has source code")]
    Other { actual: &'static str, expected: &'static str },
}

impl NotSource {
    pub(super) fn actual(&self) -> &'static str {
        match self {
            Self::Binary => "binary",
            Self::Other { actual, .. } => actual,
        }
    }
}

/// Other formats share the languages' extensions: `.ts` is also Qt's translations and MPEG video.
pub(super) fn check_source(text: &str, path: &Path, language: &Language) -> Result<(), NotSource> {
    let start = text::trim_start(text);
    let starts_with = |openings: &[&str]| openings.iter().any(|opening| start.starts_with(opening));
    let extension = format::extension(path).unwrap_or_default();
    let may_start_with_tag = language.family == Family::JavaScript && format::may_have_jsx(path);
    let is_objective_c = || {
        ["#import", "#include", "@interface", "@implementation"]
            .iter()
            .any(|word| text.contains(word))
    };
    let actual = if text::looks_binary(text) {
        return Err(NotSource::Binary);
    } else if starts_with(&["<?", "<!", "<html", "<TS ", "<TS>", "<tileset "])
        || (start.starts_with('<') && !may_start_with_tag)
    {
        "XML or HTML"
    } else if starts_with(&["%PDF-", "%!PS", "{\\rtf", "%YAML", "---\n", "---\r"]) {
        "a document or YAML"
    } else if start.starts_with("version https://git-lfs.") {
        "a Git LFS pointer"
    } else if starts_with(&["# ", "##"]) && (!language.has_hash_lines() || extension == "frag") {
        "a makefile, a script or prose"
    } else if language.family == Family::Scene && !start.is_empty() && !starts_with(&["[", ";"]) {
        "text of another kind"
    } else if extension == "m" && !is_objective_c() {
        "MATLAB or the like"
    } else {
        return Ok(());
    };
    Err(NotSource::Other { actual, expected: language.name })
}

/// Refuses a file whose name says that it is in a language that the scanner does not read.
pub(in crate::workload) fn check_name_of_list(path: &Path) -> anyhow::Result<()> {
    let name = if format::is_gzip(path) { path.file_stem() } else { path.file_name() };
    let Some(name) = name else { return Ok(()) };
    // Most patterns are in lower case, but not `Makefile`.
    let names = [name.to_owned(), name.to_ascii_lowercase()];
    let found = names.iter().find_map(|name| {
        Some(SOURCE_TYPES.matched(name, false).inner()?.file_type_def()?.name().to_owned())
    });
    if let Some(language) = found {
        bail!("it is source code ({language}) that internlab does not scan; {ADVICE}");
    }
    Ok(())
}

/// Refuses text that is probably a trace, JSON or source code, whose lines are nonsense as names.
pub(in crate::workload) fn check_text_of_list(text: &str, path: &Path) -> anyhow::Result<()> {
    ensure!(
        !starts_like_trace(text),
        "it starts like a trace; pass --format csv, or --format list to take each line as a name"
    );
    ensure!(
        !starts_like_json(text),
        "it starts like JSON; pass --format json, or --format list to take each line as a name"
    );
    let is_called_list = Format::of_path(path) == Some(Format::List);
    ensure!(is_called_list || !starts_like_code(text), "it looks like source code; {ADVICE}");
    Ok(())
}

/// A trace has a header that could not be a name, or else an intern in its first row.
fn starts_like_trace(text: &str) -> bool {
    let first = text::lines(text::trim_start(text)).next().unwrap_or_default().1;
    let has_more_than_names =
        |header: Header| header.thread.or(header.op).is_some() || header.has_own_op;
    header::is_row_of_trace(first) || Header::find(text, None, b',').is_ok_and(has_more_than_names)
}

pub(super) fn starts_like_json(text: &str) -> bool {
    let text = text::trim_start(text);
    text.starts_with(['{', '['])
        && text.trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']).starts_with('"')
}

/// Code has an interpreter's line, blocks whose lines are indented, or statements on most lines.
fn starts_like_code(text: &str) -> bool {
    let lines = text::lines(text).map(|(_, line)| line.trim_end()).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.take(OPENING_LINES).collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_phrase = |line: &str| line.trim_start().contains([' ', '(']);
    let opens_block = |line: &str| {
        is_phrase(line)
            && ["{", "):", ")", "=", " do", " then"].iter().any(|end| line.ends_with(end))
    };
    let is_statement = |line: &str| {
        (line.ends_with([';', '{', '}']) && line.contains(' '))
            || line.contains(" = ")
            || line.contains(" := ")
    };
    let statements = lines.iter().filter(|line| is_statement(line)).count();
    lines.first().is_some_and(|first| ["#!/", "<?", "<!"].iter().any(|it| first.starts_with(it)))
        || lines
            .array_windows()
            .any(|&[line, next]| opens_block(line) && indent(next) > indent(line))
        || 2 * statements > lines.len()
}
