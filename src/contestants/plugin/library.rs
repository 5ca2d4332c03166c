//! Loads a plug-in's shared library into this process.

use std::ffi::{CStr, c_char};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use internlab_strategies::Abilities;
use serde::{Deserialize, Serialize};

use super::abi;

/// A plug-in that stays loaded until the process ends.
#[derive(Clone, Copy)]
pub(super) struct Library(&'static abi::Plugin);

/// What a plug-in says about its table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Description {
    pub concurrent: bool,
    process_wide: bool,
    ignores_case: bool,
    max_name_bytes: Option<usize>,
    pub symbol_bytes: usize,
    pub summary: Option<String>,
    pub library: Option<String>,
    pub version: Option<String>,
    /// The language and the compiler.
    pub compiler: String,
}

impl Description {
    pub fn abilities(&self) -> Abilities {
        let Self { process_wide, ignores_case, max_name_bytes, .. } = *self;
        Abilities { process_wide, ignores_case, max_name_bytes, len: false, ..Abilities::ORDINARY }
    }

    /// That of the same plug-in's control, which has no table.
    pub fn of_control(&self) -> Self {
        Self {
            concurrent: true,
            process_wide: false,
            ignores_case: false,
            max_name_bytes: None,
            symbol_bytes: 4,
            summary: Some(
                "a control: does nothing, and so shows the cost of a plug-in's loops and calls"
                    .into(),
            ),
            library: None,
            version: None,
            compiler: self.compiler.clone(),
        }
    }
}

impl Library {
    /// Runs the library's initialisers, which may crash.
    pub fn load(path: &Path) -> Result<Self> {
        let library = Box::leak(Box::new(open(path)?));
        // SAFETY: every version of the header gives the function this signature.
        let describe = unsafe { library.get::<abi::Describe>(abi::DESCRIBE) }.ok().context(
            "it has no table: include internlab.h and end the file with INTERNLAB_PLUGIN(YourTable)",
        )?;
        // SAFETY: it returns a static structure, which in every version starts with that number.
        let (plugin, version) = unsafe {
            let plugin = describe();
            (plugin, (*plugin).version)
        };
        ensure!(
            version == abi::VERSION,
            "it was built with version {version} of internlab.h, and this program needs version {}; \
             build it again with the header from `internlab list --plugin-header`",
            abi::VERSION
        );
        // SAFETY: the version is ours, so the layout is too, and the library is never unloaded.
        Ok(Self(unsafe { &*plugin }))
    }

    pub fn table(self) -> &'static abi::Calls {
        &self.0.table
    }

    pub fn control(self) -> &'static abi::Calls {
        &self.0.control
    }

    pub fn description(self) -> Description {
        let text = |text: *const c_char| {
            // SAFETY: the header's strings are null or end in a NUL.
            (!text.is_null())
                .then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
        };
        let options = &self.0.options;
        Description {
            concurrent: options.concurrent,
            process_wide: options.process_wide,
            ignores_case: options.ignores_case,
            max_name_bytes: Some(options.max_name_bytes).filter(|&limit| limit > 0),
            symbol_bytes: self.0.table.symbol_bytes,
            summary: text(options.summary),
            library: text(options.library),
            version: text(options.version),
            compiler: text(self.0.compiler).unwrap_or_default(),
        }
    }
}

/// Binds every function now, so that a missing one is an error here and none is bound on the clock.
#[cfg(unix)]
fn open(path: &Path) -> Result<libloading::Library> {
    use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
    // SAFETY: the user asked for this code to be run.
    Ok(unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }?.into())
}

#[cfg(not(unix))]
fn open(_: &Path) -> Result<libloading::Library> {
    anyhow::bail!("plug-ins need Linux or another Unix")
}
