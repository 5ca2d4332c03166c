//! What a file's name says about its contents.

use std::path::Path;

pub(super) use internlab_strategies::recorder::trace::{extension, is_gzip};

use super::scan::Language;

/// How an input's text gives names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Source code: its identifiers
    Source,
    /// JSON or JSON Lines: its keys
    #[value(alias = "jsonl")]
    Json,
    /// One name per line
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
            "json" | "jsonc" | "json5" | "jsonl" | "ndjson" | "geojson" => Some(Self::Json),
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

/// TypeScript allows JSX only in `.tsx` files, because `<Type>value` is a cast in the others.
pub(super) fn may_have_jsx(path: &Path) -> bool {
    !matches!(extension(path).as_deref(), Some("ts" | "mts" | "cts"))
}
