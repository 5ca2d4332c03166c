//! Writing and reading a run's folder.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{Experiment, FORMAT_VERSION, Row, RunInfo, Status};

const INFO_FILE: &str = "run.json";
const ROWS_FILE: &str = "results.csv";
const MAX_UNPACKED_BYTES: u64 = 1 << 29;

/// The fields of [`Row`].
const COLUMNS: &str = "study,experiment,workload,strategy,variant,threads,x,round,metric,value,\
                       status,note";

/// A spreadsheet takes a cell that begins with this as text.
const TEXT_MARK: char = '\'';

/// A saved run.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// `run.json`.
    pub info: RunInfo,
    /// `results.csv`.
    pub rows: Vec<Row>,
}

impl Run {
    /// Reads the run saved in `folder`.
    ///
    /// # Errors
    /// If a file is missing, damaged, or in a newer format.
    pub fn read(folder: &Path) -> Result<Self> {
        let info = read_info(&folder.join(INFO_FILE))?;
        let mut run = Self { rows: read_rows(folder, info.interrupted)?, info };
        if run.info.format_version == 1 {
            super::migrate::from_format_1(&mut run.info, &mut run.rows);
        }
        Ok(run)
    }

    /// The bytes of `results.csv` in `folder`, unpacked if it was gzipped.
    pub(crate) fn rows_file(folder: &Path) -> Result<Vec<u8>> {
        let path = folder.join(ROWS_FILE);
        read_or_unpack(&path).with_context(|| format!("cannot read {path:?}"))
    }

    /// Refuses values that no measurement could give, such as a negative time.
    ///
    /// # Errors
    /// If a row of one of `experiments` has one.
    pub fn check_values(
        &self,
        experiments: impl IntoIterator<Item = &'static Experiment>,
    ) -> Result<()> {
        let declared: foldhash::HashMap<_, _> =
            experiments.into_iter().map(|of| ((of.study, of.key), of)).collect();
        for (row, number) in self.rows.iter().zip(1..) {
            let metric = declared
                .get(&(&*row.study, &*row.experiment))
                .and_then(|of| of.metric(&row.metric));
            if let Some((metric, value)) = metric.zip(row.value) {
                ensure!(
                    metric.unit.admits(value),
                    "{ROWS_FILE} is damaged: row {number} gives `{}` the impossible value {value}",
                    metric.key
                );
            }
        }
        Ok(())
    }
}

fn read_info(path: &Path) -> Result<RunInfo> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }

    let text = fs::read_to_string(path).with_context(|| {
        format!("cannot read {path:?}; give a folder that `internlab run` wrote")
    })?;
    let text = text.trim_start_matches('\u{feff}');
    let damaged = || format!("{path:?} is damaged");
    let Versioned { format_version } = serde_json::from_str(text).with_context(damaged)?;
    ensure!(
        format_version <= FORMAT_VERSION,
        "{path:?} is in format version {format_version}, newer than the version {FORMAT_VERSION} \
         that this internlab reads; update internlab"
    );
    serde_json::from_str(text).with_context(damaged)
}

/// A run that was `interrupted`, by a full disk or a power cut, may end in part of a row.
fn read_rows(folder: &Path, interrupted: bool) -> Result<Vec<Row>> {
    let (path, mut text) = (folder.join(ROWS_FILE), Run::rows_file(folder)?);
    if interrupted && let Some(last_break) = memchr::memrchr(b'\n', &text) {
        text.truncate(last_break + 1);
    }
    let mut reader = csv::Reader::from_reader(&text[..]);
    let damaged = || format!("{path:?} is damaged");
    let header = reader.headers().with_context(damaged)?.clone();
    if let Some(column) = COLUMNS.split(',').find(|&name| !header.iter().any(|h| h == name)) {
        bail!(
            "{path:?} is damaged: its first line names no `{column}` column; it must be the header that `run` wrote, with commas between the names"
        );
    }
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record).with_context(damaged)? {
        // A spreadsheet saves an emptied row as commas alone.
        if record.iter().all(str::is_empty) {
            continue;
        }
        let mut row: Row = record.deserialize(Some(&header)).with_context(damaged)?;
        if let Some(fault) = fault(&row) {
            let line = record.position().map_or(0, csv::Position::line);
            bail!("{path:?} is damaged: line {line} {fault}");
        }
        for text in row.text_mut().into_iter().filter(|text| text.starts_with(TEXT_MARK)) {
            text.remove(0);
        }
        rows.push(row);
    }
    Ok(rows)
}

/// A run that is kept in a repository may have had `gzip` run on its rows.
fn read_or_unpack(path: &Path) -> io::Result<Vec<u8>> {
    let packed = path.with_added_extension("gz");
    if path.exists() || !packed.exists() {
        return fs::read(path);
    }
    let mut text = Vec::new();
    let unpacked = flate2::read::MultiGzDecoder::new(File::open(packed)?);
    unpacked.take(MAX_UNPACKED_BYTES).read_to_end(&mut text)?;
    if text.len() as u64 == MAX_UNPACKED_BYTES {
        return Err(io::Error::other(format!(
            "it unpacks to more than the limit of {MAX_UNPACKED_BYTES} bytes"
        )));
    }
    Ok(text)
}

fn fault(row: &Row) -> Option<&'static str> {
    if row.value.iter().chain(&row.x).any(|number| !number.is_finite()) {
        Some("has a number that is not finite")
    } else if row.value.is_some() != (row.status == Status::Ok) {
        Some("must have either a value or a status other than `ok`")
    } else if row.threads == 0 {
        Some("has no threads")
    } else {
        None
    }
}

/// Saves rows as they arrive, so that a run that is cut short keeps what it has.
#[derive(Debug)]
pub struct RunWriter {
    folder: PathBuf,
    file: File,
    run: Run,
}

impl RunWriter {
    /// The folder that `path` will lead to, so that callers can find out before long work whether
    /// it is free. `missing/../mine` does not exist yet, but is `mine`.
    ///
    /// # Errors
    /// If it exists and is not an empty folder.
    pub(crate) fn unused_folder(path: &Path) -> Result<PathBuf> {
        let mut folder = PathBuf::from(if path.is_relative() { "." } else { "" });
        for part in path.components().filter(|&part| part != Component::CurDir) {
            if part == Component::ParentDir && !folder.exists() {
                folder.pop();
            } else {
                folder.push(part);
            }
        }
        let unused =
            !folder.exists() || fs::read_dir(&folder).is_ok_and(|mut d| d.next().is_none());
        ensure!(unused, "{path:?} is already in use; give --out a new or empty folder");
        Ok(folder.strip_prefix(".").ok().filter(|rest| !rest.is_empty()).unwrap_or(&folder).into())
    }

    /// Starts a run in `folder`. Until [`finish`](Self::finish), it is saved as interrupted.
    ///
    /// # Errors
    /// If `folder` holds anything already, or cannot be written.
    pub fn create(folder: &Path, info: RunInfo) -> Result<Self> {
        let folder = Self::unused_folder(folder)?;
        let start = || -> io::Result<File> {
            fs::create_dir_all(&folder)?;
            // Of two runs that race for one folder, only one can create this file.
            let mut file = File::create_new(folder.join(ROWS_FILE))?;
            file.write_all(format!("{COLUMNS},merged_spellings\n").as_bytes())?;
            Ok(file)
        };
        let file = start().with_context(|| format!("cannot write to {folder:?}"))?;
        let info = RunInfo { format_version: FORMAT_VERSION, interrupted: true, ..info };
        let writer = Self { folder, file, run: Run { info, rows: Vec::new() } };
        writer.save_info()?;
        Ok(writer)
    }

    /// What [`finish`](Self::finish) will save as `run.json`.
    pub fn info_mut(&mut self) -> &mut RunInfo {
        &mut self.run.info
    }

    /// Appends `rows` to `results.csv`.
    ///
    /// # Errors
    /// If the file cannot be written, or a row could not be read back.
    pub fn append(&mut self, rows: impl IntoIterator<Item = Row>) -> Result<()> {
        let mut lines = csv::Writer::from_writer(Vec::new());
        for row in rows {
            if let Some(fault) = fault(&row) {
                bail!("{row:?} {fault}");
            }
            let mut marked = row.clone();
            for text in marked.text_mut().into_iter().filter(|text| needs_mark(text)) {
                text.insert(0, TEXT_MARK);
            }
            lines.write_record(cells(marked))?;
            self.run.rows.push(row);
        }
        let whole_rows = self.file.metadata()?.len();
        let written = self.file.write_all(&lines.into_inner()?);
        if written.is_err() {
            // A full disk takes part of a row. If this fails too, the reader skips that part.
            let _ = self.file.set_len(whole_rows);
        }
        written.with_context(|| format!("cannot write to {:?}", self.folder))
    }

    /// Saves the final `run.json`, and gives the run as [`Run::read`] would.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn finish(mut self, interrupted: bool) -> Result<Run> {
        self.run.info.interrupted = interrupted;
        self.save_info()?;
        Ok(self.run)
    }

    fn save_info(&self) -> Result<()> {
        let json = serde_json::to_string_pretty(&self.run.info)? + "\n";
        crate::atomic_file::replace(&self.folder.join(INFO_FILE), json.as_bytes())
    }
}

/// The cells of `row`, in the order of [`COLUMNS`]. serde would give each whole number a `.0`.
fn cells(row: Row) -> [String; 13] {
    let number = |number: Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
    let Row { study, experiment, workload, strategy, variant, metric, note, .. } = row;
    let (threads, x, round) = (row.threads.to_string(), number(row.x), row.round.to_string());
    let (value, status) = (number(row.value), row.status.as_str().to_owned());
    [
        study,
        experiment,
        workload,
        strategy,
        variant,
        threads,
        x,
        round,
        metric,
        value,
        status,
        note,
        if row.merged_spellings { "true" } else { "" }.to_owned(),
    ]
}

/// Whether `text` could be taken for a formula, or for text that was marked already.
fn needs_mark(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', TEXT_MARK]) || text.starts_with(char::is_whitespace)
}
