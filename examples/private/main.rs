//! The whole `internlab` command line, with one more contestant: an interner of your own.
//!
//! ```text
//! cargo run --release --example private -- check in-house
//! cargo run --release --example private -- run --quick --strategies in-house,lasso
//! ```

mod in_house;

use internlab::{CountingAllocator, Registry};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> std::process::ExitCode {
    let mut registry = Registry::builtin();
    registry.concurrent::<in_house::InHouse>("in-house").summary("what we use today");
    internlab::cli::main(&registry)
}
