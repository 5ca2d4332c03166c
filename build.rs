//! Tells the program how it was built, for `run.json`.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    let var = |name| env::var(name).unwrap_or_default();
    let compiler = Command::new(var("RUSTC")).arg("--version").output().expect("rustc runs");
    let rustflags = var("CARGO_ENCODED_RUSTFLAGS").replace('\x1f', " ");
    let facts = [
        ("COMPILER", String::from_utf8_lossy(&compiler.stdout).into_owned()),
        ("TARGET", var("TARGET")),
        ("OPT_LEVEL", var("OPT_LEVEL")),
        ("RUSTFLAGS", rustflags),
        ("CRATES", locked_crates([var("OUT_DIR"), var("CARGO_MANIFEST_DIR")].map(PathBuf::from))),
    ];
    for (name, value) in facts {
        println!("cargo::rustc-env=INTERNLAB_{name}={}", value.trim());
    }
    println!("cargo::rerun-if-changed=build.rs");
}

/// `name=version` for each package in the lock file above the first of `folders` to have one that
/// lists this package. When we are a dependency, that is the lock file of the program being built.
fn locked_crates(folders: [PathBuf; 2]) -> String {
    let paths = folders.iter().flat_map(|folder| folder.ancestors()).map(|f| f.join("Cargo.lock"));
    let mut locks = paths.filter_map(|path| Some((fs::read_to_string(&path).ok()?, path)));
    let Some((lock, path)) = locks.find(|(lock, _)| lock.contains("name = \"internlab\"")) else {
        return String::new();
    };
    println!("cargo::rerun-if-changed={}", path.display());
    let package = |entry: &str| {
        let mut quoted = entry.split('"').skip(1).step_by(2);
        Some(format!("{}={} ", quoted.next()?, quoted.next()?))
    };
    lock.split("[[package]]").skip(1).filter_map(package).collect()
}
