//! C and C++ tables as contestants. `plugins/internlab.h` is the other side of the boundary.
//!
//! The parent process compiles a plug-in and never loads it, so that a plug-in that crashes takes
//! only a child with it. A child loads the one plug-in that it measures.

mod abi;
mod compile;
mod files;
mod library;
mod table;
#[cfg(all(test, unix))]
mod tests;

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use abi::Calls;
pub(crate) use compile::HEADER;
use files::PluginFile;
use library::{Description, Library};
use table::{PluginLoops, PluginTable};

use super::{Contestant, Roster};
use crate::conformance::Erased;
use crate::measure::{EVERY_CALL, Factory};
use crate::process::child;
use crate::results::{Failure, Family, Origin, Role, Status};

/// The control that has a plug-in's loops and calls, and no table.
const CONTROL: &str = "plugin-nothing";
const DESCRIBE: &str = "describe-plugin";
const LOADING_LIMIT: Duration = Duration::from_secs(30);

/// All that another process needs to make a plug-in's contestant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plugin {
    name: String,
    library: OsString,
    description: Description,
    is_control: bool,
}

/// Whether the plug-in that this process has loaded ignores case.
static IGNORES_CASE: AtomicBool = AtomicBool::new(false);

impl Plugin {
    /// Loads it into this process, which can measure no other plug-in.
    pub(super) fn load(&self) -> Result<Contestant, Failure> {
        let library = Library::load(self.library.as_ref()).map_err(failure)?;
        IGNORES_CASE.store(self.description.abilities().ignores_case, Relaxed);
        Ok(self.contestant(Some(if self.is_control { library.control() } else { library.table() })))
    }

    /// Without `calls`, it can be planned for and cannot make a table.
    fn contestant(&self, calls: Option<&'static Calls>) -> Contestant {
        let about = &self.description;
        let mut contestant = match about.symbol_bytes {
            4 => self.erased::<NonZero<u32>>(calls),
            _ => self.erased::<NonZero<u64>>(calls),
        };
        contestant.plugin = Some(Box::new(self.clone()));
        contestant.factory.checked = !self.is_control;
        contestant.factory.is_native = true;
        contestant.factory.abilities = about.abilities();
        contestant.erased.abilities = about.abilities();

        let info = &mut contestant.info;
        info.abilities = about.abilities().into();
        info.summary =
            format!("{} ({})", about.summary.as_deref().unwrap_or("a plug-in"), about.compiler);
        (info.crate_name, info.crate_version) = (about.library.clone(), about.version.clone());
        info.family = if about.concurrent { Family::Other } else { Family::SingleThreaded };
        (info.origin, info.role) = match self.is_control {
            true => (Origin::Control, Role::Boundary),
            false => (Origin::Plugin, Role::Contender),
        };
        contestant
    }

    fn erased<S: abi::Symbol>(&self, calls: Option<&'static Calls>) -> Contestant {
        let limit = self.description.abilities().max_name_bytes;
        let make =
            move || PluginTable::<S>::new(calls.expect("`Roster::find` has loaded it"), limit);
        let (factory, erased) = if self.description.concurrent {
            let factory = Factory::concurrent_through::<EVERY_CALL, PluginLoops, _>(make);
            (factory, Erased::concurrent(make))
        } else {
            let factory = Factory::single_threaded_through::<EVERY_CALL, PluginLoops, _>(make);
            (factory, Erased::single_threaded(make))
        };
        Contestant::new::<PluginTable<S>>(&self.name, factory, erased)
    }
}

fn failure(error: anyhow::Error) -> Failure {
    Failure::new(Status::Crashed, format!("{error:#}"))
}

/// If this process was started to describe a plug-in, does so and exits.
pub(crate) fn serve_if_child() {
    child::serve(DESCRIBE, |library: OsString| {
        Library::load(library.as_ref()).map(Library::description).map_err(failure)
    });
}

fn describe(library: &Path) -> Result<Description> {
    let reply = child::call(DESCRIBE, &library.as_os_str(), LOADING_LIMIT)?;
    reply.map_err(|failure| anyhow!(failure.note)).context("cannot load it")
}

impl Roster {
    /// Enters the tables in `paths`, and their control. Those in source files are compiled into
    /// `folder`, which must outlive their measurements.
    pub(crate) fn enter_plugins(&mut self, paths: &[PathBuf], folder: &Path) -> Result<()> {
        let is_taken = |name: &str| name == CONTROL || self.named(name).is_ok();
        let files = files::list(paths, is_taken)?;
        let prepare = |file: &PluginFile| {
            let library = file.library(folder)?;
            let (name, description) = (file.name.clone(), describe(&library)?);
            anyhow::Ok(Plugin { name, library: library.into(), description, is_control: false })
        };
        let prepare = |file| prepare(file).with_context(|| format!("the plug-in {:?}", file.path));
        let plugins: Vec<_> =
            files.par_iter().with_max_len(1).map(prepare).collect::<Result<_>>()?;
        let control = plugins.first().map(|first| Plugin {
            name: CONTROL.to_owned(),
            library: first.library.clone(),
            description: first.description.of_control(),
            is_control: true,
        });
        for plugin in plugins.iter().chain(&control) {
            self.enter(plugin.contestant(None));
        }
        Ok(())
    }
}
