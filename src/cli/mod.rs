//! The command line: one file a subcommand.

mod compare;
mod input;
mod inspect;
mod record;
mod report;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Compares string interners on real identifiers and explains the result.
#[derive(Parser)]
#[command(name = "internlab", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Report(report::Args),
    Compare(compare::Args),
    Inspect(inspect::Args),
    Record(record::Args),
}

/// Runs the command that the process's arguments ask for.
pub fn main() -> ExitCode {
    let success = |()| ExitCode::SUCCESS;
    let outcome = match Cli::parse().command {
        Command::Report(args) => report::run(&args).map(success),
        Command::Compare(args) => compare::run(&args),
        Command::Inspect(args) => inspect::run(&args).map(success),
        Command::Record(args) => record::run(&args).map(success),
    };
    match outcome {
        Ok(code) => code,
        Err(error) => {
            for line in format!("error: {error:#}").lines() {
                eprintln!("{}", crate::printable::printable(line));
            }
            ExitCode::from(2)
        }
    }
}
