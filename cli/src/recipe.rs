//! From one input to its hulls' file: the steps that a single file and a folder share.

use std::path::{Path, PathBuf};

use clap::Args;

use super::files::FileOptions;
use super::flags::FitOptions;
use super::row::Row;
use hullsmith::{Decomposition, Export, Mesh, Params, Result, Warning};

/// The flags that decide what is written for one input.
#[derive(Args)]
pub(super) struct Recipe {
    /// Decompose each named object or node alone
    #[arg(long)]
    pub per_object: bool,
    #[command(flatten)]
    fit: FitOptions,
    #[command(flatten)]
    pub files: FileOptions,
}

impl Recipe {
    pub fn params(&self, input: &Path) -> Result<Params> {
        self.files.settings(&self.fit, input)?.decompose()
    }

    pub fn load(&self, input: &Path) -> Result<Vec<(String, Mesh)>> {
        let units = &self.files.units;
        if self.per_object {
            units.load_objects(input)
        } else {
            Ok(vec![(String::new(), units.load(input)?)])
        }
    }

    /// Writes the hulls, and adds any doubt about that to their `row`.
    pub fn save(
        &self,
        input: &Path,
        output: &Path,
        objects: &[(String, Mesh)],
        all: &[Decomposition],
        row: &mut Row,
    ) -> Result<Vec<PathBuf>> {
        let export = self.fit.clear.iter().fold(self.files.export(input)?, Export::input);
        row.warnings.extend(self.files.warnings(input, output, objects.iter().map(|(_, mesh)| mesh))?);
        row.warnings.extend(export.substitutions(output, all).iter().map(Warning::to_string));
        let named: Vec<_> =
            objects.iter().zip(all).map(|((name, mesh), parts)| (&**name, mesh, parts)).collect();
        match named[..] {
            [(_, mesh, parts)] if !self.per_object => export.save(output, mesh, parts),
            _ => export.save_objects(output, &named),
        }
    }
}
