//! The command line: one file a subcommand.

mod input;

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
enum Command {}

/// Runs the command that the process's arguments ask for.
pub fn main() -> ExitCode {
    match Cli::try_parse() {
        Ok(cli) => match cli.command {},
        Err(error) => error.exit(),
    }
}
