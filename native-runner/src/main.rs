//! The `milliner` command.

fn main() -> std::process::ExitCode {
    native_runner::cli::main()
}
