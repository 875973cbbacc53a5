//! `hullsmith slice` and `hullsmith fracture`

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::files::{FileOptions, about};
use super::flags::{CutOptions, FitOptions, PatternOptions};
use super::levels::LevelOptions;
use super::report::{Reporter, counted, short, with_progress};
use hullsmith::internal::{ASSET_EXTENSIONS, ContentKind, extension, require};
use hullsmith::settings::{Settings, numbers};
use hullsmith::{
    Attribute, Content, Control, Export, Materials, Mesh, Output, Piece, Plane, Preview, Result, SliceParams,
    fracture_with, slice_with,
};

#[derive(Args)]
pub(super) struct Common {
    /// An OBJ, OFF, STL, PLY, COLLADA, FBX, glTF or GLB file
    pub mesh: PathBuf,
    /// Where to write the pieces: .obj, .glb or .json
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Where to write the pieces' hulls: .obj, .stl, .glb, .xml (MJCF) or .usda
    #[arg(long, value_name = "FILE")]
    colliders: Option<PathBuf>,
    #[command(flatten)]
    cuts: CutOptions,
    /// The colour of the caps, as red, green and blue from 0 to 1
    #[arg(long, value_name = "R,G,B", value_parser = numbers::<3>, conflicts_with = "no-caps")]
    cap_color: Option<[f64; 3]>,
    /// A PNG or JPEG image for the caps
    #[arg(long, value_name = "FILE", conflicts_with = "no-caps")]
    cap_image: Option<PathBuf>,
    #[command(flatten)]
    pub files: FileOptions,
}

#[derive(serde::Serialize)]
struct Row {
    input: String,
    pieces: usize,
    hulls: usize,
    volume: f64,
    overlapping_pieces: usize,
    seconds: f64,
    warnings: Vec<String>,
}

impl Common {
    /// The settings for pieces, once their outputs are checked.
    fn params(&self, fit: &FitOptions) -> Result<SliceParams> {
        let [of_pieces, of_hulls] =
            [ContentKind::Pieces, ContentKind::Colliders].map(ContentKind::extensions);
        self.files.check(
            &self.inputs(fit),
            &[(Some(&self.output), &of_pieces), (self.colliders.as_deref(), &of_hulls)],
        )?;
        require(
            !self.has_a_look() || extension(&self.output) != "json",
            "output",
            "must be .glb or .obj, for a cap's colour or image",
        )?;
        let wants_hulls =
            self.colliders.is_some() || self.files.export(&self.mesh)?.keeps_hulls_with_pieces(&self.output);
        let params = self.settings(fit)?.slice()?;
        Ok(if wants_hulls { params } else { params.colliders(None) })
    }

    /// As [`params`](Self::params), for an asset whose meshes may also go to `chunks`.
    fn asset_params(&self, fit: &FitOptions, chunks: Option<&Path>) -> Result<SliceParams> {
        let of_chunks = ContentKind::Chunks.extensions();
        self.files
            .check(&self.inputs(fit), &[(Some(&self.output), &ASSET_EXTENSIONS), (chunks, &of_chunks)])?;
        require(!self.has_a_look() || chunks.is_some(), "chunks", "is needed for a cap's colour or image")?;
        self.settings(fit)?.slice()
    }

    fn inputs<'a>(&'a self, fit: &'a FitOptions) -> Vec<&'a Path> {
        [&self.mesh].into_iter().chain(&self.cap_image).chain(&fit.clear).map(AsRef::as_ref).collect()
    }

    fn has_a_look(&self) -> bool {
        self.cap_color.is_some() || self.cap_image.is_some()
    }

    fn settings(&self, fit: &FitOptions) -> Result<Settings> {
        Ok(self.cuts.added_to(self.files.settings(fit, &self.mesh)?))
    }

    fn cap_material(&self) -> Result<String> {
        self.cuts.added_to(Settings::default()).cap_material()
    }

    fn materials(&self) -> Result<Materials> {
        let mut materials = self.files.units.import().load_materials(&self.mesh)?;
        if let Some(color) = self.cap_color {
            materials = materials.color(&self.cap_material()?, color)?;
        }
        self.cap_image
            .iter()
            .try_fold(materials, |materials, image| materials.image(&self.cap_material()?, image))
    }

    pub fn export(&self) -> Result<Export> {
        Ok(self.files.export(&self.mesh)?.materials(self.materials()?))
    }

    /// Saves the `outputs` with the preview, and prints and returns their warnings.
    pub fn save(&self, outputs: Vec<Output>, preview: Preview, reporter: &Reporter) -> Result<Vec<String>> {
        let warnings = self.files.save(&self.mesh, outputs, preview.cap_material(&self.cap_material()?))?;
        reporter.warn(&self.mesh.display().to_string(), &warnings);
        Ok(warnings)
    }

    pub fn load(&self) -> Result<Mesh> {
        let mesh = self.files.units.load(&self.mesh)?;
        if self.cap_image.is_none() || mesh.attribute::<2>(&Attribute::Uv(0)).is_some() {
            return Ok(mesh);
        }
        // Caps get texture coordinates only if the mesh has some.
        let zeros = vec![[0.0; 2]; mesh.positions().len()];
        mesh.with_attribute(Attribute::Uv(0), &zeros)
    }

    fn run(
        &self,
        reporter: &Reporter,
        cut: impl FnOnce(&Mesh, &Control) -> Result<Vec<Piece>>,
    ) -> Result<()> {
        let (mesh, export) = (self.load()?, self.export()?);
        let start = Instant::now();
        let pieces = with_progress(|control| cut(&mesh, control)).map_err(about(&self.mesh))?;
        let seconds = start.elapsed().as_secs_f64();
        let hulls = self.colliders.iter().map(|path| export.output(path, Content::Colliders(&pieces)));
        let outputs = [export.output(&self.output, Content::Pieces(&pieces))].into_iter().chain(hulls);
        let row = Row {
            seconds,
            warnings: self.save(outputs.collect::<Result<_>>()?, Preview::of_pieces(&pieces), reporter)?,
            input: self.mesh.display().to_string(),
            pieces: pieces.len(),
            hulls: pieces.iter().map(|piece| piece.hulls().len()).sum(),
            volume: pieces.iter().map(|piece| piece.mass_properties().volume).sum(),
            overlapping_pieces: pieces.iter().filter(|piece| piece.overlaps()).count(),
        };
        reporter.result(&row, || {
            let (pieces, hulls) = (counted(row.pieces, "piece"), counted(row.hulls, "hull"));
            let line = format!(
                "{}: {pieces}, {hulls}, volume {}, {:.3} s",
                row.input,
                short(row.volume),
                row.seconds
            );
            match row.overlapping_pieces {
                0 => line,
                count => format!("{line}; the hulls of {} overlap", counted(count, "piece")),
            }
        });
        Ok(())
    }
}

#[derive(Args)]
pub(super) struct SliceArguments {
    /// The points with n·x = D; may be repeated
    #[arg(long, value_name = "NX,NY,NZ,D", value_parser = numbers::<4>, allow_hyphen_values = true, required_unless_present = "rings")]
    plane: Vec<[f64; 4]>,
    /// COUNT evenly spaced planes across a direction; may be repeated
    #[arg(long, value_name = "NX,NY,NZ,COUNT", value_parser = numbers::<4>, allow_hyphen_values = true)]
    rings: Vec<[f64; 4]>,
    /// Insert edge loops, and leave the mesh in one piece
    #[arg(long, conflicts_with = "colliders")]
    loops_only: bool,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    fit: FitOptions,
}

impl SliceArguments {
    fn planes(&self, mesh: &Mesh) -> Result<Vec<Plane>> {
        let mut planes = self
            .plane
            .iter()
            .map(|&[x, y, z, offset]| Plane::new([x, y, z], offset))
            .collect::<Result<Vec<_>>>()?;
        for &[x, y, z, count] in &self.rings {
            require(
                count >= 1.0 && count.fract() == 0.0,
                "rings",
                "the count must be a whole number from 1",
            )?;
            planes.extend(mesh.parallel_planes([x, y, z], count as usize)?);
        }
        Ok(planes)
    }

    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        let params = self.common.params(&self.fit)?;
        self.common.run(reporter, |mesh, control| match self.loops_only {
            true => {
                slice_with(&mesh.with_edge_loops(&self.planes(mesh)?)?, &[], &params.islands(false), control)
            }
            false => slice_with(mesh, &self.planes(mesh)?, &params, control),
        })
    }
}

#[derive(Args)]
pub(super) struct FractureArguments {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    pattern: PatternOptions,
    #[command(flatten)]
    levels: LevelOptions,
    #[command(flatten)]
    fit: FitOptions,
}

impl FractureArguments {
    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        let mut pattern = self.pattern.added_to(Settings::default());
        pattern.set_value("up", self.common.files.up);
        let params = pattern.fracture()?;
        if !self.levels.levels.is_empty() {
            let params = params.slice(self.common.asset_params(&self.fit, self.levels.chunks.as_deref())?);
            params.validate()?;
            return self.levels.bake(&self.common, params, reporter);
        }
        let params = params.slice(self.common.params(&self.fit)?);
        params.validate()?;
        self.common.run(reporter, |mesh, control| fracture_with(mesh, &params, control))
    }
}
