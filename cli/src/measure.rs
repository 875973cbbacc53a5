//! `hullsmith measure`

use std::path::PathBuf;

use clap::Args;

use super::files::Units;
use super::report::{Reporter, counted_kinds, reach_note, short, tally};
use hullsmith::{Error, Length, Method, Params, Result, ShapeKind, measure_parts};

#[derive(Args)]
pub(super) struct Arguments {
    /// The mesh that the hulls stand for
    mesh: PathBuf,
    /// A mesh file with one object for each hull, or the JSON that `decompose` writes
    hulls: PathBuf,
    /// Count sealed cavities as empty
    #[arg(long)]
    keep_cavities: bool,
    /// What the hulls stand for: solid or surface
    #[arg(long, default_value = "solid")]
    method: Method,
    /// Count only the excess that a ball of this radius meets from outside
    #[arg(long, value_name = "RADIUS")]
    reach: Option<Length>,
    #[command(flatten)]
    units: Units,
}

impl Arguments {
    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        let mesh = self.units.load(&self.mesh)?;
        let (hulls, primitives) = self.units.import().load_parts(&self.hulls)?;
        let mut params = Params::default().keep_cavities(self.keep_cavities).method(self.method);
        params.reach = self.reach;
        let params = self.units.applied(params, &self.mesh).in_mesh_units()?;
        params.validate()?;
        let found = measure_parts(&mesh, &hulls, &primitives, &params)
            .map_err(|error| Error::bad_file(&self.hulls, error.to_string()))?;
        reporter.result(&found, || {
            let [excess, missing] = [found.excess, found.missing]
                .map(|length| format!("{} ({:.2}%)", short(length), 100.0 * length / found.diagonal));
            let kinds = tally(primitives.iter().map(|part| ShapeKind::of(*part)));
            let (name, hulls) = (self.hulls.display(), counted_kinds(&kinds));
            format!(
                "{name}: {hulls}, {} vertices, excess {excess}{}, missing {missing}, IoU {:.3}, concavity {:.3}",
                found.vertices,
                reach_note(found.reach),
                found.iou,
                found.concavity
            )
        });
        Ok(())
    }
}
