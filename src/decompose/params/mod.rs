//! What the caller asks of a decomposition.

mod choices;
mod engine;
mod exact;
mod length;
mod memory;
mod region;
mod shapes;
mod unit;

pub use choices::{Effort, Method};
pub use engine::Engine;
pub use length::Length;
pub use region::Region;
pub use unit::Unit;

use crate::error::require;
use crate::hull::HullLimits;
use crate::solid::Inside;
use crate::solid::{COARSEST_SPACING, Detail};
use crate::version::Version;
use crate::{Mesh, Result, ShapeKind};

const GIBIBYTE: u64 = 1 << 30;
/// Finer voxels cost more than the exact queries that they save.
const FINEST_SPACING: f64 = 0.008;
/// A piece's cavities are kept, so its voxels need not show them.
const COARSEST_PIECE_SPACING: f64 = 0.15;

settings! {
    /// The settings of a decomposition. Most callers need only the tolerance.
    ///
    /// ```
    /// use hullsmith::{Length, Params};
    ///
    /// let params = Params::default().tolerance(Length::Absolute(0.005)).max_vertices(32);
    /// assert_eq!(params.max_hulls, None);
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize))]
    #[non_exhaustive]
    pub struct Params {
        version: Version<3> = Version => hidden,
        /// How far any point of a hull may be from the solid. Zero asks for an exact partition.
        pub tolerance: Length = Length::Relative(0.02),
        /// Whether the hulls stand for a solid, or for a surface such as terrain, a room or a shell.
        pub method: Method = Method::Solid,
        /// With the surface method, the depth of a body behind the front faces.
        /// It is not part of the error, and cannot be combined with `disjoint`.
        pub thickness: Option<Length> = None,
        /// The most parts of any kind. This is the only cap that can win over the tolerance.
        pub max_hulls: Option<usize> = None,
        /// The most vertices in a hull, at least 4. The engine MuJoCo raises the default to 256.
        pub max_vertices: usize = 64,
        /// The most polygons in a hull, at least 4.
        pub max_polygons: Option<usize> = None,
        /// The most vertices in one polygon, at least 3.
        /// Faces within 3° of each other count as one, as engines join them.
        pub max_face_vertices: Option<usize> = None,
        /// Leaves space that is sealed off from outside empty.
        pub keep_cavities: bool = false,
        /// How long to look for fewer hulls. Pieces get fast effort unless this is given.
        pub effort: Effort = Effort::Default,
        /// Lets no two hulls overlap. It costs more hulls.
        pub disjoint: bool = false,
        /// Grows every hull by this after the fit.
        /// It is not part of the error, and cannot be combined with `disjoint`.
        pub margin: Option<Length> = None,
        /// Regions in which a finer tolerance holds.
        pub regions: Vec<(Region, Length)> = Vec::new() => hidden,
        /// The weight of balance, in ranking cuts.
        pub alpha: f64 = 0.05 => { unit: "WEIGHT" },
        /// The weight of cutting along an axis of revolution, in ranking cuts.
        pub beta: f64 = 0.05 => { unit: "WEIGHT" },
        /// Voxels along the diagonal, from 8 to 1024. Without it, they follow from the tolerance.
        pub resolution: Option<usize> = None,
        /// The bytes that the work may need, by an estimate made before it starts.
        pub memory_limit: u64 = 2 * GIBIBYTE => hidden,
        /// The mesh's units, which a length such as 0.1mm needs. A glTF or COLLADA file is in metres.
        pub units: Option<Unit> = None,
        /// Gives up exact resting poses and exact flat faces, for the fewest hulls.
        pub loose: bool = false,
        /// Fits only what a ball of this radius can touch from outside.
        pub reach: Option<Length> = None => { unit: "RADIUS" },
        /// Meshes in the same frame that no hull may enter.
        pub mates: Vec<Mesh> = Vec::new() => hidden,
        /// Spends what is left of the tolerance on hulls with fewer vertices.
        pub fewest_vertices: bool = false,
        /// The most that a hull may reach from its centre of mass, over the least. It is at least 10.
        pub max_aspect: Option<f64> = None => { unit: "RATIO" },
        /// The kinds of part that are allowed.
        pub shapes: Vec<ShapeKind> = vec![ShapeKind::Hull],
    }
}

#[cfg(feature = "serde")]
super::stored::deserialize! {
    Params,
    blank: Params::default(),
    version: 3,
    since 1: [
        tolerance, method, thickness, max_hulls, max_vertices, max_polygons, max_face_vertices, keep_cavities,
        effort, disjoint, margin, regions, alpha, beta, resolution, memory_limit
    ],
    since 2: [units, loose, reach, mates, fewest_vertices, max_aspect, shapes],
    required: [],
    completed: Ok
}

impl Params {
    setters! {
        tolerance: Length, max_hulls: usize, max_vertices: usize, max_polygons: usize, max_face_vertices: usize,
        keep_cavities: bool, effort: Effort, disjoint: bool, margin: Length, alpha: f64, beta: f64,
        resolution: usize, memory_limit: u64, method: Method, thickness: Length, units: Unit,
        loose: bool, reach: Length, fewest_vertices: bool, max_aspect: f64,
    }

    /// Adds a region in which `tolerance` holds, if it is finer than the general one.
    #[must_use]
    pub fn region(mut self, region: Region, tolerance: Length) -> Self {
        self.regions.push((region, tolerance));
        self
    }

    /// Adds a mate: a mesh in the same frame, such as the shaft of a gear, that no hull may enter.
    #[must_use]
    pub fn clear(mut self, mate: Mesh) -> Self {
        self.mates.push(mate);
        self
    }

    /// These settings, with those of `changed` wherever that differs from `base`.
    pub(crate) fn with_changes(self, base: &Self, changed: &Self) -> Self {
        macro_rules! each {
            ($($field:ident)*) => {
                Self { $($field: if changed.$field == base.$field { self.$field } else { changed.$field.to_owned() }),* }
            };
        }
        each!(
            version tolerance method thickness max_hulls max_vertices max_polygons max_face_vertices keep_cavities effort
            disjoint margin regions alpha beta resolution memory_limit units loose reach mates fewest_vertices max_aspect shapes
        )
    }

    /// The tolerance as a share of `diagonal`. No hull strays farther than four.
    pub(crate) fn tolerance_share(&self, diagonal: f64) -> f64 {
        if self.is_exact() { exact::ROUNDING } else { self.tolerance.share_of(diagonal).min(4.0) }
    }

    /// The same settings, with no length in real units.
    #[doc(hidden)]
    pub fn in_mesh_units(&self) -> Result<Self> {
        let mut params = self.clone();
        for length in params.lengths() {
            *length = length.in_units(self.units)?;
        }
        Ok(params)
    }

    /// The same settings for a piece of a mesh with this `diagonal`.
    pub(crate) fn absolute(&self, diagonal: f64) -> Result<Self> {
        require(!self.is_exact(), "tolerance", "must be positive for pieces")?;
        require(self.reach.is_none(), "reach", "is for a whole mesh, not for pieces")?;
        require(self.mates.is_empty(), "clear", "is for a whole mesh, not for pieces")?;
        require(!self.has_primitives(), "shapes", "must be hulls alone for pieces")?;
        let mut params = self.in_mesh_units()?;
        params.check_size(0, diagonal)?;
        params.lengths().for_each(|length| *length = Length::Absolute(length.resolve(diagonal)));
        Ok(params)
    }

    fn lengths(&mut self) -> impl Iterator<Item = &mut Length> {
        let optional = [&mut self.margin, &mut self.thickness, &mut self.reach].into_iter().flatten();
        let of_regions = self.regions.iter_mut().map(|(_, tolerance)| tolerance);
        [&mut self.tolerance].into_iter().chain(optional).chain(of_regions)
    }

    /// The finest tolerance anywhere, as a share of `diagonal`.
    pub(crate) fn finest(&self, diagonal: f64) -> f64 {
        self.regions
            .iter()
            .map(|(_, tolerance)| tolerance.share_of(diagonal))
            .fold(self.tolerance_share(diagonal), f64::min)
    }

    /// Whether an exact fit of a closed mesh would meet these settings with no help from the voxels.
    pub(crate) fn allows_a_coarse_grid(&self) -> bool {
        let supported = Self {
            max_hulls: self.max_hulls,
            regions: self.regions.clone(),
            disjoint: self.disjoint,
            shapes: self.shapes.clone(),
            ..self.plain()
        };
        !self.is_exact() && *self == supported
    }

    /// Whether hulls that meet these settings still do under an uneven scale, with the tolerance scaled too.
    pub(crate) fn survive_stretching(&self) -> bool {
        let supported = Self {
            method: self.method,
            max_hulls: self.max_hulls,
            keep_cavities: self.keep_cavities,
            disjoint: self.disjoint,
            resolution: self.resolution,
            fewest_vertices: self.fewest_vertices,
            max_face_vertices: None,
            max_aspect: None,
            ..self.plain()
        };
        *self == supported
    }

    /// The defaults, with these settings' tolerance, limits on a hull, and whatever only steers the search.
    /// A short cut adds what else it supports, and is taken only if that gives back the whole settings.
    pub(crate) fn plain(&self) -> Self {
        let Self {
            tolerance,
            units,
            max_vertices,
            max_polygons,
            max_face_vertices,
            max_aspect,
            loose,
            effort,
            alpha,
            beta,
            memory_limit,
            ..
        } = *self;
        Self {
            tolerance,
            units,
            max_vertices,
            max_polygons,
            max_face_vertices,
            max_aspect,
            loose,
            effort,
            alpha,
            beta,
            memory_limit,
            ..Self::default()
        }
    }

    /// How finely to resolve the solid of a mesh with this `diagonal`.
    pub(crate) fn detail(&self, diagonal: f64) -> Detail {
        self.detail_at(diagonal, self.tolerance_share(diagonal), COARSEST_SPACING)
    }

    /// The same for a piece of a fracture.
    pub(crate) fn piece_detail(&self, diagonal: f64) -> Detail {
        self.detail_at(diagonal, self.tolerance_share(diagonal), COARSEST_PIECE_SPACING)
    }

    fn detail_at(&self, diagonal: f64, tolerance: f64, coarsest: f64) -> Detail {
        // At this size the voxels settle most questions without the triangles.
        let suited = (tolerance / 1.4).clamp(FINEST_SPACING, coarsest);
        let margin = self.margin.map_or(0.0, |margin| margin.share_of(diagonal)).min(0.25);
        Detail {
            opening: tolerance,
            spacing: self.resolution.map_or(suited, |count| 1.0 / count as f64),
            // `max_hulls` may raise the tolerance, and a search without hulls starts far above it.
            range: if self.max_hulls.is_some() || !self.shapes.contains(&ShapeKind::Hull) {
                0.5
            } else {
                2.0 * (tolerance + margin)
            },
        }
    }

    /// The same settings, with their relative lengths taken as shares of `diagonal`. Metres become the mesh's units.
    pub(crate) fn relative_to(&self, diagonal: f64) -> Self {
        let mut params = self.clone();
        params.lengths().for_each(|length| *length = Length::Absolute(length.resolve(diagonal)));
        params
    }

    pub(crate) fn inside(&self) -> Inside {
        match (self.method, self.keep_cavities) {
            (Method::Surface, _) => Inside::Nothing,
            (Method::Solid, true) => Inside::WithCavities,
            (Method::Solid, false) => Inside::Filled,
        }
    }

    pub(crate) fn hull_limits(&self) -> HullLimits {
        let [polygons, face_vertices] =
            [self.max_polygons, self.max_face_vertices].map(|most| most.unwrap_or(usize::MAX));
        HullLimits {
            vertices: self.max_vertices,
            polygons,
            face_vertices,
            aspect: self.max_aspect.unwrap_or(f64::INFINITY),
            collapses: false,
        }
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        if self.is_exact() {
            self.validate_exact()?
        } else {
            self.tolerance.require_positive("tolerance")?
        }
        self.validate_shapes()?;
        self.reach.iter().try_for_each(|radius| radius.require_positive("reach"))?;
        require(
            self.max_aspect.is_none_or(|most| (10.0..1e9).contains(&most)),
            "max_aspect",
            "must be finite and at least 10",
        )?;
        require(self.max_hulls != Some(0), "max_hulls", "must be at least 1")?;
        require(self.max_vertices >= 4, "max_vertices", "must be at least 4")?;
        require(self.max_polygons.is_none_or(|most| most >= 4), "max_polygons", "must be at least 4")?;
        require(
            self.max_face_vertices.is_none_or(|most| most >= 3),
            "max_face_vertices",
            "must be at least 3",
        )?;
        for (name, weight) in [("alpha", self.alpha), ("beta", self.beta)] {
            require(weight >= 0.0 && weight.is_finite(), name, "must be finite and not negative")?;
        }
        require(
            self.resolution.is_none_or(|count| (8..=1024).contains(&count)),
            "resolution",
            "must be from 8 to 1024",
        )?;
        if let Some(margin) = self.margin.map(|margin| margin.resolve(1.0)) {
            require(margin >= 0.0 && margin.is_finite(), "margin", "must be finite and not negative")?;
            require(
                self.mates.is_empty() || margin == 0.0,
                "margin",
                "would grow the hulls into the mates; choose one of the two",
            )?;
            require(
                !self.disjoint || margin == 0.0,
                "margin",
                "would make disjoint hulls overlap; choose one of the two",
            )?;
        }
        if let Some(thickness) =
            self.thickness.map(|thickness| thickness.resolve(1.0)).filter(|&depth| depth != 0.0)
        {
            require(
                thickness > 0.0 && thickness.is_finite(),
                "thickness",
                "must be finite and not negative",
            )?;
            require(self.method == Method::Surface, "thickness", "needs the surface method")?;
            require(!self.disjoint, "thickness", "would make disjoint hulls overlap; choose one of the two")?;
            require(
                self.mates.is_empty(),
                "thickness",
                "would grow the hulls into the mates; choose one of the two",
            )?;
            let has_room = self.max_vertices >= 16
                && self.hull_limits().polygons >= 16
                && self.hull_limits().face_vertices >= 8;
            require(
                has_room,
                "thickness",
                "needs caps of at least 16 vertices, 16 polygons and 8 vertices in a polygon",
            )?;
        }
        for (region, tolerance) in &self.regions {
            region.validate()?;
            tolerance.require_positive("region tolerance")?;
        }
        Ok(())
    }
}
