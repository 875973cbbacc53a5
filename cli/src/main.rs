//! The `hullsmith` command.

/// The search makes many small allocations on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    hullsmith_cli::run(std::env::args_os()).into()
}
