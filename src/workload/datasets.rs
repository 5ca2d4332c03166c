//! The bundled workloads, which are built into the binary. `datasets/record.sh` makes them.

use super::{Format, ReadOptions, Workload};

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
    /// The calls that a running program made to its own table: finds, resolves or releases too.
    Trace,
}

/// A bundled workload.
#[derive(Debug)]
pub struct Dataset {
    /// Its name on the command line, and its label.
    pub name: &'static str,
    /// What its names are.
    pub kind: Kind,
    /// One line on what it holds and where that comes from.
    pub about: &'static str,
    format: Format,
    gzipped: &'static [u8],
}

macro_rules! dataset {
    ($name:literal, Trace, $about:literal) => {
        dataset!($name, Trace, $about, Csv, ".csv.gz")
    };
    ($name:literal, $kind:ident, $about:literal) => {
        dataset!($name, $kind, $about, List, ".txt.gz")
    };
    ($name:literal, $kind:ident, $about:literal, $format:ident, $extension:literal) => {
        Dataset {
            name: $name,
            kind: Kind::$kind,
            about: $about,
            format: Format::$format,
            gzipped: include_bytes!(concat!("../../datasets/", $name, $extension)),
        }
    };
}

macro_rules! licence {
    ($package:literal) => {
        ($package, include_str!(concat!("../../datasets/licences/", $package, ".txt")))
    };
}

/// Every dataset. Within a kind, the more typical comes first.
pub static ALL: &[Dataset] = &[
    dataset!("rust-source", Source, "identifiers of tokio 1.55.1 and syn 2.0.119"),
    dataset!("python-source", Source, "identifiers of Django 5.2.1 and botocore 1.38.0"),
    dataset!("c-source", Source, "identifiers of SQLite 3.46.0"),
    dataset!("godot-api", EngineApi, "class, method, property and signal names of Godot 4.5"),
    dataset!("json-keys", JsonKeys, "keys of the service models in botocore 1.38.0"),
    dataset!("mangled-symbols", MangledSymbols, "C++ linker symbols of Clang 14's checkers"),
    dataset!("non-ascii", NonAscii, "words of the translations in Django 5.2.1"),
    dataset!("lua-trace", Trace, "interns and releases of Lua 5.4.9 running Luacheck 1.1.0"),
    dataset!("tcc-trace", Trace, "interns and resolves of the Tiny C Compiler compiling Lua"),
    dataset!("ld-trace", Trace, "interns and finds of GNU ld 2.40 linking Clang's parser"),
];

/// Each package that the datasets come from, with the text of its licence. SQLite, which is in the
/// public domain, has none.
pub static LICENCES: &[(&str, &str)] = &[
    licence!("botocore"),
    licence!("clang"),
    licence!("django"),
    licence!("godot"),
    licence!("lua"),
    licence!("luacheck"),
    licence!("musl"),
    licence!("penlight"),
    licence!("syn"),
    licence!("tokio"),
];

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
        let options = ReadOptions { format: Some(self.format), ..ReadOptions::default() };
        let loaded = options.read_stream(self.gzipped).expect("a bundled dataset is valid");
        loaded.workload.with_label(self.name)
    }
}
