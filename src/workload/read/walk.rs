//! Lists the files under a directory, with the reason why each that is left out is.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Context;
use foldhash::HashSet;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, WalkBuilder};

use super::ReadOptions;

/// In order of precedence.
const IGNORE_FILES: [&str; 2] = [".ignore", ".gitignore"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Included,
    Excluded,
    Ignored,
    Hidden,
    SymbolicLink,
}

pub(super) struct Listing {
    /// In order of name.
    pub files: Vec<(PathBuf, Status)>,
    /// The directories that could not be listed, and why.
    pub faults: Vec<String>,
    /// The patterns of `--exclude` that match no file.
    pub idle_patterns: Vec<String>,
}

pub(super) fn list(root: &Path, options: &ReadOptions) -> anyhow::Result<Listing> {
    let patterns = options.exclude.iter().map(|pattern| exclusion(root, pattern));
    let patterns = patterns.collect::<anyhow::Result<Vec<_>>>()?;
    let mut is_used = vec![false; patterns.len()];

    // The walker does not say what it skips, so a second walk with no rules finds that.
    let in_repository = repository(&root.canonicalize()?).is_some();
    let ((visible, faults), entries) =
        rayon::join(|| visible(root, in_repository, !options.no_ignore), || everything(root));

    let mut files = Vec::new();
    for entry in entries {
        let Some(kind) = entry.file_type().filter(|kind| kind.is_file() || kind.is_symlink())
        else {
            continue;
        };
        let inside = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let mut is_excluded = false;
        for (pattern, is_used) in patterns.iter().zip(&mut is_used) {
            let matches = pattern.matched_path_or_any_parents(inside, false).is_ignore();
            (is_excluded, *is_used) = (is_excluded || matches, *is_used || matches);
        }
        let status = match (visible.contains(entry.path().as_os_str()), kind.is_symlink()) {
            _ if is_excluded => Status::Excluded,
            (true, false) => Status::Included,
            (true, true) => Status::SymbolicLink,
            _ if inside.iter().any(|part| part.as_encoded_bytes().starts_with(b".")) => {
                Status::Hidden
            }
            _ => Status::Ignored,
        };
        files.push((entry.into_path(), status));
    }
    let idle = options.exclude.iter().zip(is_used).filter(|&(_, is_used)| !is_used);
    Ok(Listing { files, faults, idle_patterns: idle.map(|(pattern, _)| pattern.clone()).collect() })
}

/// The paths that no rule hides, and the faults met on the way.
///
/// Rules from above `root` count only inside its repository, and the user's own never, so that a
/// tree gives the same workload on every machine.
fn visible(
    root: &Path,
    in_repository: bool,
    obeys_rules: bool,
) -> (HashSet<OsString>, Vec<String>) {
    let mut walker = WalkBuilder::new(root);
    walker.require_git(in_repository).parents(in_repository).git_global(false).git_exclude(false);
    let (mut paths, mut faults) = (HashSet::default(), Vec::new());
    for entry in walker.ignore(obeys_rules).git_ignore(obeys_rules).build() {
        match entry {
            Ok(entry) => drop(paths.insert(entry.into_path().into_os_string())),
            Err(fault) => faults.push(fault.to_string()),
        }
    }
    faults.sort();
    (paths, faults)
}

fn everything(root: &Path) -> Vec<DirEntry> {
    let mut walker = WalkBuilder::new(root);
    walker.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git");
    // Siblings differ only in their names, and bytes compare much faster than paths do.
    walker.sort_by_file_path(|a, b| a.as_os_str().cmp(b.as_os_str())).build().flatten().collect()
}

/// A shell completes a path from the current directory, so a pattern may start with `root`.
fn exclusion(root: &Path, pattern: &str) -> anyhow::Result<Gitignore> {
    let path = Path::new(pattern);
    let inside = path.strip_prefix(root).or_else(|_| path.strip_prefix("."));
    let inside = inside.ok().filter(|inside| !inside.as_os_str().is_empty());
    let mut builder = GitignoreBuilder::new("");
    for line in
        [Some(pattern.to_owned()), inside.map(|it| format!("/{}", it.display()))].iter().flatten()
    {
        builder.add_line(None, line).with_context(|| format!("--exclude {pattern}"))?;
    }
    Ok(builder.build()?)
}

fn repository(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// The rule that makes `file`, under `root`, ignored, and where it is written.
pub(super) fn rule_that_ignores(root: &Path, file: &Path) -> Option<String> {
    let inside = file.strip_prefix(root).ok()?;
    let root = root.canonicalize().ok()?;
    let top = repository(&root).unwrap_or(&root);
    let mut path = root.clone();
    let (last, mut parts) = (inside.iter().count() - 1, inside.iter().enumerate());
    parts.find_map(|(depth, part)| {
        path.push(part);
        let folders = || path.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
        let files = IGNORE_FILES.iter().flat_map(|name| folders().map(move |it| it.join(name)));
        let mut rules = files.filter_map(|rules| {
            let (matcher, _) = Gitignore::new(&rules);
            let matched = matcher.matched(&path, depth < last);
            let rule = format!("`{}` in {}", matched.inner()?.original(), rules.display());
            Some(matched.is_ignore().then_some(rule))
        });
        rules.next().flatten()
    })
}
