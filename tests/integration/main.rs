//! The harness, through its public API and its command line.

mod adoption;
mod conformance;
mod engines;
mod measuring;
#[cfg(unix)]
mod plugins;
mod report;
mod workloads;

/// Runs an example through cargo, which knows where it is and whether it is up to date.
fn example(name: &str, args: &[&str]) -> std::process::Output {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--offline", "--example", name]);
    cargo.args(cfg!(not(debug_assertions)).then_some("--release"));
    cargo.arg("--").args(args).output().unwrap()
}
