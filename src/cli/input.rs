//! The inputs that `run`, `inspect` and `record` share.

use std::path::{Path, PathBuf};

use crate::workload::{Workload, datasets, synthetic};

/// The inputs named on the command line, and how to read them.
#[derive(clap::Args, Debug, Default)]
pub(crate) struct InputArgs {
    /// A source tree or file, JSON, a list of names, a trace, `-` for standard input, a bundled
    /// workload, or a synthetic one such as `zipf:names=100000,skew=1.1`
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
}

impl InputArgs {
    /// Whether no input was named.
    pub(crate) fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }

    /// One workload for each input, with distinct labels. `seed` is for synthetic ones.
    pub(crate) fn load(&self, seed: u64) -> anyhow::Result<Vec<Workload>> {
        self.inputs.iter().map(|input| load_one(input, seed)).collect()
    }
}

fn load_one(input: &Path, seed: u64) -> anyhow::Result<Workload> {
    let word = input.to_string_lossy();
    if let Some(dataset) = datasets::named(&word) {
        Ok(dataset.load())
    } else if synthetic::Kind::of_spec(&word).is_some() {
        synthetic::generate(&word, seed)
    } else {
        Workload::from_names(&word, std::fs::read_to_string(input)?.lines())
    }
}
