//! Writing and reading `results.csv` and `run.json`.

use std::fs;

use internlab::results::{Failure, Row, Run, RunInfo, RunWriter, Status};
use tempfile::TempDir;

fn saved(rows: &[Row]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let mut writer = RunWriter::create(folder.path(), RunInfo::default()).unwrap();
    writer.append(rows.to_vec()).unwrap();
    writer.finish(false).unwrap();
    folder
}

fn row() -> Row {
    Row::new("replay", "passes").with("first_pass_ns", 1.5)
}

#[test]
fn labels_are_never_formulas_and_come_back_exactly() {
    let labels =
        ["=1+1", "+x", "-x", "@x", "\t=x", " =x", "'x", "''=x", "a,\"b\"\r\nc", "名前", ""];
    let mut rows: Vec<_> = labels.map(|label| Row { workload: label.into(), ..row() }).into();
    rows.push(row().at(-2.0).failed("drop_ns", &Failure::new(Status::TimedOut, "=note")));
    let folder = saved(&rows);

    assert_eq!(Run::read(folder.path()).unwrap().rows, rows);
    for record in csv::Reader::from_path(folder.path().join("results.csv")).unwrap().records() {
        for cell in record.unwrap().iter().filter(|cell| cell.parse::<f64>().is_err()) {
            assert!(!cell.starts_with(['=', '+', '-', '@', '\t', ' ']), "{cell:?}");
        }
    }
}

#[test]
fn an_unfinished_run_reads_as_interrupted_with_its_rows() {
    let folder = TempDir::new().unwrap();
    let mut writer = RunWriter::create(folder.path(), RunInfo::default()).unwrap();
    writer.append([row()]).unwrap();
    let run = Run::read(folder.path()).unwrap();
    assert!(run.info.interrupted);
    assert_eq!(run.rows, [row()]);
}

#[test]
fn half_a_row_at_the_end_of_an_unfinished_run_costs_only_that_row() {
    let folder = TempDir::new().unwrap();
    let mut writer = RunWriter::create(folder.path(), RunInfo::default()).unwrap();
    writer.append([row(), row().with("repeat_pass_ns", 12.5)]).unwrap();
    let path = folder.path().join("results.csv");
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, &text[..text.rfind("2.5").unwrap()]).unwrap();
    assert_eq!(Run::read(folder.path()).unwrap().rows, [row()]);
}

#[test]
fn a_value_that_no_measurement_could_give_is_refused() {
    let folder = saved(&[row(), row().with("repeat_pass_ns", -3.0)]);
    let refused = super::internlab(folder.path(), "report .").output().unwrap();
    let message = String::from_utf8_lossy(&refused.stderr);
    assert!(message.contains("row 2 gives `repeat_pass_ns` the impossible value -3"), "{message}");
    assert_eq!(refused.status.code(), Some(2));
}

#[test]
fn rows_that_were_gzipped_read_the_same() {
    let folder = saved(&[row()]);
    let path = folder.path().join("results.csv");
    let packed = fs::File::create(path.with_added_extension("gz")).unwrap();
    let mut packed = flate2::write::GzEncoder::new(packed, Default::default());
    std::io::copy(&mut fs::File::open(&path).unwrap(), &mut packed).unwrap();
    packed.finish().unwrap();
    fs::remove_file(path).unwrap();
    assert_eq!(Run::read(folder.path()).unwrap().rows, [row()]);
}

#[test]
fn rows_saved_again_by_a_spreadsheet_read_the_same() {
    let rows = [row(), Row { merged_spellings: true, ..row() }];
    let folder = saved(&rows);
    let path = folder.path().join("results.csv");
    let text = fs::read_to_string(&path).unwrap();
    fs::write(
        &path,
        format!("\u{feff}{},,,,,,,,,,,,\r\n", text.replace('\n', "\r\n").replace("true", "TRUE")),
    )
    .unwrap();
    assert_eq!(Run::read(folder.path()).unwrap().rows, rows);
}

#[test]
fn damage_and_newer_formats_are_named() {
    for (file, from, to, message) in [
        ("run.json", "\"format_version\": 2", "\"format_version\": 3", "format version 3"),
        ("run.json", "}", "", "run.json\" is damaged"),
        ("results.csv", "metric,", "", "no `metric` column"),
        ("results.csv", ",ok,,\n", "", "results.csv\" is damaged"),
        ("results.csv", "1.5", "NaN", "line 2 has a number that is not finite"),
        ("results.csv", "1.5", "", "line 2 must have either a value or a status"),
    ] {
        let folder = saved(&[row()]);
        let path = folder.path().join(file);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
        let error = format!("{:#}", Run::read(folder.path()).unwrap_err());
        assert!(error.contains(message), "{error}");
    }
}

/// The files are never made again: every later release must open them as they are.
#[test]
fn a_run_saved_in_format_1_opens_whole() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1");
    let run = Run::read(&folder).unwrap();
    let lines = std::fs::read_to_string(folder.join("results.csv")).unwrap().lines().count();
    assert_eq!(run.rows.iter().filter(|row| row.value.is_some()).count(), lines - 1);
    assert!(run.info.contestants.iter().map(|who| &who.name).eq(["lock-free", "lasso"]));
    assert_eq!(run.info.workloads[0].profile.operations, 60_000);
}
