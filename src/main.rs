//! The `internlab` command.

use internlab::{CountingAllocator, Registry};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> std::process::ExitCode {
    internlab::cli::main(&Registry::builtin())
}
