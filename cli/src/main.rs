//! The `hullsmith` command.

fn main() -> std::process::ExitCode {
    hullsmith_cli::run(std::env::args_os()).into()
}
