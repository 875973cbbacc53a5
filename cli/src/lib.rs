//! The command line, one subcommand to a file. The Python package runs it too.

mod batch;
mod bench;
mod decompose;
mod files;
mod flags;
mod info;
mod levels;
mod measure;
mod pieces;
mod recipe;
mod report;
mod robot;
mod row;
mod scene;
mod skeleton;
mod threads;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use self::threads::pool;
use hullsmith::Result;

/// Turns any triangle mesh into a few convex hulls for a physics engine.
#[derive(Parser)]
#[command(
    name = "hullsmith",
    version,
    after_help = "A DISTANCE is 2% of the mesh's diagonal, 0.005 in its units, or 0.1mm.\nThe exit status is 0 on success, 1 for bad input and 2 for bad usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object for each input, in place of the summary
    #[arg(long, help_heading = "General", global = true)]
    json: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, help_heading = "General", global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Cover a mesh, or each in a folder, with convex hulls
    Decompose(decompose::Arguments),
    /// Give every node of a level its colliders, decomposing each mesh once
    Scene(scene::Arguments),
    /// Make a ragdoll of a skinned character
    Skeleton(skeleton::Arguments),
    /// Give every link of a URDF or MJCF robot its colliders
    Robot(robot::Arguments),
    /// Cut a mesh by planes into closed pieces
    Slice(pieces::SliceArguments),
    /// Break a mesh into closed pieces
    Fracture(Box<pieces::FractureArguments>),
    /// Describe meshes
    Info(info::Arguments),
    /// Judge anyone's hulls against a mesh
    Measure(measure::Arguments),
    /// Time the decomposition of every mesh in a folder
    Bench(bench::Arguments),
}

/// Runs the command and returns its exit status. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(message) => return report::usage(&message),
    };
    let reporter = report::Reporter::new(cli.json);
    if let Err(error) =
        pool(cli.threads.map_or(0, usize::from)).and_then(|pool| pool.install(|| cli.command.run(&reporter)))
    {
        reporter.fail(&error);
    }
    reporter.status()
}

impl Command {
    fn run(&self, reporter: &report::Reporter) -> Result<()> {
        match self {
            Self::Decompose(arguments) => arguments.run(reporter),
            Self::Scene(arguments) => arguments.run(reporter),
            Self::Skeleton(arguments) => arguments.run(reporter),
            Self::Robot(arguments) => arguments.run(reporter),
            Self::Slice(arguments) => arguments.run(reporter),
            Self::Fracture(arguments) => arguments.run(reporter),
            Self::Info(arguments) => arguments.run(reporter),
            Self::Measure(arguments) => arguments.run(reporter),
            Self::Bench(arguments) => arguments.run(reporter),
        }
    }
}
