//! `--plugin`, for every subcommand that takes contestants.

use std::path::PathBuf;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::Registry;
use crate::printable::notify;

#[derive(clap::Args, Debug)]
pub(super) struct PluginArgs {
    /// Add a C or C++ interner as a contestant: a source file, a shared library, or a folder of
    /// source files
    ///
    /// May be repeated. The contestant is named after the file. `internlab list --plugin-header`
    /// prints the header to include, which begins with instructions. Source files are compiled
    /// as the variables CXX, CXXFLAGS, CC, CFLAGS and LDFLAGS say.
    #[arg(long = "plugin", value_name = "FILE")]
    paths: Vec<PathBuf>,
}

/// The contestants, with the plug-ins among them.
pub(super) struct Entered {
    pub registry: Registry,
    /// Holds the compiled plug-ins.
    pub folder: Option<TempDir>,
}

impl PluginArgs {
    pub fn enter(&self, registry: &Registry) -> Result<Entered> {
        let mut registry = registry.clone();
        if self.paths.is_empty() {
            return Ok(Entered { registry, folder: None });
        }
        let folder =
            TempDir::with_prefix("internlab-").context("cannot make a temporary folder")?;
        registry.enter_plugins(&self.paths, folder.path())?;
        Ok(Entered { registry, folder: Some(folder) })
    }
}

impl Entered {
    /// Leaves the compiled plug-ins in place: a profiler reads their symbols after the run.
    pub fn keep_for_profiler(self) {
        let has_files = |folder: &TempDir| {
            folder.path().read_dir().is_ok_and(|mut files| files.next().is_some())
        };
        if let Some(folder) = self.folder.filter(has_files) {
            notify(format_args!(
                "The compiled plug-in stays in {:?}, for the profiler.",
                folder.keep()
            ));
        }
    }
}
