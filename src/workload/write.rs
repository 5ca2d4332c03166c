//! Saves operations as a list or a trace, in a way that reads back exactly.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use internlab_strategies::recorder::trace::{Layout, Writer};

use super::Workload;
use super::format::Format;
use super::read::{foreign, list};

impl Workload {
    /// Saves the workload to a new file: a trace if `path` ends in `.csv` or `.tsv`, and otherwise
    /// a list; gzipped if `.gz` follows. The file appears whole or not at all.
    ///
    /// # Errors
    /// If `path` exists or cannot be written, or a list could not hold the workload exactly.
    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        self.save_while(path, || Ok(()))
    }

    /// As [`save`](Self::save), but gives up and leaves nothing as soon as `may_continue` fails.
    pub(crate) fn save_while(
        &self,
        path: &Path,
        may_continue: impl Fn() -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let save = || {
            let layout = self.layout(path)?;
            let temporary = crate::atomic_file::beside(path);
            let (file, temporary) =
                temporary.context("cannot write in its directory")?.into_parts();
            let mut writer = Writer::new(file, path, layout)?;
            for (name, op, thread) in self.operations() {
                may_continue()?;
                writer.write(thread.unwrap_or(0), op, name)?;
            }
            writer.finish()?;
            anyhow::Ok(temporary.persist_noclobber(path).map_err(|refusal| refusal.error)?)
        };
        save().with_context(|| path.display().to_string())
    }

    fn layout(&self, path: &Path) -> anyhow::Result<Layout> {
        let format = output_format(path)?;
        if format == Format::List {
            self.check_fits_a_list(path)
                .context("a list cannot hold this; name the file `.csv`")?;
            return Ok(Layout::List);
        }
        let (threads, ops) = (self.threads.is_some(), self.ops.is_some());
        Ok(Layout::Trace { delimiter: format.delimiter(), threads, ops })
    }

    fn check_fits_a_list(&self, path: &Path) -> anyhow::Result<()> {
        ensure!(self.threads().is_none(), "it has threads");
        ensure!(self.ops().is_none(), "it has finds, resolves or releases");
        if let Some(index) = self.names().position(|name| !list::can_hold(name)) {
            bail!("name {} is blank, or has a line break, a NUL or a byte-order mark", index + 1);
        }
        let opening = self.names().take(foreign::OPENING_LINES).collect::<Vec<_>>().join("\n");
        let is_plain = foreign::check_text_of_list(&opening, path).is_ok();
        ensure!(is_plain, "its first names would be taken for another format");
        Ok(())
    }
}

/// The format in which a new file at `path` will be written.
///
/// # Errors
/// If something is already there, or the name would be read back as source or JSON.
pub(crate) fn output_format(path: &Path) -> anyhow::Result<Format> {
    ensure!(path.symlink_metadata().is_err(), "it already exists; choose a new name, or remove it");
    match Format::of_path(path).unwrap_or(Format::List) {
        format @ (Format::Csv | Format::Tsv) => Ok(format),
        Format::List if path != "-" && foreign::check_name_of_list(path).is_ok() => {
            Ok(Format::List)
        }
        _ => bail!("name a file that ends in .txt, .csv or .tsv, with .gz after it if you wish"),
    }
}
