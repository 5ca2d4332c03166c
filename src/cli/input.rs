//! The inputs that `run`, `inspect` and `record` share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use encoding_rs::Encoding;

use crate::printable::{notify, printable};
use crate::workload::label::{Named, labels};
use crate::workload::{
    Format, LANGUAGES, Language, ReadOptions, ReadOutcome, Workload, datasets, synthetic,
};

const HEADING: &str = "Reading inputs";
const STDIN: &str = "-";

/// The inputs named on the command line, and how to read them.
#[derive(clap::Args, Debug, Default)]
pub(crate) struct InputArgs {
    /// Where the names come from: a source tree or file, JSON, a list with one name per line, a
    /// trace (a CSV file of recorded calls), `-` for standard input, a bundled workload, or a
    /// synthetic one such as `zipf:names=100000,skew=1.1`
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    options: OptionArgs,
}

#[derive(clap::Args, Debug, Default)]
#[group(id = "reading", requires = "inputs")]
struct OptionArgs {
    /// What the files hold [default: by extension; otherwise a list]
    #[arg(long, value_enum, ignore_case = true, help_heading = HEADING)]
    format: Option<Format>,
    /// The language of source code; in a tree, read only its files [default: by extension]
    #[arg(long, value_parser = parse_language, help_heading = HEADING)]
    language: Option<&'static Language>,
    /// Where the names are: a CSV heading, a path in JSON such as pod.name, or the number of a
    /// field in lines split by white space, where -1 is the last
    #[arg(long, allow_negative_numbers = true, help_heading = HEADING)]
    column: Option<String>,
    /// The encoding of files without a byte-order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_parser = parse_encoding, help_heading = HEADING)]
    encoding: Option<&'static Encoding>,
    /// Take JSON's string values in place of its keys
    #[arg(long, help_heading = HEADING)]
    values: bool,
    /// Leave out the files of a tree that match, as a line of .gitignore would; may be repeated
    #[arg(long, value_name = "PATTERN", help_heading = HEADING)]
    exclude: Vec<String>,
    /// Also read the files of a tree that .gitignore and .ignore exclude
    #[arg(long, help_heading = HEADING)]
    no_ignore: bool,
    /// Act as a program that keeps only the last ROWS names it interned, and releases older ones
    #[arg(long, value_name = "ROWS", help_heading = HEADING)]
    window: Option<NonZeroUsize>,
}

impl InputArgs {
    /// Whether no input was named.
    pub(crate) fn is_empty(&self) -> bool {
        self.inputs.is_empty()
    }

    /// One workload for each input, with distinct labels. `seed` is for synthetic ones. How each
    /// file was read goes to standard error.
    pub(crate) fn load(&self, seed: u64) -> anyhow::Result<Vec<Workload>> {
        ensure!(
            !self.is_empty(),
            "name an input: a path, `-`, or a workload from `internlab list`"
        );
        let piped = self.inputs.iter().filter(|&input| input == STDIN).count();
        ensure!(piped <= 1, "standard input can be read only once; name `-` once");
        // A mistyped last input should not cost the time to read the first.
        let kinds = self.inputs.iter().map(|input| InputKind::of(input));
        let kinds = kinds.collect::<anyhow::Result<Vec<_>>>()?;

        let OptionArgs { format, language, encoding, values, no_ignore, window, .. } = self.options;
        let (column, exclude) = (self.options.column.clone(), self.options.exclude.clone());
        let options =
            ReadOptions { format, language, column, encoding, values, exclude, no_ignore };
        if !kinds.iter().any(InputKind::is_users) {
            options.check_applies("a bundled or synthetic workload", &[])?;
        }
        let load = |(kind, label): (&InputKind<'_>, String)| {
            let workload = kind.load(&label, &options, seed)?.with_label(&label);
            let Some(rows) = window else { return Ok(workload) };
            let workload = workload
                .with_window(rows.get())
                .with_context(|| format!("{label}, with --window"))?;
            ensure!(
                workload.has_releases(),
                "{label} has at most {rows} interns, so --window {rows} would release no name; give \
                 a smaller window or a longer input"
            );
            Ok(workload)
        };
        let named: Vec<_> = kinds.iter().map(InputKind::named).collect();
        kinds.iter().zip(labels(&named)).map(load).collect()
    }
}

/// What an argument stands for. A file comes before a bundled or synthetic workload of its name.
enum InputKind<'a> {
    Stdin,
    Path(&'a Path),
    Dataset(&'static datasets::Dataset),
    Synthetic(&'a str),
}

impl<'a> InputKind<'a> {
    fn of(input: &'a Path) -> anyhow::Result<Self> {
        let word = input.to_str().unwrap_or_default();
        if word == STDIN {
            return Ok(Self::Stdin);
        }
        let Err(cause) = input.metadata() else { return Ok(Self::Path(input)) };
        if let Some(dataset) = datasets::named(word) {
            Ok(Self::Dataset(dataset))
        } else if synthetic::Kind::of_spec(word).is_some() {
            Ok(Self::Synthetic(word))
        } else {
            bail!(
                "{}: {cause}; check the path, or take a workload from `internlab list`",
                input.display()
            )
        }
    }

    fn named(&self) -> Named<'a> {
        match *self {
            Self::Stdin => Named::Word("stdin"),
            Self::Path(path) => Named::Path(path),
            Self::Dataset(dataset) => Named::Word(dataset.name),
            Self::Synthetic(spec) => Named::Word(spec),
        }
    }

    fn is_users(&self) -> bool {
        matches!(self, Self::Stdin | Self::Path(_))
    }

    fn load(&self, label: &str, options: &ReadOptions, seed: u64) -> anyhow::Result<Workload> {
        let ReadOutcome { workload, summary } = match self {
            Self::Dataset(dataset) => return Ok(dataset.load()),
            Self::Synthetic(spec) => return synthetic::generate(spec, seed),
            Self::Stdin => options.read_stream(std::io::stdin()).context("standard input")?,
            Self::Path(path) => options.read_path(path)?,
        };
        for line in format!("{label}: {summary}").lines() {
            notify(printable(line));
        }
        Ok(workload.private())
    }
}

fn parse_language(name: &str) -> anyhow::Result<&'static Language> {
    let known: Vec<_> = LANGUAGES.iter().map(|language| language.name).collect();
    Language::named(name).with_context(|| format!("the languages are {}", known.join(", ")))
}

fn parse_encoding(label: &str) -> anyhow::Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .context("use a WHATWG label, such as utf-16le, windows-1252, latin1, shift_jis or gbk")
}
