//! What a file's name says about its contents.

use std::path::Path;

use super::scan::Language;

/// How an input's text gives names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source code: its identifiers
    Source,
    /// JSON or JSON Lines: its keys
    #[value(alias = "jsonl")]
    Json,
    /// One name a line
    #[value(aliases = ["lines", "txt"])]
    List,
    /// A trace with a header row
    Csv,
    /// The same, with tabs
    Tsv,
}

impl Format {
    /// The format that the extension of `path` stands for, if any.
    pub(super) fn of_path(path: &Path) -> Option<Self> {
        match extension(path)?.as_str() {
            "json" | "jsonl" | "ndjson" | "geojson" => Some(Self::Json),
            "txt" | "list" | "lst" => Some(Self::List),
            "csv" => Some(Self::Csv),
            "tsv" | "tab" => Some(Self::Tsv),
            other => Language::of_extension(other).map(|_| Self::Source),
        }
    }

    /// What separates a trace's fields, unless its header shows otherwise.
    pub(super) fn delimiter(self) -> u8 {
        if self == Self::Tsv { b'\t' } else { b',' }
    }
}

pub(super) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The extension in lower case, looking past a final `.gz`.
pub(super) fn extension(path: &Path) -> Option<String> {
    let path = if is_gzip(path) { Path::new(path.file_stem()?) } else { path };
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}
