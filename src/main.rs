//! The `internlab` command.

fn main() -> std::process::ExitCode {
    internlab::cli::main()
}
