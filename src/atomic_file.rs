//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// A new file in the folder of `path`, which is removed unless it is persisted.
pub(crate) fn beside(path: &Path) -> io::Result<NamedTempFile> {
    // Made by hand because tempfile's own files can be read only by their owner.
    tempfile::Builder::new()
        .make_in(path.with_file_name(""), |temporary| File::create_new(temporary))
}

/// Leaves `path` either as it was or complete.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        let mut temporary = beside(path)?;
        temporary.write_all(contents)?;
        temporary.persist(path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {path:?}"))
}
