//! One part of a union, for the length of one query.
//!
//! parry asks three things in turn: the core's support points, whether the normal is allowed, and the face to clip.
//! Only the second question tells where the other shape is, and only the third where the two touch. So a contact
//! is suspected at the second, and dropped at the third.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use parry3d::bounding_volume::{Aabb, BoundingSphere};
use parry3d::mass_properties::MassProperties;
use parry3d::math::{Pose, Vector};
use parry3d::query::details::NormalConstraints;
use parry3d::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use parry3d::shape::{
    FeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, ShapeType, SupportMap, TypedShape,
};

use super::convex::Convex;
use super::seams::{Ghost, Seams};
use super::small::corrected;

/// The cosine within which a contact at a seam takes the face's normal, and is kept: 25°. A box that lies tilted
/// across a step needs that contact.
const RIGHTED: f32 = 0.9;

thread_local! {
    /// The hull that is being visited. parry visits the parts of one union within its visit to a part of another.
    static VISITED: Cell<Option<Arc<Convex>>> = const { Cell::new(None) };
}

pub(super) struct Visit {
    seams: Arc<Seams>,
    part: usize,
    /// The hull whose visit this one lies within.
    partner: Option<Arc<Convex>>,
    other: OnceLock<Other>,
}

/// What has been learnt of the other shape.
enum Other {
    Ball { is_ghost: bool },
    Polygonal { middle: Vector, suspicion: Option<Ghost> },
}

impl Visit {
    /// `None` if the part is round, which parry handles as it is.
    pub fn new(seams: &Arc<Seams>, part: usize) -> Option<Self> {
        let partner = VISITED.replace(Some(seams.parts[part].convex.clone()?));
        Some(Self { seams: seams.clone(), part, partner, other: OnceLock::new() })
    }

    fn plain(&self) -> &dyn Shape {
        &*self.seams.parts[self.part].shape
    }

    fn convex(&self) -> &Convex {
        self.seams.parts[self.part].convex.as_ref().expect("only parts with faces are visited")
    }

    /// Whether to go on with a contact with the shape at `middle`, and with which normal.
    fn allowed(&self, middle: Vector, normal: Vector) -> Option<Vector> {
        if let Some(Other::Ball { is_ghost }) = self.other.get() {
            return (!is_ghost).then_some(normal);
        }
        let (convex, has_seams) = (self.convex(), self.seams.parts.len() > 1);
        let nearest = has_seams.then(|| convex.project(middle)).filter(|(_, is_inside)| !is_inside);
        let steadied =
            |(at, _)| convex.steadied(normal, at, middle).filter(|_| self.seams.is_alone(self.part, at));
        let normal = nearest.and_then(steadied).unwrap_or(normal);
        let ghost = nearest.and_then(|(at, _)| self.seams.ghost((self.part, convex), at, normal, middle));
        let (normal, suspicion) = match ghost {
            None => (normal, None),
            Some(Ghost::Seam(seam))
                if seam.normal.dot(normal) > RIGHTED
                    && seam.depth(convex.support(normal)) < 2.0 * seam.step =>
            {
                (seam.normal, None)
            }
            // parry adds a point of its own to those of the faces, unless the normal has changed at all.
            Some(_) => (normal * (1.0 + f32::EPSILON), ghost),
        };
        _ = self.other.set(Other::Polygonal { middle, suspicion });
        Some(normal)
    }

    /// `pose` is the other shape's. Normals that need no change keep every bit.
    fn constrain(&self, pose: &Pose, own: &mut Vector, other: &mut Vector) -> bool {
        let normal = self.partner.as_ref().and_then(|partner| corrected(self.convex(), partner, pose, *own));
        let Some(normal) = self.allowed(pose.translation, normal.unwrap_or(*own)) else { return false };
        if normal != *own {
            (*own, *other) = (normal, pose.rotation.inverse() * -normal);
        }
        true
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        VISITED.set(self.partner.take());
    }
}

impl NormalConstraints for Visit {
    fn project_local_normal_mut(&self, _: &mut Vector) -> bool {
        true
    }

    fn project_local_normal1(&self, pos12: &Pose, normal1: &mut Vector, normal2: &mut Vector) -> bool {
        self.constrain(pos12, normal1, normal2)
    }

    fn project_local_normal2(&self, pos12: &Pose, normal1: &mut Vector, normal2: &mut Vector) -> bool {
        self.constrain(&pos12.inverse(), normal2, normal1)
    }
}

impl SupportMap for Visit {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.convex().support(direction)
    }
}

impl PolygonalFeatureMap for Visit {
    fn local_support_feature(&self, normal: Vector, feature: &mut PolygonalFeature) {
        *feature = self.convex().lowest(normal);
    }

    fn local_support_feature_toward(&self, normal: Vector, touch: Vector, feature: &mut PolygonalFeature) {
        let convex = self.convex();
        *feature = match self.other.get() {
            Some(Other::Polygonal { suspicion: Some(ghost), .. })
                if self.seams.confirms((self.part, convex), ghost, touch + normal * convex.skin) =>
            {
                PolygonalFeature::default()
            }
            Some(Other::Polygonal { middle, .. }) => convex.feature(normal, touch, Some(*middle)),
            _ => convex.feature(normal, touch, None),
        };
    }
}

impl PointQuery for Visit {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        self.plain().project_local_point(point, solid)
    }

    /// parry asks this for the centre of a ball.
    fn project_local_point_and_get_feature(&self, centre: Vector) -> (PointProjection, FeatureId) {
        let convex = self.convex();
        let (mut nearest, is_inside) = convex.project(centre);
        let normal = (centre - nearest).try_normalize().filter(|_| !is_inside);
        let mut ghost =
            normal.and_then(|normal| self.seams.ghost((self.part, convex), nearest, normal, centre));
        if let Some(Ghost::Seam(seam)) = ghost {
            let (foot, distance) = (centre - seam.normal * seam.height, centre.distance(nearest));
            // Over a crack, no other part would hold the ball.
            if foot.distance(nearest) <= seam.step {
                (nearest, ghost) = (foot, None);
            } else if self.seams.is_nearest(self.part, centre, distance) {
                let is_at_an_edge = convex.highest(centre).1 < 0.9999 * distance;
                (nearest, ghost) = (if is_at_an_edge { foot } else { nearest }, None);
            }
        }
        _ = self.other.set(Other::Ball { is_ghost: ghost.is_some() });
        (PointProjection::new(is_inside, nearest), FeatureId::Unknown)
    }
}

impl RayCast for Visit {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, most: f32, solid: bool) -> Option<RayIntersection> {
        self.plain().cast_local_ray_and_get_normal(ray, most, solid)
    }
}

impl Shape for Visit {
    as_plain!();

    fn clone_dyn(&self) -> Box<dyn Shape> {
        self.plain().clone_dyn()
    }

    fn scale_dyn(&self, scale: Vector, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.plain().scale_dyn(scale, subdivisions)
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.plain().as_typed_shape()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        self.plain().as_support_map()
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, self.convex().skin))
    }
}
