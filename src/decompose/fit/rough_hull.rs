//! A rough hull of some points, with a proof that their true hull fits.
//!
//! The rough hull lies inside the true one. Each face is checked with room for the points that
//! stand over it, and is refined only where that room is lacking, so a smooth shape costs a few
//! dozen vertices however many points it has.

use super::tolerance::{Misfit, Tolerance, Verdict};
use crate::decompose::tuning::fit::SLACK;
use crate::geometry::{Vec3, argmax};
use crate::hull::{Cloud, Overhang, Polytope, SHARP, overhang, raise};
use crate::solid::Excess;

#[derive(Clone)]
pub(crate) struct RoughHull {
    pub polytope: Polytope,
    /// For each face, the height over it that is proved to fit.
    proved: Vec<f32>,
}

/// Adds the cloud's farthest point along `direction`. A needle's faces cannot see past its tip.
fn reach_out(polytope: &mut Polytope, cloud: &Cloud, direction: &Vec3, least: f64) {
    let point = cloud.support(direction).1;
    if polytope.points.iter().all(|own| direction.dot(&(point - own)) > least) {
        let living = (0..polytope.faces.len()).filter(|&face| polytope.faces[face].alive);
        if let Some(face) = argmax(living, |&face| polytope.faces[face].plane.height(&point)) {
            polytope.insert(face, &point);
        }
    }
}

impl RoughHull {
    /// How far points may stand out of a face before it is refined unasked.
    pub fn slack(tolerance: &Tolerance) -> f64 {
        SLACK * tolerance.general
    }

    /// Proves that the hull of `cloud` fits, starting from an `inner` hull.
    pub fn prove(tolerance: &Tolerance, inner: Polytope, cloud: &Cloud) -> Result<Self, Misfit> {
        Self { polytope: inner, proved: Vec::new() }.settle(tolerance, &[cloud], Vec::new())
    }

    pub fn unproved(inner: Polytope) -> Self {
        Self { proved: vec![-1.0; inner.faces.len()], polytope: inner }
    }

    /// The rough hull of `old`, which this one stands for, and `new` together, if that fits.
    pub fn extended(&self, tolerance: &Tolerance, old: &Cloud, new: &Cloud, way: &Vec3) -> Option<Self> {
        let mut grown = Self { polytope: self.polytope.fork(), proved: self.proved.clone() };
        reach_out(&mut grown.polytope, new, way, Self::slack(tolerance));
        let mut disturbed = Vec::new();
        for face in 0..self.proved.len() {
            if grown.polytope.faces[face].alive {
                let overhang = overhang(&grown.polytope, face, &[new]);
                if overhang.height > f64::from(self.proved[face]) {
                    let first_new = grown.polytope.faces.len();
                    if overhang.height > Self::slack(tolerance) && raise(&mut grown.polytope, face, &overhang)
                    {
                        (first_new..grown.polytope.faces.len())
                            .try_for_each(|face| grown.glance(tolerance, face))
                            .ok()?;
                    }
                    disturbed.push(face);
                }
            }
        }
        grown.settle(tolerance, &[old, new], disturbed).ok()
    }

    /// Looks at the middle of a face's newest edge, where most failures show.
    #[inline]
    fn glance(&self, tolerance: &Tolerance, face: usize) -> Result<(), Misfit> {
        let [a, _, apex] = self.polytope.corners(face);
        let point = (a + apex) * 0.5;
        if !tolerance.is_plainly_exceeded(&point) {
            return Ok(());
        }
        let excess =
            Excess { point, distance: tolerance.solid.rough_distance(&point).min(2.0 * tolerance.general) };
        Err(Misfit::on_face(excess, self.polytope.faces[face].plane.normal))
    }

    /// Proves the `open` faces and all that have no proof yet, refining as needed.
    fn settle(
        mut self,
        tolerance: &Tolerance,
        clouds: &[&Cloud],
        mut open: Vec<usize>,
    ) -> Result<Self, Misfit> {
        let slack = Self::slack(tolerance);
        let mut may_enter = true;
        let mut waiting: Vec<(usize, Overhang, f64)> = Vec::new();
        loop {
            open.extend(self.proved.len()..self.polytope.faces.len());
            self.proved.resize(self.polytope.faces.len(), 0.0);
            if let Some(face) = open.pop() {
                if self.polytope.faces[face].alive {
                    self.glance(tolerance, face)?;
                    let overhang = overhang(&self.polytope, face, clouds);
                    if overhang.height <= slack || !raise(&mut self.polytope, face, &overhang) {
                        let [a, b, c] = self.polytope.corners(face);
                        waiting.push((face, overhang, tolerance.solid.rough_distance(&((a + b + c) / 3.0))));
                    } else {
                        open.push(face);
                    }
                }
                continue;
            }
            // This test is the cheaper, once the hull has had a first look.
            if std::mem::take(&mut may_enter) {
                tolerance.stays_clear(clouds)?;
            }
            // The face most likely to fail goes first.
            let Some(next) = argmax(0..waiting.len(), |&index| waiting[index].2) else { break };
            let (face, overhang, _) = waiting.swap_remove(next);
            if !self.polytope.faces[face].alive {
                continue;
            }
            let room = overhang.height.max(0.0) * self.edge_factor(face) + 0.002 * tolerance.finest();
            match tolerance.judge(&self.polytope.corners(face), room) {
                Verdict::Fits => {
                    self.proved[face] = (overhang.height.max(0.0) + 0.001 * tolerance.finest()) as f32
                }
                Verdict::Tight(_)
                    if overhang.is_stale(&self.polytope) || raise(&mut self.polytope, face, &overhang) =>
                {
                    open.push(face)
                }
                Verdict::Tight(excess) | Verdict::Fails(excess) => {
                    return Err(Misfit::on_face(excess, self.polytope.faces[face].plane.normal));
                }
            }
        }
        let mut alive = self.polytope.faces.iter().map(|face| face.alive);
        self.proved.retain(|_| alive.next() == Some(true));
        self.polytope.compact();
        match tolerance.pocket(&self.polytope.points, |point| self.height(point)) {
            Some(excess) => Err(Misfit { excess, facing: None, remedy: None, entered: None }),
            None => Ok(self),
        }
    }

    /// How much farther out than over a face the true hull may stand at that face's edges.
    fn edge_factor(&self, face: usize) -> f64 {
        let faces = &self.polytope.faces;
        let agreement = |other: u32| faces[face].plane.normal.dot(&faces[other as usize].plane.normal);
        let sharpest = faces[face].across.into_iter().map(agreement).fold(1.0, f64::min);
        (2.0 / (1.0 + sharpest.max(SHARP))).sqrt()
    }

    pub fn normals(&self) -> Vec<Vec3> {
        self.polytope.faces.iter().map(|face| face.plane.normal).collect()
    }

    pub fn area(&self) -> f32 {
        self.polytope.faces.iter().map(|face| face.area).sum()
    }

    /// Negative inside, and at most the distance outside.
    pub fn height(&self, point: &Vec3) -> f64 {
        self.polytope
            .faces
            .iter()
            .map(|face| face.plane.height(point))
            .fold(f64::MIN, |a, b| if a > b { a } else { b })
    }
}
