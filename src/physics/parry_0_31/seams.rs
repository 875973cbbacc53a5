//! Tells the edges at which a surface ends from the seams, at which another part carries it on.
//!
//! parry sees each part alone, so it reports a contact with the edge of the next part though that lies flush.
//! Nothing here needs the parts' faces to match: they may overlap, leave a crack, or differ a little in height.

use parry3d::bounding_volume::Aabb;
use parry3d::math::{Pose, Vector};
use parry3d::shape::Compound;

use super::convex::{Convex, Face};
use super::union::Part;

/// A step or a crack is smoothed over only up to this share of the other shape's height above the surface.
const STEP: f32 = 0.25;
/// How far beyond an edge the surface must go on, in steps. At three, it may fall away by 20°.
const BEYOND: f32 = 3.0;
/// The sine under which a normal is that of a face.
const LEAST_LEAN: f32 = 1e-3;

/// The parts of one compound.
pub(super) struct Seams {
    pub compound: Compound,
    pub parts: Vec<Part>,
    /// The most by which parts that stand for one flat face differ in height.
    pub step: f32,
}

/// Why a contact is not with the compound's surface, in the frame of the part that has it.
#[derive(Clone, Copy)]
pub(super) enum Ghost {
    /// It lies inside another part.
    Buried,
    /// It lies at the edge of a face that another part carries on.
    Seam(Seam),
}

#[derive(Clone, Copy)]
pub(super) struct Seam {
    /// The face's normal, and the other shape's middle with its height above the face.
    pub normal: Vector,
    other: Vector,
    pub height: f32,
    /// The direction in the face towards which the contact's normal leans, and the sine of that.
    way: Vector,
    lean: f32,
    pub step: f32,
}

impl Seam {
    /// How far `point` lies under the face.
    pub fn depth(&self, point: Vector) -> f32 {
        self.normal.dot(self.other - point) - self.height
    }
}

impl Seams {
    /// Judges a contact of `part`, whose point `nearest` is nearest to the `other` shape's middle.
    pub fn ghost(
        &self,
        (part, convex): (usize, &Convex),
        nearest: Vector,
        normal: Vector,
        other: Vector,
    ) -> Option<Ghost> {
        let step = self.step.min(STEP * nearest.distance(other)) + convex.skin;
        let mut is_alone = true;
        for (_, height) in self.others(part, nearest, step) {
            if height < -convex.skin {
                return Some(Ghost::Buried);
            }
            is_alone = false;
        }
        if is_alone {
            return None;
        }
        let seam = |face: &Face| {
            let (way, lean) = (normal - face.normal * face.normal.dot(normal)).normalize_and_length();
            let height = face.height(other);
            let seam = Seam { normal: face.normal, other, height, way, lean, step };
            // A contact with a face itself stands, if the parts around agree best with that face.
            let agreement = |other: Vector| other.dot(face.normal);
            if lean <= LEAST_LEAN && agreement(normal) > 0.0 {
                let around = self.others(part, nearest, step).map(|(other, _)| agreement(other));
                return Some((None, around.fold(f32::MIN, f32::max)));
            }
            let onward = (height > 0.0 && lean > LEAST_LEAN).then(|| self.onward(part, &seam, nearest))??;
            Some((Some(seam), agreement(onward)))
        };
        let seams = convex.faces.iter().filter(|face| face.height(nearest) > -2.0 * step).filter_map(seam);
        seams.max_by(|a, b| a.1.total_cmp(&b.1))?.0.map(Ghost::Seam)
    }

    /// Whether the same holds at `touch`, where the shapes really meet.
    pub fn confirms(&self, (part, convex): (usize, &Convex), ghost: &Ghost, touch: Vector) -> bool {
        match ghost {
            Ghost::Buried => self.others(part, touch, 2.0 * convex.skin).next().is_some(),
            Ghost::Seam(seam) => self.onward(part, seam, touch).is_some(),
        }
    }

    /// Whether no other part comes within a step of this point of `part`.
    pub fn is_alone(&self, part: usize, point: Vector) -> bool {
        self.others(part, point, self.step).next().is_none()
    }

    /// Whether no other part is nearer to `point` than `distance`. Such a part must keep its contact, or two
    /// could each leave the body to the other.
    pub fn is_nearest(&self, part: usize, point: Vector, distance: f32) -> bool {
        let point = self.parts[part].pose * point;
        self.near(part, point, distance).all(|(pose, convex)| {
            let local = pose.inverse_transform_point(point);
            convex.highest(local).1 >= distance || convex.project(local).0.distance(local) >= distance
        })
    }

    /// The normal of the part that carries the seam's face on beyond `point`, unless it falls away so
    /// steeply that the contact is with a true ridge.
    fn onward(&self, part: usize, seam: &Seam, point: Vector) -> Option<Vector> {
        let depth = seam.depth(point);
        if depth > 2.0 * seam.step.max(STEP * seam.height) {
            return None;
        }
        let probe = point + seam.normal * depth + seam.way * (BEYOND * seam.step);
        let normals = self.others(part, probe, seam.step).map(|(normal, _)| normal);
        let gentle = normals.filter(|normal| normal.dot(seam.way) < seam.lean - 0.5 * LEAST_LEAN);
        gentle.max_by(|a, b| a.dot(seam.normal).total_cmp(&b.dot(seam.normal)))
    }

    /// For each other part within about `reach` of a point of `part`, the normal of the face that the point is
    /// highest above, and that height.
    fn others(&self, part: usize, point: Vector, reach: f32) -> impl Iterator<Item = (Vector, f32)> {
        let own = self.parts[part].pose;
        let point = own * point;
        self.near(part, point, reach).filter_map(move |(pose, convex)| {
            let (face, height) = convex.highest(pose.inverse_transform_point(point));
            (height <= reach).then(|| (own.rotation.inverse() * (pose.rotation * face.normal), height))
        })
    }

    /// The hulls other than `part` whose boxes come within `reach` of a point of the compound.
    fn near(&self, part: usize, point: Vector, reach: f32) -> impl Iterator<Item = (&Pose, &Convex)> {
        let near = Aabb::from_half_extents(point, Vector::splat(reach));
        let leaves = self.compound.bvh().leaves(move |node| {
            let around = node.aabb();
            around.mins.cmple(near.maxs).all() && near.mins.cmple(around.maxs).all()
        });
        let others =
            leaves.filter(move |&other| other as usize != part).map(|other| &self.parts[other as usize]);
        others.filter_map(|other| Some((&other.pose, other.convex.as_deref()?)))
    }
}
