//! The command line: one file a subcommand.

mod input;
mod inspect;
mod record;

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
    Inspect(inspect::Args),
    Record(record::Args),
}

/// Runs the command that the process's arguments ask for.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Inspect(args) => inspect::run(&args),
        Command::Record(args) => record::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            for line in format!("error: {error:#}").lines() {
                eprintln!("{}", crate::printable::printable(line));
            }
            ExitCode::from(2)
        }
    }
}
