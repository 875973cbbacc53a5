//! `hullsmith bench`

use std::path::PathBuf;

use clap::Args;

use super::files::Units;
use super::flags::FitOptions;
use super::report::{Reporter, with_progress};
use super::row::{Row, timed};
use hullsmith::internal::{io_error, is_mesh};
use hullsmith::{Error, Result};

#[derive(Args)]
pub(super) struct Arguments {
    /// A folder of meshes
    folder: PathBuf,
    #[command(flatten)]
    fit: FitOptions,
    #[command(flatten, next_help_heading = "Files")]
    units: Units,
}

impl Arguments {
    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        let params = self.fit.settings(None, |mate| self.units.load(mate))?.decompose()?;
        let entries =
            self.folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = entries.map_err(io_error(&self.folder))?;
        paths.retain(|path| is_mesh(path));
        paths.sort();
        if paths.is_empty() {
            return Err(Error::bad_file(&self.folder, "the folder holds no mesh"));
        }
        if !reporter.json {
            reporter.line(&format!(
                "{:<28} {:>9} {:>6} {:>8} {:>8} {:>8}",
                "model", "triangles", "hulls", "vertices", "error %", "seconds"
            ));
        }
        for path in paths {
            let params = self.units.applied(params.clone(), &path);
            match self.units.load(&path).and_then(|mesh| {
                with_progress(|control| timed(&path, &[(String::new(), mesh)], &params, control))
            }) {
                Ok((_, row)) => {
                    reporter.warn(&row.input, &row.warnings);
                    reporter.result(&row, || {
                        let Row { triangles, hulls, vertices, seconds, .. } = row;
                        let (name, error) = (
                            path.file_name().unwrap_or_default().to_string_lossy(),
                            100.0 * row.error / row.diagonal,
                        );
                        format!(
                            "{name:<28} {triangles:>9} {hulls:>6} {vertices:>8} {error:>8.2} {seconds:>8.3}"
                        )
                    })
                }
                Err(error) => reporter.fail(&error),
            }
        }
        Ok(())
    }
}
