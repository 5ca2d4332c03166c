//! `inspect` and `record`, as users type them.

use std::fs;

use assert_cmd::Command;
use tempfile::TempDir;

/// A directory of files in which commands run.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        Self(folder)
    }

    /// Standard output and standard error, once the command has ended as `succeeds` says.
    #[track_caller]
    fn run(&self, arguments: &str, succeeds: bool) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_internlab"));
        command.current_dir(&self.0).args(arguments.split(' ')).write_stdin("piped\n");
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            output.status.success() == succeeds && !err.contains("panicked"),
            "{arguments}: {err}"
        );
        (out, err)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn a_tree_is_read_in_order_without_what_is_not_source() {
    let project = Project::new(&[
        ("game/.gitignore", b"build/\n"),
        ("game/build/generated.c", b"ignored"),
        ("game/.cache/old.c", b"hidden"),
        ("game/video.ts", b"binary\0"),
        ("game/README.md", b"prose"),
        ("game/b/two.py", b"second # caf\xe9"),
        ("game/c.RS", b"third"),
        ("game/a.cpp", b"first"),
    ]);
    let (_, summary) = project.run("record game -o names.txt", true);
    assert_eq!(project.text("names.txt"), "first\nsecond\nthird\n");
    assert!(summary.contains("read 3 source files, skipped 2"), "{summary}");
}

#[test]
fn what_a_tree_leaves_out_is_counted_and_can_be_chosen() {
    let project = Project::new(&[
        ("game/.gitignore", b"build/\n"),
        ("game/build/made.c", b"made"),
        ("game/vendor/big.min.js", b"a;b;c;d;e;f;g;h"),
        ("game/main.c", b"main"),
        ("hidden/.ignore", b"*.c\n"),
        ("hidden/all.c", b"all"),
    ]);
    let (_, summary) = project.run("inspect game", true);
    assert!(summary.contains("left out 1 ignored source file"), "{summary}");
    assert!(summary.contains("big.min.js gives 89% of the operations"), "{summary}");
    for (index, pattern) in ["vendor", "*.min.js", "game/vendor/"].iter().enumerate() {
        project.run(&format!("record game --no-ignore --exclude {pattern} -o {index}.txt"), true);
        assert_eq!(project.text(&format!("{index}.txt")), "made\nmain\n");
    }
    let (_, message) = project.run("inspect hidden", false);
    assert!(message.contains("the rule `*.c` in") && message.contains("--no-ignore"), "{message}");
}

#[test]
fn a_label_has_only_the_folders_that_tell_inputs_apart() {
    let files = ["ann/game/src/a.c", "bob/game/src/a.c", "bob/tool/src/a.c", "bob/lib/a.c"];
    let project = Project::new(&files.map(|file| (file, &b"a"[..])));
    let paths = files.map(|file| project.0.path().join(file).with_file_name(""));
    let paths = paths.map(|path| path.display().to_string()).join(" ");
    let (out, _) = project.run(&format!("inspect --json {paths}"), true);
    let label = |line: &str| line.parse::<serde_json::Value>().unwrap()["label"].clone();
    let labels: Vec<_> = out.lines().map(label).collect();
    assert_eq!(labels, ["ann/game/src", "bob/game/src", "tool/src", "lib"]);
}

#[test]
fn several_inputs_get_a_profile_and_a_label_each() {
    let project = Project::new(&[("a/x.txt", b"p\nqq\np\n"), ("b/x.txt", b"r\n")]);
    let (out, _) = project.run("inspect --json a/x.txt b/x.txt - new:names=5 new:names=5", true);
    let profiles: Vec<serde_json::Value> = out.lines().map(|line| line.parse().unwrap()).collect();
    let labels: Vec<_> = profiles.iter().map(|profile| &profile["label"]).collect();
    assert_eq!(labels, ["a/x.txt", "b/x.txt", "stdin", "new:names=5", "new:names=5 (2)"]);
    let figures = ["operations", "distinct", "distinct_bytes"].map(|key| &profiles[0][key]);
    assert_eq!(figures, [3, 2, 3]);
}

#[test]
fn names_cannot_steer_the_terminal() {
    let project = Project::new(&[("x.txt", b"\x1b[2Jname\n")]);
    let (out, _) = project.run("inspect x.txt", true);
    assert!(out.contains(r"\u{1b}[2Jname") && !out.contains('\x1b'), "{out}");
}

#[test]
fn record_anonymizes_and_keeps_threads_and_operations() {
    let project = Project::new(&[("t.csv", b"name,op,thread\nSecret,intern,5\nSecret,find,6\n")]);
    project.run("record t.csv --anonymize -o out.csv", true);
    let text = project.text("out.csv");
    let alias = text.trim_end().rsplit(',').next().unwrap();
    assert_eq!(text, format!("thread,op,name\n0,intern,{alias}\n1,find,{alias}\n"));
    assert!(alias.len() == 6 && alias != "Secret");
}

#[cfg(unix)]
#[test]
fn interrupting_record_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let files = || fs::read_dir(&folder).unwrap().count();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_internlab"));
    command.current_dir(&folder).args(["record", "uniform:names=1000,ops=3e6", "-o", "a.csv.gz"]);
    let mut child = command.spawn().unwrap();
    while files() == 0 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    // SAFETY: this only sends a signal, to a child that has not been waited for.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
    assert_eq!((child.wait().unwrap().code(), files()), (Some(130), 0));
}

#[test]
fn a_refusal_says_what_to_do_and_changes_no_file() {
    let trace = "thread,name\n1,a\n";
    let project = Project::new(&[("t.csv", trace.as_bytes()), ("empty/README", b"")]);
    for (arguments, wanted) in [
        ("record t.csv -o t.csv", "already exists"),
        ("record t.csv -o list.txt", "name the file `.csv`"),
        ("record t.csv -o out.json", "ends in .txt, .csv or .tsv"),
        ("record t.csv -o nowhere/out.csv", "cannot write in its directory"),
        ("record missing -o out.csv", "check the path"),
        ("inspect empty", "no names found"),
        ("inspect - -", "only once"),
        ("inspect t.csv --window 1", "would release no name"),
        ("inspect - --format source", "--language"),
        ("inspect t.csv --encoding klingon", "windows-1252"),
        ("inspect", "name an input"),
    ] {
        let (_, message) = project.run(arguments, false);
        assert!(message.contains(wanted), "{arguments}: {message}");
    }
    assert_eq!(project.text("t.csv"), trace);
    assert_eq!(fs::read_dir(&project.0).unwrap().count(), 2);
}
