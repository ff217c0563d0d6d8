//! The `leastway` command.

mod cli;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod linking;

fn main() -> std::process::ExitCode {
    cli::main()
}
