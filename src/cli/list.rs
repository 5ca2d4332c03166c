//! `internlab list`: what can be named on the command line.

use std::io::{self, Write};

use anyhow::Result;

use crate::Registry;
use crate::contestants::{Contestant, plugin};
use crate::printable::printable;
use crate::results::PlanKind;
use crate::workload::{datasets, synthetic};

const FONT_LICENCE: (&str, &str) = ("DejaVu fonts", include_str!("../../licenses/DejaVu.txt"));

/// List the contestants, hashers, workloads and studies
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    /// Print the licences of the bundled workloads and font instead
    #[arg(long, alias = "licenses")]
    licences: bool,
    /// Print internlab.h, the header of a C or C++ plug-in, instead
    #[arg(long, conflicts_with = "licences")]
    plugin_header: bool,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<()> {
    let out = &mut io::stdout().lock();
    if args.plugin_header {
        return Ok(out.write_all(plugin::HEADER.as_bytes())?);
    }
    if args.licences {
        for (package, text) in datasets::LICENCES.iter().chain([&FONT_LICENCE]) {
            writeln!(out, "==== {package} ====\n\n{}\n", text.trim_end())?;
        }
        return Ok(());
    }

    let contestants = registry.contestants().iter().map(|contestant| {
        let info = contestant.info();
        (info.name.as_str(), info.summary.as_str(), traits(contestant))
    });
    section(
        out,
        "Contestants (the interners, for `run --strategies`, `check` and `profile`)",
        contestants,
    )?;
    let hashers = registry.hashers().iter().map(|hasher| {
        let info = &hasher.info;
        let source = source(&info.crate_name, &info.crate_version);
        let seeded = if info.seeded { "seeded at random" } else { "unseeded" }.to_owned();
        (info.name.as_str(), hasher.description, source.into_iter().chain([seeded]).collect())
    });
    section(out, "\nHashers (the hash functions that the hashing study compares)", hashers)?;
    let recorded = datasets::ALL.iter().map(|dataset| (dataset.name, dataset.about, Vec::new()));
    section(out, "\nBundled workloads (inputs of `run`, `inspect` and `record`)", recorded)?;
    let kinds =
        synthetic::KINDS.iter().map(|kind| (kind.name, kind.about, vec![kind.default_spec()]));
    section(
        out,
        "\nSynthetic workloads (inputs too, shown with their defaults; any parameter may be left out)",
        kinds,
    )?;
    let studies = registry.studies().iter().map(|study| (study.name, study.about, Vec::new()));
    Ok(section(out, "\nStudies (for `run --studies`)", studies)?)
}

/// Each entry's name and description, with its details on a line below.
fn section<'a>(
    out: &mut impl Write,
    title: &str,
    entries: impl Iterator<Item = (&'a str, &'a str, Vec<String>)> + Clone,
) -> io::Result<()> {
    let width = entries.clone().map(|(name, ..)| name.chars().count()).max().unwrap_or(0);
    writeln!(out, "{title}")?;
    for (name, about, details) in entries {
        writeln!(out, "{}", printable(format!("  {name:width$}  {about}").trim_end()))?;
        if !details.is_empty() {
            writeln!(out, "  {:width$}    {}", "", printable(&details.join("; ")))?;
        }
    }
    Ok(())
}

fn source(name: &Option<String>, version: &Option<String>) -> Option<String> {
    Some(format!("{} {}", name.as_ref()?, version.as_ref()?))
}

/// Where a contestant comes from, and how it differs from an ordinary table.
fn traits(contestant: &Contestant) -> Vec<String> {
    let (info, can) = (contestant.info(), contestant.info().abilities);
    let flags = [
        (info.is_default, "DefaultInterner"),
        (contestant.smallest_plan == Some(PlanKind::Full), "timed only with --full or when named"),
        (contestant.smallest_plan.is_none(), "timed only when named"),
        (!info.concurrent, "single-threaded"),
        (can.process_wide, "one table per process"),
        (can.frees_unused, "reference-counted"),
        (can.collects, "frees unused names on request"),
        (can.ignores_case, "ignores case"),
        (!can.find, "cannot look up without adding"),
        (!can.len, "cannot count its names"),
        (!can.live_resolve, "gives text back only after interning has ended"),
    ];
    let flags = flags.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words.to_owned());
    let limit = can.max_name_bytes.map(|bytes| format!("names up to {bytes} bytes"));
    let fault = info.known_fault.iter().map(|fault| format!("known fault: {fault}"));
    let sweeps = contestant
        .parameters
        .iter()
        .map(|parameter| format!("--sweep {}:{}=N,...", info.name, parameter.key));
    source(&info.crate_name, &info.crate_version)
        .into_iter()
        .chain(flags)
        .chain(limit)
        .chain(fault)
        .chain(sweeps)
        .collect()
}
