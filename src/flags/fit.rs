//! The flags that become [`Params`].

use std::path::{Path, PathBuf};

use clap::Args;

use super::numbers;
use crate::{Effort, Engine, Length, Mesh, Method, Params, Region, ShapeKind};

#[derive(Args, Debug)]
#[command(next_help_heading = "Fit")]
pub struct FitOptions {
    /// How far a hull may reach from the mesh: 2% of its diagonal, 0.005 in its units, 0.1mm, or 0 for an exact partition
    #[arg(short, long, default_value = "2%", value_name = "DISTANCE")]
    tolerance: Length,
    /// What the hulls stand for: solid, or surface for terrain, rooms and shells
    #[arg(long, default_value = "solid")]
    method: Method,
    /// With surface: the depth of a body behind the front faces
    #[arg(long, value_name = "DISTANCE")]
    thickness: Option<Length>,
    /// The kinds of part, with commas between: hull, box, sphere, capsule, cylinder
    #[arg(long, default_value = "hull", value_name = "KINDS", value_parser = kinds)]
    shapes: std::vec::Vec<ShapeKind>,
    /// The most parts; this wins over the tolerance
    #[arg(long, value_name = "N")]
    max_hulls: Option<usize>,
    /// The most vertices in a hull [default: 64, or 256 for mujoco]
    #[arg(long, value_name = "N")]
    max_vertices: Option<usize>,
    /// The most polygons in a hull
    #[arg(long, value_name = "N")]
    max_polygons: Option<usize>,
    /// The most vertices in one polygon
    #[arg(long, value_name = "N")]
    max_face_vertices: Option<usize>,
    /// Leave sealed cavities empty
    #[arg(long)]
    keep_cavities: bool,
    /// How long to look for fewer hulls: fast, default or best
    #[arg(long, default_value = "default")]
    effort: Effort,
    /// Let no two hulls overlap
    #[arg(long, conflicts_with = "margin")]
    disjoint: bool,
    /// Grow every hull by this after the fit
    #[arg(long, value_name = "DISTANCE")]
    margin: Option<Length>,
    /// Give up exact resting poses and exact flat faces, for the fewest hulls
    #[arg(long)]
    loose: bool,
    /// Fit only what a ball of this radius can touch from outside
    #[arg(long, value_name = "RADIUS")]
    reach: Option<Length>,
    /// A mesh in the same frame that no hull may enter; may be repeated
    #[arg(long, value_name = "MATE")]
    pub clear: Vec<PathBuf>,
    /// Spend what is left of the tolerance on hulls with fewer vertices
    #[arg(long)]
    fewest_vertices: bool,
    /// The most that a hull may reach from its centre, over the least
    #[arg(long, value_name = "RATIO")]
    max_aspect: Option<f64>,
    /// A box with a finer tolerance; may be repeated
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1,TOLERANCE", value_parser = fine_box, allow_hyphen_values = true)]
    fine_box: Vec<(Region, Length)>,
    /// A sphere with a finer tolerance; may be repeated
    #[arg(long, value_name = "X,Y,Z,RADIUS,TOLERANCE", value_parser = fine_sphere, allow_hyphen_values = true)]
    fine_sphere: Vec<(Region, Length)>,
    /// The weight of balance in ranking cuts [default: 0.05]
    #[arg(long, value_name = "WEIGHT")]
    alpha: Option<f64>,
    /// The weight of symmetry in ranking cuts [default: 0.05]
    #[arg(long, value_name = "WEIGHT")]
    beta: Option<f64>,
    /// Voxels along the diagonal [default: from the tolerance]
    #[arg(long, value_name = "N")]
    resolution: Option<usize>,
    /// Refuse work that would need more memory than this [default: 2048]
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<u64>,
}

impl FitOptions {
    /// The settings, on top of the defaults for `engine`. `load` reads a mate.
    pub fn params(
        &self,
        engine: Option<Engine>,
        load: impl Fn(&Path) -> crate::Result<Mesh>,
    ) -> crate::Result<Params> {
        let mut params = engine
            .map_or_else(Params::default, Params::default_for)
            .tolerance(self.tolerance)
            .effort(self.effort);
        params = params.keep_cavities(self.keep_cavities).disjoint(self.disjoint);
        (params.method, params.thickness) = (self.method, self.thickness);
        params.shapes.clone_from(&self.shapes);
        params.max_hulls = self.max_hulls;
        params.max_vertices = self.max_vertices.unwrap_or(params.max_vertices);
        params.max_polygons = self.max_polygons;
        params.max_face_vertices = self.max_face_vertices;
        params.margin = self.margin;
        params.loose = self.loose;
        params.reach = self.reach;
        params.fewest_vertices = self.fewest_vertices;
        params.max_aspect = self.max_aspect;
        params.regions = [&self.fine_box[..], &self.fine_sphere].concat();
        params.alpha = self.alpha.unwrap_or(params.alpha);
        params.beta = self.beta.unwrap_or(params.beta);
        params.resolution = self.resolution;
        params.memory_limit =
            self.memory_limit.map_or(params.memory_limit, |mebibytes| mebibytes.saturating_mul(1 << 20));
        params.mates = self.clear.iter().map(|mate| load(mate)).collect::<Result<_, _>>()?;
        params.validate()?;
        Ok(params)
    }
}

/// The list is one value, so that a robot's link can replace it. Clap takes the full path of `Vec` to mean that.
fn kinds(text: &str) -> crate::Result<Vec<ShapeKind>> {
    text.split(',').map(str::parse).collect()
}

fn with_tolerance<const N: usize>(text: &str) -> Result<([f64; N], Length), String> {
    let (shape, tolerance) =
        text.rsplit_once(',').ok_or("expected numbers and a tolerance, with commas between")?;
    Ok((
        numbers(shape).map_err(|error| format!("{error} before the tolerance"))?,
        tolerance.parse().map_err(|error| format!("{error}"))?,
    ))
}

fn fine_box(text: &str) -> Result<(Region, Length), String> {
    let ([x0, y0, z0, x1, y1, z1], tolerance) = with_tolerance(text)?;
    Ok((Region::Box { min: [x0, y0, z0], max: [x1, y1, z1] }, tolerance))
}

fn fine_sphere(text: &str) -> Result<(Region, Length), String> {
    let ([x, y, z, radius], tolerance) = with_tolerance(text)?;
    Ok((Region::Sphere { center: [x, y, z], radius }, tolerance))
}
