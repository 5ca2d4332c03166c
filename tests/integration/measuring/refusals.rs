//! Requests that `run` turns down, with nothing written.

use std::fs;

use assert_cmd::prelude::*;
use tempfile::TempDir;

use super::{entries, internlab};

#[test]
fn a_bad_request_says_what_to_do_and_leaves_nothing_behind() {
    for (options, message) in [
        ("--strategies mutex,mutx", "unknown strategy `mutx`; choose from mutex, "),
        ("--studies replay,speed", "unknown study `speed`; choose from replay"),
        ("--threads 0", "1..=1024"),
        ("--threads 1025", "1..=1024"),
        ("--for-threads 1025", "1024 threads"),
        ("--rounds 0", "1..=1000"),
        ("--pattern parser", "possible values: lexer, dependent, loop"),
        ("--sweep sharded", "as in sharded:shards=1,4,16,64"),
        ("--sweep lasso:shards=1", "`lasso` has no parameters"),
        ("--sweep sharded:shard=1", "no parameter `shard`; choose from shards"),
        ("--sweep sharded:shards=1,x", "`x` is not a whole number"),
        ("--sweep sharded:shards=0", "shards=0: "),
        ("new:names=2000 --studies sweep", "nothing to measure"),
        ("--quick --full", "cannot be used with"),
        ("new:names=999", "too few to time"),
        ("new:names=2000 --threads 64", "too few to time"),
        ("new:names=2000 --strategies lasso-local --threads 2", "add 1 to --threads"),
    ] {
        let folder = TempDir::new().unwrap();
        let refused = internlab(folder.path(), &format!("run {options}")).assert().code(2);
        let stderr = String::from_utf8_lossy(&refused.get_output().stderr);
        assert!(stderr.contains(message), "{options}: {stderr}");
        assert_eq!(entries(folder.path()), [""; 0], "{options}");
    }
}

#[test]
fn a_folder_in_use_is_left_alone() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("index.html"), "mine").unwrap();
    for out in [".", "index.html", "missing/..", "missing/../index.html"] {
        internlab(folder.path(), &format!("run --quick --out {out}")).assert().code(2);
    }
    assert_eq!(entries(folder.path()), ["index.html"]);
    assert_eq!(fs::read_to_string(folder.path().join("index.html")).unwrap(), "mine");
}
