//! The `milliner` command.

use native_runner::allocator::HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

fn main() -> std::process::ExitCode {
    native_runner::cli::main()
}
