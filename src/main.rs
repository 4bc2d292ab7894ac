//! The `gbc-jit` command.

mod bundle;
mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
