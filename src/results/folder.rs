//! Writing and reading a run's folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{FORMAT_VERSION, Row, RunInfo, Status};

const INFO_FILE: &str = "run.json";
const ROWS_FILE: &str = "results.csv";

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
        let mut run = Self { info, rows: read_rows(&folder.join(ROWS_FILE))? };
        if run.info.format_version == 1 {
            super::migrate::from_format_1(&mut run);
        }
        Ok(run)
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

fn read_rows(path: &Path) -> Result<Vec<Row>> {
    let mut reader =
        csv::Reader::from_path(path).with_context(|| format!("cannot read {path:?}"))?;
    let damaged = || format!("{path:?} is damaged");
    let header = reader.headers().with_context(damaged)?.clone();
    if let Some(column) = COLUMNS.split(',').find(|&name| !header.iter().any(|h| h == name)) {
        bail!("{path:?} is damaged: its first line names no `{column}` column");
    }
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record).with_context(damaged)? {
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
    file: csv::Writer<File>,
    run: Run,
}

impl RunWriter {
    /// Refuses a `folder` that holds anything, so that callers can find out before long work.
    ///
    /// # Errors
    /// If `folder` exists and is not an empty folder.
    pub fn check_unused(folder: &Path) -> Result<()> {
        let unused = !folder.exists() || fs::read_dir(folder).is_ok_and(|mut d| d.next().is_none());
        ensure!(unused, "{folder:?} is already in use; give --out a new or empty folder");
        Ok(())
    }

    /// Starts a run in `folder`. Until [`finish`](Self::finish), it is saved as interrupted.
    ///
    /// # Errors
    /// If `folder` holds anything already, or cannot be written.
    pub fn create(folder: &Path, info: RunInfo) -> Result<Self> {
        Self::check_unused(folder)?;
        // Of two runs that race for one folder, only one can create this file.
        let file = fs::create_dir_all(folder)
            .and_then(|()| File::create_new(folder.join(ROWS_FILE)))
            .with_context(|| format!("cannot write to {folder:?}"))?;
        let mut file = csv::Writer::from_writer(file);
        file.write_record(COLUMNS.split(',').chain(["merged_spellings"]))?;
        file.flush()?;
        let info = RunInfo { format_version: FORMAT_VERSION, interrupted: true, ..info };
        let writer = Self { folder: folder.into(), file, run: Run { info, rows: Vec::new() } };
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
        let failed = || format!("cannot write to {:?}", self.folder);
        for row in rows {
            if let Some(fault) = fault(&row) {
                bail!("{row:?} {fault}");
            }
            let mut marked = row.clone();
            for text in marked.text_mut().into_iter().filter(|text| needs_mark(text)) {
                text.insert(0, TEXT_MARK);
            }
            self.file.write_record(cells(marked)).with_context(failed)?;
            self.run.rows.push(row);
        }
        self.file.flush().with_context(failed)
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
        crate::draft::replace(&self.folder.join(INFO_FILE), json.as_bytes())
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
        row.merged_spellings.to_string(),
    ]
}

/// Whether `text` could be taken for a formula, or for text that was marked already.
fn needs_mark(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', TEXT_MARK]) || text.starts_with(char::is_whitespace)
}
