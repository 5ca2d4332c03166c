//! Runs in which a contestant, the user or the terminal gives up.

use std::collections::BTreeSet;
use std::fs;
use std::process::Stdio;

use internlab::results::judged::{FRAME, PASSES};
use internlab::results::{Run, Status};
use tempfile::TempDir;

use super::{entries, internlab};

const SMALL: &str = "run --quick new:names=2000 --threads 1 --strategies mutex --studies replay";

/// The exit status and the rows of a run of the example `faulty` on a list that ends in `trigger`.
fn meeting(trigger: &str, options: &str) -> (Option<i32>, Run) {
    let folder = TempDir::new().unwrap();
    let (list, out) = (folder.path().join("names.txt"), folder.path().join("out"));
    fs::write(&list, "harmless\n".repeat(1000) + trigger).unwrap();
    let paths = ["run", list.to_str().unwrap(), "--out", out.to_str().unwrap()];
    let options =
        "--quick --threads 1 --pattern loop --rounds 2".split(' ').chain(options.split(' '));
    let output = crate::example("faulty", &Vec::from_iter(paths.into_iter().chain(options)));
    (output.status.code(), Run::read(&out).unwrap())
}

#[test]
fn a_crash_or_a_time_out_leaves_a_row_for_every_metric_and_the_run_goes_on() {
    for (trigger, status) in [("crash", Status::Crashed), ("hang", Status::TimedOut)] {
        let (code, run) =
            meeting(trigger, "--studies replay --strategies flawless,fails-on-its-workload");
        assert_eq!(code, Some(0));
        for (contestant, round, status) in [
            ("fails-on-its-workload", 0, status),
            ("fails-on-its-workload", 1, Status::Skipped),
            ("flawless", 1, Status::Ok),
        ] {
            let rows = run.rows.iter().filter(|row| {
                (&*row.experiment, &*row.strategy, row.round) == (PASSES.key, contestant, round)
            });
            let found: Vec<_> = rows.map(|row| (&*row.metric, row.status)).collect();
            assert_eq!(
                found,
                Vec::from_iter(PASSES.metrics.iter().map(|metric| (metric.key, status))),
                "{trigger}"
            );
        }
    }
}

#[test]
fn a_run_in_which_every_measurement_failed_is_an_error_and_keeps_its_rows() {
    let (code, run) = meeting("", "--studies latency --strategies stops-at-nul");
    assert_eq!(code, Some(2));
    let failed =
        run.rows.iter().filter(|row| row.strategy == "stops-at-nul" && row.status == Status::Wrong);
    let experiments: BTreeSet<_> = failed.map(|row| &*row.experiment).collect();
    assert_eq!(experiments, ["calls", "pauses", FRAME.key].into());
}

#[test]
fn a_value_that_needs_no_workload_does_not_save_a_run_whose_passes_all_failed() {
    let (code, run) = meeting("crash", "--studies replay --strategies fails-on-its-workload");
    assert_eq!(code, Some(2));
    assert!(run.rows.iter().any(|row| row.experiment == "handle" && row.status == Status::Ok));
}

#[test]
fn a_run_is_saved_whole_when_nobody_reads_its_output() {
    let folder = TempDir::new().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = internlab(folder.path(), &format!("{SMALL} --rounds 1 --out out"));
    assert!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().success());
    assert!(!Run::read(&folder.path().join("out")).unwrap().info.interrupted);
    assert!(folder.path().join("out/index.html").exists());
}

#[test]
fn runs_that_start_together_get_a_folder_each() {
    let folder = TempDir::new().unwrap();
    let start = || {
        internlab(folder.path(), &format!("{SMALL} --rounds 1 --pattern loop"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    };
    for mut run in [(); 3].map(|()| start().unwrap()) {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!(entries(&folder.path().join("reports")).len(), 3);
}

#[cfg(target_os = "linux")]
mod signals {
    use std::process::{Child, Command};
    use std::time::Duration;

    use super::*;

    /// A run that would go on for a long time, as `nohup` starts it.
    struct LongRun {
        parent: Child,
        folder: TempDir,
    }

    impl LongRun {
        fn start() -> Self {
            let folder = TempDir::new().unwrap();
            let mut command = Command::new("nohup");
            command
                .arg(env!("CARGO_BIN_EXE_internlab"))
                .args(SMALL.split(' '))
                .args(["--rounds=1000", "--out=out"]);
            command.current_dir(&folder).env("TMPDIR", folder.path());
            let parent = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            let mut run = Self { parent, folder };
            run.wait_for_rows(1);
            run
        }

        fn saved(&self) -> Run {
            Run::read(&self.folder.path().join("out")).unwrap_or_default()
        }

        fn wait_for_rows(&mut self, rows: usize) {
            while self.saved().rows.len() < rows {
                assert!(self.parent.try_wait().unwrap().is_none(), "the run has ended");
                std::thread::sleep(Duration::from_millis(10));
            }
        }

        fn signal(&self, name: &str) {
            let kill = format!("kill -{name} {}", self.parent.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }

        /// The run and its children are the only processes that work in its folder.
        fn processes(&self) -> usize {
            let home = self.folder.path().canonicalize().unwrap();
            let is_here = |process: &fs::DirEntry| {
                process.path().join("cwd").read_link().is_ok_and(|cwd| cwd == home)
            };
            fs::read_dir("/proc").unwrap().flatten().filter(is_here).count()
        }
    }

    impl Drop for LongRun {
        fn drop(&mut self) {
            let _ = self.parent.kill().and_then(|()| self.parent.wait());
        }
    }

    #[test]
    fn a_hang_up_is_ignored_under_nohup_and_ctrl_c_keeps_the_rows_and_leaves_no_child() {
        let mut run = LongRun::start();
        run.signal("HUP");
        run.wait_for_rows(run.saved().rows.len() + 50);
        run.signal("INT");
        assert_eq!(run.parent.wait().unwrap().code(), Some(130));
        assert_eq!(run.processes(), 0);
        assert_eq!(entries(run.folder.path()), ["out"]);
        let saved = run.saved();
        assert!(saved.info.interrupted && saved.rows.iter().all(|row| row.status == Status::Ok));
    }

    #[test]
    fn a_killed_run_leaves_its_rows_and_no_temporary_file() {
        let mut run = LongRun::start();
        run.signal("KILL");
        run.parent.wait().unwrap();
        assert_eq!(entries(run.folder.path()), ["out"]);
        assert!(run.saved().info.interrupted && !run.saved().rows.is_empty());
    }
}
