//! What a decomposition gives back.

use crate::primitive::Shapes;
use crate::version::Version;
use crate::{Hull, MassProperties, Method, Primitive, Warning};

/// Convex hulls that cover a mesh's solid, with how well they fit and what the solid weighs.
///
/// All lengths are in the mesh's units.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Decomposition {
    pub(crate) version: Version<3>,
    pub(crate) tolerance: f64,
    pub(crate) error: f64,
    pub(crate) within_tolerance: bool,
    pub(crate) margin: f64,
    pub(crate) sheet_thickness: f64,
    pub(crate) method: Method,
    pub(crate) thickness: f64,
    pub(crate) mass: MassProperties,
    pub(crate) hulls: Vec<Hull>,
    pub(crate) reach: Option<f64>,
    /// The indices of the regions, and of the mates, that touch nothing.
    pub(crate) idle_regions: Vec<usize>,
    pub(crate) idle_mates: Vec<usize>,
    /// One entry for each hull.
    pub(crate) primitives: Vec<Option<Primitive>>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) sources: crate::sources::Sources,
    /// Whether a cap has won over the promises of contact.
    pub(crate) loses_contact: bool,
}

impl Decomposition {
    /// The hulls, largest first, in the mesh's frame. For a part that is a primitive, this is a polyhedron
    /// around it, which keeps the caps but may reach beyond the error.
    pub fn hulls(&self) -> &[Hull] {
        &self.hulls
    }

    /// For each of the [`hulls`](Self::hulls), the primitive that the part really is, if it is one.
    ///
    /// ```
    /// use hullsmith::{Mesh, Params, ShapeKind, convex_hull, decompose};
    ///
    /// let brick = convex_hull(&(0..8).map(|i| [i & 1, i & 2, i & 4]).collect::<Vec<_>>())?;
    /// let mesh = Mesh::new(brick.vertices(), brick.triangles())?;
    /// let parts = decompose(&mesh, &Params::default().shapes(ShapeKind::ALL))?;
    /// let [Some(only)] = parts.primitives() else { panic!("a brick is one box") };
    /// assert_eq!((only.kind(), only.volume().round()), (ShapeKind::Box, 8.0));
    /// # Ok::<(), hullsmith::Error>(())
    /// ```
    pub fn primitives(&self) -> &[Option<Primitive>] {
        &self.primitives
    }

    pub(crate) fn shapes(&self) -> Shapes<'_> {
        Shapes { hulls: &self.hulls, primitives: &self.primitives }
    }

    /// An upper bound on how far any point of any part is from the solid, beyond the margin and
    /// before the thickness.
    pub fn error(&self) -> f64 {
        self.error
    }

    /// The tolerance that was asked for.
    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }

    /// Whether the tolerance was met, in the finer regions too. Only `max_hulls` can prevent it, or a
    /// margin of over five tolerances.
    pub fn within_tolerance(&self) -> bool {
        self.within_tolerance
    }

    /// The hulls hold everything within this of the solid, and nothing farther than this plus the error.
    pub fn margin(&self) -> f64 {
        self.margin
    }

    /// If given, the error counts only what stands in the way of a ball of this radius.
    pub fn reach(&self) -> Option<f64> {
        self.reach
    }

    /// Likely mistakes in the settings, and promises that a cap has won over.
    pub fn warnings(&self) -> Vec<Warning> {
        let regions = self.idle_regions.iter().map(|&region| Warning::IdleRegion { region });
        let mates = self.idle_mates.iter().map(|&mate| Warning::IdleMate { mate });
        regions.chain(mates).chain(self.loses_contact.then_some(Warning::ContactLost)).collect()
    }

    /// What the hulls stand for.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The depth of the bodies that were put behind a surface after the fit, or zero.
    pub fn thickness(&self) -> f64 {
        self.thickness
    }

    /// The thickness that a hull is given where the mesh has none.
    pub fn sheet_thickness(&self) -> f64 {
        self.sheet_thickness
    }

    /// The mass of the solid itself, so that overlapping hulls do not count twice.
    pub fn mass_properties(&self) -> MassProperties {
        self.mass
    }
}
