//! `hullsmith decompose`

use std::path::PathBuf;

use clap::Args;

use super::batch::BatchOptions;
use super::recipe::{Recipe, with_hulls};
use super::report::{Reporter, with_progress};
use super::row::timed;
use hullsmith::internal::ContentKind;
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
        if input.exists() {
            batch.refuse_for_a_file()?;
        }
        recipe
            .files
            .check(&recipe.inputs(input), &[(output.as_deref(), &ContentKind::Hulls.extensions())])?;
        let objects = recipe.load(input)?;
        let (all, mut row) = with_progress(|control| {
            batch.in_time(input, None, control, || timed(input, &objects, &params, control))
        })?;
        let done = with_hulls(&objects, &all);
        let hulls = output.iter().map(|path| recipe.export(input, path)?.output(path, recipe.content(&done)));
        let mut preview = Preview::of_hulls(done.iter().map(|&(_, mesh, parts)| (mesh, parts)));
        if output.is_none() && recipe.files.has_a_page() {
            // The objects and the engine still decide the names, which an OBJ leaves as they are.
            preview =
                preview.named_as(&recipe.files.export(input)?.output("hulls.obj", recipe.content(&done))?)?;
        }
        row.warnings.extend(recipe.files.save(input, hulls.collect::<Result<_>>()?, preview)?);
        reporter.warn(&row.input, &row.warnings);
        reporter.result(&row, || row.summary());
        Ok(())
    }
}
