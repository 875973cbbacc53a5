//! The `hullsmith` command.

fn main() -> std::process::ExitCode {
    hullsmith::cli::run(std::env::args_os()).into()
}
