//! `hullsmith decompose`

use std::path::PathBuf;

use clap::Args;

use super::batch::BatchOptions;
use super::recipe::Recipe;
use super::report::{Reporter, with_progress};
use super::row::timed;
use hullsmith::internal::{HULL_EXTENSIONS, require};
use hullsmith::{Error, Preview, Result};

#[derive(Args)]
pub(super) struct Arguments {
    /// An OBJ, OFF, STL, PLY, COLLADA, FBX, glTF or GLB file, or a folder of them
    input: PathBuf,
    /// Where to write the hulls: .obj, .stl, .json, .glb, .xml (MJCF), .urdf or .usda, or a folder for a folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    recipe: Recipe,
    #[command(flatten)]
    batch: BatchOptions,
}

impl Arguments {
    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        let Self { input, output, recipe, batch } = self;
        let params = recipe.params(input)?;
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
        let (all, mut row) = with_progress(|control| {
            batch.in_time(input, None, control, || timed(input, &objects, &params, control))
        })?;
        if let Some(output) = output {
            recipe.save(input, output, &objects, &all, &mut row)?;
        }
        recipe.files.draw(input, Preview::of_hulls(objects.iter().map(|(_, mesh)| mesh).zip(&all)))?;
        reporter.warn(&row.input, &row.warnings);
        reporter.result(&row, || row.summary());
        Ok(())
    }
}
