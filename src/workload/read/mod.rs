//! Turns users' files into workloads: bytes to text in `text`, then one module per format.

mod fields;
pub(super) mod foreign;
mod header;
mod json;
mod json_path;
pub(super) mod list;
mod summary;
mod text;
mod trace;
mod tree;
mod walk;

use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use encoding_rs::Encoding;

use self::json::Wanted;
use self::summary::Summary;
use self::text::{Text, error_at};
use super::format::{self, Format};
use super::scan::{self, Language, Source};
use super::{Builder, Workload};

/// How to read an input. The default goes by the file's name.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    /// The format, in place of the one that the extension stands for.
    pub format: Option<Format>,
    /// The language of source code, in place of the one that the extension stands for. In a
    /// directory, only this language's files are read.
    pub language: Option<&'static Language>,
    /// Where the names are: a trace's heading, a path in JSON, or the number of a field in lines.
    pub column: Option<String>,
    /// The encoding of text without a byte-order mark, in place of UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Take JSON's string values in place of its keys.
    pub values: bool,
    /// What to leave out of a directory, in the syntax of `.gitignore`.
    pub exclude: Vec<String>,
    /// Read the files of a directory whatever `.gitignore` and `.ignore` say.
    pub no_ignore: bool,
}

/// A workload, and a summary of how it was read.
#[derive(Debug)]
pub(crate) struct ReadOutcome {
    /// The names. There is at least one.
    pub workload: Workload,
    /// For the user: what the input was taken for, and what was left out.
    pub summary: String,
}

impl ReadOptions {
    /// Reads a file, or all the source files under a directory.
    pub(crate) fn read_path(&self, path: &Path) -> anyhow::Result<ReadOutcome> {
        let read = || {
            if path.is_dir() {
                tree::read(path, self)
            } else {
                self.read_file(text::open(path)?, path)
            }
        };
        read().with_context(|| path.display().to_string())
    }

    /// Reads an input that has no file name, such as standard input.
    pub(crate) fn read_stream(&self, stream: impl Read) -> anyhow::Result<ReadOutcome> {
        self.read_file(stream, Path::new(""))
    }

    /// Refuses any option that was given, other than those that `apply` to an input of this `kind`.
    pub(crate) fn check_applies(&self, kind: &str, apply: &[&str]) -> anyhow::Result<()> {
        let options = [
            ("--format", self.format.is_some()),
            ("--language", self.language.is_some()),
            ("--column", self.column.is_some()),
            ("--encoding", self.encoding.is_some()),
            ("--values", self.values),
            ("--exclude", !self.exclude.is_empty()),
            ("--no-ignore", self.no_ignore),
        ];
        match options.iter().find(|(option, given)| *given && !apply.contains(option)) {
            None => Ok(()),
            Some((option, _)) => bail!(
                "{option} does not apply to {kind}; leave it out, or first `record` the input that \
                 needs it"
            ),
        }
    }

    fn check_format(&self, format: Format, is_tree: bool) -> anyhow::Result<()> {
        let (kind, own) = match format {
            Format::Source => ("source code", "--language"),
            Format::Json if self.column.is_some() => ("a path in JSON", "--column"),
            Format::Json => ("JSON", "--values"),
            Format::List => ("a list", "--column"),
            Format::Csv | Format::Tsv => ("a trace", "--column"),
        };
        let apply = ["--format", "--encoding", own, "--exclude", "--no-ignore"];
        let (input, apply) =
            if is_tree { ("directory", &apply[..]) } else { ("file", &apply[..3]) };
        self.check_applies(&format!("a {input} that is read as {kind}"), apply)
    }

    fn read_file(&self, file: impl Read, path: &Path) -> anyhow::Result<ReadOutcome> {
        let named = self.format.or(self.language.map(|_| Format::Source));
        let format = named.unwrap_or_else(|| self.format_by_name(path));
        self.check_format(format, false)?;
        if named.is_none() && self.column.is_none() && format == Format::List {
            foreign::check_name_of_list(path)?;
        }
        // With `--column` a log may turn out to be JSON, whose lines have no bound.
        let is_log = named.is_none() && Format::of_path(path).is_none_or(|it| it == Format::List);
        let may_be_json = format == Format::Json || (is_log && self.column.is_some());
        let one_name_per_line = format != Format::Source && !may_be_json;
        let text = Text::read(file, path, one_name_per_line, self.encoding)?;

        let mut out = Builder::default();
        let summary = match (format, self.column.as_deref()) {
            (Format::Source, _) => {
                let language = self.language_of(path)?;
                foreign::check_source(&text.text, path, language)?;
                scan_source(&text, path, language, &mut out)?;
                Summary::new(format!("read as {}", language.name))
            }
            _ if text.is_blank() => bail!("it is empty; give an input that has names"),
            (Format::Json, _) => json::read(text, self.wanted_from_json(), &mut out)?,
            (_, Some(_)) if is_log && foreign::starts_like_json(&text.text) => {
                json::read(text, self.wanted_from_json(), &mut out)?
            }
            (Format::Csv | Format::Tsv, column) => {
                fields::check_is_heading(&text.text, column)?;
                trace::read(text, column, format.delimiter(), &mut out)?
            }
            (Format::List, Some(field)) => fields::read(text, field, &mut out)?,
            (Format::List, None) => {
                let text = text.into_valid()?;
                if named.is_none() {
                    foreign::check_text_of_list(&text, path)?;
                }
                list::read(&text, &mut out)?
            }
        };
        ReadOutcome::new(out, &summary)
    }

    /// Where the extension says little, an option that fits only one format says the rest.
    fn format_by_name(&self, path: &Path) -> Format {
        let is_heading = |column: &String| fields::Field::parse(column).is_none();
        match Format::of_path(path).unwrap_or(Format::List) {
            Format::List if self.values => Format::Json,
            Format::List if self.column.as_ref().is_some_and(is_heading) => Format::Csv,
            format => format,
        }
    }

    fn language_of(&self, path: &Path) -> anyhow::Result<&'static Language> {
        let language = self.language.or_else(|| Language::of_extension(&format::extension(path)?));
        language.context("its language is unknown; name it with --language")
    }

    fn wanted_from_json(&self) -> Wanted<'_> {
        let otherwise = if self.values { Wanted::Values } else { Wanted::Keys };
        self.column.as_deref().map_or(otherwise, Wanted::Path)
    }
}

/// Damage inside a comment or a string may do no harm, so it is the scanner that refuses it.
fn scan_source(
    text: &Text,
    path: &Path,
    language: &Language,
    out: &mut Builder,
) -> anyhow::Result<()> {
    let jsx = format::may_have_jsx(path);
    let source = Source { text: &text.text, language, malformed: text.malformed, jsx };
    scan::scan(source, out).map_err(|(at, cause)| error_at(&text.text, at, cause))
}

impl ReadOutcome {
    fn new(names: Builder, summary: &Summary) -> anyhow::Result<Self> {
        let workload = names.finish("input");
        ensure!(!workload.is_empty(), "no names found: {summary}");
        Ok(Self { workload, summary: summary.to_string() })
    }
}
