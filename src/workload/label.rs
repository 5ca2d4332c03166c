//! What users' inputs are called in a run's folder, which is made to be shared.

use std::path::{Component, Path, PathBuf};

use crate::printable::printable;

/// One input, for the purpose of naming it.
pub(crate) enum Named<'a> {
    Path(&'a Path),
    /// Standard input, or a bundled or synthetic workload.
    Word(&'a str),
}

/// A different label for each input. A path goes by its last part and, if another input shares
/// that, by the nearest folder that tells them apart: `client/src` and `server/src`.
pub(crate) fn labels(inputs: &[Named<'_>]) -> Vec<String> {
    let parts: Vec<_> = inputs.iter().map(parts_from_the_end).collect();
    let mut labels = Vec::new();
    for own in &parts {
        let wanted = printable(&shortest(own, &parts));
        let numbered = (2..).map(|number| format!("{wanted} ({number})"));
        let free = std::iter::once(wanted.clone()).chain(numbered).find(|it| !labels.contains(it));
        labels.extend(free);
    }
    labels
}

fn parts_from_the_end(input: &Named<'_>) -> Vec<String> {
    let path = match input {
        Named::Word(word) => return vec![(*word).to_owned()],
        Named::Path(path) => path,
    };
    // A link keeps the name that the user knows it by, but `..` has none of its own.
    let has_parent = path.components().any(|part| part == Component::ParentDir);
    let full = if has_parent { path.canonicalize() } else { std::path::absolute(path) };
    let full: PathBuf = full.unwrap_or_else(|_| path.into());
    let names = full.components().rev().filter(|part| matches!(part, Component::Normal(_)));
    let parts: Vec<_> = names.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect();
    if parts.is_empty() { vec!["root".to_owned()] } else { parts }
}

/// Keeps only the parts of `own` that rule out another input. `…` stands for those between them.
fn shortest(own: &[String], all: &[Vec<String>]) -> String {
    let mut alike: Vec<_> = all.iter().filter(|other| other[0] == own[0]).collect();
    let (mut label, mut latest) = (own[0].clone(), 0);
    for (depth, part) in own.iter().enumerate().skip(1) {
        // A bundled workload or a path that has ended is told apart by having no such part.
        let before = alike.len();
        alike.retain(|other| other.get(depth) == Some(part));
        if alike.len() < before {
            label = format!("{part}/{}{label}", if depth > latest + 1 { "…/" } else { "" });
            latest = depth;
        }
    }
    label
}
