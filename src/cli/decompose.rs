//! `hullsmith decompose`

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use rayon::prelude::*;

use super::batch::BatchOptions;
use super::files::{FileOptions, about};
use super::options::FitOptions;
use super::report::{Reporter, SURFACE_HINT, counted, short, with_progress};
use crate::error::require;
use crate::geometry::Bounds;
use crate::io::HULL_EXTENSIONS;
use crate::{
    Control, Decomposition, Error, MassProperties, Mesh, Method, Params, Preview, Result, decompose_with,
};

#[derive(Args)]
pub(super) struct Arguments {
    /// An OBJ, OFF, STL, PLY, glTF or GLB file, or a folder of them
    input: PathBuf,
    /// Where to write the hulls: .obj, .json, .glb, .xml (MJCF) or .urdf, or a folder for a folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    recipe: Recipe,
    #[command(flatten)]
    batch: BatchOptions,
}

/// The flags that decide what is written for one input.
#[derive(Args, Debug)]
pub(super) struct Recipe {
    /// Decompose each named object or node alone
    #[arg(long)]
    per_object: bool,
    #[command(flatten)]
    fit: FitOptions,
    #[command(flatten)]
    pub files: FileOptions,
}

/// One input's line in a report.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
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
    /// Whether the mesh was taken as a solid, and hardly is one.
    pub encloses_little: bool,
    pub seconds: f64,
}

impl Row {
    pub fn summary(&self) -> String {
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
        if self.encloses_little {
            line += SURFACE_HINT;
        }
        line
    }
}

/// Decomposes each of the `objects` in the file at `path`, and times only that.
pub(super) fn timed(
    path: &Path,
    objects: &[(String, Mesh)],
    params: &Params,
    control: &Control,
) -> Result<(Vec<Decomposition>, Row)> {
    let start = Instant::now();
    let one = |(index, (name, mesh)): (usize, &(String, Mesh))| {
        if objects.len() == 1 {
            return decompose_with(mesh, params, control).map_err(about(path));
        }
        let parts = decompose_with(mesh, params, &control.silent());
        let parts = parts
            .map_err(|error| Error::bad_file(path, format!("object `{}`: {error}", name.escape_debug())))?;
        control.reach(index as f32 / objects.len() as f32).map_err(about(path)).map(|()| parts)
    };
    // A few at a time keep the threads busy with small objects, and the memory bounded with large ones.
    let mut all = Vec::new();
    for few in objects.iter().enumerate().collect::<Vec<_>>().chunks(4) {
        for parts in few.par_iter().copied().map(one).collect::<Vec<_>>() {
            all.push(parts?);
        }
    }
    let (seconds, hulls) = (start.elapsed().as_secs_f64(), all.iter().flat_map(Decomposition::hulls));
    let largest = |figure: fn(&Decomposition) -> f64| all.iter().map(figure).fold(0.0, f64::max);
    let row = Row {
        seconds,
        input: path.display().to_string(),
        triangles: objects.iter().map(|(_, mesh)| mesh.triangles().len()).sum(),
        hulls: hulls.clone().count(),
        vertices: hulls.map(|hull| hull.vertices().len()).sum(),
        error: largest(Decomposition::error),
        tolerance: largest(Decomposition::tolerance),
        within_tolerance: all.iter().all(Decomposition::within_tolerance),
        margin: largest(Decomposition::margin),
        diagonal: objects.iter().fold(Bounds::EMPTY, |all, (_, mesh)| all.union(&mesh.bounds())).diagonal(),
        encloses_little: params.method == Method::Solid
            && objects
                .iter()
                .zip(&all)
                .all(|((_, mesh), parts)| mesh.encloses_little(parts.mass_properties().volume)),
        mass: MassProperties::sum(all.iter().map(Decomposition::mass_properties)),
    };
    Ok((all, row))
}

impl Recipe {
    pub fn params(&self) -> Result<Params> {
        Ok(self.files.capped(self.fit.params()?))
    }

    pub fn load(&self, input: &Path) -> Result<Vec<(String, Mesh)>> {
        let units = &self.files.units;
        if self.per_object {
            units.load_objects(input)
        } else {
            Ok(vec![(String::new(), units.load(input)?)])
        }
    }

    pub fn save(
        &self,
        input: &Path,
        output: &Path,
        objects: &[(String, Mesh)],
        all: &[Decomposition],
    ) -> Result<Vec<PathBuf>> {
        let export = self.files.export(input)?;
        let named: Vec<_> =
            objects.iter().zip(all).map(|((name, mesh), parts)| (&**name, mesh, parts)).collect();
        match named[..] {
            [(_, mesh, parts)] if !self.per_object => export.save(output, mesh, parts),
            _ => export.save_objects(output, &named),
        }
    }
}

impl Arguments {
    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        let Self { input, output, recipe, batch } = self;
        let params = recipe.params()?;
        if input.is_dir() {
            let output =
                output.as_ref().ok_or_else(|| Error::argument("output", "a folder needs -o FOLDER"))?;
            return batch.run(input, output, recipe, reporter);
        }
        require(
            batch.format.is_none() || !input.exists(),
            "format",
            "is for a folder; a file's extension picks its format",
        )?;
        recipe.files.check(input, &[(output.as_deref(), &HULL_EXTENSIONS)])?;
        let objects = recipe.load(input)?;
        let (all, row) = with_progress(|control| {
            batch.in_time(input, None, control, || timed(input, &objects, &params, control))
        })?;
        if let Some(output) = output {
            recipe.save(input, output, &objects, &all)?;
        }
        recipe.files.draw(input, Preview::of_hulls(objects.iter().map(|(_, mesh)| mesh).zip(&all)))?;
        reporter.result(&row, || row.summary());
        Ok(())
    }
}
