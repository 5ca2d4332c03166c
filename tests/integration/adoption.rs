//! The lines that a report gives for adopting each contestant, followed as a user would follow them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use assert_cmd::Command;
use internlab::Registry;
use tempfile::TempDir;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

fn cargo(package: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    let builds = Path::new(env!("CARGO_TARGET_TMPDIR")).join("adoption");
    command.current_dir(package).env("CARGO_TARGET_DIR", builds);
    command
}

#[test]
#[ignore = "checks a new package for each snippet, which takes half a minute"]
fn every_snippet_compiles_with_only_the_dependencies_that_it_names() {
    let registry = Registry::builtin();
    let snippets = registry.contestants().iter().map(|contestant| &*contestant.info().adoption);
    let snippets: BTreeSet<_> = snippets.filter(|snippet| !snippet.is_empty()).collect();
    assert!(snippets.len() > 20);

    for snippet in snippets {
        let folder = TempDir::new().unwrap();
        let package = folder.path();
        cargo(package).args(["init", "--name", "user", "--vcs", "none"]).assert().success();
        // The versions that were measured, so that a peer's next release cannot fail the test.
        fs::copy(Path::new(REPOSITORY).join("Cargo.lock"), package.join("Cargo.lock")).unwrap();

        let command = snippet.lines().next().unwrap().strip_prefix("// cargo ").expect(snippet);
        let words = command.split(' ').map(|word| word.replace("path/to/internlab", REPOSITORY));
        cargo(package).args(words).arg("--offline").assert().success();
        fs::write(package.join("src/main.rs"), format!("fn main() {{\n{snippet}\n}}")).unwrap();
        let checked = cargo(package).args(["check", "--offline"]).assert();
        checked.append_context("snippet", snippet.to_owned()).success();
    }
}
