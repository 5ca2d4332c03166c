//! Each file in `tests/data/inputs` stands for one way in which real projects and logs mislead.

use std::path::Path;

use super::{assert_refused, names};
use crate::workload::{Op, ReadOptions, ReadOutcome};

fn sample(file: &str, column: Option<&str>) -> anyhow::Result<ReadOutcome> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/inputs").join(file);
    ReadOptions { column: column.map(Into::into), ..ReadOptions::default() }.read_path(&path)
}

#[test]
fn each_gives_its_names() {
    for (file, column, wanted) in [
        ("apostrophe.jsx", None, "const tip p Link to url p after"),
        ("glob.tsx", None, "const tip code code after"),
        ("regex-after-comment.js", None, "split text limit after"),
        ("division-after-comment.js", None, "mean total count scale"),
        ("continued.c", None, "error int after"),
        ("suffixes.cpp", None, "auto view double big"),
        ("escapes.py", None, "label title root"),
        ("tuples.rs", None, "let sum pair f pair e2"),
        ("names.gd", None, "emit_signal fire get_node Arm Hand Hud Bar show"),
        ("names.cpp", None, "FName Bone TEXT Hand_R auto Tag FName Foe log TEXT"),
        ("level.tscn", None, "Guard Node2D foes theme_override_colors/font_color"),
        ("kernel.cu", None, "__global__ void fill int cells"),
        ("tsconfig.json", None, "options strict"),
        ("events.ndjson", Some("pod.name"), "web-1 web-2"),
        ("service-log.csv", Some("collection"), "orders users"),
        ("symbols.txt", Some("-1"), "_start malloc"),
        ("joined.txt", None, "Player Enemy"),
    ] {
        let workload = sample(file, column).unwrap().workload;
        assert_eq!(names(&workload).join(" "), wanted, "{file}");
        assert_eq!((workload.threads(), workload.ops()), (None, None), "{file}");
    }
    let trace = sample("other-headings.csv", None).unwrap().workload;
    assert_eq!((trace.thread_count(), trace.ops()), (Some(2), Some(&[Op::Intern, Op::Find][..])));
}

#[test]
fn each_that_cannot_be_read_says_why() {
    for (file, wanted) in [
        ("shift-jis.cpp", "--encoding"),
        ("translation.ts", "it is XML"),
        ("unclosed.c", "line 2: the comment"),
        ("script.kt", "--language"),
        ("script.kt", "--format"),
        ("array.json", "no keys; --values"),
        ("no-header.csv", "add the header line `thread,op,name`"),
    ] {
        assert_refused(sample(file, None), wanted);
    }
}

#[test]
fn other_files_of_the_same_kinds_are_refused_too() {
    let folder = tempfile::tempdir().unwrap();
    for (file, text, wanted) in [
        ("a.swift", "print(1)", "(swift)"),
        ("a.VBS", "Stop", "(basic)"),
        ("a.unheard-of", "a := 1\nb := 2\n", "looks like source code"),
        ("script", "#!/bin/sh\nls\n", "looks like source code"),
        ("a.ts", "<context>It (is);</context>", "XML or HTML, not TypeScript"),
        ("map.tsx", "<tileset name='a'/>", "XML or HTML"),
        ("README.rs", "# Title\n", "prose, not Rust"),
        ("a.cs", "%YAML 1.1\nGameObject:", "YAML, not C#"),
        ("a.cl", "kernel", "(opencl)"),
        ("project.godot", "config_version=5", "(godot)"),
        ("a.m", "x = zeros(3)'", "MATLAB"),
    ] {
        let path = folder.path().join(file);
        std::fs::write(&path, text).unwrap();
        assert_refused(ReadOptions::default().read_path(&path), wanted);
    }
}

#[test]
fn in_a_tree_they_are_skipped_and_counted() {
    let summary = sample("", None).unwrap().summary;
    for wanted in [
        "read 12 source files, skipped 12",
        "1 file found to be XML or HTML, such as translation.ts",
        "shift-jis.cpp: line 1",
        "unclosed.c: line 2",
    ] {
        assert!(summary.contains(wanted), "{summary}");
    }
}

#[test]
fn rules_apply_as_they_do_in_git() {
    let folder = tempfile::tempdir().unwrap();
    for (file, text) in [
        (".git/no.c", "no"),
        (".gitignore", "*.g.c\n/src/build/\n"),
        ("src/.gitignore", "!kept.g.c\n"),
        ("src/.hidden/no.c", "no"),
        ("src/a/z.c", "a"),
        ("src/a.c", "b"),
        ("src/build/no.c", "no"),
        ("src/kept.g.c", "c"),
        ("src/module/.git", ""),
        ("src/module/own.g.c", "d"),
        ("src/no.g.c", "no"),
    ] {
        let path = folder.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let read = |patterns: &[&str]| {
        let exclude = patterns.iter().map(|&pattern| pattern.into()).collect();
        ReadOptions { exclude, ..ReadOptions::default() }.read_path(&folder.path().join("src"))
    };
    let all = read(&[]).unwrap();
    assert_eq!(names(&all.workload), ["a", "b", "c", "d"]);
    assert!(all.summary.contains("left out 2 ignored source files"), "{}", all.summary);
    assert_eq!(names(&read(&["*.c", "!a.c"]).unwrap().workload), ["b"]);
    assert_refused(read(&["a*", "kept*", "module"]), "the rule `/src/build/` in");
}
