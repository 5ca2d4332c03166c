//! From the paths that the user gave to named shared libraries.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::compile::Language;
use crate::printable::{notify, printable};

/// A source file or a shared library, and the name of its contestant.
pub(super) struct PluginFile {
    /// As the user gave it.
    pub path: PathBuf,
    pub name: String,
}

/// The files among `paths` and the source files in those that are folders, each once. A file is
/// named by its stem, or with its extension if the stem `is_taken`.
pub(super) fn list(paths: &[PathBuf], is_taken: impl Fn(&str) -> bool) -> Result<Vec<PluginFile>> {
    let (mut files, mut seen) = (Vec::<PluginFile>::new(), Vec::new());
    for given in paths {
        for path in expand(given).with_context(|| format!("the plug-in {given:?}"))? {
            let identity = fs::canonicalize(&path)?;
            if seen.contains(&identity) {
                continue;
            }
            seen.push(identity);
            let is_free = |name: &String| {
                !name.is_empty() && !is_taken(name) && files.iter().all(|file| file.name != *name)
            };
            let Some(name) = names(&path).into_iter().find(is_free) else {
                bail!(
                    "the plug-in {path:?} would have the name of another contestant; rename the file"
                );
            };
            files.push(PluginFile { path, name });
        }
    }
    Ok(files)
}

fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    if !fs::metadata(path)?.is_dir() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        ensure!(
            Language::of(path).is_some() || name.contains(DLL_SUFFIX),
            "it is neither a C or C++ source file (.c, .cpp, .cc, .cxx) nor a shared library ({DLL_SUFFIX})"
        );
        return Ok(vec![path.to_owned()]);
    }
    let mut sources =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    sources.retain(|source| source.is_file() && Language::of(source).is_some());
    ensure!(!sources.is_empty(), "the folder has no C or C++ source file");
    sources.sort();
    Ok(sources)
}

/// The names that a file's contestant could have, best first. Options split at commas and colons.
fn names(path: &Path) -> [String; 2] {
    let whole =
        path.file_name().unwrap_or_default().to_string_lossy().trim().replace([',', ':'], "-");
    let stem = match Language::of(path) {
        Some(_) => whole.rsplit_once('.'),
        None => whole.strip_prefix("lib").unwrap_or(&whole).split_once(DLL_SUFFIX),
    };
    [stem.unwrap_or_default().0.trim().to_owned(), whole]
}

impl PluginFile {
    /// The absolute path of its shared library. A source file is first compiled into `folder`.
    pub fn library(&self, folder: &Path) -> Result<PathBuf> {
        let path = path::absolute(&self.path)?;
        let Some(language) = Language::of(&path) else { return Ok(path) };
        let library = path::absolute(folder.join(format!("{}{DLL_SUFFIX}", self.name)))?;
        notify(format_args!("Compiling {}", printable(&self.path.to_string_lossy())));
        for warning in language.compile(&path, &library)?.lines() {
            notify(printable(warning));
        }
        Ok(library)
    }
}
