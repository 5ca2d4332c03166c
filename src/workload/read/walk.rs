//! Lists the files under a directory, with the reason why each that is left out is.

use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder, Glob};
use rayon::prelude::*;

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

#[derive(Default)]
pub(super) struct Listing {
    /// In order of name.
    pub files: Vec<(PathBuf, Status)>,
    /// The directories that could not be listed, and why.
    pub faults: Vec<String>,
    /// The patterns of `--exclude` that match no file.
    pub idle_patterns: Vec<String>,
    /// Each file or directory that a rule ignores, and that rule with the place where it is written.
    rules: Vec<(PathBuf, String)>,
}

impl Listing {
    pub(super) fn rule_that_ignores(&self, file: &Path) -> Option<&str> {
        self.rules.iter().find(|(path, _)| file.starts_with(path)).map(|(_, rule)| rule.as_str())
    }
}

/// The `ignore` crate's walker does not say what it skips, so only its patterns are used here.
pub(super) fn list(root: &Path, options: &ReadOptions) -> anyhow::Result<Listing> {
    let patterns = options.exclude.iter().map(|pattern| exclusion(root, pattern));
    let patterns = patterns.collect::<anyhow::Result<Vec<_>>>()?;

    let mut listing = Listing::default();
    let mut level = vec![Folder::root(root, options)?];
    while !level.is_empty() {
        let found: Vec<_> = level.par_drain(..).map(|folder| folder.list(options)).collect();
        for (part, folders) in found {
            listing.files.extend(part.files);
            listing.faults.extend(part.faults);
            listing.rules.extend(part.rules);
            level.extend(folders);
        }
    }
    listing.faults.sort();
    // This is the order of paths, but bytes compare much faster.
    listing.files.par_sort_by_cached_key(|(path, _)| {
        let bytes = path.as_os_str().as_encoded_bytes().iter();
        bytes.map(|&it| if std::path::is_separator(it.into()) { 0 } else { it }).collect::<Vec<_>>()
    });

    let mut is_used = vec![false; patterns.len()];
    for (path, status) in listing.files.iter_mut().filter(|_| !patterns.is_empty()) {
        let (inside, unmatched) = (path.strip_prefix(root).unwrap_or(path), *status);
        for (pattern, is_used) in patterns.iter().zip(&mut is_used) {
            *status = match pattern.matched_path_or_any_parents(inside, false) {
                Match::None => continue,
                Match::Ignore(_) => Status::Excluded,
                Match::Whitelist(_) => unmatched,
            };
            *is_used = true;
        }
    }
    let idle = options.exclude.iter().zip(is_used).filter(|&(_, is_used)| !is_used);
    Ok(Listing { idle_patterns: idle.map(|(pattern, _)| pattern.clone()).collect(), ..listing })
}

/// A directory that is yet to be listed.
struct Folder {
    path: PathBuf,
    /// The same from the root of the file system, which is how rules see it.
    absolute: PathBuf,
    status: Status,
    /// For each of [`IGNORE_FILES`], those that apply here, outermost first.
    rules: [Vec<Arc<Gitignore>>; 2],
}

impl Folder {
    /// Rules from above `root` count only inside its repository, and the user's own never, so that
    /// a tree gives the same workload on every machine.
    fn root(root: &Path, options: &ReadOptions) -> io::Result<Self> {
        let absolute = root.canonicalize()?;
        let top = absolute.ancestors().position(|folder| folder.join(".git").exists());
        let levels = top.filter(|_| !options.no_ignore).unwrap_or(0);
        let above: Vec<_> = absolute.ancestors().skip(1).take(levels).collect();
        let read = |name| above.iter().rev().map(|it| read_rules(&it.join(name))).collect();
        let rules = IGNORE_FILES.map(read);
        Ok(Self { path: root.to_owned(), absolute, status: Status::Included, rules })
    }

    /// Its own files, and the directories in it.
    fn list(mut self, options: &ReadOptions) -> (Listing, Vec<Self>) {
        let (mut listing, mut folders) = (Listing::default(), Vec::new());
        let is_visible = self.status == Status::Included;
        let entries = entries(&self.path).unwrap_or_else(|fault| {
            listing.faults.extend(is_visible.then(|| format!("{}: {fault}", self.path.display())));
            Vec::new()
        });
        let has = |wanted: &str| entries.iter().any(|(name, _)| name.as_os_str() == wanted);
        if has(".git") {
            // A repository inside another does not take its `.gitignore`.
            self.rules[1].clear();
        }
        for (name, rules) in IGNORE_FILES.into_iter().zip(&mut self.rules) {
            if is_visible && !options.no_ignore && has(name) {
                rules.push(read_rules(&self.absolute.join(name)));
            }
        }
        for (name, kind) in entries.iter().filter(|(name, _)| name.as_os_str() != ".git") {
            let (path, absolute) = (self.path.join(name), self.absolute.join(name));
            let status = match is_visible.then(|| self.rule_for(&absolute, kind.is_dir())).flatten()
            {
                _ if name.as_os_str().as_encoded_bytes().starts_with(b".") => Status::Hidden,
                Some(rule) if !rule.is_whitelist() => {
                    let file = rule.from().unwrap_or(&self.absolute).display();
                    listing.rules.push((path.clone(), format!("`{}` in {file}", rule.original())));
                    Status::Ignored
                }
                _ if is_visible && kind.is_symlink() => Status::SymbolicLink,
                _ => self.status,
            };
            if kind.is_dir() {
                folders.push(Self { path, absolute, status, rules: self.rules.clone() });
            } else if kind.is_file() || kind.is_symlink() {
                listing.files.push((path, status));
            }
        }
        (listing, folders)
    }

    fn rule_for(&self, absolute: &Path, is_dir: bool) -> Option<&Glob> {
        let mut files = self.rules.iter().flat_map(|files| files.iter().rev());
        files.find_map(|file| file.matched(absolute, is_dir).inner().copied())
    }
}

fn entries(folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
    let describe = |entry: fs::DirEntry| Ok((entry.file_name().into(), entry.file_type()?));
    fs::read_dir(folder)?.map(|entry| describe(entry?)).collect()
}

/// As in git, a missing file or a pattern that is not valid matches nothing.
fn read_rules(file: &Path) -> Arc<Gitignore> {
    Arc::new(Gitignore::new(file).0)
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
