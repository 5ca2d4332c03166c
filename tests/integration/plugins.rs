//! C and C++ tables entered with `--plugin`. All are compiled with warnings as errors.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use assert_cmd::prelude::*;
use internlab::results::{Origin, Role, Row, Run, Status};
use tempfile::TempDir;

const STRICT: &str = "-Wall -Wextra -Werror";
const SMALL: &str = "uniform:names=300,ops=3000,length=10";

/// A folder to work in, away from the project's header.
struct Folder(TempDir);

impl Folder {
    /// With copies of `files`, which are given from the project's root.
    fn with(files: &[&str]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for file in files.iter().map(|file| root().join(file)) {
            fs::copy(&file, folder.0.path().join(file.file_name().unwrap())).unwrap();
        }
        folder
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// Enters `faulty.cpp` under the name `fault`, with the macro of that name.
    fn write_faulty(&self, fault: &str) {
        let source = include_str!("../data/plugins/faulty.cpp");
        self.write(&format!("{fault}.cpp"), format!("// internlab-flags: -O0 -D{fault}\n{source}"));
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command.env("TMPDIR", self.0.path()).env("CXXFLAGS", STRICT).env("CFLAGS", STRICT);
        command
    }

    fn internlab(&self, line: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_internlab"), line)
    }

    fn output(&self, line: &str, status: i32) -> String {
        let outcome = self.internlab(line).assert().code(status);
        let output = outcome.get_output();
        String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap()
    }

    fn run(&self, options: &str) -> Run {
        self.output(&format!("run --quick --out out {options}"), 0);
        Run::read(&self.0.path().join("out")).unwrap()
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn rows_of<'r>(run: &'r Run, contestant: &'r str) -> impl Iterator<Item = &'r Row> {
    run.rows.iter().filter(move |row| row.strategy == contestant)
}

#[track_caller]
fn assert_says(output: &str, words: &str) {
    assert!(output.contains(words), "no {words:?} in:\n{output}");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn tables_in_c_and_cpp_are_timed_in_every_pattern_beside_their_control() {
    let folder = Folder::with(&["plugins/unordered_set.cpp", "tests/data/plugins/chained.c"]);
    folder.write_faulty("SOUND");
    let run = folder.run(&format!(
        "{SMALL} --plugin . --strategies mutex --threads 1,2 --studies replay,latency"
    ));

    for (name, origin, role, concurrent) in [
        ("unordered_set", Origin::Plugin, Role::Contender, false),
        ("chained", Origin::Plugin, Role::Contender, false),
        ("SOUND", Origin::Plugin, Role::Contender, true),
        ("plugin-nothing", Origin::Control, Role::Boundary, true),
    ] {
        let who = run.info.contestant(name).unwrap();
        assert_eq!((who.origin, who.role, who.concurrent), (origin, role, concurrent));
        let failed =
            rows_of(&run, name).find(|row| !matches!(row.status, Status::Ok | Status::Unsupported));
        assert_eq!(failed, None);
        let passes =
            || rows_of(&run, name).filter(|row| row.experiment == "passes" && row.value.is_some());
        let patterns: BTreeSet<_> = passes().map(|row| &*row.variant).collect();
        assert_eq!(patterns, ["dependent", "lexer", "loop"].into(), "{name}");
        assert_eq!(passes().any(|row| row.threads == 2), concurrent, "{name}");
    }
    let mut left = fs::read_dir(folder.0.path()).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!left.any(|name| name.to_string_lossy().starts_with("internlab-")));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_guide_s_table_works_as_a_source_file_and_as_a_library_until_its_version_differs() {
    let guide = fs::read_to_string(root().join("docs/cpp.md")).unwrap();
    let folder = Folder::with(&[]);
    folder.write(
        "my_table.cpp",
        guide.split("```cpp\n").nth(1).unwrap().split("```").next().unwrap(),
    );
    assert_says(&folder.output("check --plugin my_table.cpp", 0), "1 passed");

    let header = folder.output("list --plugin-header", 0);
    let build = |header: &str| {
        folder.write("internlab.h", header);
        let line = "-std=c++17 -shared -fPIC -I. my_table.cpp -o libmy_table.so";
        folder.command("c++", line).assert().success();
    };
    build(&header);
    let profile = format!("profile --plugin libmy_table.so my_table {SMALL} --seconds 0");
    assert_says(&folder.output(&profile, 0), "my_table");

    build(
        &header.replace("#define INTERNLAB_PLUGIN_VERSION ", "#define INTERNLAB_PLUGIN_VERSION 99"),
    );
    assert_says(&folder.output(&profile, 2), "built with version 99");
}

#[test]
#[ignore = "needs a C++ compiler"]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn memory_from_new_malloc_and_mmap_is_counted_and_a_reservation_is_not() {
    let folder = Folder::with(&["tests/data/plugins/weighty.cpp"]);
    let run = folder.run(&format!(
        "{SMALL} --plugin weighty.cpp --strategies weighty --threads 1 --studies memory"
    ));
    let mebibytes = |metric| {
        let mut rows = rows_of(&run, "weighty");
        let row = rows.find(|row| row.experiment == "footprint" && row.metric == metric);
        (row.unwrap().value.unwrap() / f64::from(1 << 20)).round()
    };
    assert_eq!((mebibytes("live_bytes"), mebibytes("peak_bytes")), (3.0, 4.0));
    assert!(mebibytes("resident_bytes") >= 3.0);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_table_is_held_to_the_options_that_it_declares() {
    let folder = Folder::with(&["tests/data/plugins/name_pool.cpp"]);
    let source = include_str!("../data/plugins/name_pool.cpp");
    folder.write("undeclared.cpp", source.replace(".ignores_case = true,", ""));
    let output = folder.output("check --plugin .", 1);
    assert_says(&output, "name_pool   ok");
    assert_says(&output, "undeclared  wrong");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn an_exception_a_crash_or_a_wrong_answer_is_a_failed_row() {
    let folder = Folder::with(&[]);
    ["THROWS", "CRASHES", "CUTS_AT_NUL"].into_iter().for_each(|fault| folder.write_faulty(fault));
    let names: String = (0..3000).map(|number| format!("name{}\n", number % 100)).collect();
    folder.write("names.txt", names + "the last straw\n");
    let run = folder
        .run("names.txt --plugin . --strategies mutex --threads 1 --studies replay --show-names");

    for (name, status, words) in [
        ("THROWS", Status::Crashed, "it threw an exception: the table is full"),
        ("CRASHES", Status::Crashed, "SIGABRT"),
        ("CUTS_AT_NUL", Status::Wrong, "odd-names"),
    ] {
        let row = rows_of(&run, name).find(|row| row.experiment == "passes").unwrap();
        assert_eq!(row.status, status, "{name}");
        assert_says(&row.note, words);
    }
    assert!(rows_of(&run, "mutex").any(|row| row.value.is_some()));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_cause_that_quotes_a_private_name_is_printed_and_not_saved() {
    let folder = Folder::with(&[]);
    ["QUOTES", "MISSPELLS"].into_iter().for_each(|fault| folder.write_faulty(fault));
    let names: String = (0..3000).map(|number| format!("name{}\n", number % 100)).collect();
    folder.write("names.txt", names + "the last straw\n");
    let line = "run --quick --out out names.txt --plugin . --strategies mutex --threads 1 \
        --studies replay --pattern loop";
    let output = folder.output(line, 0);
    assert_says(&output, "QUOTES failed on names.txt: it threw an exception: the last straw");
    assert_says(&output, "MISSPELLS failed on names.txt: the wrong text for \"the last straw\"");
    for file in ["results.csv", "run.json", "index.html"] {
        let saved = fs::read_to_string(folder.0.path().join("out").join(file)).unwrap();
        assert!(!saved.contains("last straw"), "{file}");
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_plugin_that_cannot_be_used_stops_the_command_with_the_reason() {
    let folder = Folder::with(&[]);
    folder.write_faulty("LACKS_FIND");
    folder.write_faulty("CRASHES_ON_LOAD");
    folder.write("typo.cpp", "int f() {\n  return undeclared;\n}\n");
    folder.write("no_table.c", "int f(void) { return 0; }\n");
    let chained = include_str!("../data/plugins/chained.c");
    folder.write("no_find.c", chained.replace("chained_find", "chained_search"));
    folder.write("table.h", "");
    folder.write("text.so", "not a library");
    for (file, words) in [
        ("typo.cpp", "typo.cpp:2"),
        (
            "LACKS_FIND.cpp",
            "the table needs a public `std::optional<Symbol> find(std::string_view)`",
        ),
        ("no_find.c", "chained_find"),
        ("no_table.c", "INTERNLAB_PLUGIN(YourTable)"),
        ("CRASHES_ON_LOAD.cpp", "SIGABRT"),
        ("table.h", "neither a C or C++ source file"),
        ("text.so", "cannot load it"),
        ("absent.cpp", "No such file"),
    ] {
        let output = folder.output(&format!("run {SMALL} --out out --plugin {file}"), 2);
        assert_says(&output, &format!("error: the plug-in {file:?}"));
        assert_says(&output, words);
        assert!(!folder.0.path().join("out").exists());
    }
    let output =
        folder.internlab("check --plugin typo.cpp").env("CXX", "no-such-compiler").output();
    assert_says(&String::from_utf8_lossy(&output.unwrap().stderr), "install it, or set CXX");
}

#[test]
fn a_plugin_gives_way_to_a_built_in_name_and_is_entered_once() {
    let folder = Folder::with(&[]);
    folder.write("mutex.c", include_str!("../data/plugins/chained.c"));
    let output = folder.output("check --plugin mutex.c --plugin ./mutex.c mutex", 0);
    assert_says(&output, "mutex.c  ok");
    assert_says(&output, "2 passed");
}

#[test]
#[ignore = "needs plugins/install.sh"]
fn every_bundled_adapter_keeps_the_rules() {
    let mut check = Folder::with(&[]).internlab("check --plugin plugins");
    let outcome = check.current_dir(root()).env_remove("TMPDIR").assert().success();
    assert_says(&String::from_utf8_lossy(&outcome.get_output().stdout), "8 passed");
}
