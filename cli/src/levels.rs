//! `hullsmith fracture --levels`: bakes a destructible.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::files::about;
use super::pieces::Common;
use super::report::{Reporter, counted, with_progress};
use hullsmith::destruct::{Anchor, Asset, Destructible, LevelParams};
use hullsmith::settings::numbers;
use hullsmith::{Content, FractureParams, Preview, Region, Result};

#[derive(Args)]
#[command(next_help_heading = "Destructibles")]
pub(super) struct LevelOptions {
    /// Bake a destructible as .hsa (binary) or .json: the pieces that each chunk breaks into, at each level
    #[arg(long, value_name = "N,N,...", value_delimiter = ',', conflicts_with_all = ["pieces", "colliders"])]
    pub levels: Vec<usize>,
    /// The level of the support chunks, where the whole mesh is 0 [default: the last]
    #[arg(long, value_name = "LEVEL", requires = "levels")]
    support: Option<usize>,
    /// Anchor the chunks that reach below this height, along --up or else y
    #[arg(long, value_name = "HEIGHT", requires = "levels", allow_negative_numbers = true)]
    anchor_below: Option<f64>,
    /// Anchor the chunks with a vertex or their centroid in a box; may be repeated
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1", value_parser = numbers::<6>, requires = "levels", allow_hyphen_values = true)]
    anchor_box: Vec<[f64; 6]>,
    /// Where to write every chunk's mesh, for drawing: .glb
    #[arg(long, value_name = "FILE", requires = "levels")]
    pub chunks: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct Row {
    input: String,
    chunks: usize,
    support_chunks: usize,
    bonds: usize,
    anchors: usize,
    actors: usize,
    seconds: f64,
    warnings: Vec<String>,
}

impl LevelOptions {
    pub fn bake(&self, common: &Common, fracture: FractureParams, reporter: &Reporter) -> Result<()> {
        let mut params = LevelParams::default();
        (params.levels, params.support, params.fracture) = (self.levels.clone(), self.support, fracture);
        params.validate()?;
        let Common { mesh: input, output, files, .. } = common;
        let below =
            self.anchor_below.map(|height| Anchor::Below { up: files.up.unwrap_or([0.0, 1.0, 0.0]), height });
        let inside = |&[x0, y0, z0, x1, y1, z1]: &[f64; 6]| {
            Anchor::Inside(Region::Box { min: [x0, y0, z0], max: [x1, y1, z1] })
        };
        let mut anchors = below.into_iter().chain(self.anchor_box.iter().map(inside));

        let drawn =
            self.chunks.as_ref().map(|path| common.export().map(|export| (path, export))).transpose()?;
        let (mesh, start) = (common.load()?, Instant::now());
        let asset =
            with_progress(|control| Asset::from_mesh_with(&mesh, &params, control)).map_err(about(input))?;
        let asset = anchors.try_fold(asset, |asset, anchor| asset.anchored(&anchor))?;
        let (supports, anchors) = (
            asset.chunks().iter().filter(|chunk| chunk.support),
            asset.bonds().iter().filter(|bond| bond.other.is_none()).count(),
        );
        let seconds = start.elapsed().as_secs_f64();
        let chunks = drawn.iter().map(|(path, export)| export.output(path, Content::Chunks(&asset)));
        let outputs = chunks.chain([asset.output(output)]).collect::<Result<_>>()?;
        let ids = asset.chunks().iter().enumerate().filter(|(_, chunk)| chunk.support);
        let preview =
            Preview::of_chunks(supports.clone()).mesh_names(ids.map(|(id, _)| format!("chunk_{id}")));
        let row = Row {
            seconds,
            warnings: common.save(outputs, preview, reporter)?,
            input: input.display().to_string(),
            chunks: asset.chunks().len(),
            support_chunks: supports.count(),
            bonds: asset.bonds().len() - anchors,
            anchors,
            actors: Destructible::new(&asset).actors().len(),
        };
        reporter.result(&row, || {
            let counts =
                [(row.chunks, "chunk"), (row.bonds, "bond"), (row.anchors, "anchor"), (row.actors, "actor")];
            format!(
                "{}: {}, {:.3} s",
                row.input,
                counts.map(|(count, noun)| counted(count, noun)).join(", "),
                row.seconds
            )
        });
        Ok(())
    }
}
