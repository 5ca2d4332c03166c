//! The command line: one file per subcommand.

mod check;
mod compare;
mod input;
mod inspect;
mod list;
mod plugin;
mod profile;
mod record;
mod report;
mod run;
mod scorecard;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Registry;
use crate::printable::{notify, printable};
use crate::process::interrupt::Interrupted;

/// The exit status of an error; 1 is for a regression or a failed check.
const ERROR: u8 = 2;

/// Compares string interners on real identifiers and explains the result
///
/// Start with `internlab run --quick`. A contestant is an interner that is measured, a workload is
/// the sequence of names that it is given, and a study is a group of measurements, such as those of
/// memory. `internlab list` shows all three.
#[derive(Parser)]
#[command(name = "internlab", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Report(report::Args),
    Compare(compare::Args),
    Check(check::Args),
    Inspect(inspect::Args),
    Record(record::Args),
    Scorecard(scorecard::Args),
    Profile(profile::Args),
    List(list::Args),
}

/// Runs the command that the process's arguments ask for, with `registry`'s contestants.
pub fn main(registry: &Registry) -> ExitCode {
    main_with_args(registry, std::env::args_os())
}

/// As [`main`], with other arguments. The first is the program's name.
pub fn main_with_args(
    registry: &Registry,
    args: impl IntoIterator<Item = impl Into<OsString> + Clone>,
) -> ExitCode {
    registry.serve_if_child();
    let success = |()| ExitCode::SUCCESS;
    let outcome = match Cli::parse_from(args).command {
        Command::Run(args) => run::run(&args, registry).map(success),
        Command::Scorecard(args) => scorecard::run(&args, registry).map(success),
        Command::Report(args) => report::run(&args, registry.studies()).map(success),
        Command::Compare(args) => compare::run(&args, registry.studies()),
        Command::Check(args) => check::run(&args, registry),
        Command::List(args) => list::run(&args, registry).map(success),
        Command::Profile(args) => profile::run(&args, registry).map(success),
        Command::Inspect(args) => inspect::run(&args).map(success),
        Command::Record(args) => record::run(&args).map(success),
    };
    outcome.unwrap_or_else(|error| fail(&error))
}

/// Prints `text`, and gives the status of a verdict, which stands even if nobody reads on.
fn verdict(text: impl Display, failed: bool) -> anyhow::Result<ExitCode> {
    match write!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(failed))),
    }
}

fn fail(error: &anyhow::Error) -> ExitCode {
    if error.is::<Interrupted>() {
        return ExitCode::from(Interrupted::EXIT_STATUS);
    }
    // Whoever reads the output, such as `head`, has all that it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    for line in format!("error: {error:#}").lines() {
        notify(printable(line));
    }
    ExitCode::from(ERROR)
}
