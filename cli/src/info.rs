//! `hullsmith info`

use std::path::{Path, PathBuf};

use clap::Args;

use super::files::Units;
use super::report::{Reporter, SURFACE_HINT, counted, short};
use hullsmith::{MeshInfo, Result};

#[derive(Args)]
pub(super) struct Arguments {
    /// OBJ, OFF, STL, PLY, COLLADA, FBX, glTF or GLB files
    #[arg(required = true)]
    meshes: Vec<PathBuf>,
    #[command(flatten)]
    units: Units,
}

#[derive(serde::Serialize)]
struct Row {
    input: String,
    #[serde(flatten)]
    info: MeshInfo,
    volume: f64,
    encloses_little: bool,
}

impl Row {
    fn of(path: &Path, units: &Units) -> Result<Self> {
        let mesh = units.load(path)?;
        let volume = mesh.mass_properties().volume;
        Ok(Self {
            input: path.display().to_string(),
            info: mesh.info(),
            volume,
            encloses_little: mesh.encloses_little(volume),
        })
    }

    fn summary(&self) -> String {
        let Self { input, info, volume, encloses_little } = self;
        let hint = if *encloses_little { SURFACE_HINT } else { "" };
        let size = [0, 1, 2].map(|axis| short(info.bounds[1][axis] - info.bounds[0][axis])).join(" × ");
        let counts = [(info.triangles, "triangle"), (info.shells, "shell"), (info.open_edges, "open edge")];
        let counts = counts.map(|(count, noun)| counted(count, noun)).join(", ");
        format!("{input}: {size}, {counts}, area {}, volume {}{hint}", short(info.area), short(*volume))
    }
}

impl Arguments {
    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        for path in &self.meshes {
            match Row::of(path, &self.units) {
                Ok(row) => reporter.result(&row, || row.summary()),
                Err(error) => reporter.fail(&error),
            }
        }
        Ok(())
    }
}
