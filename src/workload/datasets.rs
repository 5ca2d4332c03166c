//! The recorded workloads that are built into the binary.

use std::io::Read;

use super::Workload;

/// What a dataset's names are, so that a study can ask for a mix without naming datasets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The identifiers of source code.
    Source,
    /// A game engine's class, method, property and signal names.
    EngineApi,
    /// The keys of JSON objects.
    JsonKeys,
    /// Long mangled linker symbols.
    MangledSymbols,
    /// Names that are mostly outside ASCII.
    NonAscii,
}

/// A recorded workload.
#[derive(Debug)]
pub struct Dataset {
    /// Its name on the command line, and its label.
    pub name: &'static str,
    /// What its names are.
    pub kind: Kind,
    /// One line on what it holds and where that comes from.
    pub about: &'static str,
    gzipped_list: &'static [u8],
}

/// Every dataset. Within a kind, the more typical comes first.
pub static ALL: &[Dataset] = &[];

/// The dataset called `name`.
pub fn named(name: &str) -> Option<&'static Dataset> {
    ALL.iter().find(|dataset| dataset.name == name)
}

/// The datasets of one kind.
pub fn of_kind(kind: Kind) -> impl Iterator<Item = &'static Dataset> {
    ALL.iter().filter(move |dataset| dataset.kind == kind)
}

impl Dataset {
    /// Unpacks the workload.
    pub fn load(&self) -> Workload {
        let mut text = String::new();
        flate2::read::GzDecoder::new(self.gzipped_list).read_to_string(&mut text).expect("gzip");
        Workload::from_names(self.name, text.lines()).expect("a dataset is within the limits")
    }
}
