//! The shape of every collider.

use std::sync::Arc;

use parry3d::bounding_volume::{Aabb, BoundingSphere};
use parry3d::mass_properties::MassProperties;
use parry3d::math::{Matrix, Pose, Rotation, Vector};
use parry3d::partitioning::Bvh;
use parry3d::query::details::NormalConstraints;
use parry3d::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use parry3d::shape::{CompositeShape, Compound, FeatureId, Shape, ShapeType, SharedShape, TypedShape};

use super::convex::Convex;
use super::seams::Seams;
use super::visit::Visit;
use super::{SIZES, narrow, polyhedron, wide};
use crate::error::require;
use crate::geometry::{Bounds, Vec3};
use crate::{Decomposition, Hull, Primitive, Result, ShapeKind, convex_hull};

/// The most by which hulls stand over a flat face, as a share of the diagonal, with some to spare.
const STEP: f64 = 1.25e-3;
/// The same in tolerances, where that is more.
const COARSE_STEP: f64 = 0.05;

/// A compound whose contacts are those of one solid. Put it in a collider with `SharedShape::new`.
///
/// Bodies cross the seams between its parts smoothly, rest on faces of any number of corners, and are not
/// thrown off where they just touch it. Every other query sees the plain [`compound`](Self::compound). So does
/// `as_typed_shape`, and so a world that is serialized comes back with plain compounds.
#[derive(Clone)]
pub struct Union {
    seams: Arc<Seams>,
    is_scalable: bool,
}

#[derive(Clone)]
pub(super) struct Part {
    pub pose: Pose,
    pub shape: SharedShape,
    /// `None` if it is round.
    pub convex: Option<Arc<Convex>>,
}

impl Union {
    /// All the hulls and primitives, with the mesh's point `origin` at the shape's origin.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`](crate::Error::BadArgument) if they are too large or too small for `f32`.
    pub fn new(parts: &Decomposition, origin: [f64; 3]) -> Result<Self> {
        let part = |(hull, primitive): (&Hull, Option<Primitive>)| match primitive {
            Some(primitive) => Part::of_primitive(&primitive, &origin.into()),
            None => Part::of_hull(hull, &origin.into()),
        };
        let step = greatest_step(parts.hulls())
            .max((COARSE_STEP * parts.tolerance()) as f32)
            .min(parts.error() as f32);
        Self::of_parts(parts.shapes().iter().map(part).collect::<Result<_>>()?, step)
    }

    /// The same for the hulls of a piece or a chunk. A sliver that `f32` cannot hold is left out.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`](crate::Error::BadArgument) if no hull is left.
    pub fn of_hulls(hulls: &[Hull], origin: [f64; 3]) -> Result<Self> {
        let parts = hulls.iter().filter_map(|hull| Part::of_hull(hull, &origin.into()).ok());
        Self::of_parts(parts.collect(), greatest_step(hulls))
    }

    /// One shape of several that have the same origin. It shares their parts, so it is quick to make.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`](crate::Error::BadArgument) if there are none.
    pub fn join<'a>(unions: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        Self::placed(unions.into_iter().map(|union| (Pose::IDENTITY, union)))
    }

    /// The same for shapes that each have a pose.
    pub(super) fn placed<'a>(unions: impl Iterator<Item = (Pose, &'a Self)>) -> Result<Self> {
        let (mut parts, mut step) = (Vec::new(), 0.0f32);
        for (pose, Self { seams, .. }) in unions {
            parts.extend(seams.parts.iter().map(|part| Part { pose: pose * part.pose, ..part.clone() }));
            step = step.max(seams.step);
        }
        Self::of_parts(parts, step)
    }

    fn of_parts(parts: Vec<Part>, step: f32) -> Result<Self> {
        require(!parts.is_empty(), "hulls", "there are none that f32 can hold")?;
        let compound = Compound::new(parts.iter().map(|part| (part.pose, part.shape.clone())).collect());
        Ok(Self { seams: Arc::new(Seams { compound, parts, step }), is_scalable: false })
    }

    /// The parts as parry's own shapes, in their order.
    pub fn compound(&self) -> &Compound {
        &self.seams.compound
    }

    /// The same shape for an engine that will scale it, as Bevy's do. It calls itself a custom shape, so that
    /// they leave the scaling to it. They would make a plain compound, and stretch turned parts along wrong axes.
    #[must_use]
    pub fn scalable(self) -> Self {
        Self { is_scalable: true, ..self }
    }

    fn plain(&self) -> &dyn Shape {
        self.compound()
    }
}

fn greatest_step(hulls: &[Hull]) -> f32 {
    let points: Vec<Vec3> = hulls.iter().flat_map(Hull::points).collect();
    (STEP * Bounds::of(&points).diagonal()) as f32
}

impl Part {
    fn of_hull(hull: &Hull, origin: &Vec3) -> Result<Self> {
        let (shape, centre) = polyhedron(hull)?;
        let convex = Convex::new(&hull.clone().mapped(|point| point - Vec3::from(centre)));
        let pose = Pose::from_translation(narrow(&(Vec3::from(centre) - origin)));
        Ok(Self { pose, shape: SharedShape::new(shape), convex: Some(convex.into()) })
    }

    fn of_primitive(primitive: &Primitive, origin: &Vec3) -> Result<Self> {
        let size = primitive.diameter();
        let problem = format!("a {} of size {size:e} cannot be held in f32", primitive.kind);
        require(SIZES.contains(&size), "hull", &problem)?;
        let [x, y, z] = narrow(&primitive.size).to_array();
        // parry's round shapes run along y.
        let (shape, order) = match primitive.kind {
            ShapeKind::Box => (SharedShape::cuboid(x, y, z), [0, 1, 2]),
            ShapeKind::Sphere => (SharedShape::ball(x), [0, 1, 2]),
            ShapeKind::Capsule => (SharedShape::capsule_y(z, x), [1, 2, 0]),
            _ => (SharedShape::cylinder(z, x), [1, 2, 0]),
        };
        let [x, y, z] = order.map(|axis| narrow(&primitive.axis(axis)));
        let rotation = Rotation::from_mat3(&Matrix::from_cols(x, y, z)).normalize();
        Ok(Self::of_native(Pose::from_parts(narrow(&(primitive.centre - origin)), rotation), shape))
    }

    fn of_native(pose: Pose, shape: SharedShape) -> Self {
        let corners = shape.as_cuboid().map(|cuboid| cuboid.local_aabb().vertices().map(wide));
        let convex = corners.and_then(|corners| Some(Convex::new(&convex_hull(&corners).ok()?).into()));
        Self { pose, shape, convex }
    }

    /// The part stretched along the compound's axes. A primitive that this distorts becomes a hull.
    fn scaled(&self, scale: Vector) -> Option<Self> {
        const AROUND: u32 = 32;
        let is_even = scale.max_element() - scale.min_element() <= 1e-5 * scale.min_element();
        let points = match self.shape.as_typed_shape() {
            TypedShape::ConvexPolyhedron(hull) => hull.points().to_vec(),
            _ if is_even => {
                let shape = self.shape.scale_dyn(Vector::splat(scale.x), AROUND)?;
                let pose = Pose::from_parts(self.pose.translation * scale, self.pose.rotation);
                return Some(Self::of_native(pose, SharedShape(shape.into())));
            }
            TypedShape::Cuboid(cuboid) => cuboid.to_trimesh().0,
            TypedShape::Ball(ball) => ball.to_trimesh(AROUND, AROUND / 2).0,
            TypedShape::Capsule(capsule) => capsule.to_trimesh(AROUND, AROUND / 2).0,
            TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(AROUND).0,
            _ => return None,
        };
        let [middle, scale] = [self.pose.translation, scale].map(|vector| Vec3::from(wide(vector)));
        let place =
            |point| (Vec3::from(wide(self.pose.rotation * point)) + middle).component_mul(&scale).into();
        let points: Vec<[f64; 3]> = points.into_iter().map(place).collect();
        Self::of_hull(&convex_hull(&points).ok()?, &Vec3::zeros()).ok()
    }
}

impl CompositeShape for Union {
    fn map_part_at(
        &self,
        id: u32,
        f: &mut dyn FnMut(Option<&Pose>, &dyn Shape, Option<&dyn NormalConstraints>),
    ) {
        let Some(part) = self.seams.parts.get(id as usize) else { return };
        match Visit::new(&self.seams, id as usize) {
            Some(visit) => f(Some(&part.pose), &visit, Some(&visit)),
            None => f(Some(&part.pose), &*part.shape, None),
        }
    }

    fn bvh(&self) -> &Bvh {
        self.compound().bvh()
    }
}

impl PointQuery for Union {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        self.plain().project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        self.plain().project_local_point_and_get_feature(point)
    }

    fn contains_local_point(&self, point: Vector) -> bool {
        self.plain().contains_local_point(point)
    }
}

impl RayCast for Union {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, most: f32, solid: bool) -> Option<RayIntersection> {
        self.plain().cast_local_ray_and_get_normal(ray, most, solid)
    }
}

impl Shape for Union {
    as_plain!();

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vector, _: u32) -> Option<Box<dyn Shape>> {
        let parts = self.seams.parts.iter().filter_map(|part| part.scaled(scale)).collect();
        Some(Box::new(Self::of_parts(parts, self.seams.step * scale.abs().max_element()).ok()?))
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        if self.is_scalable { TypedShape::Custom(self) } else { self.plain().as_typed_shape() }
    }

    fn as_composite_shape(&self) -> Option<&(dyn CompositeShape + Sync)> {
        Some(self)
    }
}
