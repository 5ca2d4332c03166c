//! Turns users' files into workloads: bytes to text in `text`, then one module a format.

mod header;
mod json;
pub(super) mod list;
mod rows;
mod text;
mod trace;
mod tree;

use std::io::Read;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use encoding_rs::Encoding;

use super::format::{self, Format};
use super::scan::{self, Language};
use super::{Builder, Workload};

/// How to read an input. The default goes by the file's name.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format, in place of the one that the extension stands for.
    pub format: Option<Format>,
    /// The language of source code, in place of the one that the extension stands for. In a
    /// directory, only this language's files are read.
    pub language: Option<&'static Language>,
    /// The heading of a trace's name column, in place of `name`.
    pub column: Option<String>,
    /// The encoding of text without a byte-order mark, in place of UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Take JSON's string values in place of its keys.
    pub values: bool,
}

/// A workload, and an account of how it was read.
#[derive(Debug)]
pub struct Reading {
    /// The names. There is at least one.
    pub workload: Workload,
    /// For the user: what the input was taken for, and what was left out.
    pub account: String,
}

impl ReadOptions {
    /// Reads a file, or all the source files under a directory.
    ///
    /// # Errors
    /// If the input is missing or empty, passes a limit, or cannot be read for certain.
    pub fn read_path(&self, path: &Path) -> anyhow::Result<Reading> {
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
    ///
    /// # Errors
    /// As [`read_path`](Self::read_path).
    pub fn read_stream(&self, stream: impl Read) -> anyhow::Result<Reading> {
        self.read_file(stream, Path::new(""))
    }

    fn read_file(&self, file: impl Read, path: &Path) -> anyhow::Result<Reading> {
        let named = self.format.or(self.language.map(|_| Format::Source));
        let format = named.unwrap_or_else(|| self.format_by_name(path));
        let bytes = text::read_bytes(file, path, format)?;

        let mut out = Builder::default();
        let account = if format == Format::Source {
            self.scan_source(&bytes, path, &mut out)?
        } else {
            let text = text::decode(&bytes, self.encoding)?;
            ensure!(!text.trim_start().is_empty(), "it is empty; give an input that has names");
            match format {
                Format::Json => json::read(&text, self.values, &mut out)?,
                Format::Csv | Format::Tsv => {
                    let column = self.column.as_deref().unwrap_or(header::NAME);
                    return trace::read(&text, column, format.delimiter());
                }
                _ => {
                    if named.is_none() {
                        list::check_not_another_format(&text)?;
                    }
                    list::read(&text, &mut out)?
                }
            }
        };
        Reading::new(out, account)
    }

    /// Where the extension says little, an option that fits only one format says the rest.
    fn format_by_name(&self, path: &Path) -> Format {
        match Format::of_path(path).unwrap_or(Format::List) {
            Format::List if self.column.is_some() => Format::Csv,
            Format::List if self.values => Format::Json,
            format => format,
        }
    }

    fn scan_source(&self, bytes: &[u8], path: &Path, out: &mut Builder) -> anyhow::Result<String> {
        let language = self.language.or_else(|| Language::of_extension(&format::extension(path)?));
        let language = language.context("its language is unknown; name it with --language")?;
        // Damage inside a comment or a string does no harm, so it is the scanner that refuses it.
        let (text, ..) = self.encoding.unwrap_or(encoding_rs::UTF_8).decode(bytes);
        if text::looks_binary(&text) {
            bail!(text::NUL_BYTE);
        }
        scan::scan(&text, language, out).map_err(|(at, cause)| error_at(&text, at, cause))?;
        Ok(format!("read as {}", language.name))
    }
}

impl Reading {
    fn new(names: Builder, account: String) -> anyhow::Result<Self> {
        let workload = names.finish("input");
        ensure!(
            !workload.is_empty(),
            "no names found ({account}); give an input that has some, or see --format"
        );
        Ok(Self { workload, account })
    }
}

/// An error that names the line of `text` on which byte `offset` lies.
fn error_at(text: &str, offset: usize, cause: impl std::fmt::Display) -> anyhow::Error {
    let before = &text.as_bytes()[..offset];
    let line = memchr::memchr_iter(text::line_end(text), before).count() + 1;
    anyhow!("line {line}: {cause}")
}

/// `count` and the noun, in the plural where it needs one.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
