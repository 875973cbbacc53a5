//! `hullsmith decompose`

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::options::FitOptions;
use super::report::{Reporter, counted, short, with_progress};
use crate::{Control, Decomposition, Error, MassProperties, Mesh, Params, Result, decompose_with};

#[derive(Args)]
pub(super) struct Arguments {
    /// An OBJ, OFF, STL, PLY, glTF or GLB file
    mesh: PathBuf,
    /// Where to write the hulls: .obj or .json
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    fit: FitOptions,
}

/// One mesh's line in a report.
#[derive(serde::Serialize)]
pub(super) struct Row {
    pub input: String,
    pub triangles: usize,
    pub hulls: usize,
    pub vertices: usize,
    pub error: f64,
    pub tolerance: f64,
    pub within_tolerance: bool,
    pub margin: f64,
    pub diagonal: f64,
    #[serde(flatten)]
    pub mass: MassProperties,
    pub seconds: f64,
}

impl Row {
    fn summary(&self) -> String {
        let Self { input, vertices, error, seconds, .. } = self;
        let (hulls, percent) = (counted(self.hulls, "hull"), 100.0 * error / self.diagonal);
        let mut line = format!(
            "{input}: {hulls}, {vertices} vertices, error {} ({percent:.2}%), {seconds:.3} s",
            short(*error)
        );
        if self.margin > 0.0 {
            line += &format!(", then a margin of {}", short(self.margin));
        }
        if !self.within_tolerance {
            line += "; the tolerance needs more hulls than --max-hulls allows";
        }
        line
    }
}

/// Names the file in an error that does not, unless the error is about the options.
pub(super) fn about(path: &Path) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Io { .. } | Error::BadFile { .. } | Error::BadArgument { .. } => error,
        _ => Error::BadFile { path: path.into(), line: None, cause: error.to_string() },
    }
}

/// Decomposes `mesh`, and times only that.
pub(super) fn timed(
    path: &Path,
    mesh: &Mesh,
    params: &Params,
    control: &Control,
) -> Result<(Decomposition, Row)> {
    let start = Instant::now();
    let parts = decompose_with(mesh, params, control).map_err(about(path))?;
    let row = Row {
        seconds: start.elapsed().as_secs_f64(),
        input: path.display().to_string(),
        triangles: mesh.triangles().len(),
        hulls: parts.hulls().len(),
        vertices: parts.hulls().iter().map(|hull| hull.vertices().len()).sum(),
        error: parts.error(),
        tolerance: parts.tolerance(),
        within_tolerance: parts.within_tolerance(),
        margin: parts.margin(),
        diagonal: mesh.bounds().diagonal(),
        mass: parts.mass_properties(),
    };
    Ok((parts, row))
}

/// Refuses an output that is the input under any name, or has none of the `extensions`.
pub(super) fn check_output(input: &Path, output: &Path, extensions: &[&str]) -> Result<()> {
    if !extensions.contains(&&*crate::io::extension(output)) {
        return Err(Error::argument(
            "output",
            format!("{} must end in one of: {}", output.display(), extensions.join(", ")),
        ));
    }
    if input.canonicalize().is_ok_and(|input| output.canonicalize().is_ok_and(|output| input == output)) {
        return Err(Error::argument(
            "output",
            format!("{} is the input, which is never replaced", output.display()),
        ));
    }
    Ok(())
}

impl Arguments {
    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        let params = self.fit.params()?;
        self.output.iter().try_for_each(|output| check_output(&self.mesh, output, &["obj", "json"]))?;
        let mesh = Mesh::load(&self.mesh)?;
        let (parts, row) = with_progress(|control| timed(&self.mesh, &mesh, &params, control))?;
        self.output.iter().try_for_each(|output| parts.save(output))?;
        reporter.result(&row, || row.summary());
        Ok(())
    }
}
